"""The node of one group, over a run of frames in which it keeps its materials."""

from itertools import pairwise
from typing import Any

import numpy as np
from mathutils import Matrix

from .common import Array, Json
from .exposures import Exposure, PoseKeys
from .moments import Group, Key
from .store import Stored
from .tracks import Sample, thinned

# A cosine between two axes that is below this is the rounding of floats, and not shear.
LEAST_SHEAR = 1e-5


def pose_keys(exposure: Exposure, key: Key) -> PoseKeys:
    if keys := exposure.poses.get(key):
        return keys
    matrices, count = exposure.centre.groups[key].matrices, len(exposure.ends)
    return PoseKeys(exposure.ends, np.stack([matrices] * count), np.zeros((count, len(matrices)), bool))


def pose_of(rows: list[list[float]]) -> Json | None:
    """None if a translation, a rotation and a scale do not give that matrix."""
    matrix = Matrix(rows)
    place, turn, scale = matrix.decompose()
    x, y, z = matrix.to_3x3().normalized().col
    if 0 in scale or max(abs(x.dot(y)), abs(y.dot(z)), abs(z.dot(x))) > LEAST_SHEAR:
        return None
    return {"translate": place[:], "quaternion": (turn.x, turn.y, turn.z, turn.w), "scale": scale[:]}


def pose_samples(exposure: Exposure, key: Key) -> list[Sample[Json | None]]:
    """For a group of one."""
    if ("poses", key) not in exposure.memo:
        frames, matrices, holds = pose_keys(exposure, key)
        poses = map(pose_of, matrices[:, 0].tolist())
        exposure.memo["poses", key] = list(map(Sample, frames, poses, holds[:, 0].tolist()))
    return list(exposure.memo["poses", key])


def transform_of(samples: list[Sample[Any]]) -> Json | None:
    """None if it takes matrices."""
    if any(sample.value is None for sample in samples):
        return None
    keys = [sample.key() | sample.value for sample in thinned(samples)]
    return {"keyframes": keys} if keys else dict(samples[0].value)


def attribute_arrays(groups: list[Group], ids: Array) -> dict[str, Array]:
    """`ids` are those of the first group, or else sorted."""
    arrays = {}
    for name, first in groups[0].attributes.items():
        values = first if ids is groups[0].ids else np.zeros((len(ids), *first.shape[1:]), "f4")
        for group in groups if values is not first else ():
            values[np.searchsorted(ids, group.ids)] = group.attributes[name]
        arrays["instance/" + name] = np.nan_to_num(values, posinf=1e15, neginf=-1e15)
    return arrays


def instance_arrays(exposures: list[Exposure], key: Key) -> dict[str, Array]:
    groups = [exposure.centre.groups[key] for exposure in exposures]
    is_still = not any(key in exposure.poses for exposure in exposures)
    if is_still and all(np.array_equal(group.matrices, groups[0].matrices) for group in groups):
        return {"matrices": groups[0].matrices[:, :3]} | attribute_arrays(groups, groups[0].ids)
    keys = [pose_keys(exposure, key) for exposure in exposures]
    is_steady = all(np.array_equal(a.ids, b.ids) for a, b in pairwise(groups))
    ids = groups[0].ids if is_steady else np.unique(np.concatenate([group.ids for group in groups]))
    frames = np.concatenate([own.frames for own in keys])
    matrices = np.zeros((len(frames), len(ids), 3, 4), "f4")
    present, holds = (np.zeros(matrices.shape[:2], bool) for _ in range(2))
    first = 0
    for group, own in zip(groups, keys):
        times, rows = (
            slice(first, first + len(own.frames)),
            slice(None) if is_steady else np.searchsorted(ids, group.ids),
        )
        matrices[times, rows], holds[times, rows], present[times, rows] = own.matrices[:, :, :3], own.holds, True
        first = times.stop
    # While it is absent, an instance waits where it was last or will first be.
    shown = np.maximum.accumulate(np.where(present, np.arange(len(frames))[:, None], present.argmax(0)))
    arrays = {"frames": frames, "matrices": matrices if is_steady else matrices[shown, np.arange(len(ids))]}
    arrays |= attribute_arrays(groups, ids)
    return arrays | ({} if is_steady else {"present": present}) | ({"holds": holds} if holds.any() else {})


def shape_keys(exposures: list[Exposure], key: Key) -> list[Sample[tuple[Stored, Stored]]]:
    """The files of the faces and of the points. Frames with the same polygons share the first one's triangles."""
    samples: list[Sample[tuple[Stored, Stored]]] = []
    surface, faces = None, None
    for exposure in exposures:
        shape = exposure.centre.groups[key].shape
        assert shape and shape.faces and shape.pose
        if shape.surface != surface or not faces:
            surface, faces = shape.surface, shape.faces
        for sample in exposure.shapes.get(key) or [Sample(end, shape.pose) for end in exposure.ends]:
            samples.append(Sample(sample.frame, (faces, sample.value), sample.holds))
    return list(thinned(samples)) or samples[:1]


def file_keys(keys: list[Sample[tuple[Stored, Stored]]], kept: list[Stored]) -> Json:
    kept += [file for sample in keys for file in sample.value]
    if len(keys) == 1:
        return {"file": [file.saved() for file in keys[0].value]}
    return {"keyframes": [key.key() | {"file": [file.saved() for file in key.value]} for key in keys]}
