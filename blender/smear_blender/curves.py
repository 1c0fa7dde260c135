"""Reads hair curves and point clouds into arrays, in bulk."""

from dataclasses import replace
from typing import Any

import numpy as np

from .attributes import Needs, material_indices, stored_attribute, unit_hash
from .common import Array, Json, numbers_of
from .meshes import Shape
from .store import Store, digest_of

# The radii that Cycles gives to what has none.
USUAL_RADII = {"CURVES": 0.005, "POINTCLOUD": 0.01}


def hair_keys(scene: Any) -> Json:
    """Cycles draws every kind of curve through its control points."""
    shape = scene.cycles_curves.shape
    return {
        "type": "curves",
        "shape": "ribbon" if shape == "RIBBONS" else "tube",
        "basis": "linear" if shape == "THICK_LINEAR" else "catmull-rom",
    }


def has_points(thing: Any) -> bool:
    # A curve or text object lists its own outline as curves, which Cycles leaves out.
    return thing.type in USUAL_RADII and bool(thing.data.points) and thing.original.type not in ("CURVE", "FONT")


def curve_starts(data: Any) -> Array:
    return numbers_of(data.curve_offset_data, "value", kind="i4")


def read_curve_pose(thing: Any) -> Shape | None:
    if not has_points(thing):
        return None
    data = thing.data
    points = numbers_of(data.attributes["position"].data, "vector", 3)
    radii = stored_attribute(data, "radius", "").get("point/")
    if radii is None or radii.ndim > 1:
        radii = np.full(len(points), USUAL_RADII[thing.type], "f4")
    topology = digest_of(curve_starts(data) if thing.type == "CURVES" else "", str(len(points)))
    return Shape(points, {"radii": np.maximum(radii, 0)}, topology)


def read_curves(thing: Any, scene: Any, slots: int, needs: Needs, store: Store) -> Shape:
    shape, data = read_curve_pose(thing), thing.data
    assert shape
    is_hair = thing.type == "CURVES"
    starts = curve_starts(data) if is_hair else np.arange(len(shape.points) + 1)
    domain, random = ("curve", "hair_random") if is_hair else ("point", "point_random")
    surface = {name: values for name, values in material_indices(data, slots).items() if len(values) == len(starts) - 1}
    uvs = next((own.name for own in data.attributes if (own.domain, own.data_type) == ("CURVE", "FLOAT2")), "")
    for name in sorted(name for kind, name in needs if kind == "mesh"):
        if name == random:
            surface[f"{domain}/{name}"] = unit_hash(np.arange(len(starts) - 1), 0)
        elif name == "generated":
            surface[f"point/{name}"] = shape.points
        else:
            usual = {"uv": uvs, "color": data.attributes.default_color_name}
            surface |= stored_attribute(data, usual.get(name, name.removeprefix("named ")), name)
    node, fixed = (
        (hair_keys(scene), {"curve_sizes": np.diff(starts)}) if is_hair else ({"type": "points", "inside": False}, {})
    )
    return replace(shape, node=node).completed(fixed, surface, data, store)
