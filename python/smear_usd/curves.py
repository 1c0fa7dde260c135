"""UsdGeomBasisCurves, UsdGeomNurbsCurves and UsdGeomPoints."""

from typing import Any

import numpy as np
from pxr import Usd, UsdGeom

from .common import Array, Arrays, Json, Output, Unusable
from .primvars import Domains, attributes_of, rows_of
from .shapes import Shape, array_at

#: The Bezier points of a segment, from its four control points in each basis.
TO_BEZIER = {
    "bezier": np.eye(4),
    "bspline": np.array([[1, 4, 1, 0], [0, 4, 2, 0], [0, 2, 4, 0], [0, 1, 4, 1]]) / 6,
    "catmullRom": np.array([[0, 6, 0, 0], [-1, 6, 1, 0], [0, 1, 6, -1], [0, 0, 6, 0]]) / 6,
}
OWN_BASES = {"linear": "linear", "bspline": "b-spline", "catmullRom": "catmull-rom", "bezier": "bezier"}


class Widened(Shape):
    """Curves or points."""

    def __init__(self, prim: Any, primvars: dict[str, UsdGeom.Primvar], output: Output) -> None:
        super().__init__(prim, primvars, output)
        self.widths = UsdGeom.PrimvarsAPI(prim.GetPrim()).GetPrimvar("widths")

    def blended(self) -> list[Usd.Attribute]:
        return attributes_of([self.widths]) if self.widths else [self.prim.GetWidthsAttr()]

    def radii_at(self, time: Any) -> tuple[Array, str]:
        """With their interpolation."""
        if self.widths and self.widths.HasAuthoredValue():
            rows, interpolation = rows_of(self.widths, time), self.widths.GetInterpolation()
        else:
            rows, interpolation = array_at(self.prim.GetWidthsAttr(), time), self.prim.GetWidthsInterpolation()
        radii = np.maximum(np.nan_to_num(rows.reshape(-1, 1), posinf=0), 0) / 2
        return (radii, interpolation) if len(radii) > 1 else (radii if len(radii) else np.full((1, 1), 0.5), "constant")


class Points(Widened):
    def settings(self) -> Json:
        return {"type": "points"}

    def topology(self) -> list[Usd.Attribute]:
        return [self.prim.GetIdsAttr()]

    def arrays(self, points: Array, time: Any, rest: Any) -> Arrays:
        domains: Domains = dict.fromkeys(("vertex", "varying", "faceVarying"), ("point", len(points), None))
        radii = np.resize(self.radii_at(time)[0], len(points))
        return {"points": points, "radii": radii} | self.primvar_arrays(domains, rest)


def places_in(sizes: Array) -> tuple[Array, Array]:
    """For each item of runs of these sizes, its run and its place in that."""
    runs = np.repeat(np.arange(len(sizes)), sizes)
    return runs, np.arange(len(runs)) - (np.cumsum(sizes) - sizes)[runs]


class Stencil:
    """How our control points follow from USD's. Curves that have no basis of ours become Bezier ones."""

    def __init__(self, counts: Array, basis: str, wrap: str) -> None:
        self.counts, self.basis, self.is_closed = counts, basis, wrap == "periodic"
        self.is_direct = basis == "linear" or (wrap == "pinned" and basis != "bezier")
        self.stride = 3 if basis == "bezier" else 1
        if self.is_closed:
            self.segments = counts // self.stride
        else:
            self.segments = counts - 1 if self.is_direct else (counts - 4) // self.stride + 1
        self.kept = np.flatnonzero(self.segments > 0)
        self.steps = 1 if self.is_direct else 3
        self.sizes = self.segments[self.kept] * self.steps + 1
        runs, self.places = places_in(self.sizes)
        self.curves = self.kept[runs]
        self.segment = np.minimum(self.places // self.steps, self.segments[self.curves] - 1)
        self.step = self.places - self.segment * self.steps

    def taps(self, values: Array, counts: Array, place: Array) -> Array:
        if counts.sum() > len(values):
            raise Unusable("it has too few points, widths or primvars for its curveVertexCounts")
        return np.asarray(values[(np.cumsum(counts) - counts)[self.curves] + place % counts[self.curves]])

    def spread(self, values: Array, interpolation: str) -> Array:
        """One value for each of our control points."""
        if interpolation == "constant":
            return np.repeat(values[:1], len(self.curves), 0)
        if interpolation == "uniform":
            return self.taps(values, np.ones_like(self.counts), self.places)
        if self.is_direct:
            return self.taps(values, self.counts, self.places)
        if interpolation == "vertex":
            weights = TO_BEZIER[self.basis][self.step].astype(np.float32)
            first = self.segment * self.stride
            return np.asarray(
                np.sum([self.taps(values, self.counts, first + k) * weights[:, k, None] for k in range(4)], 0)
            )
        ends = np.maximum(self.segments, 0) + (0 if self.is_closed else 1)
        share = self.step[:, None].astype(np.float32) / 3
        low, high = (self.taps(values, ends, self.segment + k) for k in range(2))
        return np.asarray(low + (high - low) * share)


class Curves(Widened):
    def __init__(self, prim: Usd.Prim, primvars: dict[str, UsdGeom.Primvar], output: Output) -> None:
        super().__init__(UsdGeom.Curves(prim), primvars, output)
        self.basis, self.wrap = "bspline", "pinned"
        if curves := UsdGeom.BasisCurves(prim):
            self.basis = "linear" if curves.GetTypeAttr().Get() == "linear" else curves.GetBasisAttr().Get()
            self.wrap = curves.GetWrapAttr().Get()
        else:
            output.warn(prim.GetPath(), "uniform cubic B-splines stand in for NURBS curves")
        if self.basis not in OWN_BASES:
            raise Unusable(f'its basis "{self.basis}" is unknown')

    def settings(self) -> Json:
        is_direct = Stencil(np.zeros(0, np.int64), self.basis, self.wrap).is_direct
        shape = "ribbon" if self.prim.GetNormalsAttr().HasAuthoredValue() else "tube"
        return {"type": "curves", "basis": OWN_BASES[self.basis] if is_direct else "bezier", "shape": shape}

    def topology(self) -> list[Usd.Attribute]:
        return [self.prim.GetCurveVertexCountsAttr()]

    def arrays(self, points: Array, time: Any, rest: Any) -> Arrays:
        counts = array_at(self.prim.GetCurveVertexCountsAttr(), rest, np.int64)
        if counts.min(initial=0) < 0 or counts.sum() > len(points):
            raise Unusable("its curveVertexCounts do not fit its points")
        stencil = Stencil(counts, self.basis, self.wrap)
        arrays = {"points": stencil.spread(points, "vertex"), "curve_sizes": stencil.sizes}
        arrays["radii"] = np.maximum(stencil.spread(*self.radii_at(time))[:, 0], 0)
        for name, primvar in self.primvars.items():
            rows = rows_of(primvar, rest)
            if primvar.GetInterpolation() == "uniform" and len(rows) >= len(counts):
                arrays[f"curve/{name}"] = rows[stencil.kept]
            else:
                arrays[f"point/{name}"] = stencil.spread(rows, primvar.GetInterpolation())
        return arrays
