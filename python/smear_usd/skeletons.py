"""UsdSkel. Joints become keyed nodes, and smear does the skinning at each ray's time."""

from functools import cache
from typing import Any

import numpy as np
from pxr import Gf, Usd, UsdSkel

from .common import FIRST, Array, Arrays, Json, Output, Unusable
from .shapes import array_at
from .timing import Clock
from .transforms import rows_of


class Skeletons:
    def __init__(self, clock: Clock, output: Output) -> None:
        self.clock, self.output = clock, output
        self.cache = UsdSkel.Cache()
        #: The number of each skeleton's first joint, by its path.
        self.first_joints: dict[str, int] = {}
        self.joint_count = 0

    def enter(self, root: Usd.Prim) -> None:
        self.cache.Populate(UsdSkel.Root(root), Usd.TraverseInstanceProxies())

    def first_joint(self, query: UsdSkel.SkeletonQuery) -> int:
        path = str(query.GetPrim().GetPath())
        if path not in self.first_joints:
            self.first_joints[path] = self.joint_count
            self.joint_count += len(query.GetJointOrder())
        return self.first_joints[path]

    def joint_poses(self, query: UsdSkel.SkeletonQuery) -> dict[str, Json]:
        """The `transform` of each joint that the skeleton's animation drives."""
        if not (player := query.GetAnimQuery()):
            return {}
        own = UsdSkel.Animation(player.GetPrim())
        names = list(player.GetJointOrder())
        poses: dict[str, Json] = {}
        parts = {
            "translate": own.GetTranslationsAttr(),
            "quaternion": own.GetRotationsAttr(),
            "scale": own.GetScalesAttr(),
        }
        for key, attribute in parts.items():
            codes = self.clock.samples(attribute)
            samples = [array_at(attribute, code) for code in codes or [FIRST]]
            if not names or any(len(sample) != len(names) for sample in samples):
                return {}
            values = np.stack(samples, 1)
            if key == "quaternion":
                values[~values.any(2), 3] = 1
            for name, track in zip(names, values.tolist(), strict=True):
                poses.setdefault(name, {})[key] = self.clock.keys_of(codes, track)
        return poses

    def joint_nodes(self, prim: Usd.Prim) -> list[Json]:
        """The roots of a skeleton's joints."""
        query = self.cache.GetSkelQuery(UsdSkel.Skeleton(prim))
        if not query:
            return []
        poses, first = self.joint_poses(query), self.first_joint(query)
        rests = query.ComputeJointLocalTransforms(FIRST, True) or []
        nodes: list[Json] = []
        roots: list[Json] = []
        for joint, (name, parent) in enumerate(
            zip(query.GetJointOrder(), query.GetTopology().GetParentIndices(), strict=True)
        ):
            node: Json = {"name": name.rsplit("/")[-1], "model": {"joint": first + joint}}
            if name in poses:
                node["transform"] = poses[name]
            elif joint < len(rests):
                node["model"]["matrices"] = [rows_of(rests[joint])]
            (nodes[parent].setdefault("children", []) if parent >= 0 else roots).append(node)
            nodes.append(node)
        return roots

    def influences(
        self, skin: UsdSkel.SkinningQuery, query: UsdSkel.SkeletonQuery, count: int
    ) -> tuple[Arrays, list[Json]]:
        names, binds = list(query.GetJointOrder()), query.GetJointWorldBindTransforms()
        found = skin.ComputeVaryingJointInfluences(count)
        if not found or len(binds or ()) != len(names):
            raise Unusable("its joint influences do not fit its points, or its skeleton has no bindTransforms")
        indices, weights = (np.array(part).reshape(count, -1) for part in found)
        if own_order := skin.GetJointOrder():
            places = {name: place for place, name in enumerate(names)}
            indices = np.array([*(places.get(name, -1) for name in own_order), -1])[
                np.clip(indices, -1, len(own_order))
            ]
        weights = np.where((indices >= 0) & (indices < len(names)), np.maximum(np.nan_to_num(weights), 0), 0)
        weights[weights.sum(1) == 0, 0] = 1
        arrays = {
            "joint_indices": np.clip(indices, 0, len(names) - 1),
            "joint_weights": weights / weights.sum(1, keepdims=True),
        }
        from_mesh, first = skin.GetGeomBindTransform(FIRST), self.first_joint(query)
        joints = [
            {"node": first + i, "matrix": rows_of(from_mesh * Gf.Matrix4d(bind).GetInverse())}
            for i, bind in enumerate(binds)
        ]
        if skin.GetSkinningMethod() != "classicLinear":
            self.output.warn(skin.GetPrim().GetPath(), "linear skinning stands in for dual quaternions")
        return arrays, joints

    def blend_shapes(self, prim: Usd.Prim, query: UsdSkel.SkeletonQuery, count: int) -> tuple[Arrays, list[Any]]:
        """Each in-between is a morph of its own, whose weight USD works out."""
        binding, player = UsdSkel.BindingAPI(prim), query.GetAnimQuery()
        shapes = UsdSkel.BlendShapeQuery(binding)
        if not player or shapes.GetNumSubShapes() == 0:
            return {}, []
        places = {name: place for place, name in enumerate(player.GetBlendShapeOrder())}
        order = [places.get(name, -1) for name in binding.GetBlendShapesAttr().Get() or ()]
        attribute = UsdSkel.Animation(player.GetPrim()).GetBlendShapeWeightsAttr()
        codes = self.clock.samples(attribute)
        if shapes.GetNumSubShapes() > 2 * shapes.GetNumBlendShapes():
            codes = sorted({*codes, *self.clock.spline_samples(codes)}) if codes else []

        @cache
        def weights_at(code: Any) -> Array:
            given = np.resize(np.append(array_at(attribute, code), np.zeros(len(places) + 1)), len(places) + 1)
            given[-1] = 0
            weights, _, numbers = shapes.ComputeSubShapeWeights(given[order].tolist())
            return np.bincount(np.array(numbers, int), np.array(weights), shapes.GetNumSubShapes())

        offsets, tracks, point_lists = [], [], shapes.ComputeBlendShapePointIndices()
        for number, own in enumerate(shapes.ComputeSubShapePointOffsets()):
            track = self.clock.keys(codes, lambda code: float(weights_at(code)[number]))  # noqa: B023
            points = np.array(point_lists[shapes.GetBlendShapeIndex(number)] or range(count), int)
            if track != 0 and len(own) == len(points) and 0 <= points.min() <= points.max() < count:
                offsets.append(np.zeros((count, 3), np.float32))
                offsets[-1][points] = own
                tracks.append(track)
        return ({"offsets": np.stack(offsets)} if offsets else {}), tracks

    def skin_of(self, prim: Usd.Prim, root: Usd.Prim, count: int) -> Json | None:
        """For a mesh of `count` points below `root`, or None if nothing deforms it."""
        skin, skeleton = self.cache.GetSkinningQuery(prim), UsdSkel.BindingAPI(prim).GetInheritedSkeleton()
        if not skin or not skeleton or count == 0 or not (query := self.cache.GetSkelQuery(skeleton)):
            return None
        if not skeleton.GetPath().HasPrefix(root.GetPath()):
            self.output.warn(prim.GetPath(), "its skeleton is outside its SkelRoot, so it keeps its rest pose")
            return None
        has_joints = skin.HasJointInfluences() and len(query.GetJointOrder()) > 0
        influences, joints = self.influences(skin, query, count) if has_joints else ({}, [])
        offsets, weights = self.blend_shapes(prim, query, count) if skin.HasBlendShapes() else ({}, [])
        if not joints and not weights:
            return None
        return {"file": self.output.store(influences | offsets), "joints": joints, "weights": weights}
