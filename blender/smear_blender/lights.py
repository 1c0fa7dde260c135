"""Lamps, the sun and the world."""

import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from .tracks import Y_UP, Json

# Blender's lamps shine along -Z, and smear's along +Z.
ABOUT_FACE = Matrix.Rotation(math.pi, 4, "X")


def power_of(light: Any, scale: float) -> list[float]:
    tint = light.temperature_color if getattr(light, "use_temperature", False) else (1, 1, 1)
    strength = max(light.energy, 0) * 2 ** getattr(light, "exposure", 0) * scale
    return [max(strength * part * warmth, 0) for part, warmth in zip(light.color, tint)]


def lamp_now(thing: Any) -> Json:
    """For an evaluated object that is any lamp but a sun."""
    light = thing.data
    place, turn, scale = (Y_UP @ thing.matrix_world @ ABOUT_FACE).decompose()
    pose = {"translate": list(place), "quaternion": [turn.x, turn.y, turn.z, turn.w]}
    lamp: Json = {"type": light.type.lower(), "name": thing.name, "transform": pose}
    if light.type == "AREA":
        # A disc becomes a square of its area.
        shrink = math.sqrt(math.pi / 4) if light.shape in ("DISK", "ELLIPSE") else 1
        depth = light.size_y if light.shape in ("RECTANGLE", "ELLIPSE") else light.size
        size = [max(abs(side) * shrink, 1e-4) for side in (light.size * scale.x, depth * scale.y)]
        return lamp | {"size": size, "radiance": power_of(light, 1 / (math.pi * size[0] * size[1]))}
    lamp |= {"intensity": power_of(light, 1 / (4 * math.pi)), "radius": light.shadow_soft_size}
    if light.type == "SPOT":
        outer = light.spot_size / 2
        # Blender's rim fades by a smooth step and smear's by a square. They lose as much light when smear's is narrower.
        blend = light.spot_blend * 3 / 4
        inner = min(math.acos(min(math.cos(outer) + (1 - math.cos(outer)) * blend, 1)), outer)
        lamp |= {"inner_angle": math.degrees(inner), "outer_angle": math.degrees(outer)}
    return lamp


def sun_now(thing: Any) -> Json:
    return {
        "direction": list((Y_UP @ thing.matrix_world).col[2].xyz.normalized()),
        "irradiance": power_of(thing.data, 1),
        "angle": min(math.degrees(thing.data.angle), 180),
    }


def source_of(node: Any, socket: str, kind: str) -> Any:
    """The node of that kind which feeds the socket, if there is one."""
    links = node.inputs[socket].links if node else ()
    return links[0].from_node if links and links[0].from_node.type == kind else None


def world_nodes(world: Any) -> tuple[Any, Any]:
    """The Background node and the Environment Texture that feeds it. Either may be None."""
    output = world.node_tree.get_output_node("CYCLES") if world and world.node_tree else None
    background = source_of(output, "Surface", "BACKGROUND")
    sky = source_of(background, "Color", "TEX_ENVIRONMENT")
    return background, sky if sky and sky.image else None


def world_now(world: Any) -> Json:
    background, sky = world_nodes(world)
    if not background:
        return {"color": list(world.color) if world else 0}
    intensity = max(background.inputs["Strength"].default_value, 0)
    if not sky:
        return {"color": background.inputs["Color"].default_value[:3], "intensity": intensity}
    mapping = source_of(sky, "Vector", "MAPPING")
    angle = math.degrees(mapping.inputs["Rotation"].default_value[2]) if mapping else 0
    # The centre of Blender's image is a quarter turn from that of smear's.
    return {"intensity": intensity, "rotate": (angle if mapping and mapping.vector_type == "TEXTURE" else -angle) - 90}


def sky_file(image: Any, folder: Path) -> Path:
    """Where the image is, or a copy of one that is only in Blender."""
    file = Path(bpy.path.abspath(image.filepath, library=image.library))
    if image.packed_file:
        file = folder / f"sky{file.suffix}"
        file.write_bytes(image.packed_file.data)
    elif image.source == "GENERATED" or image.is_dirty:
        # As data, its numbers are saved as they are: linear for floats, and sRGB for bytes.
        file = folder / ("sky.exr" if image.is_float else "sky.png")
        copy = bpy.data.images.new("sky", *image.size, float_buffer=image.is_float, is_data=True)
        copy.pixels.foreach_set(image.pixels[:])
        copy.file_format = "OPEN_EXR" if image.is_float else "PNG"
        copy.save(filepath=str(file))
        bpy.data.images.remove(copy)
    return file
