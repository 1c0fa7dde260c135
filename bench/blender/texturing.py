"""Measures what many large textures cost, and how much a minified one flickers.

Its argument is the program. Run it with a Python that has bpy.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from racing import PROGRAM, REPORT, pixels_of

COUNT, COLUMNS = 40, 8


def make_textures(folder: Path, extension: str) -> list[str]:
    """They are links to one file of grainy colours, which smear cannot know."""
    names = [f"{i}.{extension}" for i in range(COUNT)]
    grain = ["--pattern", "noise:type=uniform:min=0:max=0.04", "4096x4096", "3"]
    patches = ["--pattern", "noise:type=uniform:min=0:max=0.9", "1024x1024", "3", "--resample", "4096x4096"]
    depth = "half" if extension == "exr" else "uint8"
    subprocess.run(["oiiotool", *grain, *patches, "--add", "-d", depth, "-o", names[0]], cwd=folder, check=True)
    for name in names[1:]:
        os.link(folder / names[0], folder / name)
    return names


def write_cards(folder: Path, materials: list[Any], height: float) -> None:
    """A wall of cards under an even sky. The camera sees that `height` of it, from its first card on."""
    cards = [
        {
            "type": "quad",
            "material": str(i),
            "vertices": [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]],
            "transform": {"translate": [i % COLUMNS, i // COLUMNS, 0]},
        }
        for i in range(len(materials))
    ]
    centre = [height * 0.8, height / 2] if height > 1 else [0.5, 0.5]
    scene = {
        "camera": {"look_from": [*centre, 5], "look_at": [*centre, 0], "ortho_height": height},
        "environment": {"color": 1},
        "materials": {str(i): material for i, material in enumerate(materials)},
        "graph": cards,
    }
    (folder / "cards.json").write_text(json.dumps(scene))


def render(folder: Path, *options: str) -> list[float]:
    """The whole process's seconds and peak gigabytes."""
    words = ["/usr/bin/time", "-f%e %M", str(PROGRAM), "render", "cards.json", "--quiet", "--overwrite", *options]
    seconds, kilobytes = subprocess.run(words, cwd=folder, check=True, capture_output=True).stderr.split()
    return [float(seconds), float(kilobytes) / 2**20]


def cost_of_unseen(folder: Path, names: list[str]) -> float:
    def seconds(count: int) -> float:
        write_cards(folder, [{"albedo_texture": name} for name in names[:count]], 0.5)
        return statistics.median(render(folder, "--size=640x360", "--spp=16", "-o", "a.exr")[0] for _ in range(3))

    return seconds(COUNT) / seconds(1)


def flicker(folder: Path, albedo: Any) -> float:
    write_cards(folder, [{"albedo": albedo}], 0.9)
    for seed in (1, 2):
        render(folder, "--size=128x128", "--spp=16", f"--seed={seed}", "-o", f"{albedo['node']}{seed}.exr")
    first, second = (pixels_of(folder / f"{albedo['node']}{seed}.exr") for seed in (1, 2))
    return float((first - second).std())


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        textures = {extension: make_textures(folder, extension) for extension in ("jpg", "png", "exr")}
        rows = [
            (f"forty {key} with one seen, over one", cost_of_unseen(folder, own), 2.0) for key, own in textures.items()
        ]
        write_cards(folder, [{"albedo_texture": own} for own in textures["exr"]], COUNT / COLUMNS)
        seconds, gigabytes = render(folder, "--size=1280x720", "--spp=16", "-o", "a.exr")
        rows.append((f"gigabytes with forty exr in view, which take {seconds:.0f} s", gigabytes, 2))
        # An image that passes through any other node is read texel by texel.
        image = {"node": "image", "file": textures["png"][0]}
        unfiltered = {"node": "gamma", "color": image, "gamma": 1}
        rows.append(("flicker, over that with no mip-map", flicker(folder, image) / flicker(folder, unfiltered), 1 / 3))
    for label, value, most in rows:
        print(f"{label}: {value:.2f} (at most {most:.2f})", file=REPORT)
    return 0 if all(value <= most for _, value, most in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
