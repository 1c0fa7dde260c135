"""Sorts every object and instance of an evaluated scene into groups."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from . import materials, shapes
from .attributes import Needs, object_attributes, render_uvs
from .common import Array, numbers_of
from .grids import gas_domain_of, grid_node
from .meshes import Shape, adaptive_modifier, mesh_of
from .moments import NO_MATERIAL, Group, Key, Moment, matrix_row
from .visibility import Visibility, visibility_of

if TYPE_CHECKING:
    from .reader import Reader

# Objects of these types put nothing into the picture, unless they make instances.
UNSEEN_TYPES = {"ARMATURE", "CAMERA", "EMPTY", "LATTICE", "LIGHT_PROBE", "SPEAKER"}


def instance_ids(items: Any) -> Array:
    """A hash of where each instance comes from."""
    ids = numbers_of(items, "random_id", kind="u4").astype(np.uint64)
    for level in numbers_of(items, "persistent_id", 8, "i4").T:
        ids = (ids ^ level.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        ids ^= ids >> np.uint64(29)
    return ids


def made_distinct(ids: Array) -> Array:
    """Geometry nodes may give several instances one id. They are then told apart by their order."""
    order = np.argsort(ids, kind="stable")
    ranks = np.empty(len(ids), np.uint64)
    ranks[order] = np.arange(len(ids)) - np.searchsorted(ids[order], ids[order])
    return ids + ranks


class Listing:
    """One pass over every object and instance."""

    def __init__(self, reader: "Reader", graph: Any, old: Moment, is_whole: bool) -> None:
        self.reader, self.graph, self.old, self.is_whole = reader, graph, old, is_whole
        self.moment = Moment({}, {} if is_whole else {k: v for k, v in old.values.items() if k[0] == "material"})
        self.shapes: dict[tuple[Any, ...], Shape] = {}
        self.keys: dict[tuple[str, int], Key] = {}
        self.namesakes: Counter[tuple[str, str]] = Counter()
        self.rows: dict[Key, list[int]] = {}
        self.instancing: set[str] = set()
        self.unseen: set[str] = set()
        # For the lists of rows whose materials read attributes of objects, those needs and each row's values.
        self.readers: dict[int, tuple[Needs, list[dict[str, Any]]]] = {}

        rows_by_mark: dict[tuple[Any, ...], list[int] | None] = {}
        parents: dict[Any, Visibility] = {}
        for row, item in enumerate(graph.object_instances):
            thing, inherited = item.object, None
            if item.is_instance:
                inherited = parents.get(item.parent) or parents.setdefault(item.parent, self.of_parent(item.parent))
            data = thing.data
            mark = (thing.name_full, data and data.as_pointer(), inherited)
            rows = rows_by_mark.get(mark)
            if rows is None and (mark not in rows_by_mark or thing.type in ("LIGHT", "VOLUME")):
                rows = rows_by_mark[mark] = self.meet(item, inherited)
            if rows is not None:
                rows.append(row)
                if self.readers and (reading := self.readers.get(id(rows))):
                    reading[1].append(object_attributes(item, reading[0], graph.scene_eval.frame_current_final))
        self.place_groups()
        if is_whole:
            reader.instancing, reader.unseen = self.instancing, self.unseen

    def of_parent(self, parent: Any) -> Visibility:
        self.instancing.add(parent.name_full)
        return visibility_of(parent, self.graph.view_layer, self.reader.losses)

    def meet(self, item: Any, inherited: Visibility | None) -> list[int] | None:
        """Reads what is the same for all instances of something. Returns the list for their rows, if it has shapes."""
        thing, name = item.object, item.object.name_full
        key: Key
        if inherited and thing.type not in UNSEEN_TYPES:
            self.instancing.add(name)
        if thing.type in UNSEEN_TYPES:
            self.unseen.add(name)
        elif thing.type == "LIGHT" and item.show_self:
            key = ("lamp", name, item.parent.name_full, str(item.persistent_id[:])) if inherited else ("lamp", name)
            own = visibility_of(thing, self.graph.view_layer, self.reader.losses).within(inherited)
            self.reader.add_lamp(self.moment, key, thing, item.matrix_world, own)
        elif (thing.type == "VOLUME" or gas_domain_of(thing)) and item.show_self:
            self.add_grids(item, inherited)
            return None
        kinds = shapes.kinds_in(item, self.graph)
        if not kinds:
            return None
        visibility = visibility_of(thing, self.graph.view_layer, self.reader.losses).within(inherited)
        key = (name,)
        if inherited:
            # An object may make several meshes of one name, which are known by their order.
            if (source := (name, thing.data.as_pointer())) not in self.keys:
                self.namesakes[name, thing.data.name] += 1
                self.keys[source] = (*key, thing.data.name, str(self.namesakes[name, thing.data.name]))
            key = (*self.keys[source], str(visibility))
        keys = [(kind, *key) for kind in kinds if self.is_whole or (kind, *key) in self.old.groups]
        if keys and keys[0] not in self.rows:
            rows: list[int] = []
            for key in keys:
                self.rows[key], self.moment.groups[key] = rows, self.group_of(key, item, visibility)
            needs = self.needs_of(self.moment.groups[key].materials)
            if (needs := frozenset(need for need in needs if need[0] not in ("mesh", "tangents"))) and self.is_whole:
                self.readers[id(rows)] = (needs, [])
        return self.rows[keys[0]] if keys else None

    def add_grids(self, item: Any, inherited: Visibility | None) -> None:
        """Its grids are those of the whole frame, and their velocities blur them."""
        thing, render = item.object, self.graph.scene_eval.render
        key: Key = (
            "grids",
            thing.name_full,
            *([item.parent.name_full, str(item.persistent_id[:])] if inherited else []),
        )
        if not self.is_whole:
            if old := self.old.groups.get(key):
                self.moment.groups[key] = replace(old, matrices=matrix_row(item.matrix_world))
                self.moment.values[key] = self.old.values[key]
            return

        def new_graph(material: Any) -> Any:
            return self.reader.graph_of(material, f"the material {material.name_full}")

        # Blender does not report that a sequence has moved on, so each whole frame is listed anew.
        self.reader.has_grids = True
        if made := grid_node(thing, item.matrix_world, new_graph, self.reader.store, render.fps / render.fps_base):
            own = visibility_of(thing, self.graph.view_layer, self.reader.losses).within(inherited)
            self.moment.values[key] = made[0]
            self.moment.groups[key] = Group(
                thing.name_full, matrix_row(item.matrix_world), visibility=own, grids=made[1]
            )

    def group_of(self, key: Key, item: Any, visibility: Visibility) -> Group:
        """Its matrices are left for later."""
        thing, old, reshaped = item.object, self.old.groups.get(key), self.reader.reshaped
        is_stale = thing.name_full in reshaped or (item.is_instance and item.parent.name_full in reshaped)
        if old and not self.is_whole:
            return replace(old, shape=shapes.pose_of(key[0], thing, self.graph)) if is_stale else old
        override = self.graph.view_layer.material_override
        slots = [override.evaluated_get(self.graph)] if override else [slot.material for slot in thing.material_slots]
        keys = tuple(self.material_key(one) for one in slots or [None])
        needs = self.needs_of(keys)
        if old and not is_stale and old.materials == keys and self.reader.stale.isdisjoint(keys):
            return old if old.visibility == visibility else replace(old, visibility=visibility)
        is_shared = key[0] == shapes.OWN and not adaptive_modifier(thing, self.graph)
        if (mark := (key[0], thing.data.as_pointer(), is_shared or key, len(keys), needs)) not in self.shapes:
            self.shapes[mark] = shapes.shape_of(key[0], thing, self.graph, len(keys), needs, self.reader.store)
            if thing.type == "MESH":
                with mesh_of(thing) as mesh:
                    for name in {name for domain, name in needs if domain == "tangents"} - {"", render_uvs(mesh)}:
                        self.reader.losses.add(f"the tangents along {name} of {thing.name_full}", "the main UV map")
        return Group(thing.name_full, np.empty(0), shape=self.shapes[mark], materials=keys, visibility=visibility)

    def needs_of(self, keys: tuple[Key, ...]) -> Needs:
        return self.reader.common_needs.union(*(self.reader.needs.get(key, ()) for key in keys))

    def material_key(self, material: Any) -> Key:
        key, values = ("material", material.name_full) if material else NO_MATERIAL, self.moment.values
        if key not in values:
            values[key] = self.old.values.get(key) or (
                self.reader.material(material) if material else materials.DEFAULT
            )
        return key

    def place_groups(self) -> None:
        items = self.graph.object_instances
        matrices = numbers_of(items, "matrix_world", 16).reshape(-1, 4, 4).transpose(0, 2, 1)
        ids = instance_ids(items) if self.instancing else np.zeros(len(matrices), np.uint64)
        for key, rows in self.rows.items():
            known = made_distinct(ids[rows]) if len(key) > 2 else np.zeros(1, np.uint64)
            _, values = self.readers.get(id(rows), (None, []))
            attributes = {name: np.array([own[name] for own in values], "f4") for name in (values[0] if values else ())}
            group = replace(self.moment.groups[key], matrices=matrices[rows], ids=known, attributes=attributes)
            old = self.old.groups.get(key)
            is_old = old and (self.is_whole or group.shape is old.shape) and old.is_like(group)
            self.moment.groups[key] = old if old and is_old else group
