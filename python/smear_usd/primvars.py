"""The primvars that a shape's materials read, as attributes."""

from collections.abc import Iterable

import numpy as np
from pxr import Sdf, Usd, UsdGeom

from .common import FIRST, Array, Json
from .graph import UV_PRIMVAR, attribute_name

#: For each interpolation: the prefix of its arrays, how many values it takes, and which of them to keep, or None.
Domains = dict[str, tuple[str, int, Array | None]]
UV_TYPES = (Sdf.ValueTypeNames.TexCoord2fArray, Sdf.ValueTypeNames.TexCoord2dArray, Sdf.ValueTypeNames.Float2Array)


def find_primvars(prim: Usd.Prim, names: Iterable[str]) -> dict[str, UsdGeom.Primvar]:
    """By their names as attributes. The first set of UVs stands in for a missing `st`."""
    api, found = UsdGeom.PrimvarsAPI(prim), {}
    for name in sorted(names):
        primvar = api.FindPrimvarWithInheritance(name)
        if name == UV_PRIMVAR and not (primvar and primvar.HasAuthoredValue()):
            primvar = next((own for own in api.GetPrimvarsWithAuthoredValues() if own.GetTypeName() in UV_TYPES), None)
        if primvar and primvar.HasAuthoredValue():
            found[attribute_name(name)] = primvar
    return found


def rows_of(primvar: UsdGeom.Primvar, time: Usd.TimeCode = FIRST) -> Array:
    """One row of up to four numbers for each value, and no rows if they are no numbers."""
    value = primvar.ComputeFlattened(time)
    rows = np.asarray([] if value is None else value if primvar.GetTypeName().isArray else [value])
    if rows.dtype.kind not in "biuf" or rows.size == 0 or rows.size > 4 * len(rows):
        return np.zeros((0, 1), np.float32)
    return np.nan_to_num(rows.reshape(len(rows), -1).astype(np.float32), posinf=0, neginf=0)


def is_constant(primvar: UsdGeom.Primvar) -> bool:
    return bool(primvar.GetInterpolation() == "constant")


def constants_of(primvars: dict[str, UsdGeom.Primvar]) -> Json:
    """As a shape's `attributes`."""
    rows = {name: rows_of(primvar) for name, primvar in primvars.items() if is_constant(primvar)}
    constants = {name: own[0].tolist() for name, own in rows.items() if len(own) > 0}
    return {"attributes": constants} if constants else {}


def array_of(name: str, rows: Array, interpolation: str, domains: Domains) -> dict[str, Array]:
    """Nothing if it has too few values for its interpolation."""
    if interpolation not in domains or len(rows) < domains[interpolation][1]:
        return {}
    prefix, count, kept = domains[interpolation]
    if name == "uv":
        rows = np.pad(rows, ((0, 0), (0, 1)))[:, :2]
    return {f"{prefix}/{name}": rows[:count] if kept is None else rows[kept]}


def attributes_of(primvars: Iterable[UsdGeom.Primvar]) -> list[Usd.Attribute]:
    return [own for primvar in primvars for own in (primvar.GetAttr(), primvar.GetIndicesAttr())]
