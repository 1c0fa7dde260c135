"""Time codes as seconds, and time samples as keys."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Any

from pxr import Usd

from .common import FIRST, Json

#: A spline becomes this many straight pieces in each frame.
SPLINE_STEPS = 8


@dataclass
class Key:
    """One key of moving points: those of the sample `points`, carried `ahead` seconds along their velocities."""

    code: float
    points: float
    #: The sample that gives all else about the shape.
    rest: float
    ahead: float = 0
    holds: bool = False


class Clock:
    def __init__(self, stage: Usd.Stage, speed: float) -> None:
        self.rate = float(stage.GetTimeCodesPerSecond())
        self.fps = float(stage.GetFramesPerSecond())
        if not (self.rate > 0 and self.fps > 0):
            raise ValueError("its timeCodesPerSecond and framesPerSecond must be above 0")
        self.speed = speed
        #: The time codes in one frame.
        self.frame = self.rate / self.fps
        self.has_range = bool(stage.HasAuthoredTimeCodeRange())
        self.start, self.end = float(stage.GetStartTimeCode()), float(stage.GetEndTimeCode())
        #: A stage of one frame is a still, which smear takes at the time 0.
        self.origin = self.start if self.has_range and self.end <= self.start else 0.0
        #: The first and the last of all the samples so far.
        self.keyed = math.inf, -math.inf

    def seconds(self, code: float) -> float:
        return (code - self.origin) / self.rate / self.speed

    def samples(self, *attributes: Usd.Attribute) -> list[float]:
        """The time codes at which any of these has a sample, or none if all are constant."""
        codes: set[float] = set()
        for attribute in attributes:
            if not attribute or not attribute.ValueMightBeTimeVarying():
                continue
            codes.update(attribute.GetTimeSamples())
            if hasattr(attribute, "HasSpline") and attribute.HasSpline():
                codes.update(self.spline_samples(list(attribute.GetSpline().GetKnots().keys())))
        if codes:
            self.keyed = min(self.keyed[0], *codes), max(self.keyed[1], *codes)
        return sorted(codes)

    def spline_samples(self, knots: list[float]) -> list[float]:
        ends = [*knots, self.start, self.end] if self.has_range else knots
        step = self.frame / SPLINE_STEPS
        return knots + [i * step for i in range(math.floor(min(ends) / step), math.ceil(max(ends) / step) + 1)]

    def track(self, attributes: Sequence[Usd.Attribute], value_at: Callable[[Any], Any]) -> Any:
        """The value that follows from these attributes, as a track if it changes."""
        return self.keys(self.samples(*attributes), value_at)

    def keys(self, codes: Sequence[float], value_at: Callable[[Any], Any]) -> Any:
        return self.keys_of(codes, [value_at(code) for code in codes or [FIRST]])

    def keys_of(self, codes: Sequence[float], values: list[Any]) -> Any:
        if all(value == values[0] for value in values):
            return values[0]
        keys: list[Json] = [
            {"time": self.seconds(code), "value": value} for code, value in zip(codes, values, strict=True)
        ]
        return {"keyframes": keys}

    def moving_keys(
        self, codes: list[float], continues: Callable[[float, float], bool], steps: Callable[[float], int], varies: bool
    ) -> list[Key]:
        """The keys of points that are sampled at `codes`.

        `continues` tells whether two samples can be blended. `steps` gives how many straight pieces follow a sample's
        velocities for one frame, or 0 if it has none. With `varies`, more than points and normals changes.
        """
        keys: list[Key] = []
        # A sample that is not blended with the one before takes over this early, which is before its shutter opens.
        gaps = [later - code for code, later in pairwise(codes)]
        early = min([self.frame, *gaps]) / 2
        is_blended = False
        for code, later in zip_longest(codes, codes[1:]):
            count = steps(code)
            if count > 0:
                last = (
                    later - early if later is not None else max(code, self.end if self.has_range else code) + self.frame
                )
                first = code if is_blended else code - early
                count = 1 if count == 1 else math.ceil(count * (last - first) / self.frame)
                for step in range(count + 1):
                    at = first + (last - first) * step / count
                    keys.append(Key(at, code, code, (at - code) / self.rate, step == count))
                is_blended = False
                continue
            if keys and not is_blended:
                keys.append(Key(code - early, code, code))
            is_blended = later is not None and continues(code, later)
            keys.append(Key(code, code, code, holds=not is_blended))
            if later is not None and is_blended and (varies or steps(later) > 0):
                keys.append(Key(later, later, code, holds=True))
        return keys
