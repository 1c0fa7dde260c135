"""A prim's transform ops as a chain of nodes, so that each is interpolated by itself."""

from itertools import pairwise
from typing import Any

import numpy as np
from pxr import Gf, UsdGeom

from .common import FIRST, Json
from .timing import Clock

IDENTITY = Gf.Matrix4d(1)


def rows_of(matrix: Gf.Matrix4d) -> list[float]:
    """USD multiplies rows by its matrices, and smear columns."""
    return list(np.asarray(matrix).T[:3].ravel().tolist())


def matrix_node(matrix: Gf.Matrix4d) -> Json:
    return {} if matrix == IDENTITY else {"model": {"matrices": [rows_of(matrix)]}}


def quaternion_of(rotation: Any) -> list[float]:
    return [*rotation.GetImaginary(), rotation.GetReal()] if rotation.GetLength() > 0 else [0, 0, 0, 1]


def turn_node(op: UsdGeom.XformOp, axes: str, axis: str, codes: list[float], clock: Clock) -> Json:
    def angles(code: float) -> list[float]:
        value = op.Get(code)
        angle = float(value if len(axes) == 1 else value["XYZ".index(axis)])
        return [(-angle if op.IsInverseOp() else angle) if own == axis else 0 for own in "XYZ"]

    track = clock.keys(codes, angles)
    if isinstance(track, dict):
        track["rotation_path"] = "literal"
    return {"transform": {"rotate": track}} if track != [0, 0, 0] else {}


def keyed_nodes(op: UsdGeom.XformOp, codes: list[float], clock: Clock) -> list[Json]:
    kind = op.GetName().split(":")[1]
    if kind.startswith("rotate"):
        axes = kind.removeprefix("rotate")
        return [turn_node(op, axes, axis, codes, clock) for axis in (axes if op.IsInverseOp() else axes[::-1])]
    if kind == "transform":
        matrices = [rows_of(op.GetOpTransform(code)) for code in codes]
        return [{"model": {"matrices": matrices, "times": [clock.seconds(code) for code in codes]}}]

    def value_at(code: float) -> list[float]:
        matrix = op.GetOpTransform(code)
        if kind == "orient":
            return quaternion_of(matrix.ExtractRotationQuat())
        return [matrix[i][i] for i in range(3)] if kind.startswith("scale") else list(matrix.ExtractTranslation())

    key = "quaternion" if kind == "orient" else kind.rstrip("XYZ")
    return [{"transform": {key: clock.keys(codes, value_at)}}]


def chain_of(prim: UsdGeom.Xformable, clock: Clock) -> list[Json]:
    """At least one node, each the parent of the next."""
    chain: list[Json] = []
    still = IDENTITY
    for op in prim.GetOrderedXformOps():
        if codes := clock.samples(op.GetAttr()):
            chain += [matrix_node(still), *keyed_nodes(op, codes, clock)]
            still = IDENTITY
        else:
            still = op.GetOpTransform(FIRST) * still
    return [node for node in (*chain, matrix_node(still)) if node] or [{}]


def nested(chain: list[Json]) -> Json:
    for parent, child in pairwise(chain):
        parent["children"] = [child]
    return chain[0]


def add_keys(node: Json, keys: Json) -> None:
    """Adds to a node, which keeps what it has under `model` and `children`."""
    for key, value in keys.items():
        if key == "model":
            node.setdefault(key, {}).update(value)
        elif key == "children":
            node.setdefault(key, []).extend(value)
        else:
            node[key] = value
