import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _native
from ._errors import InputError


class Mesh:
    """Triangles from arrays, for a scene's nodes of the type `mesh`. The arrays are copied.

    `points` is N x 3, or T x N x 3 with T ascending `times` in seconds, between which the points move in straight
    lines. `faces` is F x 3, and counts the points from 0. `uvs` is N x 2. If `smooth`, it is shaded as a curved surface.
    """

    def __init__(
        self,
        points: ArrayLike,
        faces: ArrayLike,
        uvs: ArrayLike | None = None,
        times: ArrayLike | None = None,
        *,
        smooth: bool = False,
    ) -> None:
        none = np.empty(0)
        seconds = none if times is None else _arguments.array("times", times, ("T",))
        if times is None:
            places = _arguments.array("points (without times)", points, ("N", 3))
        elif len(seconds) == 0:
            raise InputError("times: expected at least one")
        else:
            places = _arguments.array("points", points, (len(seconds), "N", 3))
        self._native = _native.Mesh(
            places,
            _arguments.array("faces", faces, ("F", 3), np.int64),
            none if uvs is None else _arguments.array("uvs", uvs, (places.shape[-2], 2)),
            seconds,
            bool(smooth),
        )
