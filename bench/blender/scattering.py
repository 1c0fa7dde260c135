"""Races a subsurface head and a fire against Cycles. Its argument is the program. Run it with a Python that has bpy."""

import math
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import bpy
from racing import REPORT, Nodes, in_cycles, in_smear, sampling, stage


def head() -> None:
    bpy.ops.mesh.primitive_monkey_add(location=(0, 0, 1), rotation=(0, 0, 0.5))
    bpy.ops.object.shade_smooth()
    bpy.context.object.modifiers.new("smooth", "SUBSURF").render_levels = 3
    nodes = Nodes()
    inputs = nodes.tree.nodes["Principled BSDF"].inputs
    for name, value in {"Base Color": (0.8, 0.5, 0.4, 1), "Subsurface Weight": 1, "Subsurface Scale": 0.1}.items():
        inputs[name].default_value = value
    bpy.context.object.data.materials.append(nodes.material)


def fire() -> None:
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 1.01))
    nodes = Nodes()
    place = nodes("TexCoord").node.outputs["Object"]
    body = nodes(
        "Math", nodes("TexGradient", place, gradient_type="SPHERICAL"), 3, operation="MULTIPLY", use_clamp=True
    )
    flames = nodes("Math", body, nodes("TexNoise", place, Scale=3, Detail=3), operation="MULTIPLY")
    heat, soot = nodes("MapRange", flames, 0.3, 0.7, 0, 2800), nodes("MapRange", flames, 0.2, 0.6, 0, 4)
    gas = nodes("VolumePrincipled", Density=soot, Temperature=heat, **{"Blackbody Intensity": 1})
    nodes.tree.nodes.remove(nodes.tree.nodes["Principled BSDF"])
    nodes.tree.links.new(gas, nodes.tree.nodes["Material Output"].inputs["Volume"])
    bpy.context.object.data.materials.append(nodes.material)


def race(build: Callable[[], None], folder: Path) -> bool:
    stage(5.5)
    build()
    ours, theirs = in_smear(folder), sampling(in_cycles, folder)
    ratio = math.prod(theirs) / math.prod(ours)
    times = f"{ours[0]:.2f} s against {theirs[0]:.2f} s"
    print(f"{build.__name__}: {times}, equal noise {ratio:.1f} times sooner (at least 5)", file=REPORT)
    return ratio >= 5


def main() -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with tempfile.TemporaryDirectory() as name:
        return 0 if all([race(head, Path(name)), race(fire, Path(name))]) else 1


if __name__ == "__main__":
    sys.exit(main())
