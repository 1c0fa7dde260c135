"""Writes the open scene as a scene file, with a folder of the files that it names."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from . import settings
from .common import Json, Losses
from .describe import Description
from .exposures import Exposure, Sampler
from .passes import passes_of
from .reader import Reader
from .render_graph import Simulations, with_render_graph
from .store import Store, Stored
from .view_transform import display_of

STORED_NAME = re.compile(r"[0-9a-f]{24}")
KEYED_SETTINGS = re.compile(r"(view_settings|cycles|render)\.")


def fcurves_of(block: Any) -> list[Any]:
    data = block.animation_data
    if not data:
        return []
    bags = [bag for layer in getattr(data.action, "layers", ()) for strip in layer.strips for bag in strip.channelbags]
    own = [curve for bag in bags if bag.slot == data.action_slot for curve in bag.fcurves]
    return [*(own or getattr(data.action, "fcurves", [])), *data.drivers]


def has_passes(scene: Any, layer: Any) -> bool:
    """Beyond the colour, and the depth that older files have ticked by default."""
    return any(name not in ("Combined", "Noisy Image", "Depth") for name, _, _ in passes_of(scene, layer))


def lose_outside_blender(scene: Any, layer: Any, losses: Losses) -> None:
    """What Blender does around its render engine, and so is lost when smear writes the frames itself."""
    render = scene.render
    tree = scene.compositing_node_group if bpy.app.version >= (5, 0) else scene.use_nodes and scene.node_tree
    plain = {"R_LAYERS", "COMPOSITE", "GROUP_OUTPUT", "GROUP_INPUT", "VIEWER", "REROUTE", "FRAME"}
    strips = scene.sequence_editor and getattr(
        scene.sequence_editor, "strips" if bpy.app.version >= (4, 4) else "sequences"
    )
    lost = {
        "the compositor": render.use_compositing
        and tree
        and any(
            node.type not in plain and not node.mute and any(o.is_linked for o in node.outputs) for node in tree.nodes
        ),
        "the video sequencer": render.use_sequencer and any(strip.type != "SOUND" for strip in strips or ()),
        "Freestyle": render.use_freestyle,
        "the stamp": render.use_stamp,
        "Grease Pencil": any(
            thing.type in ("GPENCIL", "GREASEPENCIL") and not thing.hide_render for thing in layer.objects
        ),
        "every view layer but " + layer.name: sum(other.use for other in scene.view_layers if other != layer),
    }
    for what in (what for what, is_lost in lost.items() if is_lost):
        losses.say(f"{what} is left out; the engine inside Blender has it")
    for what, is_set, option in (
        ("render region", render.use_border, "--crop"),
        ("frame step", scene.frame_step > 1, "--frames"),
        ("time limit", scene.cycles.time_limit > 0, "--time-limit"),
        ("choice of passes", has_passes(scene, layer), "--passes"),
    ):
        if is_set:
            losses.say(f"the {what} is left out; give {option}")
    for curve in fcurves_of(scene):
        if KEYED_SETTINGS.match(curve.data_path) and curve.data_path != "cycles.seed" and not curve.mute:
            losses.add(f"the animation of the scene's {curve.data_path}", "its present value")


def settings_of(scene: Any, layer: Any, frames: range, store: Store, losses: Losses) -> tuple[Json, Stored | None]:
    """For a render outside Blender, with the LUT that they name. Raises ValueError if the scene has no camera."""
    if scene.camera is None:
        raise ValueError("the scene has no camera; add one, and make it the active camera")
    settings.require_cycles(scene)
    settings.lose_settings(scene, layer, losses)
    lose_outside_blender(scene, layer, losses)
    display, lut = display_of(scene, store)
    return {
        "animation": settings.animation_of(scene, layer, frames),
        "render": settings.render_of(scene, layer) | display,
    }, lut


def laid_out(scene: Json) -> str:
    """With a line for each node, material and setting."""

    def block(value: Any) -> str:
        if isinstance(value, dict):
            return (
                "{"
                + ",".join(f"\n    {json.dumps(name)}: {json.dumps(item)}" for name, item in value.items())
                + "\n  }"
            )
        return (
            "[" + ",".join(f"\n    {json.dumps(item)}" for item in value) + "\n  ]"
            if isinstance(value, list)
            else json.dumps(value)
        )

    return "{" + ",".join(f"\n  {json.dumps(name)}: {block(value)}" for name, value in scene.items()) + "\n}\n"


def export_scene(file: Path | str, frames: range | None = None) -> list[str]:
    """Exports the scene's frame range, or else `frames`, and returns what it could not carry.

    Raises ValueError if the scene has no camera.
    """
    file, scene, layer = Path(file), bpy.context.scene, bpy.context.view_layer
    frames = frames or range(scene.frame_start, scene.frame_end + 1)
    store, losses = Store(file.with_name(file.stem + "-files"), file.stem + "-files/", is_scratch=False), Losses()
    store.folder.mkdir(parents=True, exist_ok=True)
    description, _ = settings_of(scene, layer, frames, store, losses)
    Simulations(scene).play_to(frames[-1])
    shutter = settings.shutter_of(scene, layer)
    exposures: list[Exposure] = []

    def expose(graph: Any, set_time: Callable[[int, float], None]) -> None:
        sampler = Sampler(Reader(store, losses), graph, set_time, None)
        exposures.extend(sampler.expose(frame, shutter).on_disk() for frame in frames)

    with_render_graph(scene, layer, expose)
    described = Description(exposures, store, losses)
    description |= described.json | {"graph": described.still + described.json["graph"]}
    lost = losses.take()
    pending = file.with_name("." + file.name)
    pending.write_text(laid_out({"comment": "; ".join(["Exported from Blender", *lost]) + ".", **description}), "utf-8")
    pending.replace(file)
    for old in store.folder.iterdir():
        if STORED_NAME.fullmatch(old.stem) and old.name not in store.written:
            old.unlink()
    return lost
