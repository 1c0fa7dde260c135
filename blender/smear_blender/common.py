"""The types and small tools that all modules share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

# In a scene's JSON as this add-on builds it, a float or a tuple of floats may be keyed, and nothing else.
Json = dict[str, Any]
Array = NDArray[Any]


class Fixed(float):
    """A number that smear cannot key."""


class Losses:
    """What smear could not carry, each said once, with what stands in for it."""

    def __init__(self) -> None:
        self.said: dict[str, None] = {}
        self.taken = 0

    def add(self, what: str, stand_in: str = "") -> None:
        self.say(f"{what} is left out" + (f"; {stand_in} stands in" if stand_in else ""))

    def say(self, message: str) -> None:
        self.said[message] = None

    def take(self) -> list[str]:
        """Those that are new since the last call."""
        new = list(self.said)[self.taken :]
        self.taken += len(new)
        return new


@contextmanager
def changed(owner: Any, **values: Any) -> Iterator[None]:
    """Sets those of the properties that this Blender has, for a while."""
    before = {name: getattr(owner, name) for name in values if getattr(owner, name, values[name]) != values[name]}
    try:
        for name in before:
            setattr(owner, name, values[name])
        yield
    finally:
        for name, value in before.items():
            setattr(owner, name, value)


def clamped(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return float(min(max(value, low), high))


def light_color(color: Any, strength: float = 1.0) -> tuple[float, ...]:
    return tuple(clamped(part * strength, 0, 1e15) for part in color[:3])


def numbers_of(items: Any, name: str, width: int = 1, kind: str = "f4") -> Array:
    numbers = np.empty(len(items) * width, kind)
    items.foreach_get(name, numbers)
    if kind == "f4" and not np.abs(numbers).max(initial=0) < 1e15:
        numbers = np.clip(np.nan_to_num(numbers), -1e14, 1e14)
    return numbers.reshape(-1, width) if width > 1 else numbers


def indices_of(items: Any, name: str, width: int) -> Array:
    """Blender copies numbers thirty times as fast into their own type, which for these is unsigned."""
    return numbers_of(items, name, width, "u4").view("i4")


def layer_name(name: str) -> str:
    """That of a light group or an AOV, in a form that smear takes and has no meaning for."""
    return re.sub(r"[\x00-\x1f.]|(?<=^other)$|(?<=^comment)$", "_", name)
