"""Races shader graphs against Cycles. Its argument is the program. Run it with a Python that has bpy."""

import math
import os
import random
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
from racing import REPORT, Nodes, in_cycles, in_smear, sampling, stage


def weathered_stone() -> Any:
    """Twenty nodes, beside the shader and the output."""
    nodes, black, white = Nodes(), (0, 0, 0), (1, 1, 1)
    place = nodes("Mapping", nodes("TexCoord"), Scale=(1, 1, 1.5))
    warped = nodes(
        "Mix", 0.1, place, nodes("TexNoise", place, Scale=3, Detail=3).node.outputs["Color"], data_type="RGBA"
    )
    cracks = nodes.ramp(nodes("TexVoronoi", warped, Scale=6, feature="DISTANCE_TO_EDGE"), (0, black), (0.06, white))
    cells, grain = nodes("TexVoronoi", warped, Scale=6), nodes("TexNoise", place, Scale=30, Detail=4)
    stone = nodes.ramp(cells, (0.1, (0.5, 0.45, 0.4)), (0.8, (0.25, 0.22, 0.2)))
    stone = nodes(
        "Mix", 0.5, stone, nodes.ramp(grain, (0.3, (0.4,) * 3), (0.7, white)), data_type="RGBA", blend_type="MULTIPLY"
    )
    moss = nodes.ramp(nodes("TexNoise", place, Scale=2.5, Detail=6, Roughness=0.65), (0.52, black), (0.6, white))
    color = nodes(
        "Mix",
        cracks,
        (0.02, 0.02, 0.02, 1),
        nodes("Mix", moss, stone, (0.1, 0.2, 0.03, 1), data_type="RGBA"),
        data_type="RGBA",
    )
    height = nodes("Math", nodes("Math", grain, 0.3, operation="MULTIPLY"), cracks)
    return nodes.shade(color, nodes("MapRange", moss, 0, 1, 0.4, 0.9), height)


def random_graph(choices: random.Random) -> Any:
    """They differ in their numbers, their operations and their links, but cost about the same."""
    nodes = Nodes()
    place = nodes("Mapping", nodes("TexCoord"), Location=[choices.random() for _ in range(3)])
    values = [
        nodes("TexNoise", place, Scale=choices.uniform(2, 8), Detail=2),
        nodes("TexVoronoi", place, Scale=choices.uniform(2, 8)),
    ]
    for _ in range(5):
        operation = choices.choice(["ADD", "MULTIPLY", "MINIMUM", "MAXIMUM", "PINGPONG", "SMOOTH_MIN"])
        values.append(nodes("Math", values[-1], choices.choice(values[:-1]), operation=operation, use_clamp=True))
    color = nodes.ramp(values[-1], *((end, tuple(choices.uniform(0.2, 0.8) for _ in range(3))) for end in (0.2, 0.7)))
    return nodes.shade(color, nodes("MapRange", values[3], 0, 1, 0.3, 0.7), values[0])


def ball(material: Any, radius: float = 1, location: tuple[float, ...] = (0, 0, 1)) -> Any:
    bpy.ops.mesh.primitive_uv_sphere_add(radius=radius, location=location)
    bpy.context.object.data.shade_smooth()
    bpy.context.object.data.materials.append(material)
    return bpy.context.object


def stone_ball(folder: Path) -> bool:
    stage(5.5)
    ball(weathered_stone())
    ours, theirs = in_smear(folder), sampling(in_cycles, folder)
    ratio = math.prod(theirs) / math.prod(ours)
    print(
        f"a ball of 20 nodes: {ours[0]:.2f} s against {theirs[0]:.2f} s, equal noise {ratio:.1f} times sooner (at least 10)",
        file=REPORT,
    )
    return ratio >= 10


def many_graphs(folder: Path) -> bool:
    stage(11)
    choices = random.Random(1)
    balls = [ball(random_graph(choices), 0.19, (i % 25 * 0.4 - 5, i // 25 * 0.4 - 4, 0.19)) for i in range(500)]
    many = in_smear(folder)[0]
    for other in balls:
        other.data.materials[0] = balls[0].data.materials[0]
    one = in_smear(folder)[0]
    print(f"500 graphs: {many:.2f} s against {one:.2f} s for one, {many / one:.2f} times (at most 2)", file=REPORT)
    return many <= 2 * one


def main() -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with tempfile.TemporaryDirectory() as name:
        return 0 if all([stone_ball(Path(name)), many_graphs(Path(name))]) else 1


if __name__ == "__main__":
    sys.exit(main())
