"""Arithmetic that records smear's shader nodes. A vector is a tuple of single numbers, as it is to smear's compiler."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from .common import Json

#: The primvar that is a mesh's own UVs.
UV_PRIMVAR = "st"
FOLDS: dict[str, Callable[..., float]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": lambda a, b: a / b if b else 0,
    "greater_than": lambda a, b: float(a > b),
    "minimum": min,
    "maximum": max,
    "absolute": abs,
    "floor": math.floor,
    "sine": math.sin,
    "cosine": math.cos,
}


class Value:
    """A constant, or an output of a node. `keys` are the node's, and may hold other values."""

    def __init__(self, constant: float | None = None, keys: Json | None = None, socket: str = "") -> None:
        self.constant = None if constant is None else float(constant)
        self.keys, self.socket = keys, socket

    def output(self, name: str) -> "Value":
        return Value(None, self.keys, name)

    def __add__(self, other: "Number") -> "Value":
        return compute("add", self, other)

    def __sub__(self, other: "Number") -> "Value":
        return compute("subtract", self, other)

    def __rsub__(self, other: "Number") -> "Value":
        return compute("subtract", other, self)

    def __mul__(self, other: "Number") -> "Value":
        return compute("multiply", self, other)

    def __truediv__(self, other: "Number") -> "Value":
        return compute("divide", self, other)


Number = Value | float
Values = tuple[Value, ...]


def node(kind: str, **keys: Any) -> Value:
    return Value(None, {"node": kind, **keys})


def as_value(number: Number | Json) -> Value:
    """It may be a track."""
    if isinstance(number, dict):
        return node("value", value=number)
    return number if isinstance(number, Value) else Value(number)


def constants(*numbers: float) -> Values:
    return tuple(Value(number) for number in numbers)


def compute(operation: str, *numbers: Number) -> Value:
    values = [as_value(number) for number in numbers]
    known = [value.constant for value in values]
    if operation in FOLDS and None not in known:
        return Value(FOLDS[operation](*known))
    if operation == "multiply" and 0 in known:
        return Value(0)
    neutral = {"add": 0, "subtract": 0, "multiply": 1, "divide": 1}.get(operation, math.nan)
    if known[-1] == neutral:
        return values[0]
    if known[0] == neutral and operation in ("add", "multiply"):
        return values[1]
    return node("math", operation=operation, **dict(zip("abc", values, strict=False)))


def blend(low: Number, high: Number, share: Number) -> Value:
    low, high, share = as_value(low), as_value(high), as_value(share)
    return high if share.constant == 1 else low + (high - low) * share


def clamp(value: Number, low: Number = 0, high: Number = 1) -> Value:
    return compute("minimum", compute("maximum", value, low), high)


def dot(first: Sequence[Value], second: Sequence[Number]) -> Value:
    return sum((a * b for a, b in zip(first, second, strict=False)), Value(0))


def each(function: Callable[..., Value], *vectors: Sequence[Value]) -> Values:
    """Component by component. A single number stands for all of them."""
    width = max(len(vector) for vector in vectors)
    return tuple(function(*(vector[min(i, len(vector) - 1)] for vector in vectors)) for i in range(width))


def parts_of(vector: Value) -> Values:
    if vector.constant is not None:
        return vector, vector, vector
    if vector.keys and vector.keys["node"] == "combine_xyz":
        return tuple(vector.keys[axis] for axis in "xyz")
    parts = node("separate_xyz", vector=vector)
    return tuple(parts.output(axis) for axis in "xyz")


def vector_of(parts: Sequence[Value]) -> Value:
    """From one number for all three, or from two to four."""
    x, y, z = (parts[0],) * 3 if len(parts) == 1 else (*parts, Value(0))[:3]
    if x.keys and x.keys is y.keys is z.keys and (x.socket, y.socket, z.socket) == ("x", "y", "z"):
        return as_value(x.keys["vector"])
    return node("combine_xyz", x=x, y=y, z=z)


def product(color: Value, other: Any) -> Value:
    """`other` is a colour as JSON, or its track."""
    return node("vector_math", operation="multiply", a=color, b=other)


def attribute_name(primvar: str) -> str:
    return "uv" if primvar == UV_PRIMVAR else "primvar:" + primvar


def graph_json(owner: Json) -> Json:
    """A material, a light or an environment, with the values in it written as its `nodes`."""
    names: dict[int, str] = {}
    nodes: Json = {}

    def written(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: written(own) for key, own in item.items()}
        if isinstance(item, list):
            return [written(own) for own in item]
        if not isinstance(item, Value):
            return item
        if item.keys is None:
            return item.constant if math.isfinite(item.constant or 0) else 0
        if item.keys["node"] == "combine_xyz" and all(part.keys is None for part in parts_of(item)):
            return [written(part) for part in parts_of(item)]
        if id(item.keys) not in names:
            name = names[id(item.keys)] = str(len(names))
            nodes[name] = written(item.keys)
        return {"use": names[id(item.keys)]} | ({"output": item.socket} if item.socket else {})

    return dict(written(owner)) | ({"nodes": nodes} if nodes else {})
