"""Blender's render passes, by Cycles' names, and what of a picture goes into each."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
import numpy as np

from .common import Array, layer_name
from .link import Picture

# smear's passes that one of Blender's takes, and how.
Filler = tuple[list[str], Callable[[Picture], Array]]


def layer_of(name: str, picture: Picture, letters: str = "RGB") -> Array:
    """Zeros if the frame has nothing in that layer."""
    blank = np.zeros_like(picture.channels["R"])
    return np.stack([picture.channels.get(f"{name}.{letter}", blank) for letter in letters], axis=-1)


def motion_of(picture: Picture) -> Array:
    """Blender has the way to the frame before, and the way from the frame after."""
    return np.asarray(
        picture.stacked("motion_back.u", "motion_back.v", "motion.u", "motion.v") * np.array([1, 1, -1, -1], "f4")
    )


def noisy_of(picture: Picture) -> Array:
    return picture.stacked(*(("noisy." if "noisy.R" in picture.channels else "") + name for name in "RGBA"))


def color_of(kind: str, picture: Picture) -> Array:
    """Where denoising has brought light to a pixel with no such colour, the colour must carry it."""
    color = layer_of(kind + "_color", picture)
    light = layer_of(kind + "_direct", picture) + layer_of(kind + "_indirect", picture)
    return np.where(color > 1e-12, color, np.where(light > 1e-6, light, 0)).astype("f4")


def light_of(kind: str, way: str, picture: Picture) -> Array:
    """Blender's light is without the surface's colour. A channel that has none gets the mean of the others."""
    color = color_of(kind, picture)
    light = np.divide(layer_of(f"{kind}_{way}", picture), color, out=np.zeros_like(color), where=color > 0)
    others = light.sum(2, keepdims=True) / np.maximum((color > 0).sum(2, keepdims=True), 1)
    return np.where(color > 0, light, others).astype("f4")


def object_index_of(picture: Picture) -> Array:
    numbers = json.loads(picture.metadata["smear/ids"])
    indices, known = np.zeros(len(numbers) + 1, "f4"), {own.name_full: own.pass_index for own in bpy.data.objects}
    indices[list(numbers.values())] = [known.get(name, 0) for name in numbers]
    return np.asarray(indices[picture.channels["id"].astype(int)])


def material_index_of(picture: Picture) -> Array:
    """That of the material that covers most of the pixel."""
    name = next(key for key, text in picture.metadata.items() if key.endswith("/name") and text.endswith("Material"))
    manifest, ids = json.loads(picture.metadata[name[:-4] + "manifest"]), picture.channels["CryptoMaterial00.R"]
    indices = np.zeros_like(ids)
    for material in bpy.data.materials:
        if material.pass_index and material.name_full in manifest:
            indices[ids.view("u4") == int(manifest[material.name_full], 16)] = material.pass_index
    return indices


def denoising_normal_of(camera: Any, picture: Picture) -> Array:
    """In the camera's space, with Z forward."""
    axes = np.array(camera.matrix_world.to_3x3().normalized(), "f4") * np.array([1, 1, -1], "f4")
    return np.asarray(layer_of("guide.normal", picture, "XYZ") @ axes)


def denoising_depth_of(scene: Any, picture: Picture) -> Array:
    """Cycles has the length of the ray, which ends at the far plane."""
    if scene.camera.type != "CAMERA":
        return value_of("guide.Z", picture)
    camera, render = scene.camera.data, scene.render
    depth = np.minimum(value_of("guide.Z", picture), np.float32(camera.clip_end))
    if camera.type != "PERSP":
        return depth
    corners, squares = np.array(camera.view_frame(scene=scene)), np.ones_like(depth)
    for axis, name in enumerate("xy"):
        first, last = (
            (getattr(render, f"border_{end}_{name}") for end in ("min", "max")) if render.use_border else (0, 1)
        )
        count, slopes = depth.shape[1 - axis], corners[:, axis] / -corners[:, 2]
        own = slopes.min() + np.ptp(slopes) * (first + (last - first) * (np.arange(count) + 0.5) / count)
        squares += np.expand_dims(own**2, axis).astype("f4")
    return np.asarray(depth * np.sqrt(squares))


def specular_albedo_of(picture: Picture) -> Array:
    return np.asarray(layer_of("glossy_color", picture) + layer_of("transmission_color", picture))


def value_of(name: str, picture: Picture) -> Array:
    return picture.channels.get(name, np.zeros_like(picture.channels["R"]))


def fillers_of(scene: Any, layer: Any) -> dict[str, Filler]:
    """For each pass that smear can fill."""
    fillers: dict[str, Filler] = {
        "Combined": ([], lambda picture: picture.stacked(*"RGBA")),
        "Noisy Image": ([], noisy_of),
        "Depth": (["depth"], partial(value_of, "Z")),
        "Mist": (["mist"], partial(value_of, "mist")),
        "Normal": (["normal"], partial(layer_of, "normal", letters="XYZ")),
        "Position": (["position"], partial(layer_of, "P", letters="XYZ")),
        "Vector": (["motion", "motion_back"], motion_of),
        "UV": (["uv"], partial(layer_of, "uv", letters="UVA")),
        "Object Index": (["id"], object_index_of),
        "Material Index": (["cryptomatte_material"], material_index_of),
        "Ambient Occlusion": (["ambient_occlusion"], lambda picture: picture.stacked(*["ambient_occlusion"] * 3)),
        "Debug Sample Count": (["samples"], lambda picture: value_of("samples", picture) / scene.cycles.samples),
        "Denoising Albedo": (["guides"], partial(layer_of, "guide.albedo")),
        "Denoising Specular Albedo": (["colors"], specular_albedo_of),
        "Denoising Normal": (["guides"], partial(denoising_normal_of, scene.camera)),
        "Denoising Roughness": (["roughness"], partial(value_of, "roughness")),
        "Denoising Depth": (["guides"], partial(denoising_depth_of, scene)),
    }
    for name in ("Emission", "Environment", "Volume Direct", "Volume Indirect"):
        fillers[name] = (["light"], partial(layer_of, name.lower().replace(" ", "_")))
    for kind in ("Diffuse", "Glossy", "Transmission"):
        fillers[kind + " Color"] = (["colors"], partial(color_of, kind.lower()))
        for way in ("Direct", "Indirect"):
            fillers[f"{kind} {way}"] = (["light", "colors"], partial(light_of, kind.lower(), way.lower()))
    for kind, own in (("Object", ""), ("Material", "_material"), ("Asset", "_asset")):
        for name in (f"Crypto{kind}{level:02}" for level in range(8)):
            fillers[name] = (["cryptomatte" + own], partial(layer_of, name, letters="RGBA"))
    for aov in (aov for aov in layer.aovs if aov.is_valid):
        name = "aov." + layer_name(aov.name)
        fill = partial(value_of, name) if aov.type == "VALUE" else partial(layer_of, name, letters="RGBA")
        fillers[aov.name] = (["aovs"], fill)
    for group in layer.lightgroups:
        fillers["Combined_" + group.name] = (["light_groups"], partial(layer_of, "light." + layer_name(group.name)))
    return fillers


def passes_of(scene: Any, layer: Any) -> list[tuple[str, str, str]]:
    """The name, the channels and the type of each pass that the view layer has under Cycles."""
    from cycles.engine import list_render_passes

    return list(list_render_passes(scene, layer))
