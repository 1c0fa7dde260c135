"""Checks what callers give, so that every mistake is an `InputError` that names it."""

import json
import os
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

Path = str | os.PathLike[str]


def refuse(name: str, wanted: str, value: object) -> NoReturn:
    raise InputError(f"{name}: expected {wanted}, but found {reprlib.repr(value)}")


def whole(name: str, value: object, low: int = -(2**31), high: int = 2**31 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, np.integer)) or not low <= int(value) <= high:
        refuse(name, f"a whole number from {low} to {high}", value)
    return int(value)


def seconds(value: object) -> float:
    if not isinstance(value, (int, float, np.integer, np.floating)) or not -1e15 <= value <= 1e15:
        refuse("time", "a number of seconds", value)
    return float(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str) or any("\ud800" <= letter <= "\udfff" for letter in value):
        refuse(name, "text", value)
    return value


def path(name: str, value: object) -> str:
    with suppress(UnicodeError):
        if isinstance(value, (str, os.PathLike)) and b"\0" not in os.fsencode(value):
            return os.fsdecode(value)
    refuse(name, "a path", value)


def items(name: str, value: object, wanted: str) -> list[Any]:
    if not isinstance(value, (list, tuple, set, np.ndarray)) or getattr(value, "ndim", 1) != 1:
        refuse(name, wanted, value)
    return list(value)


def size(value: object) -> list[int] | None:
    if value is None:
        return None
    sides = items("size", value, "(width, height)")
    if len(sides) != 2:
        refuse("size", "(width, height)", value)
    return [whole("size", side, 1) for side in sides]


def array(name: str, value: object, shape: tuple[int | str, ...], dtype: type = np.float64) -> NDArray[Any]:
    """A length in `shape` that is a letter may be anything."""
    wanted = "an array of " + " x ".join(map(str, shape)) + (" whole numbers" if dtype is np.int64 else " numbers")
    try:
        found = np.asarray(value)
    except (ValueError, TypeError):
        refuse(name, wanted, value)
    fits = found.ndim == len(shape) and all(isinstance(a, str) or a == b for a, b in zip(shape, found.shape))
    if not fits or found.dtype.kind not in ("iu" if dtype is np.int64 else "iuf"):
        raise InputError(f"{name}: expected {wanted}, but found the shape {found.shape} and the type {found.dtype}")
    return np.ascontiguousarray(found, dtype)


def _plain(value: object, pointer: str) -> object:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {text(f"a key of {pointer}/", key): _plain(item, f"{pointer}/{key}") for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item, f"{pointer}/{index}") for index, item in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if value is None or isinstance(value, str) or (isinstance(value, (int, float)) and abs(value) < 1e308):
        return value
    raise InputError(f"{pointer}: expected a finite number, text, a list or a dict, but found {type(value).__name__}")


def json_of(value: object, pointer: str = "") -> str:
    """NumPy's arrays and numbers count as lists and numbers, and paths as text."""
    try:
        return json.dumps(_plain(value, pointer))
    except RecursionError:
        raise InputError("the scene contains itself, or is nested too deeply") from None
