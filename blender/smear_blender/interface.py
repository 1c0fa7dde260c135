"""The add-on's menu entries and its one preference."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from .export import export_scene
from .link import LinkError, find_program


def export_and_report(operator: Any, file: Path, frames: range | None = None) -> bool:
    try:
        for loss in export_scene(file, frames):
            operator.report({"WARNING"}, f"smear: {loss}")
    except (ValueError, OSError) as error:
        operator.report({"ERROR"}, f"{file}: {error}")
        return False
    return True


class Preferences(bpy.types.AddonPreferences):  # type: ignore[misc]
    bl_idname = __package__
    __annotations__ = {
        "program": StringProperty(
            name="The smear program", description="If empty, smear on the PATH", subtype="FILE_PATH"
        )
    }

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "program")


class Export(bpy.types.Operator, ExportHelper):  # type: ignore[misc]
    """Write the scene as a smear scene file, with a folder of its meshes"""

    bl_idname, bl_label, filename_ext = "smear.export", "Export for smear", ".json"

    def execute(self, _context: Any) -> set[str]:
        return {"FINISHED"} if export_and_report(self, Path(self.filepath)) else {"CANCELLED"}


class Render(bpy.types.Operator):  # type: ignore[misc]
    """Render with smear, into the folder of the scene's output. Esc stops it"""

    bl_idname, bl_label = "smear.render", "Render with smear"
    __annotations__ = {"animation": BoolProperty(name="Animation")}

    def start(self, context: Any) -> bool:
        self.folder = tempfile.TemporaryDirectory()
        scene, self.log = Path(self.folder.name, "scene.json"), Path(self.folder.name, "log")
        frame = context.scene.frame_current
        stem = Path(context.scene.render.frame_path(frame=frame))
        name = Path(bpy.data.filepath or "untitled").stem
        self.output = stem.with_name(name + ".mp4") if self.animation else stem.with_suffix(".png")
        options = [] if self.animation else [f"--frame={frame}"]
        if self.animation and context.scene.render.use_overwrite:
            options.append("--overwrite")
        if not self.animation and context.scene.cycles.use_denoising:
            options.append("--denoise=frame")
        if not export_and_report(self, scene, None if self.animation else range(frame, frame + 1)):
            return False
        try:
            with self.log.open("wb") as log:
                self.process = subprocess.Popen(
                    [find_program(), "render", scene, f"--output={self.output}", *options], stderr=log
                )
        except (LinkError, OSError) as error:
            self.report({"ERROR"}, f"smear: {error}")
            return False
        return True

    def messages(self) -> list[str]:
        return self.log.read_text(encoding="utf-8", errors="replace").splitlines()

    def finish(self) -> set[str]:
        is_done = self.process.wait() == 0
        messages = self.messages()
        self.folder.cleanup()
        for line in messages:
            if line.startswith("warning"):
                self.report({"WARNING"}, line)
        self.report({"INFO" if is_done else "ERROR"}, messages[-1] if messages else "smear ended without a word")
        return {"FINISHED"} if is_done else {"CANCELLED"}

    def execute(self, context: Any) -> set[str]:
        return self.finish() if self.start(context) else {"CANCELLED"}

    def invoke(self, context: Any, _event: Any) -> set[str]:
        if not self.start(context):
            return {"CANCELLED"}
        self.timer = context.window_manager.event_timer_add(0.25, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "ESC":
            self.process.terminate()
        if self.process.poll() is None:
            context.workspace.status_text_set("smear: " + ["starting", *self.messages()][-1])
            return {"PASS_THROUGH"}
        context.window_manager.event_timer_remove(self.timer)
        context.workspace.status_text_set(None)
        result = self.finish()
        if result == {"FINISHED"}:
            bpy.ops.wm.path_open(filepath=str(self.output))
        return result


CLASSES = (Preferences, Export, Render)


def draw_export_menu(menu: Any, _context: Any) -> None:
    menu.layout.operator(Export.bl_idname, text="smear (.json)")


def draw_render_menu(menu: Any, _context: Any) -> None:
    menu.layout.separator()
    menu.layout.operator(Render.bl_idname, text="Render Image with smear").animation = False
    menu.layout.operator(Render.bl_idname, text="Render Animation with smear").animation = True
