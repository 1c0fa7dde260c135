"""What meshes, curves and points share: their primvars, and their keys."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from pxr import Usd, UsdGeom

from .common import FIRST, Array, Arrays, Json, Output, Unusable
from .primvars import Domains, array_of, attributes_of, is_constant, rows_of
from .timing import Clock, Key

#: Points that accelerate take this many straight pieces in a frame.
CURVED_STEPS = 8


def array_at(attribute: Usd.Attribute, time: Any, dtype: Any = np.float32) -> Array:
    value = attribute.Get(time)
    return np.asarray([] if value is None else value, dtype)


def velocity_steps(prim: Any, count: int, time: Any) -> int:
    """As `Clock.moving_keys` takes it, for `count` points."""
    if count == 0 or len(prim.GetVelocitiesAttr().Get(time) or ()) != count:
        return 0
    return CURVED_STEPS if len(prim.GetAccelerationsAttr().Get(time) or ()) == count else 1


def carried(prim: Any, points: Array, key: Key) -> Array:
    """The points of a key's sample, at the key's own time."""
    for attribute, factor in ((prim.GetVelocitiesAttr(), key.ahead), (prim.GetAccelerationsAttr(), key.ahead**2 / 2)):
        if factor != 0 and (rates := array_at(attribute, key.points)).shape == points.shape:
            points = points + rates * factor
    if not np.isfinite(points).all():
        raise Unusable("it has a point that is not finite")
    return points


def sample_codes(prim: Any, points: Usd.Attribute, others: list[Usd.Attribute], clock: Clock) -> list[float]:
    """None if nothing moves. Velocities move even a single sample."""
    codes = clock.samples(points, *others)
    if codes or not prim.GetVelocitiesAttr().HasAuthoredValue():
        return codes
    return list(points.GetTimeSamples()) or [clock.start]


class Shape(ABC):
    """A prim with points."""

    def __init__(self, prim: Any, primvars: dict[str, UsdGeom.Primvar], output: Output) -> None:
        self.prim, self.output = prim, output
        self.primvars = {name: primvar for name, primvar in primvars.items() if not is_constant(primvar)}

    @abstractmethod
    def topology(self) -> list[Usd.Attribute]:
        """Two samples that agree in these, and in their number of points, can be blended."""

    @abstractmethod
    def blended(self) -> list[Usd.Attribute]:
        """What is blended along with the points."""

    @abstractmethod
    def arrays(self, points: Array, time: Any, rest: Any) -> Arrays:
        """What is blended is read at `time`, and all else at `rest`."""

    def primvar_arrays(self, domains: Domains, time: Any) -> Arrays:
        arrays: Arrays = {}
        for name, primvar in self.primvars.items():
            own = array_of(name, rows_of(primvar, time), primvar.GetInterpolation(), domains)
            if not own:
                self.output.warn(
                    primvar.GetAttr().GetPath(), f"{primvar.GetName()} has too few numbers, and is left out"
                )
            arrays |= own
        return arrays

    def points_at(self, time: Any) -> Array:
        points = array_at(self.prim.GetPointsAttr(), time)
        if points.shape[1:] != (3,) and points.size > 0:
            raise Unusable("its points are not a list of three numbers each")
        return points.reshape(-1, 3)

    def still(self) -> Json:
        points = carried(self.prim, self.points_at(FIRST), Key(0, 0, 0))
        return {"file": self.output.store(self.arrays(points, FIRST, FIRST))} if len(points) > 0 else {}

    def continues(self, code: float, later: float) -> bool:
        changing = [own for own in self.topology() if own.ValueMightBeTimeVarying()]
        return len(self.points_at(code)) == len(self.points_at(later)) and all(
            own.Get(code) == own.Get(later) for own in changing
        )

    def keys(self, clock: Clock) -> Json:
        """The keys of its node that give its arrays. There are none if it is empty."""
        others = attributes_of(self.primvars.values())
        codes = sample_codes(self.prim, self.prim.GetPointsAttr(), [*self.topology(), *self.blended(), *others], clock)
        if not codes:
            return self.still()
        keys = clock.moving_keys(
            codes,
            self.continues,
            lambda code: velocity_steps(self.prim, len(self.points_at(code)), code),
            bool(clock.samples(*others)),
        )

        def arrays_of(number: int) -> Arrays:
            key = keys[number]
            try:
                points = carried(self.prim, self.points_at(key.points), key)
                return self.arrays(points, key.points, key.rest)
            except Unusable as error:
                raise ValueError(f"{self.prim.GetPath()} at the time code {key.points:g}: {error}") from error

        return self.output.changing([(clock.seconds(key.code), key.holds) for key in keys], arrays_of)
