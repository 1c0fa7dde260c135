"""Writes the open scene as a scene file, with a folder of the files that it names."""

import json
import os
from pathlib import Path
from typing import Any

import bpy

from . import camera, lights, meshes
from .losses import list_losses
from .tracks import Json, merge_frames


def rendered_objects(collection: Any) -> list[Any]:
    """Those of a layer collection, and of all below it."""
    if collection.exclude or collection.collection.hide_render:
        return []
    own = [thing for thing in collection.collection.objects if not thing.hide_render]
    return list(dict.fromkeys(own + [thing for child in collection.children for thing in rendered_objects(child)]))


def sample_frames(scene: Any, lamps: list[Any], frames: range) -> Json:
    """The camera, the environment and each lamp, with keys for whatever changes."""
    suns = [thing for thing in lamps if thing.data.type == "SUN"]
    samples = {}
    for frame in frames:
        scene.frame_set(frame)
        graph = bpy.context.evaluated_depsgraph_get()
        environment = lights.world_now(scene.world and scene.world.evaluated_get(graph))
        if suns:
            environment["sun"] = lights.sun_now(suns[0].evaluated_get(graph))
        samples[frame] = {
            "camera": camera.lens_now(scene, scene.camera.evaluated_get(graph)),
            "environment": environment,
            "lamps": {
                i: lights.lamp_now(lamp.evaluated_get(graph)) for i, lamp in enumerate(lamps) if lamp not in suns
            },
        }
    return dict(merge_frames(samples))


def export_scene(file: Path) -> list[str]:
    """Returns what it could not carry. Raises ValueError if the scene has no camera."""
    scene = bpy.context.scene
    if scene.camera is None:
        raise ValueError("the scene has no camera")
    things = rendered_objects(bpy.context.view_layer.layer_collection)
    simulated = [thing for thing in things if meshes.needs_sequence(thing)]
    folder = file.with_name(file.stem + "-files")
    folder.mkdir(parents=True, exist_ok=True)

    def named(path: Path) -> str:
        return Path(os.path.relpath(path, file.parent)).as_posix()

    # The last frame's shutter is open after its time.
    frames, current = range(scene.frame_start, scene.frame_end + 2), scene.frame_current
    try:
        with meshes.changed([scene], "frame_end", frames[-1]), meshes.changed([scene.camera], "hide_render", False):
            sampled = sample_frames(scene, [thing for thing in things if thing.type == "LIGHT"], frames)
            meshes.write_gltf(folder / "scene.glb", simulated)
            graph = [
                {"type": "gltf", "name": "blender", "file": named(folder / "scene.glb")},
                *sampled["lamps"].values(),
            ]
            for number, thing in enumerate(simulated):
                pattern = named(meshes.write_sequence(thing, folder / f"shapes-{number}", frames))
                numbers = f"{frames[0]}-{frames[-1]}"
                graph.append({"type": "obj", "name": thing.name, "file": pattern, "frames": numbers, "auto_fit": False})
    finally:
        scene.frame_set(current)

    if sky := lights.world_nodes(scene.world)[1]:
        sampled["environment"]["file"] = named(lights.sky_file(sky.image, folder))
    losses = list_losses(scene, things)
    description = {
        "comment": "Exported from Blender" + (", without " + "; ".join(losses) if losses else "") + ".",
        "animation": camera.animation_of(scene),
        "render": camera.film_of(scene),
        "camera": sampled["camera"],
        "environment": sampled["environment"],
        "graph": graph,
    }
    file.write_text(json.dumps(description, indent=2) + "\n", encoding="utf-8")
    return losses
