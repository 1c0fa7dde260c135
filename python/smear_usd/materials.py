"""Finds each shape's material, and makes each material once."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pxr import Gf, Usd, UsdGeom, UsdShade

from .calls import UnknownNode
from .common import Json, Output
from .graph import constants, graph_json
from .materialx import Library
from .networks import Network
from .opening import MATERIALX_SOURCE
from .primvars import is_constant, rows_of
from .surfaces import material
from .timing import Clock

#: What a shape with no material and no display colour has.
GREY = 0.5


def shares_at(primvar: UsdGeom.Primvar, time: Any) -> Any:
    return rows_of(primvar, time)[0].clip(0, 1).tolist()


class Materials:
    def __init__(
        self, library: Library, output: Output, clock: Clock | None = None, to_scene: Gf.Matrix4d | None = None
    ) -> None:
        self.library, self.output, self.clock = library, output, clock
        self.to_scene = to_scene or Gf.Matrix4d(1)
        self.json: Json = {}
        #: The primvars that each reads.
        self.primvars: dict[str, set[str]] = {}
        #: The name of each material prim, or None if nothing can be made of it.
        self.names: dict[Any, str | None] = {}
        #: Whether a prim, or one above it, binds collections.
        self.binds_collections: dict[Any, bool] = {}

    def network(self) -> Network:
        return Network(self.library, self.output, self.clock, self.to_scene)

    def add(self, name: str, make: Callable[[Network], Any]) -> str | None:
        network = self.network()
        try:
            shader = make(network)
        except UnknownNode:
            return None
        if not isinstance(shader, dict):
            return None
        self.json[name], self.primvars[name] = graph_json(shader), network.shading.primvars
        return name

    def materialx_shader(self, network: Network, path: str, name: str, overrides: Any = None) -> Any:
        document = self.library.document(path)
        known = document.getMaterialNodes() or [own for own in document.getNodes() if own.getType() == "surfaceshader"]
        found = [own for own in known if name in ("", own.getName())]
        if not found:
            names = ", ".join(own.getName() for own in known)
            raise ValueError(f'it has no material named "{name}"; it has {names}' if known else "it has no material")
        return network.element_output(found[0], "", None, path, "", overrides)

    def of_file(self, path: str, name: str) -> Json:
        if not self.add(path, lambda network: self.materialx_shader(network, path, name)):
            raise ValueError("; ".join(self.output.warnings.values()) or "its material has no surface")
        return dict(self.json[path])

    def of_prim(self, bound: UsdShade.Material) -> str | None:
        """MaterialX comes first, and the preview surface stands in if that fails."""

        def from_file(network: Network) -> Any:
            source = bound.GetPrim().GetAttribute(MATERIALX_SOURCE)
            name, _, path = (source.Get() if source else "").partition("@")
            return path and self.materialx_shader(
                network, path, name, lambda own: network.port_value(bound.GetInput(own))
            )

        def from_outputs(context: str) -> Callable[[Network], Any]:
            def make(network: Network) -> Any:
                surface = network.port_value(bound.GetSurfaceOutput(context))
                relief: Any = network.port_value(bound.GetDisplacementOutput(context)) if context and surface else None
                has_relief = isinstance(relief, dict) and "displacement" in relief
                return surface | {"displacement": relief["displacement"]} if has_relief else surface

            return make

        for make in (from_outputs("mtlx"), from_file, from_outputs("")):
            if name := self.add(str(bound.GetPath()), make):
                return name
        self.output.warn(
            bound.GetPath(), f"{bound.GetPrim().GetName()} has no surface that is read, so display colours stand in"
        )
        return None

    def bound_to(self, prim: Usd.Prim) -> UsdShade.Material | None:
        api = UsdShade.MaterialBindingAPI(prim)
        for purpose in ("full", "preview"):
            bound, binding = api.ComputeBoundMaterial(purpose)
            if bound:
                return bound
            if binding and binding.GetTargets():
                self.output.warn(prim.GetPath(), f"its material {binding.GetTargets()[-1]} is missing")
        return None

    def has_collections(self, prim: Usd.Prim) -> bool:
        if (path := prim.GetPath()) not in self.binds_collections:
            self.binds_collections[path] = not prim.IsPseudoRoot() and (
                bool(prim.GetAuthoredPropertiesInNamespace("material:binding:collection"))
                or self.has_collections(prim.GetParent())
            )
        return self.binds_collections[path]

    def inherited_by(self, instance: Usd.Prim) -> Any:
        """Equal for two instances whose descendants get the same materials from above."""
        if self.has_collections(instance):
            return instance.GetPath()
        bound, binding = UsdShade.MaterialBindingAPI(instance).ComputeBoundMaterial("full")
        return (self.key_of(bound), UsdShade.MaterialBindingAPI.GetMaterialBindingStrength(binding)) if bound else None

    def key_of(self, bound: UsdShade.Material) -> Any:
        prim = bound.GetPrim()
        return (prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim).GetPath()

    def of(self, prim: Usd.Prim, shape: Usd.Prim, instance_primvars: frozenset[str]) -> str:
        """The name of the material of a shape, or of one of its subsets."""
        if bound := self.bound_to(prim):
            if (key := self.key_of(bound)) not in self.names:
                self.names[key] = self.of_prim(bound)
            if name := self.names[key]:
                return name
        return self.of_display_colors(shape, instance_primvars)

    def of_display_colors(self, shape: Usd.Prim, instance_primvars: frozenset[str]) -> str:
        api = UsdGeom.PrimvarsAPI(shape)
        inputs: dict[str, Any] = {}
        for name, fallback in (("displayColor", [GREY] * 3), ("displayOpacity", [1.0])):
            primvar = api.FindPrimvarWithInheritance(name)
            is_set = primvar and primvar.HasAuthoredValue()
            if name in instance_primvars or (is_set and not is_constant(primvar)):
                inputs[name] = tuple(fallback)
            elif is_set and self.clock and rows_of(primvar).shape[1:] == (len(fallback),) and len(rows_of(primvar)):
                inputs[name] = self.clock.track([primvar.GetAttr()], partial(shares_at, primvar))
            else:
                inputs[name] = fallback
        name = f"display {inputs}"
        if name not in self.json:

            def make(network: Network) -> Json:
                albedo, opacity = (
                    network.shading.primvar(own, constants(*value)) if isinstance(value, tuple) else value
                    for own, value in inputs.items()
                )
                if isinstance(opacity, dict):
                    opacity = {"keyframes": [key | {"value": key["value"][0]} for key in opacity["keyframes"]]}
                return material(albedo=albedo, opacity=opacity if isinstance(opacity, dict) else opacity[0])

            self.add(name, make)
        return name
