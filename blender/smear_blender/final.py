"""Final renders: F12 and Render Animation."""

import sys
from typing import Any

import bpy
import numpy as np

from . import settings
from .camera import IN_NODE, image_size
from .common import Json
from .exposures import Sampler
from .link import Link, Picture
from .passes import Filler, fillers_of, passes_of
from .stream import Stream

# How long Esc may go unnoticed.
PAUSE_SECONDS = 0.05


class Stopped(Exception):
    """The user pressed Esc."""


def is_stopped(engine: Any) -> bool:
    return bool(engine.test_break())


def border_of(scene: Any) -> tuple[int, int, int, int]:
    """The render region's left, top, width and height in pixels. Blender rounds its edges down, in floats."""
    render, (width, height) = scene.render, image_size(scene)
    if not render.use_border:
        return 0, 0, width, height
    left, right = (int(np.float32(share * width)) for share in (render.border_min_x, render.border_max_x))
    bottom, top = (int(np.float32(share * height)) for share in (render.border_min_y, render.border_max_y))
    return left, height - top, right - left, top - bottom


def is_film(engine: Any, scene: Any) -> bool:
    """Whether the frames beside this one are rendered too, so that steadying it against them costs little."""
    options = set(sys.argv[: sys.argv.index("--")] if "--" in sys.argv else sys.argv)
    is_picked = bpy.app.background and options & {"-f", "--render-frame"} and not options & {"-a", "--render-anim"}
    return bool(engine.is_animation and scene.frame_step == 1 and not is_picked)


class Session:
    """The render of one view layer. It lasts through an animation, for which Blender makes an engine for each frame."""

    def __init__(self) -> None:
        self.link = Link()
        self.stream = Stream(self.link.folder)

    def request(self, engine: Any, graph: Any, fillers: dict[str, Filler]) -> Json:
        """Returns what each exported scene must say too."""
        scene, layer, frame = graph.scene_eval, graph.view_layer_eval, graph.scene.frame_current
        frames, render = range(frame - 1, frame + 2), settings.render_of(scene, layer)
        if is_film(engine, scene):
            frames = range(min(scene.frame_start, frame), max(scene.frame_end, frame) + 1)
        elif render["denoise"]:
            render["denoise"] = "frame"
        render["passes"] = sorted({name for names, _ in fillers.values() for name in names})
        render["labels"] = "sharp"
        render["threads"] = scene.render.threads if scene.render.threads_mode == "FIXED" else 0
        animation = settings.animation_of(scene, layer, frames)
        self.link.request(
            {"animation": animation, "render": render, "camera": IN_NODE},
            frame=frame,
            layer=layer.name,
            frames=f"{frames[0]}..{frames[-1]}",
            time_limit=scene.cycles.time_limit,
            is_watched=not bpy.app.background,
            **({"crop": border_of(scene)} if scene.render.use_border else {}),
        )
        return {"animation": animation, "render": {"image": render["image"]}}

    def render(self, engine: Any, graph: Any) -> None:
        """Raises Stopped or LinkError."""
        scene, layer, losses = graph.scene, graph.view_layer, self.stream.losses
        names, known = [name for name, _, _ in passes_of(scene, layer)], fillers_of(graph.scene_eval, layer)
        fillers = {name: known[name] for name in names if name in known}
        for name in (name for name in names if name not in known):
            losses.add(f"the pass {name}", "black")
        settings.lose_settings(scene, layer, losses)
        # What a script changed since the last frame shows in no list of updates.
        if bpy.app.handlers.frame_change_pre or bpy.app.handlers.frame_change_post:
            self.stream.forget_scene()
        time, shared = (scene.frame_current, scene.frame_subframe), self.request(engine, graph, fillers)

        def set_time(frame: int, subframe: float) -> None:
            if is_stopped(engine):
                raise Stopped
            engine.frame_set(frame, subframe)

        chosen = engine.camera_override and engine.camera_override.original
        sampler = Sampler(self.stream.reader, graph, set_time, chosen if chosen != scene.camera else None)
        offset = settings.shutter_of(scene, layer).offset
        try:
            while not is_stopped(engine):
                message = self.link.receive(PAUSE_SECONDS) or {}
                if "want" in message:
                    engine.update_stats("", "Exporting")
                    self.link.send(self.stream.answer(message, sampler, shared, offset))
                    engine.update_stats("", "Rendering")
                elif "progress" in message:
                    engine.update_progress(message["progress"])
                elif "picture" in message and self.show(engine, layer, fillers, self.link.take_picture(message)):
                    return
            raise Stopped
        finally:
            if (scene.frame_current, scene.frame_subframe) != time:
                engine.frame_set(*time)

    def show(self, engine: Any, layer: Any, fillers: dict[str, Filler], picture: Picture) -> bool:
        """Returns whether it is the last."""
        for warning in self.stream.losses.take() + picture.warnings:
            engine.report({"WARNING"}, "smear: " + warning.removeprefix("the scene: "))
        result = engine.begin_result(0, 0, *picture.channels["R"].shape[::-1], layer=layer.name)
        for target in result.layers[0].passes:
            if target.name == "Combined" or (picture.is_last and target.name in fillers):
                target.rect.foreach_set(fillers[target.name][1](picture).ravel())
        for key, text in picture.metadata.items():
            if picture.is_last and key.startswith("cryptomatte/"):
                engine.get_result().stamp_data_add_field(key, text)
        engine.end_result(result)
        engine.update_stats("", f"Sample {picture.samples}")
        return picture.is_last
