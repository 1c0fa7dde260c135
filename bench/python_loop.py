"""What it costs to build and render many small scenes from Python. It needs the package to be installed."""

import resource
import statistics
import sys
import time
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "python/examples"))
from data_set import PASSES, random_scene

SCENES = 1000


def main() -> None:
    added, peaks = [], []
    for seed in range(SCENES):
        start = time.perf_counter()
        scene = random_scene(np.random.default_rng(seed))
        scene.render(1, size=(16, 9), spp=1, passes=PASSES)
        del scene
        added.append(time.perf_counter() - start)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    print(f"ms for a scene of 20 objects, with its 144 samples: {1000 * statistics.median(added):.1f} (under 10)")
    print(f"peak memory after {SCENES} scenes, over that after 100: {peaks[-1] / peaks[99]:.3f}")

    scene = random_scene(np.random.default_rng(0))
    best = [float("inf")] * 2
    for _ in range(7):
        for index, passes in enumerate((PASSES, [])):
            start = time.perf_counter()
            scene.render(1, spp=64, passes=passes)
            best[index] = min(best[index], time.perf_counter() - start)
    print(f"time with every label and sharp, over the blurred frame's: {best[0] / best[1]:.2f} (at most 2.2)")


main()
