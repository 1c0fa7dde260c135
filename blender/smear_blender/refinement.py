"""Chooses the times at which Blender is evaluated within one shutter, for each thing as finely as its motion needs."""

from collections import deque
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from .common import Array
from .moments import Moment
from .signals import Signal

# An interval is cut at the golden section, where no whole number of turns brings a wheel back to where it seems to be.
SECTION = (3 - 5**0.5) / 2
# In frames. What changes within so short a time has jumped.
SHORTEST = 1 / 1024


def in_blender(time: float) -> float:
    """Blender keeps the time as a float."""
    return float(np.float32(time))


def probe_time(start: float, end: float) -> float:
    return in_blender(start + (end - start) * SECTION)


class Samples:
    """Those of one signal that are worth keeping."""

    def __init__(self, signal: Signal, moments: dict[float, Moment], times: list[float]) -> None:
        self.signal, everything = signal, np.arange(signal.rows)
        self.at: dict[float, Any] = {time: signal.sample(moments[time]) for time in times}
        # The rows that need each time, and those that jump between two.
        self.needs: dict[float, Array] = dict.fromkeys(times, everything)
        self.jumps: dict[tuple[float, float], Array] = {}
        self.worst = 0.0

    def differing(self, start: float, end: float, rows: Array) -> Array:
        return np.asarray(rows[self.signal.error(self.at[start], self.at[start], 0, self.at[end], rows) > 1])

    def probe(self, start: float, time: float, end: float, moment: Moment, rows: Array) -> Array:
        """Returns the rows that need a sample at `time`."""
        truth = self.signal.sample(moment)
        errors = self.signal.error(self.at[start], self.at[end], (time - start) / (end - start), truth, rows)
        rows = rows[errors > 1]
        if len(rows):
            self.at[time], self.needs[time], self.worst = truth, rows, errors.max()
        return rows


def refine(all_samples: list[Samples], times: list[float], moment_at: Callable[[float], Moment], most: int) -> float:
    """Takes at most `most` more moments, widest intervals first. Returns about the largest error that is left."""
    whole = [(samples, np.arange(samples.signal.rows)) for samples in all_samples]
    pending = deque((start, end, whole) for start, end in pairwise(times))
    while pending and most > 0:
        start, end, doubtful = pending.popleft()
        if end - start <= max(SHORTEST, 4 * float(np.spacing(np.float32(abs(end))))):
            for samples, rows in doubtful:
                samples.jumps[start, end] = samples.differing(start, end, rows)
            continue
        time, most = probe_time(start, end), most - 1
        moment = moment_at(time)
        failed = [(samples, samples.probe(start, time, end, moment, rows)) for samples, rows in doubtful]
        for part in ((start, time), (time, end)):
            left = [(samples, samples.differing(*part, rows)) for samples, rows in failed if len(rows)]
            if left := [(samples, rows) for samples, rows in left if len(rows)]:
                pending.append((*part, left))
    return max((samples.worst for _, _, doubtful in pending for samples, _ in doubtful), default=0)
