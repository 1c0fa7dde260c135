"""Translates the nodes of one material, lamp or world."""

import operator
from dataclasses import replace
from typing import Any

from .common import Json, Losses
from .images import Images
from .node_table import KINDS, SKIPPED, Kind
from .special_nodes import SPECIAL_NODES, mapped_coordinates
from .trees import Links, Scope, Source

# An input of a node as smear reads it: a float, a tuple of three, or a node.
Input = Any


# Those of the Math node's operations that `calculated` takes.
OPERATIONS: dict[str, Any] = {
    "absolute": lambda a, _: abs(a),
    "add": operator.add,
    "divide": lambda a, b: a / b if b else 0,
    "greater_than": operator.gt,
    "maximum": max,
    "minimum": min,
    "multiply": operator.mul,
    "power": operator.pow,
    "subtract": operator.sub,
}


def is_node(value: Input) -> bool:
    return isinstance(value, dict)


def converted_value(value: Any, before: str, after: str) -> Any:
    if after in ("RGBA", "VECTOR"):
        return (float(value),) * 3 if isinstance(value, int | float) else (*map(float, value), 0.0)[:3]
    if not isinstance(value, int | float):
        weights = (0.2126, 0.7152, 0.0722) if before == "RGBA" else (1 / 3,) * 3
        value = sum(weight * part for weight, part in zip(weights, value))
    return float(value > 0 if after == "BOOLEAN" else int(value) if after == "INT" else value)


def converted_node(node: Json, before: str, after: str) -> Json:
    """smear itself converts what goes into an input, by the type that the node last gave it."""
    if after == "BOOLEAN" and before != after:
        return {"node": "math", "operation": "greater_than", "a": node, "b": 0.0}
    if after == "INT" and before not in ("INT", "BOOLEAN"):
        return {"node": "math", "operation": "trunc", "a": node}
    return {"node": "value", "value": node} if after == "VALUE" and before in ("RGBA", "VECTOR") else node


class Graph:
    """`owner` is the material, lamp or world, which `title` names in messages."""

    def __init__(self, owner: Any, title: str, images: Images, losses: Losses, scene: Any) -> None:
        self.owner, self.title, self.images, self.losses, self.scene = owner, title, images, losses, scene
        self.links = Links()
        self.nodes: dict[str, Json] = {}
        self.names: dict[tuple[Any, Scope], str] = {}
        # The attributes that it reads, as (domain, name), as attributes.py knows them.
        self.needs: set[tuple[str, str]] = set()
        # Whether it must be read again at each time, since Blender does not report that it has changed.
        self.follows_time = False
        # Whether shadow rays stop even where it is transparent.
        self.has_solid_shadows = False
        # From smear's object space to Blender's, if they differ.
        self.object_scale: tuple[float, ...] | None = None

    def sibling(self) -> "Graph":
        """A new one for the same owner, whose needs count as this one's."""
        other = Graph(self.owner, self.title, self.images, self.losses, self.scene)
        other.needs = self.needs
        return other

    def lose(self, what: str, stand_in: str = "") -> None:
        self.losses.add(f"{what} of {self.title}", stand_in)

    def finished(self, json: Json) -> Json:
        return json | {"nodes": self.nodes} if self.nodes else json

    def is_linked(self, socket: Any, scope: Scope) -> bool:
        return self.links.source_of(socket, scope).is_linked

    def is_keyed(self, socket: Any, scope: Scope) -> bool:
        """Whether its tree has any animation, which may be of this socket."""
        return bool(self.links.source_of(socket, scope).socket.id_data.animation_data)

    def source_of(self, socket: Any, scope: Scope) -> Source:
        source = self.links.source_of(socket, scope)
        if source.ignored:
            self.losses.say(f"the {source.ignored.bl_label} node of {self.title} is left out, as in Cycles")
        return source

    def value(self, socket: Any, scope: Scope) -> Input:
        return self.value_of(self.source_of(socket, scope))

    def value_of(self, source: Source) -> Input:
        value: Input = self.output(source) if source.is_linked else getattr(source.socket, "default_value", 0.0)
        if isinstance(value, dict):
            # As in Cycles, the sockets of groups on the way convert only constants.
            return converted_node(value, source.types[0], source.types[-1])
        for before, after in zip(source.types[:1] + source.types, source.types):
            value = converted_value(value, before, after)
        return value

    def color_of(self, source: Source) -> Input:
        """For a value that is linked to a shader's socket, where it stands for an emission."""
        return self.value_of(replace(source, types=(*(kind for kind in source.types if kind != "SHADER"), "RGBA")))

    def output(self, source: Source) -> Input:
        node = source.node
        if source.socket.type == "SHADER":
            return 0.0
        if (special := SPECIAL_NODES.get(node.bl_idname)) and (value := special(self, source)) is not None:
            return value
        if kind := KINDS.get(node.bl_idname):
            return self.plain_output(kind, source)
        self.lose(f"the {node.bl_label} node", "zero")
        return 0.0

    def plain_output(self, kind: Kind, source: Source) -> Json:
        node, scope = source.node, source.scope

        def translated() -> Json:
            json = {"node": kind.name} | kind.settings(node)
            for socket in node.inputs:
                if socket.enabled and (name := kind.input_name(socket)) != SKIPPED:
                    own = self.source_of(socket, scope)
                    is_implicit = name == "normal" and node.type != "NORMAL" or name == "vector" and is_texture(node)
                    if own.is_linked or not (is_implicit and own.socket.hide_value):
                        json[name] = self.value_of(own)
            return json | self.coordinates(source, "generated") if is_texture(node) else json

        return self.use(source, translated) | ({} if kind.is_single else {"output": kind.output_name(source.socket)})

    def coordinates(self, source: Source, implicit: str) -> Json:
        """The `vector` of a texture node, if it needs one."""
        own = self.source_of(source.node.inputs["Vector"], source.scope) if "Vector" in source.node.inputs else None
        is_given = own and own.socket.enabled and (own.is_linked or not own.socket.hide_value)
        return mapped_coordinates(self, source.node, self.value_of(own) if own and is_given else None, implicit)

    def use(self, source: Source, translate: Any) -> Json:
        """A node is translated once, and gets its Blender name."""
        key = (source.node, source.scope)
        if key not in self.names:
            json = translate()
            name = "/".join(node.name for node in (*source.scope, source.node))
            while name in self.nodes or name in ("comment", "$schema"):
                name += "'"
            self.names[key], self.nodes[name] = name, json
        return {"use": self.names[key]}

    def shared(self, value: Input) -> Input:
        """The same, in a form that can be written many times."""
        if not is_node(value) or "use" in value:
            return value
        name = f"({len(self.nodes)})"
        self.nodes[name] = value
        return {"use": name}


def is_texture(node: Any) -> bool:
    return hasattr(node, "texture_mapping") and node.type != "TEX_WHITE_NOISE"


def calculated(operation: str, a: Input, b: Input = 0.0) -> Input:
    if is_node(a) or is_node(b):
        return {"node": "math", "operation": operation, "a": a, "b": b}
    return float(OPERATIONS[operation](a, b))


def combined(operation: str, a: Input, b: Input) -> Input:
    """As `calculated`, for each part of two colours."""
    if is_node(a) or is_node(b):
        return {"node": "vector_math", "operation": operation, "a": a, "b": b}
    return tuple(calculated(operation, *pair) for pair in zip(a, b))


def scaled(color: Input, factor: Input) -> Input:
    if is_node(color) or is_node(factor):
        return (
            color
            if factor == 1 or color == (0, 0, 0)
            else {"node": "vector_math", "operation": "scale", "a": color, "scale": factor}
        )
    return tuple(part * factor for part in color)


def within(value: Input, low: float = 0.0, high: float = 1e15) -> Input:
    """smear clamps what a node gives."""
    if is_node(value):
        return value
    return (
        tuple(within(part, low, high) for part in value)
        if isinstance(value, tuple)
        else float(min(max(value, low), high))
    )
