"""Draws a fast propeller twice: by the smear program that is named first, and by Cycles with its default motion steps.

Its second argument is the PNG to write. Run it with a Python that has bpy.
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy

MESH = Path(__file__).resolve().parents[1] / "assets/propeller.obj"
WIDTH, HEIGHT, SAMPLES, VFOV, DISTANCE = 400, 300, 128, 26, 5
# It turns this far while the shutter is open, which is for half of a frame.
DEGREES = 660
GLOW, SKY = (3, 1.2, 0.2), (0.01, 0.02, 0.05)


def by_smear(program: str, file: Path) -> None:
    keys = [{"frame": frame, "rotate": [0, 0, 2 * DEGREES * frame]} for frame in (-1, 1)]
    scene = {
        "camera": {"look_from": [0, 0, DISTANCE], "look_at": [0, 0, 0], "vfov": VFOV},
        "animation": {"end": 1 / 24, "shutter_position": "center"},
        "render": {"max_samples": SAMPLES, "image": {"width": WIDTH, "height": HEIGHT}},
        "environment": {"color": SKY},
        "materials": {"paint": {"albedo": 0, "emission": GLOW}},
        "graph": [
            {"type": "obj", "file": str(MESH), "auto_fit": False, "material": "paint", "transform": {"keyframes": keys}}
        ],
    }
    file.with_suffix(".json").write_text(json.dumps(scene))
    subprocess.run([program, "render", file.with_suffix(".json"), "--frame=0", "--quiet", "-o", file], check=True)


def by_cycles(file: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    bpy.ops.wm.obj_import(filepath=str(MESH), forward_axis="Y", up_axis="Z")
    propeller = bpy.context.selected_objects[0]
    propeller.driver_add("rotation_euler", 2).driver.expression = f"(frame - 1) * {math.radians(2 * DEGREES)}"
    paint = bpy.data.materials.new("paint")
    shader = paint.node_tree.nodes["Principled BSDF"].inputs
    shader["Base Color"].default_value, shader["Specular IOR Level"].default_value = (0, 0, 0, 1), 0
    shader["Emission Color"].default_value, shader["Emission Strength"].default_value = (*GLOW, 1), 1
    propeller.data.materials.clear()
    propeller.data.materials.append(paint)
    bpy.ops.object.camera_add(location=(0, 0, DISTANCE))
    scene.camera = bpy.context.object
    scene.camera.data.sensor_fit, scene.camera.data.angle_y = "VERTICAL", math.radians(VFOV)
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*SKY, 1)
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.use_adaptive_sampling = SAMPLES, False, False
    render = scene.render
    render.engine, render.use_motion_blur, render.filepath = "CYCLES", True, str(file)
    render.resolution_x, render.resolution_y = WIDTH, HEIGHT
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        ours, theirs = Path(name, "smear.png"), Path(name, "cycles.png")
        by_smear(sys.argv[1], ours)
        by_cycles(theirs)
        sides = ["-i", str(ours), "-i", str(theirs), "-filter_complex", "hstack,format=rgb24"]
        subprocess.run(["ffmpeg", "-v", "error", "-y", *sides, sys.argv[2]], check=True)
