"""Races the smear program that the argument names against Cycles and Mitsuba. Run it with a Python that has both."""

import math
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import mitsuba as mi
import numpy as np
import sets
from renderers import Cycles, Mitsuba, Render, Smear

SAMPLES = 64
# The renderers' surface models are alike, and not equal.
MOST_DIFFERENCE = 0.12

# Blender logs to standard output, so that is closed to all but the results.
results = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def noise_of(pair: list[Render], mean: Any) -> float:
    """The relative variance between two seeds, less the worst 0.1% of the pixels."""
    errors = np.sort(((pair[0].pixels - pair[1].pixels) ** 2 / 2 / (mean**2 + 0.01)).mean(axis=2), axis=None)
    return float(errors[: -errors.size // 1000].mean())


def difference(ours: Any, theirs: Any) -> float:
    """Between the means of 10x10 blocks, as a share of their sum."""
    a, b = (np.minimum(image, 4).reshape(18, 10, 32, 10, 3).mean(axis=(1, 3)) for image in (ours, theirs))
    return float(np.abs(a - b).sum() / b.sum())


def compare(title: str, ours: list[Render], theirs: list[Render]) -> float:
    means = [(pair[0].pixels + pair[1].pixels) / 2 for pair in (ours, theirs)]
    apart = difference(means[0], means[1])
    seconds = [min(render.seconds for render in pair) for pair in (ours, theirs)]
    noises = [noise_of(pair, (means[0] + means[1]) / 2) for pair in (ours, theirs)]
    gain = seconds[1] * noises[1] / (seconds[0] * noises[0])
    print(
        f"{title:36} {gain:6.2f} times sooner: {seconds[0]:.2f} against {seconds[1]:.2f} s, "
        f"noise {noises[0]:.5f} against {noises[1]:.5f}, pictures {apart:.1%} apart",
        file=results,
    )
    if apart > MOST_DIFFERENCE:
        sys.exit(f"error: {title}: the pictures differ")
    return gain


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
            smear, cycles = Smear(program, folder), Cycles(folder, is_plain=True)
            ours, theirs = (
                [render(SAMPLES, seed, False) for seed in (1, 2)] for render in (smear.render, cycles.render)
            )
            gains.append(compare(f"{build.__name__}, Cycles", ours, theirs))
            if build in sets.STILL:
                race_mitsuba(build.__name__, folder, ours)
        print(f"{'geometric mean against Cycles':36} {math.prod(gains) ** (1 / len(gains)):6.2f}", file=results)
        sets.foxes(folder)
        race_denoised(Smear(program, folder), Cycles(folder, is_plain=False))


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
