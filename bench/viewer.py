"""How soon the viewer shows a saved change. Its argument is the smear program."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path


def seconds_after_saving(address: str, file: Path, scene: str, samples: int) -> tuple[float, float]:
    """Until the first picture and the first denoised one. The scene is known by its `max_samples`."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    start, version, first = time.perf_counter(), 0, None
    file.write_text(scene)
    while True:
        news = json.load(opener.open(f"{address}news?after={version}"))
        version, shown = news["version"], news["shown"]
        if shown and shown["most_samples"] == samples:
            opener.open(address + "picture").read()
            first = first or time.perf_counter() - start
            if shown["denoised"]:
                return first, time.perf_counter() - start


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "shot.json")
        subprocess.run(
            [program, "init", file, "--from", Path(__file__).parents[1] / "assets/character.glb"], check=True
        )
        scene = json.loads(file.read_text())
        scene["render"]["image"] = {"width": 640, "height": 360}
        scene["graph"][0]["material"] = "paint"
        with subprocess.Popen([program, "view", file, "--no-open"], stdout=subprocess.PIPE, text=True) as viewer:
            assert viewer.stdout
            address, times = viewer.stdout.readline().strip(), []
            for samples in range(60, 66):
                scene["materials"]["paint"] = {"type": "principled", "albedo": [samples / 70, 0.2, 0.1]}
                scene["render"]["max_samples"] = samples
                times.append(seconds_after_saving(address, file, json.dumps(scene), samples))
            viewer.terminate()
    first, clean = (statistics.median(column) for column in zip(*times[1:]))
    print(f"seconds from a saved material to a picture: {first:.2f} (at most 0.3); denoised: {clean:.2f} (at most 5)")


main(sys.argv[1])
