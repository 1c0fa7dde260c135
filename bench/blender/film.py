"""Races a whole film against Cycles with persistent data, adaptive sampling and its denoiser, to equal error.

Its arguments are the program and, for a shorter race, the film's width and frames. Run it with a Python that has bpy.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from graphs import weathered_stone
from racing import PROGRAM, REPORT, Nodes, in_cycles, pixels_of, stage

CYCLES_SAMPLES, CONVERGED_SAMPLES = 64, 512


def build(width: int, frames: int) -> Any:
    """A subdivided head of procedural stone turns beside a glass ball and a tuft of hair."""
    scene = stage(6.5)
    bpy.ops.mesh.primitive_monkey_add(location=(0, 0, 1))
    bpy.ops.object.shade_smooth()
    head = bpy.context.object
    head.modifiers.new("smooth", "SUBSURF").render_levels = 3
    head.data.materials.append(weathered_stone())
    for frame in (0, 25):
        head.rotation_euler.z = frame / 12
        head.keyframe_insert("rotation_euler", frame=frame)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.6, location=(1.5, 1.2, 0.6))
    bpy.ops.object.shade_smooth()
    nodes = Nodes()
    nodes.tree.links.new(nodes("BsdfGlass"), nodes.tree.nodes["Material Output"].inputs["Surface"])
    bpy.context.object.data.materials.append(nodes.material)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.3, location=(-1.2, -1.6, 0.5))
    bpy.context.object.modifiers.new("tuft", "PARTICLE_SYSTEM")
    hair = bpy.context.object.particle_systems[0].settings
    hair.type, hair.count, hair.hair_length = "HAIR", 5000, 0.25

    scene.frame_end, scene.frame_current = frames, (frames + 1) // 2
    scene.render.resolution_x, scene.render.resolution_y = width, width * 9 // 16
    scene.render.use_motion_blur = scene.render.use_persistent_data = True
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = True
    return scene


def color_of(file: Path) -> Any:
    """Blender gives no pixels for a file with passes."""
    plain = file.with_suffix(".rgb.exr")
    subprocess.run(["oiiotool", str(file), "--ch", "R,G,B", "-o", str(plain)], check=True)
    return pixels_of(plain)


def error_between(file: Path, converged: Path) -> float:
    found, wanted = color_of(file), color_of(converged)
    return float(np.mean((found - wanted) ** 2 / (wanted**2 + 0.01)))


def in_smear(blend: Path, *options: str) -> float:
    start = time.perf_counter()
    words = [str(PROGRAM), "render", str(blend), "--quiet", "--overwrite", *options]
    subprocess.run(words, check=True, env=os.environ | {"SMEAR_BLENDER": sys.executable})
    return time.perf_counter() - start


def race(folder: Path, width: int, frames: int) -> float:
    scene, blend = build(width, frames), folder / "film.blend"
    middle = scene.frame_current
    bpy.ops.wm.save_as_mainfile(filepath=str(blend))
    scene.cycles.samples, scene.render.filepath = CYCLES_SAMPLES, str(folder / "cycles.#")
    start = time.perf_counter()
    bpy.ops.render.render(animation=True)
    their_time = time.perf_counter() - start
    in_cycles(CONVERGED_SAMPLES, 1, folder / "theirs.exr")
    their_error = error_between(folder / f"cycles.{middle}.exr", folder / "theirs.exr")

    converged = [f"--frame={middle}", f"--spp={CONVERGED_SAMPLES}", "--seed=1", "--denoise=frame"]
    in_smear(blend, *converged, "-o", str(folder / "ours.exr"))
    print(f"Cycles: {their_time:.1f} s and error {their_error:.5f}", file=REPORT)
    for samples in (8, 10, 12, 16, 20, 24, 32, 48, 64, 128):
        options = [f"--spp={samples}", "--denoise", "-o", str(folder / "smear.####.exr")]
        in_smear(blend, f"--frame={middle}", *options)
        our_error = error_between(folder / f"smear.{middle:04}.exr", folder / "ours.exr")
        print(f"{samples} samples: error {our_error:.5f}", file=REPORT)
        if our_error <= their_error:
            our_time = in_smear(blend, *options)
            print(f"smear: {our_time:.1f} s", file=REPORT)
            return their_time / our_time
    return 0


def main() -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    width, frames = map(int, sys.argv[2:4] or (1280, 24))
    with tempfile.TemporaryDirectory() as name:
        ratio = race(Path(name), width, frames)
    print(f"{frames} frames, {width} wide: finished {ratio:.1f} times sooner (at least 8)", file=REPORT)
    return 0 if ratio >= 8 else 1


if __name__ == "__main__":
    sys.exit(main())
