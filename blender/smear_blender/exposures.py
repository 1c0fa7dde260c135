"""What the scene does while one frame's shutter is open. It depends on that frame alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .camera import image_size
from .common import Array, Json
from .meshes import Shape
from .moments import Key, Moment
from .reader import Reader
from .refinement import Samples, in_blender, probe_time, refine
from .signals import Eye, Points, Poses, Values
from .store import Stored
from .tracks import Sample

# A shutter gets fewer samples as more points move, to bound time and memory. An instance counts as several points.
FEWEST_SAMPLES, MOST_SAMPLES, POINT_SAMPLES, POINTS_PER_INSTANCE = 12, 400, 8e6, 6
# An error is told of if it is this many times what would pass.
WARNED_ERROR = 30


class Shutter(NamedTuple):
    """In frames from a frame's time."""

    open: float = 0
    close: float = 0
    # Blender's time less smear's.
    offset: float = 0


class PoseKeys(NamedTuple):
    frames: list[float]
    # By key and instance.
    matrices: Array
    holds: Array


@dataclass(eq=False)
class Exposure:
    """Keys are only for what changes. All their times are smear's, in frames."""

    # The times at which the shutter opens and closes, or one if it is never open.
    ends: list[float]
    centre: Moment
    poses: dict[Key, PoseKeys] = field(default_factory=dict)
    shapes: dict[Key, list[Sample[Stored]]] = field(default_factory=dict)
    values: dict[Key, list[Sample[Json]]] = field(default_factory=dict)
    # For whatever is worked out from it.
    memo: dict[Any, Any] = field(default_factory=dict)

    def on_disk(self) -> "Exposure":
        """Writes its meshes, and lets go of the points of those that deform, so that a long shot fills no memory."""
        for samples in self.shapes.values():
            for sample in samples:
                sample.value.saved()
        groups = dict(self.centre.groups)
        for key, group in groups.items():
            if group.shape and group.shape.pose and group.shape.faces and "light" not in group.memo:
                group.shape.pose.saved()
                group.shape.faces.saved()
                shape = replace(group.shape, points=np.empty(0), moving={}, velocities=None)
                group.memo["light"] = replace(group, shape=shape)
            groups[key] = group.memo.get("light", group)
        return replace(self, centre=replace(self.centre, groups=groups))


def filled(samples: list[Any], centre: int) -> list[Any]:
    """Where a thing is absent, it stays as it is nearer to the frame's time."""
    for i in (*range(centre - 1, -1, -1), *range(centre + 1, len(samples))):
        nearer = samples[i + (1 if i < centre else -1)]
        if isinstance(nearer, np.ndarray):
            samples[i] = np.where(np.isnan(samples[i]), nearer, samples[i])
        elif samples[i] is None:
            samples[i] = nearer
    return samples


def keys_of(samples: Samples, frame: float) -> tuple[list[float], list[Any], Array, Array]:
    """The times, the samples, and by time and row whether it is needed and whether it holds.

    A jump at the frame's own time begins the frame, as a cut does, so that a stepped key leaves no ghost.
    """
    times = sorted(samples.at)
    centre, found = times.index(frame), [samples.at[time] for time in times]
    needed, holds = (np.zeros((len(times), samples.signal.rows), bool) for _ in range(2))
    for i, time in enumerate(times):
        needed[i, samples.needs[time]] = True
    for (start, end), rows in samples.jumps.items():
        holds[times.index(start), rows] = True
        for i in range(centre) if end == frame else range(centre + 1, len(times)) if start == frame else ():
            if isinstance(found[i], np.ndarray):
                found[i] = found[i].copy()
                found[i][rows] = np.nan
            elif len(rows):
                found[i] = None
            needed[i, rows] &= i in (0, len(times) - 1)
    return times, filled(found, centre), needed, holds


class Sampler:
    """`set_time(frame, subframe)` evaluates the graph. `camera`, if set, takes the place of the scene's."""

    def __init__(self, reader: Reader, graph: Any, set_time: Callable[[int, float], None], camera: Any) -> None:
        self.reader, self.graph, self.set_time, self.camera = reader, graph, set_time, camera

    def expose(self, frame: int, shutter: Shutter) -> Exposure:
        self.set_time(frame, 0)
        camera = self.camera or self.graph.scene.camera
        centre = self.reader.read(self.graph, camera, is_whole=True)
        opens, closes = (frame + shutter.offset + end for end in shutter[:2])
        ends = sorted({in_blender(opens), in_blender(closes)})
        exposure = Exposure([end - shutter.offset for end in ends], centre)
        if ends == [frame]:
            return exposure

        def moment_at(time: float) -> Moment:
            if time not in moments:
                self.set_time(math.floor(time), time - math.floor(time))
                return self.reader.read(self.graph, camera, is_whole=False)
            return moments[time]

        moments, times = {float(frame): centre}, sorted({*ends, float(frame)})
        for time in sorted([*times, *(probe_time(*pair) for pair in pairwise(times))]):
            moments[time] = moment_at(time)
        Motion(self, exposure, moments, times, frame, shutter.offset).add_keys(moment_at)
        return exposure


@dataclass
class Motion:
    """Finds the keys of one exposure, from the first few moments of its shutter on."""

    sampler: Sampler
    exposure: Exposure
    moments: dict[float, Moment]
    times: list[float]
    frame: int
    offset: float

    def add_keys(self, moment_at: Callable[[float], Moment]) -> None:
        centre, moments = self.exposure.centre, self.moments.values()
        eye = Eye.of(centre, image_size(self.sampler.graph.scene)[1])
        moved = sorted(
            {key for one in moments for key, group in centre.groups.items() if one.groups.get(key) is not group}
        )
        posed = [key for key in moved if centre.groups[key].visibility.blurs_pose and self.moves(key)]
        flowing = [key for key, group in centre.groups.items() if group.shape and group.shape.velocities is not None]
        shaped = [key for key in sorted({*moved, *flowing}) if self.deforms(key)]
        keyed = [key for key, value in centre.values.items() if any(one.values.get(key) != value for one in moments)]
        poses = [Samples(Poses(centre, posed, eye), self.moments, self.times)] if posed else []
        shapes = {key: Samples(Points(centre, key, eye), self.moments, self.times) for key in shaped}
        values = {key: Samples(Values(centre, key), self.moments, self.times) for key in keyed}
        if not (poses or shapes or values):
            return
        points = sum(samples.signal.rows for samples in poses) * POINTS_PER_INSTANCE
        points += sum(len(samples.at[self.frame].points) for samples in shapes.values())
        most = int(np.clip(POINT_SAMPLES / (points + 1), FEWEST_SAMPLES, MOST_SAMPLES))
        if refine([*poses, *shapes.values(), *values.values()], self.times, moment_at, most) > WARNED_ERROR:
            self.sampler.reader.losses.add("the finest detail of a very fast motion", "straight steps")
        for samples in poses:
            self.add_pose_keys(samples, posed)
        store = self.sampler.reader.store
        for key, samples in shapes.items():
            self.exposure.shapes[key] = self.one_row(samples, lambda shape: shape.stored_pose(store))
        for key, samples in values.items():
            self.exposure.values[key] = self.one_row(samples, lambda value: value)

    def moves(self, key: Key) -> bool:
        own = self.exposure.centre.groups[key].matrices.tobytes()
        return any(key in one.groups and one.groups[key].matrices.tobytes() != own for one in self.moments.values())

    def deforms(self, key: Key) -> bool:
        """If its points cannot be followed, this gives it keys by its velocities."""
        group = self.exposure.centre.groups[key]
        shape = group.shape
        if not shape or not group.visibility.blurs_shape:
            return False
        others = [one.groups[key].shape if key in one.groups else None for one in self.moments.values()]
        others = [other for other in others if other is not shape]
        alike = [other for other in others if other and other.topology == shape.topology]
        is_followed = any(not np.array_equal(other.points, shape.points) for other in alike)
        if shape.velocities is not None and shape.velocities.any() and not (is_followed and alike == others):
            self.exposure.shapes[key] = [Sample(end, self.advected(shape, end)) for end in self.exposure.ends]
            return False
        return is_followed

    def advected(self, shape: Shape, end: float) -> Stored:
        render = self.sampler.graph.scene.render
        seconds = (end + self.offset - self.frame) * render.fps_base / render.fps
        assert shape.velocities is not None
        points = shape.points + shape.velocities * np.float32(seconds)
        return replace(shape, points=points, pose=None).stored_pose(self.sampler.reader.store)

    def is_exposed(self, time: float) -> bool:
        return self.exposure.ends[0] <= time - self.offset <= self.exposure.ends[-1]

    def one_row(self, samples: Samples, convert: Callable[[Any], Any]) -> list[Sample[Any]]:
        times, found, needed, holds = keys_of(samples, self.frame)
        return [
            Sample(time - self.offset, convert(found[i]), bool(holds[i, 0]))
            for i, time in enumerate(times)
            if needed[i, 0] and self.is_exposed(time)
        ]

    def add_pose_keys(self, samples: Samples, keys: list[Key]) -> None:
        assert isinstance(samples.signal, Poses)
        times, found, needed, holds = keys_of(samples, self.frame)
        matrices, starts = np.array(found), samples.signal.starts
        needed &= np.array([self.is_exposed(time) for time in times])[:, None]
        for key, of_group, (first, end) in zip(
            keys, np.logical_or.reduceat(needed, starts[:-1], 1).T, pairwise(starts)
        ):
            kept = of_group.nonzero()[0]
            frames = [times[i] - self.offset for i in kept]
            self.exposure.poses[key] = PoseKeys(frames, matrices[kept, first:end], holds[kept, first:end])
