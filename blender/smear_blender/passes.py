"""Blender's render passes, by Cycles' names, and what of a picture goes into each."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .common import Array
from .link import Picture


def motion_of(picture: Picture) -> Array:
    """Blender has the way to the frame before, and the way from the frame after."""
    return np.asarray(
        picture.stacked("motion_back.u", "motion_back.v", "motion.u", "motion.v") * np.array([1, 1, -1, -1], "f4")
    )


def noisy_of(picture: Picture) -> Array:
    return picture.stacked(*(("noisy." if "noisy.R" in picture.channels else "") + name for name in "RGBA"))


# For each pass that smear can fill, its own passes that it takes, and how.
FILLED: dict[str, tuple[list[str], Callable[[Picture], Array]]] = {
    "Combined": ([], lambda picture: picture.stacked(*"RGBA")),
    "Noisy Image": ([], noisy_of),
    "Depth": (["depth"], lambda picture: picture.stacked("Z")),
    "Normal": (["normal"], lambda picture: picture.stacked("normal.X", "normal.Y", "normal.Z")),
    "Position": (["position"], lambda picture: picture.stacked("P.X", "P.Y", "P.Z")),
    "Vector": (["motion", "motion_back"], motion_of),
}


def passes_of(scene: Any, layer: Any) -> list[tuple[str, str, str]]:
    """The name, the channels and the type of each pass that the view layer has under Cycles."""
    from cycles.engine import list_render_passes

    return list(list_render_passes(scene, layer))
