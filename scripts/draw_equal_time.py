"""Draws one Blender scene twice in the same time: by Cycles, and by the smear program that is named first.

Its second argument is the PNG to write. Run it on an idle machine, with a Python that has bpy.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("bench/blender", "blender")]
import smear_blender

from film import build

SECONDS, WIDTH = 3, 480


def set_up() -> Any:
    """The film benchmark's scene, with every sample even and none denoised."""
    scene = build(WIDTH, 24)
    scene.camera.data.lens = 40
    scene.render.image_settings.file_format, scene.render.image_settings.color_depth = "PNG", "8"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    return scene


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        scene, shot, ours, theirs = set_up(), Path(name, "shot.json"), Path(name, "a.png"), Path(name, "b.png")
        frame = scene.frame_current
        smear_blender.export_scene(shot, range(frame, frame + 1))
        subprocess.run(
            [sys.argv[1], "render", shot, f"--frame={frame}", f"--time-limit={SECONDS}", "-o", ours], check=True
        )
        scene.cycles.time_limit, scene.render.filepath = SECONDS, str(theirs)
        bpy.ops.render.render(write_still=True)
        sides = ["-i", str(theirs), "-i", str(ours), "-filter_complex", "hstack,format=rgb24"]
        subprocess.run(["ffmpeg", "-v", "error", "-y", *sides, sys.argv[2]], check=True)
