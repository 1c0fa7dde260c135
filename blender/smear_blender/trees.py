"""Follows the links of a shader node tree through groups, reroutes and muted nodes."""

from dataclasses import dataclass, replace
from typing import Any

import bpy

# The group nodes that a node is inside of, outermost first.
Scope = tuple[Any, ...]


@dataclass(frozen=True)
class Source:
    """What feeds a socket: an output of a node, or an unlinked socket's own value."""

    socket: Any
    scope: Scope
    # The types of the sockets that the value passes on its way, from this one on.
    types: tuple[str, ...]
    is_linked: bool
    # A node that only EEVEE has, whose link to it counts for nothing.
    ignored: Any = None

    @property
    def node(self) -> Any:
        return self.socket.node


def socket_with(sockets: Any, identifier: str) -> Any:
    return next((socket for socket in sockets if socket.identifier == identifier), None)


def needs_inlining(tree: Any, seen: set[Any]) -> bool:
    seen.add(tree)
    for node in tree.nodes:
        if not node.bl_idname.startswith(("ShaderNode", "NodeGroup", "NodeFrame", "NodeReroute", "FunctionNodeInput")):
            if node.type != "INPUT_SCENE_TIME":
                return True
        elif (inner := getattr(node, "node_tree", None)) and inner not in seen and needs_inlining(inner, seen):
            return True
    return False


class Links:
    """A socket's own list of links is a search through its whole tree, so each tree is indexed once."""

    def __init__(self) -> None:
        self.trees: dict[Any, dict[Any, Any]] = {}
        self.inlining: Any = None

    def inlined(self, owner: Any, output: Any) -> Any:
        """The output node of a tree whose zones, bundles and switches Blender has resolved, if it has any."""
        if not hasattr(owner, "inline_shader_nodes") or not needs_inlining(owner.node_tree, set()):
            return output
        self.inlining = owner.inline_shader_nodes()
        return self.inlining.node_tree.get_output_node("CYCLES") or output

    def feeding(self, socket: Any) -> Any:
        tree = socket.id_data
        if tree not in self.trees:
            live = [link for link in tree.links if link.is_valid and not link.is_muted and link.from_socket.enabled]
            self.trees[tree] = {link.to_socket: link.from_socket for link in live}
        return self.trees[tree].get(socket)

    def source_of(self, socket: Any, scope: Scope = ()) -> Source:
        types = [socket.type]
        # A muted node or a reroute with nothing behind it leaves the last real socket with its own value.
        unlinked = Source(socket, scope, tuple(types), False)
        while output := self.feeding(socket):
            node = output.node
            if node.mute:
                socket = next((link.from_socket for link in node.internal_links if link.to_socket == output), None)
            elif node.type == "SHADERTORGB":
                return replace(unlinked, ignored=node)
            elif node.type == "REROUTE":
                socket = node.inputs[0]
            elif node.type == "GROUP_INPUT":
                socket, scope = scope and socket_with(scope[-1].inputs, output.identifier), scope[:-1]
            elif hasattr(node, "node_tree"):
                ends = [end for end in (node.node_tree.nodes if node.node_tree else ()) if end.type == "GROUP_OUTPUT"]
                end = max(ends, key=lambda end: end.is_active_output, default=None)
                socket, scope = end and socket_with(end.inputs, output.identifier), (*scope, node)
            else:
                return Source(output, scope, (output.type, *reversed(types)), True)
            if not socket:
                break
            if not node.mute and node.type != "REROUTE":
                types.append(socket.type)
                if not (socket.hide_value and unlinked.socket.hide_value):
                    unlinked = Source(socket, scope, tuple(reversed(types)), False)
        return unlinked


def has_nodes(owner: Any) -> bool:
    """Whether a material, a lamp or a world uses them. It is black if they have no output."""
    return bool(owner.node_tree and (bpy.app.version >= (5, 0) or owner.use_nodes))


def output_of(owner: Any) -> Any:
    """The output node that Cycles would use, or None."""
    return owner.node_tree.get_output_node("CYCLES") if has_nodes(owner) else None
