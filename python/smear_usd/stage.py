"""Walks a stage, and makes a node of each prim."""

from dataclasses import dataclass, replace
from typing import Any

from pxr import Gf, Sdf, Usd, UsdGeom, UsdShade

from .cameras import Shot
from .common import FIRST, Json, Output, Request, Unusable
from .curves import Curves, Points
from .instancers import Instancer
from .lights import DOMES, LIGHTS, Light, environment_of
from .materials import Materials
from .materialx import Library
from .meshes import Mesh
from .opening import note_layers, open_stage, prim_at
from .primvars import constants_of, find_primvars
from .skeletons import Skeletons
from .solids import SOLIDS, solid_keys
from .timing import Clock
from .transforms import add_keys, chain_of, matrix_node, nested
from .volumes import volume_nodes

SHAPES = {"Mesh", "BasisCurves", "NurbsCurves", "Points"} | SOLIDS
#: These are read where they are used, if at all, and nothing below them is drawn.
PARTS = {"Material", "Shader", "NodeGraph", "GeomSubset", "SkelAnimation", "BlendShape", "OpenVDBAsset", "Backdrop"}
PARTS |= {"RenderSettings", "RenderProduct", "RenderVar", "RenderPass", "PortalLight"}
GROUPS = {"", "Xform", "Scope", "SkelRoot", "Skeleton", "Camera"}
# A point instancer's prototypes often lie below an `over`, and so are not defined themselves.
CHILDREN = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimHasDefiningSpecifier)


@dataclass(frozen=True)
class Context:
    """What a prim inherits."""

    purpose: str = "default"
    #: Nothing of it shows, but its cameras and joints may be needed.
    is_hidden: bool = False
    skeleton_root: Usd.Prim | None = None
    #: It is a prototype of a point instancer, which has values for each instance of these primvars.
    instance_primvars: frozenset[str] | None = None
    #: It is within a prototype of either kind.
    is_shared: bool = False


class Converter:
    def __init__(self, stage: Usd.Stage, request: Request, library: Library, output: Output) -> None:
        self.stage, self.request, self.output = stage, request, output
        self.top = prim_at(stage, request.prim)
        self.clock = Clock(stage, request.speed)
        self.to_scene = self.placement()
        self.unit = float(self.to_scene.GetRow3(0).GetLength())
        self.materials = Materials(library, output, self.clock, self.to_scene)
        self.skeletons = Skeletons(self.clock, output)
        self.shot = Shot(stage, self.unit, self.clock)
        self.domes: list[Light] = []
        self.has_lights = False
        #: The nodes of prims that reset the transform stack.
        self.roots: list[Json] = []
        self.prototypes: list[Json] = []
        #: The number of each, and how many nodes it makes.
        self.known_prototypes: dict[Any, tuple[int, int]] = {}
        self.node_count = 1

    def placement(self) -> Gf.Matrix4d:
        """From the stage's space to the scene's, which has Y up and metres."""
        matrix, unit = Gf.Matrix4d(1), UsdGeom.GetStageMetersPerUnit(self.stage)
        if not unit > 0:
            raise ValueError("its metersPerUnit must be above 0")
        if self.request.auto_fit:
            bounds = UsdGeom.BBoxCache(self.clock.start, self.request.purposes).ComputeWorldBound(self.top)
            if not (box := bounds.ComputeAlignedRange()).IsEmpty() and max(box.GetSize()) > 0:
                matrix, unit = matrix.SetTranslate(-box.GetMidpoint()), 2 / max(box.GetSize())
        if UsdGeom.GetStageUpAxis(self.stage) == "Z":
            matrix *= Gf.Matrix4d(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1)
        return matrix * Gf.Matrix4d().SetScale(unit)

    def shape_keys(self, prim: Usd.Prim, kind: str, context: Context) -> Json:
        subsets = []
        if kind == "Mesh" and prim.GetAllChildrenNames():
            subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
        varying = context.instance_primvars or frozenset()
        names = [self.materials.of(own, prim, varying) for own in (prim, *(subset.GetPrim() for subset in subsets))]
        primvars = find_primvars(prim, set().union(*(self.materials.primvars[name] for name in names)))
        keys = constants_of(primvars) | ({"materials": names} if subsets else {"material": names[0]})
        if kind in SOLIDS:
            return keys | solid_keys(prim, self.clock, self.output)
        shape: Mesh | Points | Curves
        if kind == "Mesh":
            shape = Mesh(prim, primvars, subsets, self.output)
            if context.skeleton_root and (
                skin := self.skeletons.skin_of(prim, context.skeleton_root, len(shape.points_at(FIRST)))
            ):
                return keys | shape.settings() | shape.still() | {"model": {"skin": skin}}
        elif kind == "Points":
            shape = Points(UsdGeom.Points(prim), primvars, self.output)
        else:
            shape = Curves(prim, primvars, self.output)
        arrays = shape.keys(self.clock)
        return keys | shape.settings() | arrays if arrays else {}

    def instancer_keys(self, prim: Usd.Prim, context: Context) -> Json:
        own = UsdGeom.PrimvarsAPI(prim).GetPrimvarsWithAuthoredValues()
        varying = frozenset(primvar.GetPrimvarName() for primvar in own if primvar.GetInterpolation() != "constant")
        within = replace(context, instance_primvars=varying, is_shared=True, skeleton_root=None)
        before, largest, prototypes = self.node_count, 1, []
        for path in UsdGeom.PointInstancer(prim).GetPrototypesRel().GetForwardedTargets():
            self.node_count = 0
            if prim.GetPath().HasPrefix(path):
                raise Unusable("it is within one of its own prototypes")
            if not (source := self.stage.GetPrimAtPath(path)):
                self.output.warn(prim.GetPath(), f"its prototype {path} is missing")
            prototypes.append((self.node_of(source, within) if source and source.IsActive() else None) or {})
            largest = max(largest, self.node_count)
        self.node_count = before
        if not prototypes:
            return {}
        arrays = Instancer(prim, len(prototypes)).arrays(self.clock, varying)
        self.node_count += len(arrays["indices"]) * largest
        return (
            {"type": "instances", "file": self.output.store(arrays), "of": prototypes} if len(arrays["indices"]) else {}
        )

    def own_keys(self, prim: Usd.Prim, kind: str, context: Context) -> Json:
        """What the prim itself shows."""
        if kind in SHAPES:
            return self.shape_keys(prim, kind, context)
        if kind == "PointInstancer":
            return self.instancer_keys(prim, context)
        if kind == "Volume":
            return {"children": volume_nodes(prim, self.unit, self.clock, self.output)}
        if kind in LIGHTS or kind in DOMES:
            light = Light(prim, self.unit, self.request.light_scale, self.clock, self.output)
            self.has_lights = True
            if kind in LIGHTS:
                return {"children": [light.keys(self.materials.json)]}
            self.domes.append(light)
        elif kind not in GROUPS:
            self.output.warn(prim.GetPath(), f"prims of the type {kind} are not drawn")
        return {}

    def children_of(self, prim: Usd.Prim, context: Context) -> list[Json]:
        children = (child for child in prim.GetFilteredChildren(CHILDREN) if child.GetSpecifier() == Sdf.SpecifierDef)
        return [node for child in children if (node := self.node_of(child, context))]

    def instance_keys(self, prim: Usd.Prim, context: Context) -> Json:
        """Instances share their nodes if they inherit the same. The first one's proxies are read for all."""
        inherited = UsdGeom.PrimvarsAPI(prim).FindInheritablePrimvars()
        values = tuple((own.GetName(), str(own.Get(FIRST))) for own in inherited)
        key = prim.GetPrototype().GetPath(), context, self.materials.inherited_by(prim), values
        if key not in self.known_prototypes:
            before, children = self.node_count, self.children_of(prim, replace(context, is_shared=True))
            self.prototypes.append(children[0] if len(children) == 1 else {"children": children})
            self.known_prototypes[key] = len(self.prototypes) - 1, self.node_count - before + 1
            self.node_count = before
        number, count = self.known_prototypes[key]
        self.node_count += count
        return {"model": {"prototype": number}}

    def context_of(self, prim: UsdGeom.Imageable, above: Context, keys: Json) -> Context:
        """Adds `present` to `keys`, if that changes."""
        visibility, purpose = prim.GetVisibilityAttr(), prim.GetPurposeAttr()
        if not visibility.HasAuthoredValue() and not purpose.HasAuthoredValue():
            return above
        present = self.clock.track([visibility], lambda time: visibility.Get(time) != "invisible")
        if isinstance(present, dict):
            keys["present"] = present
        own = purpose.Get() if purpose.HasAuthoredValue() else above.purpose
        return replace(above, purpose=own, is_hidden=above.is_hidden or not present)

    def node_of(self, prim: Usd.Prim, above: Context) -> Json | None:
        """None if it would add nothing."""
        kind = prim.GetTypeName()
        if kind in PARTS:
            return None
        keys: Json = {}
        context = self.context_of(imageable, above, keys) if (imageable := UsdGeom.Imageable(prim)) else above
        shows = not context.is_hidden and context.purpose in self.request.purposes
        if kind == "SkelRoot":
            self.skeletons.enter(prim)
            context, keys["model"] = replace(context, skeleton_root=prim), {"binds_skins": True}
        elif kind == "Skeleton":
            keys["children"] = self.skeletons.joint_nodes(prim)
        elif kind == "Camera" and context.instance_primvars is None:
            keys["model"] = {"camera": self.shot.camera_keys(prim)}
        try:
            own = self.own_keys(prim, kind, context) if shows else {}
        except Unusable as error:
            self.output.warn(prim.GetPath(), f"{prim.GetName()} is left out, since {error}")
            own = {}
        add_keys(keys, {"children": [own]} if "transform" in own else own)
        if prim.IsInstance() and not context.skeleton_root:
            add_keys(keys, self.instance_keys(prim, context))
        elif kind != "PointInstancer" and (children := self.children_of(prim, context)):
            add_keys(keys, {"children": children})
        if not keys and not (shows and kind == "Xform"):
            return None
        xformable = UsdGeom.Xformable(prim)
        chain = chain_of(xformable, self.clock) if xformable else [{}]
        self.node_count += len(chain)
        if context.instance_primvars is None:
            keys["name"] = prim.GetName()
        elif chain == [{}] and list(keys) == ["children"] and len(keys["children"]) == 1:
            return dict(keys["children"][0])
        add_keys(chain[-1], keys)
        if kind == "Camera" and not context.is_shared:
            self.shot.consider(prim, chain[-1])
        if xformable and not context.is_shared and xformable.GetResetXformStack():
            self.roots.append(nested(chain))
            return None
        return nested(chain)

    def scene(self) -> Json:
        context = Context()
        nodes = (
            self.children_of(self.top, context) if self.top.IsPseudoRoot() else [self.node_of(self.top, context) or {}]
        )
        scene = {
            "root": matrix_node(self.to_scene) | {"children": nodes + self.roots},
            "prototypes": self.prototypes,
            "materials": self.materials.json,
            "node_count": self.node_count + self.skeletons.joint_count,
            "shot": self.shot.keys() | {"has_lights": self.has_lights, "has_dome": bool(self.domes)},
        }
        return scene | ({"environment": environment_of(self.domes, self.to_scene)} if self.domes else {})


def convert_file(file: str, request: Request, output: Output) -> Json:
    library = Library(output)
    if request.materialx is not None:
        return {"material": Materials(library, output).of_file(file, request.materialx)}
    stage, layers = open_stage(file, request, library, output)
    scene = Converter(stage, request, library, output).scene()
    note_layers(stage, output)
    # Poses are read later.
    output.kept = stage, layers
    return scene
