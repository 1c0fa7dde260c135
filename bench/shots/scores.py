"""Compares two renderers' times and noise."""

import os
import sys
from typing import Any

import numpy as np
from renderers import Render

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
