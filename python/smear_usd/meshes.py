"""UsdGeomMesh."""

from typing import Any

import numpy as np
from pxr import Usd, UsdGeom

from .common import Array, Arrays, Json, Output, Unusable
from .primvars import Domains, array_of, attributes_of, rows_of
from .shapes import Shape, array_at

#: A limit surface is cut until its edges are this short, so a dense mesh stays as it is.
SUBDIVISION = {"edge_pixels": 6, "level": 4}


class Mesh(Shape):
    def __init__(
        self, prim: Usd.Prim, primvars: dict[str, UsdGeom.Primvar], subsets: list[UsdGeom.Subset], output: Output
    ) -> None:
        """The faces of each of `subsets` have the next material, after the mesh's own."""
        super().__init__(UsdGeom.Mesh(prim), primvars, output)
        self.subsets = subsets
        self.scheme = self.prim.GetSubdivisionSchemeAttr().Get()
        self.normals = UsdGeom.PrimvarsAPI(prim).GetPrimvar("normals")

    def settings(self) -> Json:
        if self.scheme in ("none", "bilinear"):
            return {"type": "mesh"}
        if self.scheme == "loop":
            self.output.warn(self.prim.GetPath(), "Catmull-Clark subdivision stands in for Loop's")
        boundary = "corners" if self.prim.GetInterpolateBoundaryAttr().Get() == "edgeAndCorner" else "smooth"
        return {"type": "mesh", "smooth": True, "subdivision": {**SUBDIVISION, "boundary": boundary}}

    def topology(self) -> list[Usd.Attribute]:
        own = [self.prim.GetFaceVertexCountsAttr(), self.prim.GetFaceVertexIndicesAttr()]
        return own + [subset.GetIndicesAttr() for subset in self.subsets]

    def blended(self) -> list[Usd.Attribute]:
        return attributes_of([self.normals]) if self.normals else [self.prim.GetNormalsAttr()]

    def kept_parts(self, sizes: Array, time: Any) -> tuple[Array | None, Array | None]:
        """The faces that show, and their corners in counter-clockwise order. None stands for all, as they are."""
        holes = self.prim.GetHoleIndicesAttr().Get(time)
        is_mirrored = self.prim.GetOrientationAttr().Get() == "leftHanded"
        if not holes and not is_mirrored and sizes.min(initial=3) >= 3:
            return None, None
        shows = (sizes >= 3) & ~np.isin(np.arange(len(sizes)), np.asarray(holes or []))
        corners = np.arange(sizes.sum())
        if is_mirrored:
            # Each face keeps its first corner, and so its diagonal.
            starts = np.repeat(np.cumsum(sizes) - sizes, sizes)
            corners = starts + (starts - corners) % np.repeat(sizes, sizes)
        return np.flatnonzero(shows), corners[np.repeat(shows, sizes)]

    def normal_array(self, domains: Domains, time: Any) -> Arrays:
        if self.normals and self.normals.HasAuthoredValue():
            rows, interpolation = rows_of(self.normals, time), self.normals.GetInterpolation()
        else:
            rows, interpolation = array_at(self.prim.GetNormalsAttr(), time), self.prim.GetNormalsInterpolation()
        is_usable = rows.ndim == 2 and rows.shape[1] == 3 and np.isfinite(rows).all()
        return array_of("normal", rows, interpolation, domains) if is_usable else {}

    def crease_arrays(self, point_count: int, time: Any) -> Arrays:
        mesh = self.prim
        if not mesh.GetCreaseIndicesAttr().Get(time) and not mesh.GetCornerIndicesAttr().Get(time):
            return {}
        along, lengths = (
            array_at(own, time, np.int64) for own in (mesh.GetCreaseIndicesAttr(), mesh.GetCreaseLengthsAttr())
        )
        corners = array_at(mesh.GetCornerIndicesAttr(), time, np.int64)
        sharpness = array_at(mesh.GetCreaseSharpnessesAttr(), time)
        if lengths.sum() != len(along) or (lengths < 2).any():
            raise Unusable("its creaseLengths do not fit its creaseIndices")
        firsts = np.delete(np.arange(len(along)), np.cumsum(lengths) - 1)
        ends = np.concatenate([np.stack([along[firsts], along[firsts + 1]], 1), np.stack([corners, corners], 1)])
        if len(sharpness) == len(lengths):
            sharpness = np.repeat(sharpness, lengths - 1)
        sharpness = np.concatenate([sharpness, array_at(mesh.GetCornerSharpnessesAttr(), time)])
        if len(sharpness) != len(ends) or ends.min() < 0 or ends.max() >= point_count:
            raise Unusable("its creases or corners do not fit its points or their sharpnesses")
        return {"creases": ends, "crease_sharpness": np.clip(sharpness, 0, 10)}

    def arrays(self, points: Array, time: Any, rest: Any) -> Arrays:
        sizes = array_at(self.prim.GetFaceVertexCountsAttr(), rest, np.int32)
        corners = array_at(self.prim.GetFaceVertexIndicesAttr(), rest, np.int32)
        if sizes.sum() != len(corners) or sizes.min(initial=0) < 0:
            raise Unusable("its faceVertexCounts do not add up to its faceVertexIndices")
        if len(corners) > 0 and corners.view(np.uint32).max() >= len(points):
            raise Unusable("a face has an index beyond its points")
        faces, order = self.kept_parts(sizes, rest)
        domains: Domains = {
            "vertex": ("point", len(points), None),
            "varying": ("point", len(points), None),
            "faceVarying": ("corner", len(corners), order),
            "uniform": ("face", len(sizes), faces),
            "constant": ("mesh", 1, None),
        }
        arrays = {"points": points, "faces": corners if order is None else corners[order]}
        arrays["face_sizes"] = sizes if faces is None else sizes[faces]
        if self.subsets:
            slots = np.zeros(len(sizes), np.uint32)
            for slot, subset in enumerate(self.subsets, 1):
                own = array_at(subset.GetIndicesAttr(), rest, np.int64)
                slots[own[(own >= 0) & (own < len(sizes))]] = slot
            arrays["material_indices"] = slots if faces is None else slots[faces]
        if self.scheme == "none":
            arrays |= self.normal_array(domains, time)
        elif self.scheme != "bilinear":
            arrays |= self.crease_arrays(len(points), rest)
        return arrays | self.primvar_arrays(domains, rest)
