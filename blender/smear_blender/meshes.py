"""Reads an evaluated mesh into arrays, in bulk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .attributes import Needs, mesh_attributes
from .common import Array, numbers_of
from .store import Store, Stored, digest_of


@dataclass(frozen=True, eq=False)
class Shape:
    """A mesh at one time."""

    points: Array
    # Empty if it is flat-shaded, and else the one array of normals by its name.
    normals: dict[str, Array]
    # Two shapes that agree in this have the same polygons, so each point of one is a point of the other.
    topology: str
    # The rest is read only at whole frames. `faces` has the triangles, and `surface` digests all of it but those.
    faces: Stored | None = None
    surface: str = ""
    triangle_count: int = 0
    velocities: Array | None = None
    pose: Stored | None = None
    box: Array | None = None

    def stored_pose(self, store: Store) -> Stored:
        return self.pose or store.of_arrays({"points": self.points, **self.normals})


@contextmanager
def mesh_of(thing: Any) -> Iterator[Any]:
    """An object that is being edited has no arrays until it is asked for a copy."""
    try:
        yield thing.to_mesh() if thing.data.is_editmode else thing.data
    finally:
        thing.to_mesh_clear()


def has_faces(thing: Any) -> bool:
    with mesh_of(thing) as mesh:
        return bool(mesh.polygons)


def read_pose(thing: Any) -> Shape | None:
    with mesh_of(thing) as mesh:
        return pose_of(mesh) if mesh.polygons else None


def pose_of(mesh: Any) -> Shape:
    points = numbers_of(mesh.attributes["position"].data, "vector", 3)
    normals = {}
    if mesh.normals_domain == "POINT":
        normals["point/normal"] = numbers_of(mesh.vertex_normals, "vector", 3)
    elif mesh.normals_domain == "CORNER":
        normals["corner/normal"] = numbers_of(mesh.corner_normals, "vector", 3)
    corners = numbers_of(mesh.attributes[".corner_vert"].data, "value", kind="i4")
    return Shape(points, normals, digest_of(corners, f"{len(points)} {len(mesh.polygons)} {mesh.normals_domain}"))


def read_shape(mesh: Any, slots: int, needs: Needs, store: Store) -> Shape:
    """The triangles are Blender's own, since a bent quad's diagonal shows."""
    shape = pose_of(mesh)
    corners = numbers_of(mesh.loop_triangles, "loops", 3, "i4")
    arrays = {"faces": numbers_of(mesh.attributes[".corner_vert"].data, "value", kind="i4")[corners]}
    surface = mesh_attributes(mesh, needs)
    if slots > 1 and (indices := mesh.attributes.get("material_index")) and indices.data_type == "INT":
        of_polygons = np.clip(numbers_of(indices.data, "value", kind="i4"), 0, slots - 1)
        surface["material_indices"] = of_polygons[numbers_of(mesh.loop_triangle_polygons, "value", kind="i4")]
    if any(name.startswith("corner/") for name in surface | shape.normals):
        arrays["corner_indices"] = corners.ravel()
    velocity = mesh.attributes.get("velocity")
    is_velocity = velocity and velocity.domain == "POINT" and velocity.data_type == "FLOAT_VECTOR"
    return replace(
        shape,
        faces=store.of_arrays(arrays | surface),
        surface=digest_of(shape.topology, *surface, *surface.values()),
        triangle_count=len(corners),
        velocities=numbers_of(velocity.data, "vector", 3) if is_velocity else None,
        pose=shape.stored_pose(store),
        box=np.array([[pick(axis) for axis in shape.points.T] for pick in (np.min, np.max)]),
    )
