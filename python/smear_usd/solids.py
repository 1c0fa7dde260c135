"""The gprims that a few numbers describe."""

from typing import Any

import numpy as np
from pxr import Usd

from .common import FIRST, Arrays, Json, Output
from .timing import Clock

SOLIDS = {"Sphere", "Cube", "Plane", "Cylinder", "Cylinder_1", "Cone", "Capsule", "Capsule_1"}
MEASURES = ("radius", "radiusBottom", "radiusTop", "height", "size", "width", "length")
SIDES, CAP_RINGS = 96, 24

#: The radius and the height of a ring, and those of its normal.
Ring = tuple[float, float, float, float]


def rings_of(kind: str, sizes: dict[str, float]) -> list[Ring]:
    """The outline that is turned about the axis, from the bottom up."""
    low = sizes.get("radiusBottom", sizes.get("radius", 0))
    high = 0 if kind == "Cone" else sizes.get("radiusTop", low)
    half = sizes["height"] / 2
    if kind.startswith("Capsule"):
        # The side touches both balls at this latitude.
        seam = np.arcsin(np.clip((low - high) / max(2 * half, 1e-30), -1, 1))
        balls = (low, -half, -np.pi / 2, seam), (high, half, seam, np.pi / 2)
        return [
            (radius * np.cos(angle), centre + radius * np.sin(angle), np.cos(angle), np.sin(angle))
            for radius, centre, first, last in balls
            for angle in np.linspace(first, last, CAP_RINGS)
        ]
    side = [(low, -half, 2 * half, low - high), (high, half, 2 * half, low - high)]
    return [(0, -half, 0, -1), (low, -half, 0, -1), *side, (high, half, 0, 1), (0, half, 0, 1)]


def solid_arrays(kind: str, sizes: dict[str, float], axis: str) -> Arrays:
    if kind == "Plane":
        corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
        across = [sizes["width"], sizes["length"]][:: 1 if axis == "Z" else -1]
        points = np.roll(corners * [*across, 0] / 2, "ZXY".index(axis), 1)
        return {"points": points, "faces": np.arange(4)[None], "point/uv": corners[:, :2] / 2 + 0.5}
    rings = np.array(rings_of(kind, sizes))[:, None]
    angles = np.arange(SIDES) * 2 * np.pi / SIDES

    def turned(radii: Any, heights: Any) -> Any:
        parts = np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights)
        return np.roll(np.stack(parts, -1).reshape(-1, 3), "ZXY".index(axis), 1)

    grid = np.arange(len(rings) * SIDES).reshape(-1, SIDES)
    beside = np.roll(grid, -1, 1)
    faces = np.stack([grid[:-1], beside[:-1], beside[1:], grid[1:]], -1).reshape(-1, 4)
    return {
        "points": turned(rings[..., 0], rings[..., 1]),
        "faces": faces,
        "point/normal": turned(rings[..., 2], rings[..., 3]),
    }


def solid_keys(prim: Usd.Prim, clock: Clock, output: Output) -> Json:
    """The keys of a node. It may have a transform of its own."""
    kind = prim.GetTypeName()
    if kind in ("Sphere", "Cube"):
        key = "radius" if kind == "Sphere" else "size"
        size = clock.track([prim.GetAttribute(key)], lambda time: abs(prim.GetAttribute(key).Get(time)))
        shape: Json = {"type": "sphere" if kind == "Sphere" else "box"}
        return shape | ({key: size} if size and not isinstance(size, dict) else {"transform": {"scale": size}})
    measures = [own for name in MEASURES if (own := prim.GetAttribute(name))]

    def arrays_at(time: Any) -> Arrays:
        sizes = {own.GetName(): float(own.Get(time)) for own in measures}
        return solid_arrays(kind, sizes, prim.GetAttribute("axis").Get())

    if codes := clock.samples(*measures):
        keys = [(clock.seconds(code), False) for code in codes]
        return {"type": "mesh"} | output.changing(keys, lambda number: arrays_at(codes[number]))
    return {"type": "mesh", "file": output.store(arrays_at(FIRST))}
