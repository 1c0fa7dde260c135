"""Turns a value for each frame into a plain value, or into a track where it changes."""

import math
from typing import Any

from mathutils import Matrix

Json = dict[str, Any]

# From Blender's world, where Z is up, to smear's, where Y is.
Y_UP = Matrix.Rotation(-math.pi / 2, 4, "X")


def merge_frames(samples: dict[int, Any]) -> Any:
    """`samples` has JSON of one shape for each frame. A `transform` in it gets pose keys, and any other value a track."""
    first = next(iter(samples.values()))
    if all(value == first for value in samples.values()):
        return first
    if not isinstance(first, dict):
        return {"keyframes": [{"frame": frame, "value": value} for frame, value in samples.items()]}
    merged = {}
    for key in first:
        values = {frame: sample[key] for frame, sample in samples.items()}
        if key == "transform" and any(value != first[key] for value in values.values()):
            merged[key] = {"keyframes": [{"frame": frame, **pose} for frame, pose in values.items()]}
        else:
            merged[key] = merge_frames(values)
    return merged
