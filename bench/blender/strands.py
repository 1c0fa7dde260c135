"""Races moving hair against Cycles, and measures what hair, points and subdivision take as they grow.

Its argument is the program. Run it with a Python that has bpy.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from racing import PROGRAM, REPORT, Nodes, in_cycles, in_smear, sampling, stage

HAIRS, SEGMENTS = 100_000, 8


def fur(count: int) -> Any:
    """By hair and point, on a ball."""
    random, steps = np.random.default_rng(1), np.linspace(0, 1, SEGMENTS + 1)[:, None]
    ways = random.normal(size=(count, 1, 3))
    ways /= np.linalg.norm(ways, axis=2, keepdims=True)
    bends = random.normal(scale=0.04, size=(count, 1, 3)) + (0, 0, -0.15)
    return (ways * (0.7 + 0.35 * steps) + steps**2 * bends).astype("f4")


def swaying(thing: Any) -> None:
    group = bpy.data.node_groups.new("sway", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    kinds = "NodeGroupInput GeometryNodeSplineParameter GeometryNodeInputSceneTime ShaderNodeMath ShaderNodeCombineXYZ"
    start, along, clock, product, offset = map(group.nodes.new, kinds.split())
    move, end = group.nodes.new("GeometryNodeSetPosition"), group.nodes.new("NodeGroupOutput")
    product.operation = "MULTIPLY"
    for output, socket in (
        (start, move.inputs[0]),
        (along, product.inputs[0]),
        (clock, product.inputs[1]),
        (product, offset.inputs[0]),
        (offset, move.inputs["Offset"]),
        (move, end.inputs[0]),
    ):
        group.links.new(output.outputs[0], socket)
    thing.modifiers.new("sway", "NODES").node_group = group


def race(folder: Path) -> float:
    scene = stage(5.5)
    scene.render.use_motion_blur = True
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.7, location=(0, 0, 1.2))
    hair, nodes = bpy.data.hair_curves.new("hair"), Nodes()
    hair.add_curves([SEGMENTS + 1] * HAIRS)
    hair.attributes["position"].data.foreach_set("vector", fur(HAIRS).ravel())
    radii = np.tile(np.linspace(0.002, 0.0005, SEGMENTS + 1), HAIRS)
    hair.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", radii)
    shader = nodes("BsdfHairPrincipled", model="CHIANG", parametrization="MELANIN", Melanin=0.5)
    nodes.tree.links.new(shader, nodes.tree.nodes["Material Output"].inputs["Surface"])
    hair.materials.append(nodes.material)
    thing = bpy.data.objects.new("hair", hair)
    thing.parent = bpy.context.object
    scene.collection.objects.link(thing)
    swaying(thing)
    ours, theirs = in_smear(folder), sampling(in_cycles, folder)
    print(f"hair: {ours[0]:.2f} s and noise {ours[1]:.4f}, against {theirs[0]:.2f} s and {theirs[1]:.4f}", file=REPORT)
    return math.prod(theirs) / math.prod(ours)


def cost(folder: Path, graph: list[Any], side: int = 8, samples: int = 1) -> tuple[float, float]:
    """The whole process's seconds and peak bytes, as medians."""
    camera = {"look_from": [0, 0, 4], "look_at": [0, 0, 0], "shutter_close": 1}
    (folder / "cost.json").write_text(json.dumps({"camera": camera, "environment": {"color": 1}, "graph": graph}))
    words = [str(PROGRAM), "render", "cost.json", f"--size={side}x{side}", f"--spp={samples}", "--quiet", "-o", "c.exr"]

    def measure() -> list[float]:
        # A child of this process would count Blender's memory as its own.
        done = subprocess.run(["/usr/bin/time", "-f%e %M", *words], cwd=folder, check=True, capture_output=True)
        return [float(word) for word in done.stderr.split()]

    seconds, kilobytes = map(statistics.median, zip(*(measure() for _ in range(3))))
    return seconds, kilobytes * 1024


def hairs(file: Path, count: int) -> Any:
    rest = fur(count)
    points = np.stack([rest, rest + np.linspace(0, 0.02, SEGMENTS + 1, dtype="f4")[:, None]]).reshape(2, -1, 3)
    np.savez(file, points=points, times=[0, 1], curve_sizes=np.full(count, SEGMENTS + 1))
    return {"type": "curves", "shape": "ribbon", "radius": 0.001, "file": file.name}


def points(file: Path, count: int) -> Any:
    np.savez(file, points=np.random.default_rng(2).random((count, 3), "f4") * 2 - 1)
    return {"type": "points", "radius": 0.002, "file": file.name}


def faces(file: Path, count: int) -> Any:
    side = math.isqrt(count)
    x, y = np.meshgrid(*[np.linspace(-1, 1, side + 1)] * 2)
    first = (np.arange(side)[:, None] * (side + 1) + np.arange(side)).reshape(-1, 1)
    grid = np.stack([x, y, 0.1 * np.sin(9 * x * y)], 2).reshape(-1, 3)
    np.savez(file, points=grid, faces=first + (0, 1, side + 2, side + 1))
    return {"type": "mesh", "file": file.name, "subdivision": 2}


def growth(folder: Path, make: Callable[[Path, int], Any], count: int) -> tuple[float, float, float]:
    """How much longer ten times as many take, and the bytes of each at both sizes."""
    none, few, many = (cost(folder, [make(folder / "cost.npz", own)]) for own in (1, count, 10 * count))
    print(f"{count:,} {make.__name__}: {few[0]:.2f} s, and ten times as many {many[0]:.2f} s", file=REPORT)
    return (many[0] - none[0]) / (few[0] - none[0]), (few[1] - none[1]) / count, (many[1] - none[1]) / (10 * count)


def spheres(folder: Path) -> float:
    centers = np.random.default_rng(3).uniform(-1, 1, (5000, 3)).tolist()
    balls = [{"type": "sphere", "center": center, "radius": 0.04} for center in centers]
    turn = {"keyframes": [{"time": 0, "rotate": [0, 0, 0]}, {"time": 1, "rotate": [0, 40, 0]}]}
    moving, still = (cost(folder, [{"children": balls, "transform": own}], 256, 64)[0] for own in (turn, {}))
    return moving / still


def main() -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        of_hairs, of_points = growth(folder, hairs, HAIRS), growth(folder, points, 1_000_000)
        rows = [
            ("moving hair: times sooner to equal noise", race(folder), 6, math.inf),
            ("moving hair: peak bytes a segment", of_hairs[1] / SEGMENTS, 0, 100),
            ("ten million points: peak bytes each", of_points[2], 0, 64),
            ("set-up of ten times the hairs", of_hairs[0], 0, 15),
            ("set-up of ten times the points", of_points[0], 0, 15),
            ("set-up of ten times the subdivided faces", growth(folder, faces, 20_000)[0], 0, 15),
            ("5,000 spheres on a turning parent, over the same at rest", spheres(folder), 0, 2),
        ]
    for label, value, least, most in rows:
        print(f"{label}: {value:.2f} ({f'at least {least}' if least else f'at most {most}'})", file=REPORT)
    return 0 if all(least <= value <= most for _, value, least, most in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
