"""Geometry: a glTF file, and a sequence of OBJ files for each object whose shape glTF cannot animate."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

SIMULATIONS = {"CLOTH", "SOFT_BODY", "FLUID", "OCEAN", "WAVE", "EXPLODE", "DYNAMIC_PAINT"}
CACHES = {"MESH_CACHE", "MESH_SEQUENCE_CACHE"}
DEFORMERS = {"LATTICE", "CURVE", "HOOK", "MESH_DEFORM", "SURFACE_DEFORM", "SHRINKWRAP"}


def reads_time(tree: Any) -> bool:
    return tree is not None and any(
        node.type in ("INPUT_SCENE_TIME", "SIMULATION_OUTPUT") or reads_time(getattr(node, "node_tree", None))
        for node in tree.nodes
    )


def needs_sequence(thing: Any) -> bool:
    if thing.type != "MESH":
        return False
    modifiers = [modifier for modifier in thing.modifiers if modifier.show_render]
    kinds = {modifier.type for modifier in modifiers}
    action = thing.animation_data
    keyed = [driver.data_path for driver in action.drivers] if action else []
    return bool(
        kinds & (SIMULATIONS | CACHES | DEFORMERS)
        or any(reads_time(getattr(modifier, "node_group", None)) for modifier in modifiers)
        or any(path.startswith("modifiers") for path in keyed)
        # The glTF exporter drops shape keys where it applies modifiers.
        or (thing.data.shape_keys and kinds - {"ARMATURE", "COLLISION"})
    )


@contextmanager
def changed(things: list[Any], name: str, value: Any) -> Iterator[None]:
    before = [getattr(thing, name) for thing in things]
    try:
        for thing in things:
            setattr(thing, name, value)
        yield
    finally:
        for thing, old in zip(things, before):
            setattr(thing, name, old)


def write_gltf(file: Path, left_out: list[Any]) -> None:
    with changed(left_out, "hide_render", True):
        bpy.ops.export_scene.gltf(
            filepath=str(file),
            use_active_scene=True,
            use_renderable=True,
            export_apply=True,
            export_cameras=True,
            export_lights=False,
            export_animation_mode="SCENE",
            export_anim_scene_split_object=False,
            export_bake_animation=True,
            export_all_influences=True,
        )


def write_sequence(thing: Any, folder: Path, frames: range) -> Path:
    """Returns the files' pattern."""
    folder.mkdir(exist_ok=True)
    selected = list(bpy.context.selected_objects)
    try:
        for other in selected:
            other.select_set(False)
        thing.select_set(True)
        bpy.ops.wm.obj_export(
            filepath=str(folder / "shape.obj"),
            export_animation=True,
            start_frame=frames[0],
            end_frame=frames[-1],
            export_selected_objects=True,
            export_eval_mode="DAG_EVAL_RENDER",
            export_pbr_extensions=True,
            path_mode="COPY",
        )
    finally:
        thing.select_set(False)
        for other in selected:
            other.select_set(True)
    return folder / "shape####.obj"
