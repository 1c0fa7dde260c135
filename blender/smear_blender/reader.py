"""Reads Blender's evaluated scene at one time. What has not changed since the last time is not read again."""

from dataclasses import replace
from typing import Any

import bpy

from . import lights, materials, shapes
from .attributes import Needs
from .camera import camera_pose, lens_of
from .common import Json, Losses, layer_name
from .graph import Graph
from .images import Images
from .listing import Listing
from .moments import CAMERA, ENVIRONMENT, Group, Key, Moment, matrix_row
from .store import Store
from .visibility import Visibility, visibility_of


class Reader:
    """It outlasts dependency graphs, as long as they are of one scene in one state."""

    def __init__(self, store: Store, losses: Losses) -> None:
        self.store, self.losses, self.images = store, losses, Images(store, losses)
        # As it was at the last whole frame that was read.
        self.base: Moment | None = None
        # Since then: the objects that changed, those among them whose geometry did, and the materials.
        self.touched: dict[str, Any] = {}
        self.reshaped: set[str] = set()
        self.repainted: dict[Key, Any] = {}
        # The objects that a change of which takes a look at every instance, and those that take none.
        self.instancing: set[str] = set()
        self.unseen: set[str] = set()
        # For each material, the attributes that it reads. And the materials that change without Blender's saying so.
        self.needs: dict[Key, Needs] = {}
        self.timed: dict[Key, Any] = {}
        self.stale: set[Key] = set()
        self.scene: Any = None
        # For the view layer's passes: the type of each AOV, and what every mesh must have.
        self.aovs: dict[str, str] = {}
        self.common_needs: Needs = frozenset()
        self.has_grids = False

    def graph_of(self, owner: Any, title: str) -> Graph:
        return Graph(owner, title, self.images, self.losses, self.scene)

    def note_updates(self, graph: Any) -> None:
        for update in graph.updates:
            block = update.id.original
            if isinstance(block, bpy.types.Object):
                self.touched[block.name_full] = block
                if update.is_updated_geometry:
                    self.reshaped.add(block.name_full)
            elif isinstance(block, bpy.types.Material):
                self.repainted["material", block.name_full] = block
            elif isinstance(block, bpy.types.Image):
                self.images.known.pop(block.name_full, None)

    def read(self, graph: Any, camera: Any, is_whole: bool, relists: bool = False) -> Moment:
        """Between whole frames it reads only how the things of the last one have moved.

        `relists` says that objects may have come or gone with no change of their own.
        """
        self.note_updates(graph)
        self.scene, needs = graph.scene_eval, dict(self.needs)
        self.aovs = {aov.name: aov.type for aov in graph.view_layer.aovs if aov.is_valid}
        self.common_needs = frozenset([("mesh", "uv")] if graph.view_layer.use_pass_uv else [])
        base = self.base or Moment({}, {})
        moment = Moment(dict(base.groups), dict(base.values))
        for key, material in (self.timed | self.repainted).items():
            if key in base.values:
                moment.values[key] = self.material(material.evaluated_get(graph))
        # A material that reads other attributes now needs its meshes read again.
        self.stale |= {key for key, own in needs.items() if own != self.needs[key]}
        if (
            relists
            or (is_whole and (self.stale or self.has_grids))
            or not self.base
            or not self.update_objects(graph, moment, is_whole)
        ):
            moment = Listing(self, graph, moment, is_whole).moment
        world = getattr(graph.view_layer, "world_override", None) or graph.scene.world
        world = world and world.evaluated_get(graph)
        environment = lights.environment_of(world, self.graph_of(world, "the world"))
        environment |= {"light_group": layer_name(world.lightgroup)} if world and world.lightgroup else {}
        sun = moment.values.get(("sun",))
        moment.values[ENVIRONMENT] = environment | ({"sun": sun} if sun else {})
        if camera:
            camera = camera.evaluated_get(graph)
            moment.groups[CAMERA] = Group(camera.name_full, matrix_row(camera_pose(camera, self.losses)))
            moment.values[CAMERA] = lens_of(graph.scene_eval, camera, self.losses)
        if is_whole:
            self.base, self.touched, self.reshaped, self.repainted, self.stale = moment, {}, set(), {}, set()
        return moment

    def material(self, material: Any) -> Json:
        key, nodes = ("material", material.name_full), self.graph_of(material, f"the material {material.name_full}")
        json = materials.material_of(material, nodes, self.aovs)
        self.needs[key] = frozenset(nodes.needs)
        self.timed.pop(key, None)
        if nodes.follows_time:
            self.timed[key] = material.original
        return json

    def update_objects(self, graph: Any, moment: Moment, is_whole: bool) -> bool:
        """Reads only the objects that changed. Returns False if that is not enough."""
        if self.touched.keys() & self.instancing:
            return False
        for name, original in self.touched.items():
            thing, key = original.evaluated_get(graph), (shapes.OWN, name)
            if name in self.unseen and not thing.is_instancer:
                continue
            if thing.hide_render or thing.is_instancer or (shapes.HAIR, name) in moment.groups:
                return False
            if key in moment.groups and (name not in self.reshaped or not is_whole):
                group = moment.groups[key]
                if is_whole and (
                    group.attributes or visibility_of(thing, graph.view_layer, self.losses) != group.visibility
                ):
                    return False
                shape = group.shape if name not in self.reshaped else shapes.pose_of(shapes.OWN, thing, graph)
                moment.groups[key] = replace(group, matrices=matrix_row(thing.matrix_world), shape=shape)
            elif ("lamp", name) in moment.groups and thing.data.type != "SUN":
                own = visibility_of(thing, graph.view_layer, self.losses)
                self.add_lamp(moment, ("lamp", name), thing, thing.matrix_world, own)
            else:
                return False
        return True

    def add_lamp(self, moment: Moment, key: Key, thing: Any, matrix: Any, visibility: Visibility) -> None:
        nodes = self.graph_of(thing.data, f"the lamp {thing.name_full}")
        pose, lamp = lights.lamp_of(thing.data, matrix, nodes)
        # The environment's one sun is the quickest kind, but takes no graph and no link.
        if (
            lamp["type"] == "sun"
            and ("sun",) not in moment.values
            and not visibility.lights
            and lights.is_uniform(nodes)
        ):
            group = {"light_group": visibility.light_group} if visibility.light_group else {}
            moment.values["sun",] = (
                lights.as_environment_sun(lamp, pose) | {"visible_to": visibility.visible_to()} | group
            )
        else:
            moment.values[key], moment.groups[key] = (
                lamp,
                Group(thing.name_full, matrix_row(pose), visibility=visibility),
            )
