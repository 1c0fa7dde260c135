"""Races an uplit room and a ring of glass against Cycles with its path guiding, and with no clamp.

Its argument is the program. Run it with a Python that has bpy.
"""

import math
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import bpy
from racing import REPORT, Nodes, in_cycles, in_smear, sampling, stage


def block(low: tuple[float, ...], high: tuple[float, ...]) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=[(a + b) / 2 for a, b in zip(low, high)])
    bpy.context.object.scale = [b - a for a, b in zip(low, high)]


def room() -> None:
    """A lamp in a corner shines only at the ceiling."""
    block((-5, -5, -1), (5, 5, 4.5))
    bpy.ops.mesh.primitive_monkey_add(location=(0, 0, 1), rotation=(0, 0, 0.5))
    lamp = bpy.data.objects["Light"]
    lamp.location, lamp.rotation_euler = (3.5, 3.5, 3.8), (math.pi, 0, 0)
    lamp.data.type, lamp.data.energy = "SPOT", 15000


def glass() -> None:
    """A ring and a ball throw their caustics over the floor."""
    nodes = Nodes()
    inputs = nodes.tree.nodes["Principled BSDF"].inputs
    for name, value in {"Base Color": (1, 1, 1, 1), "Roughness": 0, "Transmission Weight": 1}.items():
        inputs[name].default_value = value
    for add, place in (
        (bpy.ops.mesh.primitive_torus_add, (0, 0, 1)),
        (bpy.ops.mesh.primitive_uv_sphere_add, (-2, 2, 1)),
    ):
        add(location=place)
        bpy.ops.object.shade_smooth()
        bpy.context.object.data.materials.append(nodes.material)
    bpy.context.scene.world.node_tree.nodes["Background"].inputs[1].default_value = 0.1
    bpy.data.objects["Light"].data.shadow_soft_size = 0.25


def race(build: Callable[[], None], folder: Path) -> float:
    cycles = stage(5.5).cycles
    cycles.sample_clamp_indirect, cycles.blur_glossy, cycles.use_guiding = 0, 0, True
    build()
    ours, theirs = in_smear(folder), sampling(in_cycles, folder)
    ratio = math.prod(theirs) / math.prod(ours)
    sides = f"{ours[0]:.2f} s and noise {ours[1]:.4f}, against {theirs[0]:.2f} s and {theirs[1]:.4f}"
    print(f"{build.__name__}: {sides}, equal noise {ratio:.1f} times sooner (at least 15)", file=REPORT)
    return ratio


def main() -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with tempfile.TemporaryDirectory() as name:
        return 0 if min(race(room, Path(name)), race(glass, Path(name))) >= 15 else 1


if __name__ == "__main__":
    sys.exit(main())
