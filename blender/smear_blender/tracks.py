"""Turns samples of JSON into plain values, or into tracks where they change."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from .common import Json

Value = TypeVar("Value")


@dataclass(frozen=True)
class Sample(Generic[Value]):
    frame: float
    value: Value
    # It stays as it is until the next.
    holds: bool = False

    def key(self) -> Json:
        return {"frame": self.frame, "curve": "hold"} if self.holds else {"frame": self.frame}


def is_keyable(value: Any) -> bool:
    return type(value) in (float, tuple)


def structure_of(value: Any) -> Any:
    """All of it that cannot be keyed."""
    if isinstance(value, dict):
        return tuple((name, structure_of(member)) for name, member in value.items())
    if isinstance(value, list):
        return tuple(structure_of(item) for item in value)
    return (type(value),) if is_keyable(value) else value


def keyable_numbers(value: Any) -> list[float]:
    if isinstance(value, dict | list):
        return [
            number
            for item in (value.values() if isinstance(value, dict) else value)
            for number in keyable_numbers(item)
        ]
    return [] if not is_keyable(value) else list(value) if isinstance(value, tuple) else [value]


def thinned(samples: list[Sample[Any]]) -> Iterator[Sample[Any]]:
    """Without those that change nothing. Where two shutters meet, both may have the same sample."""
    kept: list[Sample[Any]] = []
    for sample in samples:
        if kept and (kept[-1].frame, kept[-1].value) == (sample.frame, sample.value):
            kept.pop()
        kept.append(sample)
    for i, sample in enumerate(kept):
        if any(other.value != sample.value for other in kept[max(i - 1, 0) : i + 2]):
            yield (
                sample
                if i + 1 < len(kept) and kept[i + 1].value != sample.value
                else Sample(sample.frame, sample.value)
            )


def merged(samples: list[Sample[Any]]) -> Any:
    """The samples have one structure."""
    first = samples[0].value
    if all(sample.value is first or sample.value == first for sample in samples):
        return first
    if is_keyable(first):
        return {"keyframes": [sample.key() | {"value": sample.value} for sample in thinned(samples)]}

    def member(name: Any) -> Any:
        return merged([Sample(sample.frame, sample.value[name], sample.holds) for sample in samples])

    return {name: member(name) for name in first} if isinstance(first, dict) else [member(i) for i in range(len(first))]
