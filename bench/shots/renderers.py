"""Renders Blender's open scene with smear, Cycles and Mitsuba."""

import json
import math
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
import mitsuba as mi
import numpy as np
from sets import FRAME

WIDTH, HEIGHT, DEPTH = 320, 180, 6


@dataclass
class Render:
    seconds: float
    pixels: Any


def read_exr(file: Path) -> Any:
    bitmap = mi.Bitmap(str(file))
    names = [field.name for field in bitmap.struct_()]
    return np.array(bitmap, dtype=float)[..., [names.index(name) for name in "RGB"]]


def exported(folder: Path) -> dict[str, Any]:
    """The part of a scene that shows the glTF file which Blender exports, under its sky."""
    bpy.ops.export_scene.gltf(filepath=str(folder / "shot.glb"), export_cameras=True)
    return {"environment": {"file": "sky.exr", "rotate": -90}, "graph": [{"type": "gltf", "file": "shot.glb"}]}


class Smear:
    """Its time is that of the whole process, which reads its files."""

    def __init__(self, program: str, folder: Path, shot: dict[str, Any], depth: int = DEPTH) -> None:
        self.program, self.folder = program, folder
        scene = {
            "animation": {"end": 1, "shutter_angle": 180, "shutter_position": "center"},
            "render": {"max_depth": depth, "filter": "box", "image": {"width": WIDTH, "height": HEIGHT}},
        }
        (folder / "shot.json").write_text(json.dumps(scene | shot))

    def render(self, samples: int, seed: int, denoise: bool = False) -> Render:
        options = [f"--frame={FRAME}", f"--spp={samples}", f"--seed={seed}", "--quiet", "--output=smear.exr"]
        options += ["--denoise=frame"] if denoise else []
        start = time.perf_counter()
        subprocess.run([self.program, "render", "shot.json", *options], cwd=self.folder, check=True)
        return Render(time.perf_counter() - start, read_exr(self.folder / "smear.exr"))


class Cycles:
    """Its time leaves out what a render of one sample costs, which is the scene's set-up and the file."""

    def __init__(self, folder: Path, is_plain: bool, depth: int = DEPTH) -> None:
        """If `is_plain`, it has none of the defaults that trade bias for noise."""
        scene = bpy.context.scene
        scene.frame_set(FRAME)
        render, cycles = scene.render, scene.cycles
        render.engine, render.filepath = "CYCLES", str(folder / "cycles.exr")
        render.resolution_x, render.resolution_y = WIDTH, HEIGHT
        render.image_settings.file_format, render.image_settings.color_mode = "OPEN_EXR", "RGB"
        render.use_motion_blur, render.motion_blur_shutter = True, 0.5
        cycles.pixel_filter_type = "BOX"
        if is_plain:
            cycles.use_adaptive_sampling = False
            cycles.sample_clamp_indirect = cycles.blur_glossy = 0
            cycles.transparent_max_bounces = 256
            for kind in ("max", "diffuse", "glossy", "transmission", "volume"):
                setattr(cycles, f"{kind}_bounces", depth - 1)
        self.set_up = 0.0
        self.set_up = min(self.render(1, 0).seconds for _ in range(2))

    def render(self, samples: int, seed: int, denoise: bool = False) -> Render:
        scene = bpy.context.scene
        scene.cycles.samples, scene.cycles.seed, scene.cycles.use_denoising = samples, seed, denoise
        start = time.perf_counter()
        bpy.ops.render.render(write_still=True)
        return Render(time.perf_counter() - start - self.set_up, read_exr(Path(scene.render.filepath)))


def mitsuba_bsdf(material: Any) -> dict[str, Any]:
    shader = material.node_tree.nodes["Principled BSDF"].inputs

    def bitmap(socket: Any, is_raw: bool = True) -> dict[str, Any]:
        return {"type": "bitmap", "filename": socket.links[0].from_node.image.filepath_raw, "raw": is_raw}

    color = bitmap(shader["Base Color"], False)
    bsdf = {"type": "principled", "base_color": color, "metallic": shader["Metallic"].default_value, "roughness": 0.5}
    if shader["Alpha"].links:
        alpha = np.array(mi.Bitmap(color["filename"]), dtype=np.float32)[..., 3:] / 255
        opacity = {"type": "bitmap", "bitmap": mi.Bitmap(alpha), "raw": True}
        return {"type": "mask", "opacity": opacity, "bsdf": {"type": "twosided", "bsdf": bsdf}}
    bsdf["roughness"] = bitmap(shader["Roughness"])
    return {"type": "normalmap", "normalmap": bitmap(shader["Normal"].links[0].from_node.inputs["Color"]), "bsdf": bsdf}


class Mitsuba:
    """For still shots. Its time leaves out loading, and compiling its kernels."""

    def __init__(self, folder: Path, variant: str) -> None:
        mi.set_variant(variant)
        camera = bpy.context.scene.camera
        turned = mi.ScalarTransform4f
        film = {"type": "hdrfilm", "width": WIDTH, "height": HEIGHT, "rfilter": {"type": "box"}}
        scene = {
            "type": "scene",
            "integrator": {"type": "path", "max_depth": DEPTH + 1},
            "sensor": {
                "type": "perspective",
                "fov": math.degrees(camera.data.angle_x),
                "to_world": turned([list(row) for row in camera.matrix_world]).rotate([0, 1, 0], 180),
                "film": film,
                "sampler": {"type": "multijitter"},
            },
            "sky": {
                "type": "envmap",
                "filename": str(folder / "sky.exr"),
                "to_world": turned().rotate([1, 0, 0], 90).rotate([0, 1, 0], 90),
            },
        }
        for number, thing in enumerate(each for each in bpy.context.scene.objects if each.type == "MESH"):
            bpy.ops.object.select_all(action="DESELECT")
            thing.select_set(True)
            file = str(folder / f"{number}.obj")
            bpy.ops.wm.obj_export(
                filepath=file,
                export_selected_objects=True,
                export_triangulated_mesh=True,
                forward_axis="Y",
                up_axis="Z",
            )
            scene[f"mesh{number}"] = {"type": "obj", "filename": file, "bsdf": mitsuba_bsdf(thing.active_material)}
        self.scene = mi.load_dict(scene)

    def render(self, samples: int, seed: int) -> Render:
        start = time.perf_counter()
        pixels = np.array(mi.render(self.scene, spp=samples, seed=seed), dtype=float)
        return Render(time.perf_counter() - start, pixels)
