"""Blender's materials as smear's."""

from typing import Any

from .common import Json, layer_name, light_color
from .graph import Graph, within
from .media import medium_of
from .shaders import BLACK, Shader, single_shader
from .trees import Scope, has_nodes, output_of

# What Cycles gives an object that has no material.
DEFAULT: Json = {"type": "principled", "albedo": (0.8, 0.8, 0.8), "roughness": 0.5, "model": "blender"}
# A shader that is used twice is written twice, so a small tree could be a vast material.
MOST_SHADERS = 256


def surface_of(socket: Any, scope: Scope, graph: Graph, written: list[Any]) -> Json:
    source = graph.source_of(socket, scope)
    if not source.is_linked:
        return BLACK
    written.append(source)
    if len(written) > MOST_SHADERS:
        graph.lose(f"what is beyond {MOST_SHADERS} shaders", "black")
        return BLACK
    if source.socket.type != "SHADER":
        return BLACK | {"emission": within(graph.color_of(source))}
    node, scope = source.node, source.scope
    if node.type not in ("MIX_SHADER", "ADD_SHADER"):
        return single_shader(Shader(graph, node, scope), len(written) > 1)
    mix: Json = (
        {"type": "add"} if node.type == "ADD_SHADER" else {"type": "mix", "factor": graph.value(node.inputs[0], scope)}
    )
    return mix | {"materials": [surface_of(own, scope, graph, written) for own in node.inputs[-2:]]}


def aovs_of(tree: Any, scope: Scope, graph: Graph, types: dict[str, str]) -> Json:
    found = {}
    for node in (node for node in tree.nodes if not node.mute):
        if node.type == "OUTPUT_AOV" and node.aov_name in types:
            is_value = types[node.aov_name] == "VALUE"
            value = graph.value(node.inputs["Value" if is_value else "Color"], scope)
            found[layer_name(node.aov_name)] = (
                {"node": "value", "value": value} if is_value else {"node": "rgb", "color": value}
            )
        elif getattr(node, "node_tree", None):
            found |= aovs_of(node.node_tree, (*scope, node), graph, types)
    return found


def material_of(material: Any, graph: Graph, aov_types: dict[str, str]) -> Json:
    """What fills it is under the key `medium`, which is none of smear's."""
    output = output_of(material)
    if not output:
        return BLACK if has_nodes(material) else DEFAULT | {"albedo": light_color(material.diffuse_color)}
    output = graph.links.inlined(material, output)
    graph.has_solid_shadows = not (material.use_transparent_shadow or graph.is_linked(output.inputs["Volume"], ()))
    if not material.cycles.use_bump_map_correction:
        graph.lose("the choice of uncorrected bumps")
    json = surface_of(output.inputs["Surface"], (), graph, [])
    inside = graph.sibling()
    if medium := medium_of(output, inside):
        json = (json if graph.is_linked(output.inputs["Surface"], ()) else BLACK | {"opacity": 0.0}) | {
            "medium": medium
        }
        graph.follows_time |= inside.follows_time
    if graph.is_linked(output.inputs["Displacement"], ()):
        offset = graph.value(output.inputs["Displacement"], ())
        json = json | {"displacement": offset, "displacement_method": material.displacement_method.lower()}
    if aov_types and json.get("type") != "holdout" and (aovs := aovs_of(output.id_data, (), graph, aov_types)):
        json = json | {"aovs": aovs}
    return graph.finished(json)
