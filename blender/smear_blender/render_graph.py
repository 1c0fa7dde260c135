"""Blender evaluates a scene with its render settings only for a render engine. This borrows such an evaluation."""

from collections.abc import Callable
from typing import Any

import bpy

from .common import changed


def with_render_graph(scene: Any, layer: Any, work: Callable[[Any, Callable[[int, float], None]], None]) -> None:
    """Calls `work(graph, set_time)`, and raises whatever that does. Blender's time is put back afterwards."""
    failures: list[BaseException] = []

    def render(engine: Any, graph: Any) -> None:
        time = scene.frame_current, scene.frame_subframe
        try:
            work(graph, engine.frame_set)
        except BaseException as error:  # noqa: BLE001 (Blender would print it and go on, so it is raised below.)
            failures.append(error)
        engine.frame_set(*time)

    members = {"bl_idname": "SMEAR_EXPORT", "bl_label": "smear export", "bl_use_postprocess": False, "render": render}
    kind = type("ExportEngine", (bpy.types.RenderEngine,), members)
    plain = dict.fromkeys(("use_compositing", "use_sequencer", "use_multiview", "use_freestyle", "use_stamp"), False)
    bpy.utils.register_class(kind)
    try:
        with (
            changed(scene.render, engine="SMEAR_EXPORT", use_persistent_data=False, use_border=False, **plain),
            changed(layer, use=True, use_grease_pencil=False),
        ):
            bpy.ops.render.render(scene=scene.name, layer=layer.name)
    finally:
        bpy.utils.unregister_class(kind)
    if failures:
        raise failures[0]


def has_simulation_zone(tree: Any) -> bool:
    return tree is not None and any(
        node.type == "SIMULATION_OUTPUT" or has_simulation_zone(getattr(node, "node_tree", None)) for node in tree.nodes
    )


def first_simulated_frame(scene: Any) -> int | None:
    """Where the earliest simulation starts that is not baked, and so must be played from its start."""
    caches = [scene.rigidbody_world.point_cache] if scene.rigidbody_world and scene.rigidbody_world.enabled else []
    starts, trees = [], set()
    for thing in bpy.data.objects:
        for modifier in (modifier for modifier in thing.modifiers if modifier.show_render):
            if modifier.type in ("CLOTH", "SOFT_BODY"):
                caches.append(modifier.point_cache)
            elif modifier.type == "DYNAMIC_PAINT" and modifier.canvas_settings:
                caches += [surface.point_cache for surface in modifier.canvas_settings.canvas_surfaces]
            elif modifier.type == "PARTICLE_SYSTEM":
                system, settings = modifier.particle_system, modifier.particle_system.settings
                if settings.type == "EMITTER" and settings.physics_type != "NO" and not system.point_cache.is_baked:
                    starts.append(int(settings.frame_start))
            elif modifier.type == "NODES":
                trees.add(modifier.node_group)
    if any(map(has_simulation_zone, trees)):
        starts.append(scene.simulation_frame_start if scene.use_custom_simulation_range else scene.frame_start)
    return min(starts + [cache.frame_start for cache in caches if not cache.is_baked], default=None)


class Simulations:
    """Fills the caches of simulations by playing the scene, so that frames can then be evaluated in any order."""

    def __init__(self, scene: Any) -> None:
        self.scene, self.next_frame = scene, first_simulated_frame(scene)

    def needs_playing(self, frame: int) -> bool:
        """A shutter reaches toward the frame after its own."""
        return self.next_frame is not None and self.next_frame <= frame + 1

    def play_to(self, frame: int) -> None:
        if self.next_frame is None or not self.needs_playing(frame):
            return
        time = self.scene.frame_current, self.scene.frame_subframe
        # A simulation goes on only from the frame before.
        for played in range(self.next_frame - 1, frame + 2):
            self.scene.frame_set(played)
        self.scene.frame_set(time[0], subframe=time[1])
        self.next_frame = frame + 2
