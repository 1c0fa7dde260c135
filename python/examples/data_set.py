"""Writes a random data set of blurred frames with their labels: python data_set.py FOLDER [COUNT]"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import smear

PASSES = ["sharp", "depth", "motion", "motion_back", "occlusion", "id", "position"]
FRAME, FPS = 1, 24


def random_scene(random: np.random.Generator) -> smear.Scene:
    """Twenty tumbling shapes over a floor, for three frames."""
    floor = [[-50, 0, 50], [50, 0, 50], [50, 0, -50], [-50, 0, -50]]
    graph: list[dict[str, Any]] = [{"name": "floor", "type": "quad", "vertices": floor}]
    materials = {}
    for number in range(20):
        name = f"shape {number}"
        materials[name] = {"type": "principled", "albedo": random.uniform(0, 1, 3) ** 2, "roughness": 0.4}
        place, angles = random.uniform([-4, 0.5, -3], [4, 3, 2]), random.uniform(-180, 180, 3)
        keys = [
            {"frame": 0, "translate": place, "rotate": angles},
            {"frame": 3, "translate": place + random.normal(0, 0.8, 3), "rotate": angles + random.normal(0, 40, 3)},
        ]
        transform = {"scale": random.uniform(0.3, 0.7), "rotation_path": "literal", "keyframes": keys}
        shape = random.choice(["sphere", "box", "cylinder"])
        graph.append({"name": name, "type": shape, "material": name, "transform": transform})
    path = [{"frame": frame, "look_from": random.normal([0, 3, 9], 0.15)} for frame in (0, 3)]
    return smear.Scene(
        {
            "camera": {"look_at": [0, 1.2, 0], "vfov": 35, "keyframes": path},
            "animation": {"end": 3 / FPS, "fps": FPS, "shutter_angle": 270, "shutter_position": "center"},
            "render": {"labels": "sharp", "max_depth": 5, "image": {"width": 320, "height": 180}},
            "environment": {"color": 0.6, "sun": {"direction": random.normal([0, 2, 1]), "irradiance": 2}},
            "materials": materials,
            "graph": graph,
        }
    )


def main(folder: Path, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(count):
        scene = random_scene(np.random.default_rng(seed))
        frame = scene.render(FRAME, spp=64, seed=seed, passes=PASSES)
        camera = scene.camera(FRAME / FPS)
        arrays: dict[str, Any] = {**frame, **{key: camera[key] for key in ("camera_from_world", "intrinsics")}}
        np.savez_compressed(folder / f"{seed:05}.npz", **arrays)
        frame.save(folder / f"{seed:05}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 10)
