"""Reads an evaluated mesh into arrays, in bulk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .attributes import Needs, edges_of, material_indices, mesh_attributes
from .common import Array, Json, changed, clamped, indices_of, numbers_of
from .store import Store, Stored, digest_of


@dataclass(frozen=True, eq=False)
class Shape:
    """A mesh, curves or points at one time."""

    points: Array
    # What else may change with the points, by name: normals or radii.
    moving: dict[str, Array]
    # Two shapes that agree in this have the same polygons, so each point of one is a point of the other.
    topology: str
    # The rest is read only at whole frames. `faces` has the triangles, and `surface` digests all of it but those.
    faces: Stored | None = None
    surface: str = ""
    triangle_count: int = 0
    velocities: Array | None = None
    pose: Stored | None = None
    box: Array | None = None
    # The keys of its node, but for the files.
    node: Json = field(default_factory=lambda: {"type": "mesh"})

    def stored_pose(self, store: Store) -> Stored:
        return self.pose or store.of_arrays({"points": self.points, **self.moving})

    def completed(self, fixed: dict[str, Array], surface: dict[str, Array], data: Any, store: Store) -> "Shape":
        """With its files. `fixed` has the arrays that follow from its topology."""
        velocity = data and data.attributes.get("velocity")
        is_velocity = velocity and velocity.domain == "POINT" and velocity.data_type == "FLOAT_VECTOR"
        return replace(
            self,
            faces=store.of_arrays(fixed | surface),
            surface=digest_of(self.topology, *surface, *surface.values()),
            velocities=numbers_of(velocity.data, "vector", 3) if is_velocity else None,
            pose=self.stored_pose(store),
            box=np.array([[pick(axis) for axis in self.points.T] for pick in (np.min, np.max)]),
        )


def adaptive_modifier(thing: Any, graph: Any) -> Any:
    """The Subdivision Surface modifier that Cycles would take over, if there is one. A viewport keeps its levels."""
    last = thing.modifiers[-1] if thing.modifiers and graph.mode == "RENDER" else None
    if not last or last.type != "SUBSURF" or not last.show_render or thing.original.type != "MESH":
        return None
    # Before Blender 5 it was an experimental setting of the object.
    is_experimental = getattr(graph.scene.cycles, "feature_set", "") == "EXPERIMENTAL"
    owner = thing.cycles if is_experimental else last
    return last if getattr(owner, "use_adaptive_subdivision", False) else None


def subdivision_of(thing: Any, modifier: Any, scene: Any) -> Json:
    rate = scene.cycles.dicing_rate
    if getattr(modifier, "adaptive_space", "PIXEL") == "OBJECT":
        length = {"edge_length": max(modifier.adaptive_object_edge_length * rate, 1e-6)}
    else:
        length = {
            "edge_pixels": max(rate * (getattr(modifier, "adaptive_pixel_size", 0) or thing.cycles.dicing_rate), 0.1)
        }
    return length | {
        "level": int(clamped(scene.cycles.max_subdivisions, 0, 16)),
        "scheme": "linear" if modifier.subdivision_type == "SIMPLE" else "catmull-clark",
        "boundary": "corners" if modifier.boundary_smooth == "PRESERVE_CORNERS" else "smooth",
    }


@contextmanager
def mesh_of(thing: Any, graph: Any = None) -> Iterator[Any]:
    """An object that is being edited has no arrays until it is asked for a copy. With `graph`, one that is subdivided
    adaptively gives its cage."""
    try:
        if modifier := graph and adaptive_modifier(thing, graph):
            with changed(modifier, render_levels=0, levels=0):
                mesh = thing.to_mesh(preserve_all_data_layers=True, depsgraph=graph)
            yield mesh
        else:
            yield thing.to_mesh() if thing.data.is_editmode else thing.data
    finally:
        thing.to_mesh_clear()


def has_faces(thing: Any) -> bool:
    with mesh_of(thing) as mesh:
        return bool(mesh.polygons)


def read_pose(thing: Any, graph: Any) -> Shape | None:
    with mesh_of(thing, graph) as mesh:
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


def crease_arrays(mesh: Any) -> dict[str, Array]:
    """Blender's crease of 1 is OpenSubdiv's sharpness of 10."""
    ends, weights = [], []
    points = np.arange(len(mesh.vertices), dtype="i4")
    for name, domain in (("crease_edge", "EDGE"), ("crease_vert", "POINT")):
        if (found := mesh.attributes.get(name)) and (found.domain, found.data_type) == (domain, "FLOAT"):
            values = np.clip(numbers_of(found.data, "value"), 0, 1)
            ends.append((edges_of(mesh) if domain == "EDGE" else np.stack([points, points], 1))[values > 0])
            weights.append(values[values > 0])
    return {"creases": np.concatenate(ends), "crease_sharpness": 10 * np.concatenate(weights) ** 2} if ends else {}


def read_mesh(thing: Any, graph: Any, slots: int, needs: Needs, store: Store) -> Shape:
    """The triangles are Blender's own, since a bent quad's diagonal shows. A cage keeps its polygons."""
    modifier = adaptive_modifier(thing, graph)
    with mesh_of(thing, graph) as mesh:
        shape, points = pose_of(mesh), numbers_of(mesh.attributes[".corner_vert"].data, "value", kind="i4")
        if modifier:
            fixed = {"faces": points, "face_sizes": numbers_of(mesh.polygons, "loop_total", kind="i4")}
            polygons: Any = slice(None)
        else:
            corners = indices_of(mesh.loop_triangles, "loops", 3)
            fixed, polygons = {"faces": points[corners]}, numbers_of(mesh.loop_triangle_polygons, "value", kind="i4")
        surface = mesh_attributes(mesh, needs) | material_indices(mesh, slots)
        for name in surface:
            if name.startswith(("face/", "material_")):
                surface[name] = surface[name][polygons]
        if modifier:
            surface |= crease_arrays(mesh) if modifier.use_creases else {}
            shape = replace(shape, node=shape.node | {"subdivision": subdivision_of(thing, modifier, graph.scene)})
        elif any(name.startswith("corner/") for name in surface | shape.moving):
            fixed["corner_indices"] = corners.ravel()
        return replace(shape, triangle_count=len(fixed["faces"])).completed(fixed, surface, mesh, store)
