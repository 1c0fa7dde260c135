"""Races the smear program that the argument names against Cycles and Mitsuba. Run it with a Python that has both."""

import math
import sys
import tempfile
from pathlib import Path

import bpy
import mitsuba as mi
import numpy as np
import sets
from renderers import Cycles, Mitsuba, Render, Smear, exported
from scores import SAMPLES, compare, results


def race_mitsuba(name: str, folder: Path, ours: list[Render]) -> None:
    trials = []
    for variant in ("scalar_rgb", "llvm_ad_rgb"):
        peer = Mitsuba(folder, variant)
        trials.append((min(peer.render(4, seed).seconds for seed in (1, 2)), variant))
    fastest = min(trials)[1]
    peer = Mitsuba(folder, fastest)
    compare(f"{name}, Mitsuba {fastest}", ours, [peer.render(SAMPLES, seed) for seed in (1, 2)])


def race_denoised(smear: Smear, cycles: Cycles) -> None:
    """Each error is against that renderer's own denoised frame of 512 samples."""

    def error_of(render: Render, converged: Render) -> float:
        a, b = (np.sqrt(image / (1 + image)) for image in np.maximum([render.pixels, converged.pixels], 0))
        return float(np.sqrt(((a - b) ** 2).mean()))

    theirs = min((cycles.render(SAMPLES, 1, True) for _ in range(2)), key=lambda render: render.seconds)
    goal = error_of(theirs, cycles.render(512, 2, True))
    converged = smear.render(512, 2, True)
    for samples in (16, 24, 32, 48, 64, 96, 128, 192):
        ours = smear.render(samples, 1, True)
        if (error := error_of(ours, converged)) <= goal:
            waited = theirs.seconds + cycles.set_up
            print(
                f"{'foxes, denoised':36} {waited / ours.seconds:6.2f} times sooner: {ours.seconds:.2f} s for "
                f"{samples} samples against {waited:.2f} s for {SAMPLES}, error {error:.5f} against {goal:.5f}",
                file=results,
            )
            return
    sys.exit("error: smear's denoised frame never reaches the error of Cycles'")


def main(program: str) -> None:
    print(f"Blender {bpy.app.version_string}, Mitsuba {mi.__version__}", file=results)
    mi.set_variant("scalar_rgb")
    gains = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for build in sets.STILL + sets.MOVING:
            build(folder)
            smear, cycles = Smear(program, folder, exported(folder)), Cycles(folder, is_plain=True)
            ours, theirs = (
                [render(SAMPLES, seed, False) for seed in (1, 2)] for render in (smear.render, cycles.render)
            )
            gains.append(compare(f"{build.__name__}, Cycles", ours, theirs))
            if build in sets.STILL:
                race_mitsuba(build.__name__, folder, ours)
        print(f"{'geometric mean against Cycles':36} {math.prod(gains) ** (1 / len(gains)):6.2f}", file=results)
        sets.foxes(folder)
        race_denoised(Smear(program, folder, exported(folder)), Cycles(folder, is_plain=False))


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
