"""What may change while the shutter is open, and how far straight interpolation between two samples is from the truth.

A signal has rows, which are judged apart. Its errors are in units of what would show.
"""

import math
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from .common import Array, Json
from .meshes import Shape
from .moments import CAMERA, Group, Key, Moment
from .tracks import keyable_numbers, structure_of

# The error that is let pass, in pixels of a picture that is at least so high, and as a share of a value.
PIXELS, LEAST_HEIGHT, SHARE = 0.3, 720, 1e-3
FLOAT_ROUNDING = 4e-7
BOX_CORNERS = np.array([[i & 1, i >> 1 & 1, i >> 2] for i in range(8)])


class Signal(Protocol):
    rows: int

    def sample(self, moment: Moment) -> Any: ...

    def error(self, first: Any, second: Any, share: float, truth: Any, rows: Array) -> Array:
        """Of the blend that has `share` of the second sample."""


@dataclass(frozen=True)
class Eye:
    """How finely the camera sees. It judges what is out of view alike, since that shows in shadows and mirrors."""

    place: Array
    per_distance: float
    anywhere: float

    @staticmethod
    def of(moment: Moment, height: int) -> "Eye":
        lens, pixels = moment.values[CAMERA], PIXELS / max(height, LEAST_HEIGHT)
        angle = math.radians(lens["panorama"]["vfov"] if "panorama" in lens else lens.get("vfov", 0))
        return Eye(moment.groups[CAMERA].matrices[0, :3, 3], angle * pixels, lens.get("ortho_height", 0) * pixels)

    def error(self, gaps: Array, points: Array) -> Array:
        """The largest along the last axis but one."""
        allowed = np.linalg.norm(points - self.place, axis=-1) * self.per_distance + self.anywhere + 1e-12
        return np.asarray((np.linalg.norm(gaps, axis=-1) / (allowed + FLOAT_ROUNDING * np.abs(points).sum(-1))).max(-1))


def transposed(matrices: Array) -> Array:
    return matrices.swapaxes(-1, -2)


def rotations_of(linear: Array) -> Array:
    """Gram-Schmidt from the Z axis on, as smear takes a matrix apart. An axis of no length comes out as zero."""

    def unit(vectors: Array) -> Array:
        return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))

    z = unit(linear[..., 2])
    y = unit(linear[..., 1] - z * (z * linear[..., 1]).sum(-1, keepdims=True))
    return np.stack([np.cross(y, z), y, z], axis=-1)


def blended(first: Array, second: Array, share: float) -> Array:
    """Matrices between two: they turn along the shortest arc, and their translation and stretch are linear."""
    start, end = rotations_of(first[:, :3, :3]), rotations_of(second[:, :3, :3])
    # One that is scaled to nothing has the other's rotation.
    start, end = (np.where(np.linalg.det(a)[:, None, None] > 0.5, a, b) for a, b in ((start, end), (end, start)))
    turn = transposed(start) @ end
    cross = (turn - transposed(turn)) / 2
    sine = np.sqrt((cross**2).sum((1, 2)) / 2)
    angle = share * np.arctan2(sine, (np.trace(turn, axis1=1, axis2=2) - 1) / 2)[:, None, None]
    cross /= np.maximum(sine, 1e-30)[:, None, None]
    # Rodrigues' formula.
    rotation = start @ (np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)
    result = first * (1 - share) + second * share
    stretch = transposed(start) @ first[:, :3, :3] * (1 - share) + transposed(end) @ second[:, :3, :3] * share
    is_whole = np.linalg.det(start)[:, None, None] > 0.5
    result[:, :3, :3] = np.where(is_whole, rotation @ stretch, result[:, :3, :3])
    return result


def aligned(group: Group, ids: Array) -> Array:
    """The matrices of those instances, with NaN for any that it lacks."""
    if group.ids is ids or np.array_equal(group.ids, ids):
        return group.matrices
    order = np.argsort(group.ids)
    rows = order[np.minimum(np.searchsorted(group.ids, ids, sorter=order), len(order) - 1)]
    return np.where((group.ids[rows] == ids)[:, None, None], group.matrices[rows], np.float32(np.nan))


class Poses:
    """The matrices of many groups, in one array so that they cost few calls."""

    def __init__(self, centre: Moment, keys: list[Key], eye: Eye) -> None:
        self.groups, self.eye = {key: centre.groups[key] for key in keys}, eye
        counts = [len(group.ids) for group in self.groups.values()]
        self.rows = sum(counts)
        self.starts = np.cumsum([0, *counts]).tolist()
        boxes = np.array([self.box_of(key, centre) for key in keys])
        corners = np.ones((len(keys), 8, 4))
        corners[..., :3] = boxes[:, BOX_CORNERS, [0, 1, 2]]
        self.corners, self.owners = corners, np.repeat(np.arange(len(keys)), counts)

    def box_of(self, key: Key, centre: Moment) -> Array:
        shape, reach = centre.groups[key].shape, 1.0
        if shape and shape.box is not None:
            return shape.box
        if key == CAMERA:
            # Its move matters most to what is nearest.
            places = [group.matrices[:, :3, 3] for group in centre.groups.values() if group.shape]
            distances = np.linalg.norm(np.concatenate(places) - self.eye.place, axis=1) if places else np.ones(1)
            reach = max(distances.min() / 2, 0.05)
        return np.array([[-reach] * 3, [reach] * 3])

    def sample(self, moment: Moment) -> Array:
        found = [(moment.groups.get(key), own) for key, own in self.groups.items()]
        return np.concatenate([aligned(group, own.ids) if group else own.matrices * np.nan for group, own in found])

    def error(self, first: Array, second: Array, share: float, truth: Array, rows: Array) -> Array:
        first, second, truth = (matrices[rows].astype(float) for matrices in (first, second, truth))
        is_known = np.isfinite(first + second + truth).all((1, 2))
        errors = np.zeros(len(rows))
        first, second, truth = first[is_known], second[is_known], truth[is_known]
        corners, guess = self.corners[self.owners[rows[is_known]]], blended(first, second, share) if share else first
        errors[is_known] = self.eye.error(
            corners @ transposed((guess - truth)[:, :3]), corners @ transposed(truth[:, :3])
        )
        return errors


class Points:
    """The shape of one group. It is judged on the instance that is nearest to the camera."""

    rows = 1

    def __init__(self, centre: Moment, key: Key, eye: Eye) -> None:
        group = centre.groups[key]
        self.key, self.eye, self.topology = key, eye, group.shape and group.shape.topology
        self.matrix = group.matrices[np.linalg.norm(group.matrices[:, :3, 3] - eye.place, axis=1).argmin()]

    def sample(self, moment: Moment) -> Shape | None:
        shape = moment.groups[self.key].shape if self.key in moment.groups else None
        return shape if shape and shape.topology == self.topology else None

    def error(self, first: Shape | None, second: Shape | None, share: float, truth: Shape | None, _: Array) -> Array:
        if not (first and second and truth):
            return np.zeros(1)
        linear = np.ascontiguousarray(self.matrix[:3, :3].T)
        gaps = first.points + (second.points - first.points) * np.float32(share) - truth.points
        return self.eye.error((gaps @ linear)[None], (truth.points @ linear + self.matrix[:3, 3])[None])


class Values:
    """The numbers of a lens, a lamp, a material or the environment."""

    rows = 1

    def __init__(self, centre: Moment, key: Key) -> None:
        self.key, self.structure = key, structure_of(centre.values[key])
        self.least = np.abs(keyable_numbers(centre.values[key])) * SHARE + 1e-6

    def sample(self, moment: Moment) -> Json | None:
        value = moment.values.get(self.key)
        return value if value and structure_of(value) == self.structure else None

    def error(self, first: Json | None, second: Json | None, share: float, truth: Json | None, _: Array) -> Array:
        if not (first and second and truth):
            return np.zeros(1)
        a, b, c = (np.array(keyable_numbers(value)) for value in (first, second, truth))
        allowed = self.least + np.maximum(np.abs(a), np.abs(b)) * SHARE
        return np.array([(np.abs(a + (b - a) * share - c) / allowed).max(initial=0)])
