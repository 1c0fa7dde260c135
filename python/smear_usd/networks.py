"""Follows the connections of UsdShade and of MaterialX. A node that is a graph of others is expanded."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from pxr import Gf, Sdf, Usd, UsdShade

from .calls import WIDTHS, Call, Shading, UnknownNode
from .common import Output, asset_of, beside
from .graph import Values, as_value, constants
from .materialx import Library
from .standard_nodes import STANDARD_NODES
from .surfaces import SHADER_NODES
from .textures import ImageFile
from .timing import Clock

SHADER_TYPES = {"surfaceshader", "displacementshader", "material", "BSDF", "EDF", "VDF"}
#: The colour spaces that need no conversion, and other names for those of the standard library.
LINEAR = {"", "none", "raw", "data", "auto", "lin_rec709", "lin_rec709_scene", "linear", "linear rec.709 (srgb)"}
SPACES = {"lin_ap1_scene": "acescg", "lin_ap1": "acescg", "gamma22": "g22_rec709", "gamma18": "g18_rec709"}
SPACES |= {"srgb_rec709_scene": "srgb_texture", "g22_rec709_scene": "g22_rec709", "gamma24": "rec709_display"}
PRIMVAR_TYPES = {"float": "float", "int": "integer", "float2": "vector2", "float4": "vector4", "string": "string"}
#: The inputs of a node whose graph is being expanded.
Scope = Callable[[str], Any] | None


class Network:
    """The nodes of one material."""

    def __init__(self, library: Library, output: Output, clock: Clock | None, to_scene: Gf.Matrix4d) -> None:
        self.library, self.clock = library, clock
        self.shading = Shading(output, to_scene, self.to_linear, clock.fps if clock else 24)
        #: What each node gave, by its place and its scope. None while that is being worked out.
        self.results: dict[Any, Any] = {}

    def to_linear(self, color: Values, space: str, where: object) -> Values:
        if space.lower() in LINEAR or len(color) < 3:
            return color
        name = SPACES.get(space.lower(), space.lower())
        if not (definition := self.library.standard.getNodeDef(f"ND_{name}_to_lin_rec709_color3")):
            self.shading.output.warn(where, f'the colour space "{space}" is unknown, and is taken for linear')
            return color
        converted = self.apply(definition, str(where), {"in": color[:3]}.get)
        return (*self.pick(converted, "out"), *color[3:])

    def default_of(self, definition: Any, name: str) -> Any:
        port = definition.getActiveInput(name)
        if port and (geometry := port.getDefaultGeomProp()):
            return self.shading.geometry(geometry.getGeomProp(), geometry.getSpace())
        return self.written_value(port, "") if port else None

    def apply(self, definition: Any, where: str, given: Callable[[str], Any]) -> Any:
        """What a node of MaterialX gives, as `pick` takes it."""
        outputs = definition.getActiveOutputs()
        defaults = cache(partial(self.default_of, definition))
        call = Call(self.shading, definition.getNodeString(), where, cache(given), defaults, outputs[0].getType())
        handler = (SHADER_NODES if call.type in SHADER_TYPES else STANDARD_NODES).get(call.kind)
        graph = definition.getImplementation()
        if graph and not graph.isA(self.library.module.NodeGraph):
            graph = graph.getDocument().getNodeGraph(graph.getAttribute("nodegraph"))
        try:
            if graph and (not handler or call.kind in ("convert", "noise2d", "noise3d", "fractal2d", "fractal3d")):
                return lambda name: self.element_value(
                    graph.getOutput(name) or graph.getOutputs()[0], call.get, "", where
                )
            if not handler:
                raise UnknownNode
            return handler(call)
        except UnknownNode as error:
            return self.unknown(call, error)

    def unknown(self, call: Call, error: UnknownNode) -> Values:
        if not error.args:
            call.warn(f'the node "{call.kind}" is not supported')
        if call.type in SHADER_TYPES:
            raise UnknownNode("was named")
        return value if isinstance(value := call.given("in"), tuple) else constants(*[0] * WIDTHS.get(call.type, 1))

    def pick(self, result: Any, output: str) -> Any:
        if callable(result):
            return result(output)
        if isinstance(result, dict) and "rgba" in result:
            return result.get(output, result["rgb"])
        return result

    def once(self, key: Any, where: str, work: Callable[[], Any]) -> Any:
        if key not in self.results:
            self.results[key] = None
            self.results[key] = [work()]
        if self.results[key] is None:
            self.shading.output.warn(where, "its connections form a cycle")
            raise UnknownNode("was named")
        return self.results[key][0]

    def written_value(self, port: Any, file: str) -> Any:
        text, kind = port.getResolvedValueString(), port.getType()
        if kind == "filename":
            return ImageFile(beside(file, text), port.getActiveColorSpace()) if text else None
        if kind not in WIDTHS:
            return text if port.hasValueString() and kind not in SHADER_TYPES else None
        if not text:
            return None
        words = text.replace("true", "1").replace("false", "0").replace(",", " ").split()
        try:
            numbers = constants(*map(float, words))
        except ValueError as error:
            raise ValueError(f'{port.getNamePath()}: "{text}" is no {kind}') from error
        if len(numbers) not in (1, WIDTHS[kind]):
            raise ValueError(
                f'{port.getNamePath()}: "{text}" has {len(numbers)} numbers, but a {kind} has {WIDTHS[kind]}; '
                "commas separate numbers, so write decimals with a point"
            )
        return (
            self.to_linear(numbers, port.getActiveColorSpace(), port.getNamePath())
            if kind.startswith("color")
            else numbers
        )

    def element_value(self, port: Any, scope: Scope, file: str, within: str, overrides: Scope = None) -> Any:
        """What an input or an output of MaterialX carries. Messages name `within`, if its node is the library's."""
        if port is None:
            return None
        if port.hasInterfaceName():
            if scope:
                return scope(port.getInterfaceName())
            return self.element_value(port.getInterfaceInput(), None, file, within)
        if port.getNodeGraphString():
            return self.element_value(port.getConnectedOutput(), None, file, within)
        if not port.getNodeName():
            return self.written_value(port, file)
        if not (source := port.getConnectedNode()):
            self.shading.output.warn(port.getNamePath(), f'there is no node "{port.getNodeName()}"')
            return None
        return self.element_output(source, port.getOutputString(), scope, file, within, overrides)

    def element_output(self, source: Any, output: str, scope: Scope, file: str, within: str, overrides: Scope) -> Any:
        """`overrides` come before the inputs of a material's surface shader."""
        where = within or source.getNamePath()
        is_material = source.getType() == "material"

        def given(name: str) -> Any:
            own = overrides(name) if overrides and not is_material else None
            if own is not None:
                return own
            return self.element_value(source.getInput(name), scope, file, within, overrides if is_material else None)

        def work() -> Any:
            if definition := source.getNodeDef() or source.getNodeDef("", True):
                for port in [] if within else source.getInputs():
                    if not definition.getActiveInput(port.getName()):
                        self.shading.output.warn(where, f'"{source.getCategory()}" has no input "{port.getName()}"')
                return self.apply(definition, where, given)
            return self.unknown(
                Call(self.shading, source.getCategory(), where, given, type=source.getType()), UnknownNode()
            )

        # The scope is kept with the result, so that no later one can have its id.
        key = source.getNamePath(), id(getattr(scope, "__self__", None))
        self.results.setdefault((key, "scope"), scope)
        return self.once((key, output), where, lambda: self.pick(self.once(key, where, work), output))

    def attribute_value(self, attribute: Usd.Attribute) -> Any:
        value = attribute.Get(Usd.TimeCode.EarliestTime())
        if isinstance(value, Sdf.AssetPath):
            return ImageFile(asset_of(attribute), attribute.GetColorSpace())
        if value is None or isinstance(value, str):
            return value
        if np.asarray(value).dtype.kind not in "biuf" or self.clock is None:
            return None
        codes = self.clock.samples(attribute)
        numbers = tuple(
            as_value(self.clock.keys(codes, lambda time: float(np.ravel(attribute.Get(time))[i])))  # noqa: B023
            for i in range(np.size(value))
        )
        is_color = attribute.GetRoleName() == "Color"
        return self.to_linear(numbers, attribute.GetColorSpace(), attribute.GetPath()) if is_color else numbers

    def port_value(self, port: Any) -> Any:
        """What an input or an output of UsdShade carries."""
        sources = port.GetValueProducingAttributes() if port else []
        if not sources:
            return None
        if not UsdShade.Output.IsOutput(sources[0]):
            return self.attribute_value(sources[0])
        shader, output = UsdShade.Shader(sources[0].GetPrim()), sources[0].GetBaseName()
        where = str(shader.GetPath())
        return self.once(
            (where, output),
            where,
            lambda: self.pick(self.once(where, where, lambda: self.shader(shader, output)), output),
        )

    def shader(self, shader: UsdShade.Shader, output: str) -> Any:
        name, where = shader.GetIdAttr().Get() or "", str(shader.GetPath())

        def given(port: str) -> Any:
            return self.port_value(shader.GetInput(port))

        if name.startswith("ND_") and (definition := self.library.standard.getNodeDef(name)):
            return self.apply(definition, where, given)
        kind, _, reads = name.partition("_")
        is_shader = output in ("surface", "displacement", "out") and shader.GetOutput(output).GetTypeName() == "token"
        call = Call(
            self.shading,
            name or "with no id",
            where,
            cache(given),
            type="surfaceshader" if is_shader else PRIMVAR_TYPES.get(reads, "vector3"),
        )
        if kind.startswith("Usd") and (handler := SHADER_NODES.get(kind) or STANDARD_NODES.get(kind)):
            return handler(call)
        return self.unknown(call, UnknownNode())
