"""Blender's materials as smear's."""

from typing import Any

from .common import Json, light_color
from .graph import Graph, Input, is_node, scaled, within
from .trees import Scope, output_of

# What Cycles gives an object that has no material.
DEFAULT: Json = {"type": "principled", "albedo": (0.8, 0.8, 0.8), "roughness": 0.5, "fresnel": "exact"}
BLACK: Json = {"albedo": (0.0, 0.0, 0.0)}
# A shader that is used twice is written twice, so a small tree could be a vast material.
MOST_SHADERS = 256

# For an input that smear does not draw, what it is called and the value at which it does nothing.
UNDRAWN = {
    "Subsurface Weight": ("the subsurface scattering", 0),
    "Anisotropic": ("the anisotropy", 0),
    "Anisotropy": ("the anisotropy", 0),
    "Thin Film Thickness": ("the thin film", 0),
    "Diffuse Roughness": ("the diffuse roughness", 0),
    "Transmission Dispersion Scale": ("the dispersion", 0),
    "Thin Wall": ("the thin wall", 0),
    "Coat Tint": ("the tint of the coat", (1, 1, 1)),
    "Coat IOR": ("the index of the coat", 1.5),
}
STAND_INS = {
    "BSDF_REFRACTION": ("glass", "dielectric"),
    "BSDF_METALLIC": ("a plain metal", "metal"),
}


class Shader:
    """One shader node, in its place among groups."""

    def __init__(self, graph: Graph, node: Any, scope: Scope) -> None:
        self.graph, self.node, self.scope = graph, node, scope

    def __getitem__(self, name: str) -> Input:
        return self.graph.value(self.node.inputs[name], self.scope)

    def share(self, name: str) -> Input:
        return within(self[name], 0, 1)

    def normal(self, key: str = "normal", name: str = "Normal") -> Json:
        is_linked = name in self.node.inputs and self.graph.is_linked(self.node.inputs[name], self.scope)
        return {key: self[name]} if is_linked else {}

    def lose_undrawn(self) -> None:
        for name, (what, idle) in UNDRAWN.items():
            socket = self.node.inputs.get(name)
            if (
                socket
                and socket.enabled
                and self[name] != idle
                and not (name.startswith("Coat") and self["Coat Weight"] == 0)
            ):
                self.graph.lose(what)
        if self.node.type == "BSDF_DIFFUSE" and self["Roughness"] != 0:
            self.graph.lose("the diffuse roughness")


def doubled(level: Input) -> tuple[Input, Input]:
    """Twice the specular level: as far as it is below 1, and as far as it is above."""
    if not is_node(level):
        return within(2 * level, 0, 1), max(2 * level, 1.0)
    twice = {"node": "math", "operation": "multiply", "a": level, "b": 2.0}
    return twice, {"node": "math", "operation": "maximum", "a": twice, "b": 1.0}


def principled(shader: Shader) -> Json:
    specular, boost = doubled(shader.graph.shared(shader["Specular IOR Level"]))
    return (
        shader.normal()
        | shader.normal("clearcoat_normal", "Coat Normal")
        | {
            "type": "principled",
            "albedo": within(shader["Base Color"]),
            "metallic": shader.share("Metallic"),
            "roughness": shader.share("Roughness"),
            "ior": within(shader["IOR"], 0.01, 1e4),
            "transmission": shader.share("Transmission Weight"),
            "specular": specular,
            "specular_color": within(scaled(shader["Specular Tint"], boost)),
            "clearcoat": shader.share("Coat Weight"),
            "clearcoat_roughness": shader.share("Coat Roughness"),
            "sheen": within(scaled(shader["Sheen Tint"], shader["Sheen Weight"]), 0, 1),
            "sheen_roughness": shader.share("Sheen Roughness"),
            "emission": within(scaled(shader["Emission Color"], shader["Emission Strength"])),
            "opacity": shader.share("Alpha"),
            "fresnel": "exact",
            "glass_tint": "crossing",
            "energy_compensation": shader.node.distribution != "GGX",
        }
    )


def faceted(shader: Shader, kind: str) -> Json:
    material = shader.normal() | {
        "type": kind,
        "albedo": within(shader["Base Color" if shader.node.type == "BSDF_METALLIC" else "Color"]),
        "roughness": shader.share("Roughness"),
        "energy_compensation": shader.node.distribution == "MULTI_GGX",
    }
    return material if kind == "metal" else material | {"ior": within(shader["IOR"], 0.01, 1e4), "glass_tint": "all"}


def single_shader(shader: Shader) -> Json:
    node = shader.node
    if node.type == "BSDF_TRANSPARENT":
        color = shader["Color"]
        return BLACK | {
            "opacity": {"node": "invert", "color": color}
            if is_node(color)
            else tuple(within(1 - part, 0, 1) for part in color)
        }
    if node.type in ("EMISSION", "BACKGROUND"):
        return BLACK | {"emission": within(scaled(shader["Color"], shader["Strength"]))}
    if node.type in ("BSDF_PRINCIPLED", "BSDF_GLOSSY", "BSDF_GLASS", "BSDF_DIFFUSE"):
        shader.lose_undrawn()
    elif node.type in STAND_INS:
        shader.graph.lose(f"the {node.bl_label} node", STAND_INS[node.type][0])
        return faceted(shader, STAND_INS[node.type][1])
    elif "Color" in node.inputs and "VOLUME" not in node.type:
        shader.graph.lose(f"the {node.bl_label} node", "a matte surface")
    else:
        shader.graph.lose(f"the {node.bl_label} node", "black")
        return BLACK
    if node.type == "BSDF_PRINCIPLED":
        return principled(shader)
    if node.type in ("BSDF_GLOSSY", "BSDF_GLASS"):
        return faceted(shader, "metal" if node.type == "BSDF_GLOSSY" else "dielectric")
    return shader.normal() | {"albedo": within(shader["Color"])}


def surface_of(socket: Any, scope: Scope, graph: Graph, written: list[Any]) -> Json:
    source = graph.links.source_of(socket, scope)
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
        return single_shader(Shader(graph, node, scope))
    mix: Json = (
        {"type": "add"} if node.type == "ADD_SHADER" else {"type": "mix", "factor": graph.value(node.inputs[0], scope)}
    )
    return mix | {"materials": [surface_of(own, scope, graph, written) for own in node.inputs[-2:]]}


def material_of(material: Any, graph: Graph) -> Json:
    output = output_of(material)
    if not output:
        return DEFAULT | {"albedo": light_color(material.diffuse_color)}
    output = graph.links.inlined(material, output)
    json = surface_of(output.inputs["Surface"], (), graph, [])
    if graph.is_linked(output.inputs["Volume"], ()):
        graph.lose("the volume")
        if not graph.is_linked(output.inputs["Surface"], ()):
            json = BLACK | {"opacity": 0.0}
    if graph.is_linked(output.inputs["Displacement"], ()):
        if material.displacement_method != "BUMP":
            graph.lose("the true displacement", "bump mapping")
        json = json | {"displacement": graph.value(output.inputs["Displacement"], ())}
    return graph.finished(json)
