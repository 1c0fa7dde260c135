"""One use of a shader node, whether a stage or a MaterialX file holds it, and what all of a material's share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pxr import Gf

from .common import Output
from .graph import UV_PRIMVAR, Value, Values, attribute_name, blend, constants, dot, node, parts_of

#: How many numbers each type of MaterialX has.
WIDTHS = {"float": 1, "integer": 1, "boolean": 1, "vector2": 2, "vector3": 3, "color3": 3, "vector4": 4, "color4": 4}
WIDTHS |= {"matrix33": 9, "matrix44": 16}


class UnknownNode(Exception):
    """A shader cannot be made of it."""


@dataclass
class Shading:
    """The making of one material."""

    output: Output
    #: From the stage's space to the scene's.
    to_scene: Gf.Matrix4d
    #: Takes a colour from the space of that name to linear Rec.709.
    to_linear: Callable[[Values, str, object], Values]
    fps: float
    primvars: set[str] = field(default_factory=set)

    @property
    def unit(self) -> float:
        return float(self.to_scene.GetRow3(0).GetLength())

    def primvar(self, name: str, fallback: Values) -> Values:
        """That of the shape's geometry, or else of the object or its instance, or else `fallback`."""
        self.primvars.add(name)
        if name == UV_PRIMVAR:
            return parts_of(node("texture_coordinate").output("uv"))[: len(fallback)]
        for kind in ("object", "geometry"):
            own = node("attribute", name=attribute_name(name), type=kind)
            alpha = own.output("alpha")
            is_there = node("math", operation="greater_than", a=alpha, b=0)
            fallback = tuple(
                blend(old, new, is_there) for old, new in zip(fallback, (*parts_of(own), alpha), strict=False)
            )
        return fallback

    def geometry(self, name: str, space: str) -> Values:
        """Positions in the world are the stage's. Directions are the scene's, in which materials take them."""
        if name in ("tangent", "bitangent", "texcoord"):
            self.primvars.add(UV_PRIMVAR)
        if name == "texcoord":
            return self.primvar(UV_PRIMVAR, constants(0, 0))
        point = node("geometry")
        if name == "position":
            if space != "world":
                return parts_of(node("texture_coordinate").output("rest"))
            back = self.to_scene.GetInverse()
            return tuple(dot((*parts_of(point), Value(1)), list(back.GetColumn(axis))) for axis in range(3))
        tangent = node("tangent", direction="uv_map")
        direction = {
            "normal": point.output("normal"),
            "tangent": tangent,
            "bitangent": node("vector_math", operation="cross_product", a=point.output("normal"), b=tangent),
            "viewdirection": node("vector_math", operation="scale", a=point.output("incoming"), scale=-1),
        }[name]
        return parts_of(direction if space == "world" else node("vector_transform", vector=direction, type="normal"))


@dataclass
class Call:
    shading: Shading
    #: The node's category, such as "multiply", and its place, for messages.
    kind: str
    where: str
    #: An input that is set or connected, or else None: numbers, a text, an `ImageFile` or a shader's JSON.
    given: Callable[[str], Any]
    #: The same from its definition.
    default: Callable[[str], Any] = lambda _: None
    #: That of its first output.
    type: str = ""

    def get(self, name: str, fallback: Any = None) -> Any:
        for source in (self.given, self.default):
            if (value := source(name)) is not None:
                return value
        return fallback

    def numbers(self, name: str, *fallback: float) -> Values:
        value = self.get(name)
        return value if isinstance(value, tuple) and value else constants(*fallback or (0,))

    def number(self, name: str, fallback: float = 0) -> Value:
        return self.numbers(name, fallback)[0]

    def text(self, name: str, fallback: str = "") -> str:
        return value if isinstance(value := self.get(name), str) else fallback

    def warn(self, cause: str) -> None:
        self.shading.output.warn(self.where, cause)
