"""Reads whichever kind of shape a group has. The `kind` is the first part of its key."""

from typing import Any

from .attributes import Needs
from .curves import has_points, read_curve_pose, read_curves
from .meshes import Shape, has_faces, read_mesh, read_pose
from .particle_hair import hair_systems, read_hair, read_hair_pose
from .store import Store

# An object's own mesh, curves or points, and the hair of its particle systems.
OWN, HAIR = "mesh", "hair"


def kinds_in(item: Any, graph: Any) -> list[str]:
    thing = item.object
    shows_hair = graph.view_layer.use_strand
    has_own = item.show_self and (shows_hair or thing.type != "CURVES")
    has_own = has_own and (has_faces(thing) if thing.type == "MESH" else has_points(thing))
    has_hair = shows_hair and item.show_particles and hair_systems(thing, graph)
    return [kind for kind, has in ((OWN, has_own), (HAIR, has_hair)) if has]


def pose_of(kind: str, thing: Any, graph: Any) -> Shape | None:
    """What changes from one time to the next."""
    if kind == HAIR:
        return read_hair_pose(thing, graph)
    return read_pose(thing, graph) if thing.type == "MESH" else read_curve_pose(thing)


def shape_of(kind: str, thing: Any, graph: Any, slots: int, needs: Needs, store: Store) -> Shape:
    if thing.type != "MESH":
        return read_curves(thing, graph.scene, slots, needs, store)
    return (read_hair if kind == HAIR else read_mesh)(thing, graph, slots, needs, store)
