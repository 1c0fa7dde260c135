"""UsdGeomPointInstancer, as the arrays of an `instances` node."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from pxr import Usd, UsdGeom

from .common import FIRST, Array, Arrays, Unusable
from .primvars import find_primvars, is_constant, rows_of
from .shapes import array_at, carried, sample_codes, velocity_steps
from .timing import Clock, Key

#: Instances times keys. Each takes about 150 bytes in the renderer.
MOST_MATRICES = 50_000_000
#: An instance that spins gets a key for each turn of this many degrees, since keys are joined by the shortest arc.
WIDEST_TURN = 120


def rotations_of(quaternions: Array) -> Array:
    """From rows of x, y, z and w, which need not be of unit length."""
    x, y, z, w = np.ascontiguousarray(quaternions.T)
    twice = 2 / np.maximum(x * x + y * y + z * z + w * w, 1e-30)
    entries = [-y * y - z * z, x * y - z * w, x * z + y * w, x * y + z * w, -x * x - z * z, y * z - x * w]
    entries += [x * z - y * w, y * z + x * w, -x * x - y * y]
    return np.asarray((np.array(entries) * twice).T.reshape(-1, 3, 3) + np.eye(3, dtype=np.float32))


class Instancer:
    def __init__(self, prim: Usd.Prim, prototype_count: int) -> None:
        self.prim, self.prototype_count = UsdGeom.PointInstancer(prim), prototype_count
        precise = prim.GetAttribute("orientationsf")
        self.orientations = precise if precise and precise.HasAuthoredValue() else self.prim.GetOrientationsAttr()

    def indices_at(self, time: Any) -> Array:
        return array_at(self.prim.GetProtoIndicesAttr(), time, np.int64)

    def identities_at(self, time: Any) -> Array:
        """A number for each instance, which stays the same while its id and its prototype do."""
        indices, ids = self.indices_at(time), array_at(self.prim.GetIdsAttr(), time, np.int64)
        if len(indices) > 0 and not 0 <= indices.min() <= indices.max() < self.prototype_count:
            raise Unusable("one of its protoIndices is beyond its prototypes")
        is_named = len(ids) == len(indices) and len(np.unique(ids)) == len(ids)
        return np.asarray((ids if is_named else np.arange(len(indices))) * self.prototype_count + indices)

    def spins_at(self, time: Any) -> Array | None:
        spins = array_at(self.prim.GetAngularVelocitiesAttr(), time)
        return spins if len(spins) > 0 and len(spins) == len(self.indices_at(time)) else None

    def steps_at(self, time: Any, fps: float) -> int:
        steps = velocity_steps(self.prim, len(self.indices_at(time)), time)
        if steps == 0 or (spins := self.spins_at(time)) is None:
            return steps
        return max(steps, 2, math.ceil(float(np.linalg.norm(spins, axis=1).max()) / fps / WIDEST_TURN))

    def matrices_at(self, key: Key) -> Array:
        count = len(self.indices_at(key.rest))
        positions = array_at(self.prim.GetPositionsAttr(), key.points).reshape(-1, 3)
        if len(positions) != count:
            raise Unusable("it has not one position for each of its protoIndices")
        matrices = np.empty((count, 3, 4), np.float32)
        matrices[:, :, 3] = carried(self.prim, positions, key)
        turns = array_at(self.orientations, key.points)
        linear = rotations_of(turns) if len(turns) == count > 0 else np.eye(3, dtype=np.float32)
        if key.ahead != 0 and (spins := self.spins_at(key.points)) is not None:
            half_turns = np.radians(spins) * key.ahead / 2
            angles = np.linalg.norm(half_turns, axis=1, keepdims=True)
            linear = rotations_of(np.hstack([half_turns * np.sinc(angles / np.pi), np.cos(angles)])) @ linear
        scales = array_at(self.prim.GetScalesAttr(), key.points)
        matrices[:, :, :3] = linear * scales[:, None] if len(scales) == count > 0 else linear
        return matrices

    def shown_at(self, time: Any) -> Array | bool:
        return np.array(mask, bool) if len(mask := self.prim.ComputeMaskAtTime(time)) > 0 else True

    def keys(self, clock: Clock) -> list[Key]:
        own = self.prim
        others = [self.orientations, own.GetScalesAttr(), own.GetProtoIndicesAttr(), own.GetInvisibleIdsAttr()]
        codes = sample_codes(own, own.GetPositionsAttr(), others, clock)

        def continues(code: float, later: float) -> bool:
            has_ids = own.GetIdsAttr().HasAuthoredValue()
            return bool(has_ids or len(self.indices_at(code)) == len(self.indices_at(later)))

        keys = clock.moving_keys(codes, continues, lambda code: self.steps_at(code, clock.fps), False)
        return keys or [Key(0, FIRST, FIRST)]

    def arrays(self, clock: Clock, primvar_names: Iterable[str]) -> Arrays:
        """Every instance that ever exists has a place in them."""
        keys = self.keys(clock)
        everyone = self.identities_at(keys[0].points)
        if len(keys) > 1:
            for code in {key.points for key in keys}:
                everyone = np.union1d(everyone, self.identities_at(code))
        if len(keys) * len(everyone) > MOST_MATRICES:
            raise ValueError(
                f"{self.prim.GetPath()}: {len(everyone)} instances at {len(keys)} times are beyond the limit of "
                f"{MOST_MATRICES} matrices"
            )
        matrices = np.zeros((len(keys), len(everyone), 3, 4), np.float32)
        exists, present = np.zeros((2, len(keys), len(everyone)), bool)
        arrays = {"indices": (everyone % self.prototype_count).astype(np.uint32)}
        primvars = {
            name: own for name, own in find_primvars(self.prim.GetPrim(), primvar_names).items() if not is_constant(own)
        }
        for number, key in reversed(list(enumerate(keys))):
            places = np.searchsorted(everyone, self.identities_at(key.points)) if len(keys) > 1 else slice(None)
            if number + 1 < len(keys):
                matrices[number] = matrices[number + 1]
            own = self.matrices_at(Key(key.code, key.points, key.points, key.ahead))
            matrices[number, places], exists[number, places] = own, True
            present[number, places] = self.shown_at(key.points)
            for name, primvar in primvars.items():
                if len(rows := rows_of(primvar, key.points)) == len(own):
                    zeros = np.zeros((len(everyone), rows.shape[1]), np.float32)
                    arrays.setdefault(f"instance/{name}", zeros)[places] = rows
        if len(keys) == 1:
            arrays["matrices"] = matrices[0]
            return arrays if present.all() else {name: array[present[0]] for name, array in arrays.items()}
        holds = ~np.roll(exists, -1, 0) | np.array([key.holds for key in keys])[:, None]
        times = np.array([clock.seconds(key.code) for key in keys])
        return arrays | {"times": times, "matrices": matrices, "present": present, "holds": holds}
