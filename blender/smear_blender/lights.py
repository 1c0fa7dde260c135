"""Lamps and the world."""

import math
from typing import Any

from mathutils import Matrix, Vector

from .common import Json, clamped, light_color
from .graph import Graph, Input, is_node, scaled, within
from .media import medium_of
from .moments import rigid
from .trees import Scope, has_nodes, output_of

# Blender's lamps shine along -Z, and smear's along +Z.
ABOUT_FACE = Matrix.Rotation(math.pi, 4, "X")

CONSTANT_NODES = {
    "ShaderNode" + name
    for name in (
        "Blackbody",
        "Wavelength",
        "Math",
        "Mix",
        "MixRGB",
        "HueSaturation",
        "Gamma",
        "ValToRGB",
        "CombineColor",
    )
}


def emitted(socket: Any, scope: Scope, graph: Graph) -> Input:
    """The colour that a lamp's or a world's shaders come to."""
    source = graph.source_of(socket, scope)
    if not source.is_linked:
        return (0.0, 0.0, 0.0)
    if source.socket.type != "SHADER":
        return graph.color_of(source)
    node, scope = source.node, source.scope

    def translated() -> Json:
        first, second = (emitted(own, scope, graph) for own in node.inputs[-2:])
        if node.type == "ADD_SHADER":
            return {"node": "vector_math", "a": first, "b": second}
        return {"node": "mix", "factor": graph.value(node.inputs[0], scope), "a": first, "b": second}

    if node.type in ("MIX_SHADER", "ADD_SHADER"):
        return graph.use(source, translated)
    if node.type in ("EMISSION", "BACKGROUND", "BSDF_PRINCIPLED"):
        prefix = "Emission " if node.type == "BSDF_PRINCIPLED" else ""
        return scaled(*(graph.value(node.inputs[prefix + name], scope) for name in ("Color", "Strength")))
    return (0.0, 0.0, 0.0)


def power_of(light: Any, graph: Graph, factor: float) -> Input:
    heat = light.temperature_color if getattr(light, "use_temperature", False) else (1, 1, 1)
    strength = light.energy * 2 ** getattr(light, "exposure", 0) * factor
    power = tuple(strength * own * warmth for own, warmth in zip(light.color, heat))
    output, plain = output_of(light), (float(not has_nodes(light)),) * 3
    color = emitted(graph.links.inlined(light, output).inputs["Surface"], (), graph) if output else plain
    if is_node(color):
        return {"node": "vector_math", "operation": "multiply", "a": color, "b": power}
    return within(tuple(a * b for a, b in zip(color, power)))


def is_uniform(graph: Graph) -> bool:
    """Whether its nodes compute with constants alone."""
    return all(node.bl_idname in CONSTANT_NODES for node, _ in graph.names) and not graph.needs


def sun_of(light: Any, graph: Graph) -> Json:
    area = 1 if getattr(light, "normalize", True) or light.angle == 0 else math.pi * math.sin(light.angle / 2) ** 2
    return {
        "type": "sun",
        "irradiance": power_of(light, graph, area),
        "angle": clamped(math.degrees(light.angle), 0, 170),
    }


def as_environment_sun(lamp: Json, pose: Any) -> Json:
    return {name: value for name, value in lamp.items() if name != "type"} | {"direction": tuple(-pose.col[2].xyz)}


def area_of(light: Any, scale: Any, graph: Graph) -> Json:
    is_round = light.shape in ("DISK", "ELLIPSE")
    depth = light.size_y if light.shape in ("RECTANGLE", "ELLIPSE") else light.size
    size = (abs(light.size * scale.x), abs(depth * scale.y))
    lamp = {"type": "area", "size": size, "shape": "ellipse" if is_round else "rectangle"}
    if light.cycles.is_portal:
        return lamp | {"portal": True}
    area = size[0] * size[1] * (math.pi / 4 if is_round else 1)
    factor = 0 if area == 0 else 1 / (math.pi * (area if getattr(light, "normalize", True) else 1))
    return lamp | {
        "radiance": power_of(light, graph, factor),
        "spread": clamped(round(math.degrees(light.spread), 3), 0.1, 180),
    }


def point_of(light: Any, scale: Any, graph: Graph) -> Json:
    radius, is_normalized = light.shadow_soft_size, getattr(light, "normalize", True)
    intensity = power_of(
        light, graph, (radius**2 if radius > 0 else 1 / math.pi) if not is_normalized else 1 / (4 * math.pi)
    )
    lamp = {"type": "point", "intensity": intensity, "radius": float(radius), "soft_falloff": light.use_soft_falloff}
    if light.type != "SPOT":
        return lamp
    outer = light.spot_size / 2
    inner = math.acos(clamped(math.cos(outer) + (1 - math.cos(outer)) * light.spot_blend))
    return lamp | {
        "type": "spot",
        "inner_angle": math.degrees(min(inner, outer)),
        "outer_angle": math.degrees(outer),
        "rim": "smoothstep",
        "stretch": tuple(clamped(abs(side / (scale.z or 1)), 1e-3, 1e3) for side in scale.xy),
    }


def lamp_of(light: Any, matrix: Any, graph: Graph) -> tuple[Any, Json]:
    """The matrix of its node, which has no scale, and its keys."""
    scale, sign = Vector([axis.length for axis in matrix.to_3x3().col]), -1 if matrix.is_negative else 1
    if light.type == "SPOT":
        # A sheared cone's middle is about half way from its axis to the normal of its base.
        matrix = matrix.normalized()
        matrix.col[2].xyz += sign * matrix.col[0].xyz.cross(matrix.col[1].xyz).normalized()
    pose = rigid(matrix) @ ABOUT_FACE
    graph.object_scale = (sign * scale.x, -scale.y, -scale.z)
    if light.energy < 0:
        graph.lose("the negative light", "no light")
    if light.cycles.max_bounces < graph.scene.cycles.max_bounces:
        graph.lose("the limit on bounces", "the scene's")
    lamp = (
        sun_of(light, graph)
        if light.type == "SUN"
        else (area_of if light.type == "AREA" else point_of)(light, scale, graph)
    )
    mirroring = {} if light.cycles.use_multiple_importance_sampling else {"mirrored": False}
    return pose, graph.finished(lamp | {"shadows": light.use_shadow} | mirroring)


def as_file(graph: Graph, color: Input) -> Json | None:
    """The keys of an environment that is one image, turned about Z at most. That is quicker than its graph."""

    def node_of(value: Input) -> Json:
        return (graph.nodes[value["use"]] | value if "use" in value else value) if is_node(value) else {}

    strength, image = 1.0, node_of(color)
    if image.get("operation") == "scale" and not is_node(image["scale"]):
        strength, image = image["scale"], node_of(image["a"])
    plain = {"node": "environment_image", "projection": "equirectangular", "interpolation": "linear"}
    if not plain.items() <= image.items() or (
        image["color_space"] == "linear" and not image["file"].endswith((".exr", ".hdr"))
    ):
        return None
    angle, vector = 0.0, node_of(image.get("vector", {"node": "texture_coordinate", "output": "generated"}))
    if vector.get("node") == "mapping" and vector["type"] in ("point", "texture", "vector"):
        turn, place = vector["rotation"], vector.get("location", (0, 0, 0))
        if is_node(turn) or any(turn[:2]) or place != (0, 0, 0) or vector["scale"] != (1, 1, 1):
            return None
        angle, vector = math.degrees(turn[2] if vector["type"] == "texture" else -turn[2]), node_of(vector["vector"])
    if vector.get("node") != "texture_coordinate" or vector["output"] not in ("generated", "object"):
        return None
    # The centre of Blender's image is a quarter turn from that of smear's.
    return {"file": image["file"], "intensity": within(strength), "rotate": angle - 90}


def environment_of(world: Any, graph: Graph) -> Json:
    """Its volume is under the key `medium`, as a material's is."""
    if not world or not output_of(world):
        return {"up": "z", "color": light_color(world.color if world and not has_nodes(world) else (0, 0, 0))}
    output = graph.links.inlined(world, output_of(world))
    medium = medium_of(output, graph.sibling())
    color = within(emitted(output.inputs["Surface"], (), graph))
    seen, rays = world.cycles_visibility, ("camera", "diffuse", "glossy", "transmission", "volume")
    kinds = [kind for kind in rays if getattr(seen, kind.replace("volume", "scatter"))]
    return (
        {"up": "z", "visible_to": kinds}
        | ({"medium": medium} if medium else {})
        | (as_file(graph, color) or graph.finished({"color": color}))
    )
