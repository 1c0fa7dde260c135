"""What Blender's scene holds at one time."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from mathutils import Matrix

from .common import Array, Json
from .meshes import Shape
from .visibility import Visibility

# What a thing is known by from one time to the next: its kind, a name, and whatever else tells it apart.
Key = tuple[str, ...]
CAMERA: Key = ("camera",)
ENVIRONMENT: Key = ("environment",)
NO_MATERIAL: Key = ("material", "(none)")


@dataclass(frozen=True, eq=False)
class Group:
    """One object, or all the instances of one mesh. The camera, lamps and volume objects have no shape."""

    name: str
    matrices: Array
    # What each instance is known by.
    ids: Array = field(default_factory=lambda: np.zeros(1, np.uint64))
    shape: Shape | None = None
    materials: tuple[Key, ...] = ()
    visibility: Visibility = field(default_factory=Visibility)
    # What its materials read of each instance, by name.
    attributes: dict[str, Array] = field(default_factory=dict)
    # The file of its grids, which lasts as long as this does.
    grids: Any = None
    # For whatever is worked out from it.
    memo: dict[Any, Any] = field(default_factory=dict, init=False)

    def look(self) -> tuple[Any, ...]:
        return (self.materials, self.visibility, self.shape and (self.shape.faces, self.shape.pose, self.shape.node))

    def is_like(self, other: "Group") -> bool:
        return self is other or (
            self.look() == other.look()
            and np.array_equal(self.matrices, other.matrices)
            and np.array_equal(self.ids, other.ids)
            and self.agrees_with(other)
        )

    def agrees_with(self, other: "Group") -> bool:
        """Whether the instances that both have have the same attributes."""
        if not self.attributes or self.attributes.keys() != other.attributes.keys():
            return self.attributes.keys() == other.attributes.keys()
        _, own, others = np.intersect1d(self.ids, other.ids, assume_unique=True, return_indices=True)
        return all(
            np.array_equal(values[own], other.attributes[name][others]) for name, values in self.attributes.items()
        )


@dataclass(frozen=True, eq=False)
class Moment:
    groups: dict[Key, Group]
    # The JSON of the lens, the environment, each material and each lamp.
    values: dict[Key, Json]


def matrix_row(matrix: Any) -> Array:
    return np.array([[row[:] for row in matrix]], "f4")


def rigid(matrix: Any) -> Any:
    """Without scale, shear or mirroring. It keeps the Z axis, and the plane of that and Y."""
    y, z = (matrix.col[axis].xyz.normalized() for axis in (1, 2))
    x = y.cross(z)
    turn = Matrix((x, z.cross(x), z)).transposed().normalized() if x.length > 0 else matrix.to_quaternion()
    return Matrix.LocRotScale(matrix.translation, turn, None)
