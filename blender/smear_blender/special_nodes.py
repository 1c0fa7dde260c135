"""The shader nodes that take more than a row of a table. Each function gives an input, or None to leave it to that."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .attributes import looked_up
from .common import Fixed, Json
from .node_table import snake
from .trees import Source

if TYPE_CHECKING:
    from .graph import Graph

CURVE_SAMPLES, RAMP_SAMPLES = 129, 65


def lamp_uvs(graph: "Graph") -> Json:
    """A spot projects the unit square over its cone, and a point lamp wraps it around its sphere."""

    def of(operation: str, *operands: Any) -> Json:
        return {"node": "math", "operation": operation} | dict(zip("abc", operands))

    is_spot = graph.owner.type == "SPOT"
    way: Json = {
        "node": "vector_transform",
        "vector": {"node": "geometry", "output": "incoming" if is_spot else "normal"},
    }
    way = {"node": "vector_math", "operation": "divide", "a": way, "b": graph.object_scale}
    shared = graph.shared({"node": "vector_math", "operation": "normalize", "a": way})
    x, y, z = ({"node": "separate_xyz", "vector": shared, "output": axis} for axis in "xyz")
    if is_spot:
        gain = -0.5 / math.tan(graph.owner.spot_size / 2)
        u, v = (of("multiply_add", of("divide", side, z), gain, 0.5) for side in (x, y))
    else:
        u = of("multiply_add", of("arctan2", x, y), -0.5 / math.pi, 0.5)
        v = of("multiply_add", of("arccosine", z), -1 / math.pi, 1.0)
    return {"node": "combine_xyz", "x": u, "y": v}


def coordinate(graph: "Graph", output: str) -> Json:
    if output in ("generated", "uv"):
        graph.needs.add(("mesh", output))
    node: Json = {"node": "texture_coordinate", "output": output}
    if not graph.object_scale or output not in ("generated", "object", "normal", "uv"):
        return node
    if output == "uv" and graph.owner.type in ("POINT", "SPOT"):
        return lamp_uvs(graph)
    if output == "uv":
        return {"node": "mapping", "vector": node, "scale": (1.0, -1.0, 1.0), "location": (0.0, 1.0, 0.0)}
    if output != "normal":
        return {"node": "vector_math", "operation": "divide", "a": node, "b": graph.object_scale}
    return {
        "node": "vector_math",
        "operation": "normalize",
        "a": {"node": "mapping", "vector": node, "scale": graph.object_scale},
    }


def mapped_coordinates(graph: "Graph", node: Any, vector: Any, implicit: str) -> Json:
    """Applies the mapping that a texture node has of its own."""
    own = node.texture_mapping
    place, turn, scale = (tuple(part) for part in (own.translation, own.rotation, own.scale))
    axes = [getattr(own, "mapping_" + axis) for axis in "xyz"]
    is_plain = not any(place + turn) and scale == (1, 1, 1) and axes == ["X", "Y", "Z"]
    if vector is None:
        vector = {"node": "geometry"} if implicit == "position" else coordinate(graph, implicit)
        if is_plain and not graph.object_scale:
            return {}
    if axes != ["X", "Y", "Z"]:
        vector = graph.shared(vector)
        parts = {
            own: {"node": "separate_xyz", "vector": vector, "output": axis.lower()}
            for own, axis in zip("xyz", axes)
            if axis != "NONE"
        }
        vector = {"node": "combine_xyz"} | parts
    mapping = {"node": "mapping", "type": own.vector_type.lower(), "location": place, "rotation": turn, "scale": scale}
    return {"vector": vector if is_plain else mapping | {"vector": vector}}


def attribute(graph: "Graph", domain: str, name: str, output: str) -> Json:
    graph.needs.add((domain, name))
    json = {"node": "attribute", "name": name if domain == "mesh" else f"{domain} {name}", "output": output}
    return json if domain == "mesh" else json | {"type": "object"}


def texture_coordinate(graph: "Graph", source: Source) -> Any:
    output, other = snake(source.socket.name), source.node.object
    if source.node.from_instancer and output in ("generated", "uv"):
        return attribute(graph, "particle", output, "vector")
    if output != "object" or not other:
        return coordinate(graph, output)
    graph.follows_time = True
    rows = other.matrix_world.inverted_safe()
    parts = {
        axis: {"node": "vector_math", "operation": "dot_product", "a": {"node": "geometry"}, "b": row[:3]}
        for axis, row in zip("xyz", rows)
    }
    return graph.shared({"node": "vector_math", "a": {"node": "combine_xyz"} | parts, "b": rows.translation[:]})


def uv_map(graph: "Graph", source: Source) -> Any:
    if source.node.from_instancer:
        return attribute(graph, "particle", "uv", "vector")
    return (
        attribute(graph, "mesh", "named " + source.node.uv_map, "vector")
        if source.node.uv_map
        else coordinate(graph, "uv")
    )


def named_attribute(graph: "Graph", source: Source) -> Any:
    node, output = source.node, snake(source.socket.name)
    if node.attribute_type == "GEOMETRY":
        return attribute(graph, "mesh", "named " + node.attribute_name, output)
    if node.attribute_type in ("OBJECT", "INSTANCER"):
        return attribute(graph, node.attribute_type.lower(), node.attribute_name, output)
    graph.follows_time = True
    value = looked_up([graph.scene, graph.scene.world], node.attribute_name)
    return value[3] if output == "alpha" else sum(value[:3]) / 3 if output == "factor" else value[:3]


def volume_info(graph: "Graph", source: Source) -> Any:
    name = source.socket.name.lower()
    return attribute(graph, "mesh", "named " + name, "color" if name == "color" else "factor")


def color_attribute(graph: "Graph", source: Source) -> Any:
    name = source.node.layer_name
    return attribute(graph, "mesh", "named " + name if name else "color", snake(source.socket.name))


def geometry(graph: "Graph", source: Source) -> Any:
    if source.socket.name == "Parametric" and graph.object_scale and graph.owner.type in ("POINT", "SPOT"):
        return lamp_uvs(graph)
    name = {"Tangent": "generated", "Pointiness": "pointiness", "Random Per Island": "random_per_island"}
    if source.socket.name in name:
        graph.needs.add(("mesh", name[source.socket.name]))
    return None


def light_falloff(graph: "Graph", source: Source) -> Any:
    """A sun's light does not fall off."""
    is_sun = graph.object_scale and graph.owner.type == "SUN"
    return graph.value(source.node.inputs["Strength"], source.scope) if is_sun else None


def object_info(graph: "Graph", source: Source) -> Any:
    if source.socket.name == "Material Index":
        return float(getattr(graph.owner, "pass_index", 0))
    if source.socket.name != "Location":
        graph.needs.add(("info", {"Object Index": "index", "Random": "random"}.get(source.socket.name, "color")))
    return None


def particle_info(graph: "Graph", source: Source) -> Any:
    return attribute(
        graph, "particle", snake(source.socket.name), "vector" if source.socket.type == "VECTOR" else "factor"
    )


def along_uvs(graph: "Graph", source: Source) -> None:
    node = source.node
    if getattr(node, "direction_type", "") == "RADIAL":
        graph.needs.add(("mesh", "generated"))
    elif getattr(node, "space", "TANGENT") == "TANGENT":
        graph.needs |= {("mesh", "uv"), ("tangents", getattr(node, "uv_map", ""))}


def ramp(graph: "Graph", source: Source) -> Any:
    own = source.node.color_ramp

    def translated() -> Json:
        interpolation, stops = own.interpolation.lower(), [(stop.position, stop.color[:]) for stop in own.elements]
        if own.color_mode != "RGB":
            places = sorted({*np.linspace(0, 1, RAMP_SAMPLES).tolist(), *(place for place, _ in stops)})
            interpolation, stops = "linear", [(place, own.evaluate(place)[:]) for place in places]
        return {
            "node": "ramp",
            "factor": graph.value(source.node.inputs[0], source.scope),
            "interpolation": interpolation,
            "stops": [[place, color[:3], color[3]] for place, color in stops],
        }

    return graph.use(source, translated) | {"output": snake(source.socket.name)}


def curves(graph: "Graph", source: Source) -> Any:
    node, mapping = source.node, source.node.mapping
    name, operand, keys = {
        "CURVE_FLOAT": ("float_curve", "value", ["points"]),
        "CURVE_RGB": ("rgb_curves", "color", ["red", "green", "blue"]),
        "CURVE_VEC": ("vector_curves", "vector", ["x", "y", "z"]),
    }[node.type]

    def translated() -> Json:
        mapping.initialize()
        ends = [curve.points[end].location[0] for curve in mapping.curves for end in (0, -1)]
        places = np.linspace(min(ends), max(max(ends), min(ends) + 1e-3), CURVE_SAMPLES).tolist()
        inner = [mapping.evaluate(mapping.curves[3], x) for x in places] if node.type == "CURVE_RGB" else places
        json = {"node": name, "extrapolate": mapping.extend == "EXTRAPOLATED"}
        json |= {key: graph.value(socket, source.scope) for key, socket in zip(("factor", operand), node.inputs)}
        for key, curve in zip(keys, mapping.curves):
            json[key] = [[Fixed(x), Fixed(mapping.evaluate(curve, y))] for x, y in zip(places, inner)]
        return json

    return graph.use(source, translated)


def image(graph: "Graph", source: Source) -> Any:
    node, own = source.node, source.node.image
    if not own:
        return 1.0 if source.socket.name == "Alpha" else (1.0, 0.0, 1.0)

    def translated() -> Json:
        graph.follows_time |= own.source in ("SEQUENCE", "MOVIE")
        json = graph.images.keys_of(own, node.image_user, graph.scene.frame_current)
        json |= {
            "projection": node.projection.lower(),
            "interpolation": node.interpolation.lower().replace("smart", "cubic"),
        }
        # Cycles leaves colours premultiplied unless the alpha is used.
        is_alpha_used = any(output.is_linked for output in node.outputs[1:])
        if own.alpha_mode == "NONE":
            json["alpha"] = "none"
        elif own.alpha_mode == "CHANNEL_PACKED" or own.colorspace_settings.is_data:
            json["alpha"] = "channel_packed"
        elif not is_alpha_used:
            json["alpha"] = "over_black"
        if node.type == "TEX_ENVIRONMENT":
            return {"node": "environment_image", "up": "z"} | json | graph.coordinates(source, "position")
        extension = "repeat" if json["file"] == graph.images.magenta else node.extension.lower()
        json |= {"extension": extension, "blend": Fixed(node.projection_blend)}
        return {"node": "image"} | json | graph.coordinates(source, "uv")

    return graph.use(source, translated) | {"output": snake(source.socket.name)}


def ies(graph: "Graph", source: Source) -> Any:
    node, scope = source.node, source.scope
    file, strength = graph.images.profile_of(node), graph.value(node.inputs["Strength"], scope)
    if not file:
        graph.lose("the missing IES profile", "an even one")
        return {"node": "math", "operation": "multiply", "a": strength, "b": 100.0}

    def translated() -> Json:
        # Cycles turns candelas into watts by 4 pi over the efficacy of daylight.
        watts = {"node": "math", "operation": "multiply", "a": strength, "b": 4 * math.pi / 177.83}
        json = {"node": "ies", "file": file, "strength": watts}
        if graph.is_linked(node.inputs["Vector"], scope):
            way = graph.value(node.inputs["Vector"], scope)
        elif graph.object_scale:
            return json
        else:
            way = {
                "node": "vector_transform",
                "vector": {"node": "geometry", "output": "incoming"},
                "from": "world",
                "to": "object",
            }
        return json | {"vector": {"node": "mapping", "vector": way, "scale": (1.0, -1.0, -1.0)}}

    return graph.use(source, translated)


def sky(graph: "Graph", source: Source) -> Any:
    node = source.node

    def translated() -> Json:
        json: Json = {"node": "sky", "up": "z"}
        if node.sky_type in ("PREETHAM", "HOSEK_WILKIE"):
            if node.sky_type != "PREETHAM":
                graph.lose("the Hosek-Wilkie sky", "Preetham's")
            x, y, z = node.sun_direction
            angles = {"sun_elevation": Fixed(math.atan2(z, math.hypot(x, y))), "sun_rotation": Fixed(math.atan2(x, y))}
            return (
                json
                | angles
                | {"type": "preetham", "turbidity": node.turbidity}
                | graph.coordinates(source, "generated")
            )
        json["type"] = "multiple_scattering" if node.sky_type == "MULTIPLE_SCATTERING" else "single_scattering"
        json |= {
            name: Fixed(getattr(node, name))
            for name in ("sun_elevation", "sun_rotation", "air_density", "ozone_density")
        }
        return (
            json
            | graph.coordinates(source, "generated")
            | {
                "sun_disc": node.sun_disc,
                "sun_size": Fixed(min(max(node.sun_size, 1e-3), 3.14)),
                "sun_intensity": node.sun_intensity,
                "altitude": Fixed(min(node.altitude, 1e5)),
                "aerosol_density": Fixed(getattr(node, "aerosol_density", getattr(node, "dust_density", 1))),
            }
        )

    return graph.use(source, translated)


def scene_time(graph: "Graph", source: Source) -> Any:
    graph.follows_time = True
    render = graph.scene.render
    return graph.scene.frame_current_final * (render.fps_base / render.fps if source.socket.name == "Seconds" else 1)


def light_path(_: "Graph", source: Source) -> Any:
    return 0.0 if source.socket.name == "Portal Depth" else None


def squeeze(graph: "Graph", source: Source) -> Any:
    value, width, centre = (graph.value(socket, source.scope) for socket in source.node.inputs)
    offset = {"node": "math", "operation": "subtract", "a": centre, "b": value}
    power = {
        "node": "math",
        "operation": "exponent",
        "a": {"node": "math", "operation": "multiply", "a": offset, "b": width},
    }
    return {"node": "math", "operation": "divide", "a": 1.0, "b": {"node": "math", "a": 1.0, "b": power}}


def property_named(name: str) -> Callable[["Graph", Source], Any]:
    return lambda _, source: getattr(source.node, name)


def own_value(_: "Graph", source: Source) -> Any:
    return source.socket.default_value


def primitive_info(graph: "Graph", source: Source) -> Any:
    kind, output = "hair" if source.node.type == "HAIR_INFO" else "point", snake(source.socket.name)
    if output == "random":
        graph.needs.add(("mesh", kind + "_random"))
    return {"node": kind + "_info", "output": output}


SPECIAL_NODES: dict[str, Callable[["Graph", Source], Any]] = {
    "ShaderNodeValue": own_value,
    "ShaderNodeRGB": own_value,
    "FunctionNodeInputBool": property_named("boolean"),
    "FunctionNodeInputInt": property_named("integer"),
    "FunctionNodeInputVector": property_named("vector"),
    "ShaderNodeTexCoord": texture_coordinate,
    "ShaderNodeUVMap": uv_map,
    "ShaderNodeAttribute": named_attribute,
    "ShaderNodeVertexColor": color_attribute,
    "ShaderNodeNewGeometry": geometry,
    "ShaderNodeObjectInfo": object_info,
    "ShaderNodeParticleInfo": particle_info,
    "ShaderNodeNormalMap": along_uvs,
    "ShaderNodeTangent": along_uvs,
    "ShaderNodeVectorDisplacement": along_uvs,
    "ShaderNodeValToRGB": ramp,
    "ShaderNodeFloatCurve": curves,
    "ShaderNodeRGBCurve": curves,
    "ShaderNodeVectorCurve": curves,
    "ShaderNodeTexImage": image,
    "ShaderNodeTexEnvironment": image,
    "ShaderNodeTexSky": sky,
    "ShaderNodeTexIES": ies,
    "ShaderNodeVolumeInfo": volume_info,
    "GeometryNodeInputSceneTime": scene_time,
    "ShaderNodeLightPath": light_path,
    "ShaderNodeLightFalloff": light_falloff,
    "ShaderNodeSqueeze": squeeze,
    "ShaderNodeHairInfo": primitive_info,
    "ShaderNodePointInfo": primitive_info,
}
