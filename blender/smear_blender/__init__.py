"""A Blender add-on: the render engine smear, and the export of scenes for it."""

import bpy

from . import engine, interface, panels
from .export import export_scene

__all__ = ["export_scene", "register", "unregister"]

CLASSES = (engine.Engine, *interface.CLASSES, *panels.CLASSES)
ENDINGS = ("render_complete", "render_cancel", "load_pre")


def register() -> None:
    for kind in CLASSES:
        bpy.utils.register_class(kind)
    panels.share_panels(True)
    for name in ENDINGS:
        getattr(bpy.app.handlers, name).append(engine.end_sessions)
    bpy.types.TOPBAR_MT_file_export.append(interface.draw_export_menu)
    bpy.types.TOPBAR_MT_render.append(interface.draw_render_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_render.remove(interface.draw_render_menu)
    bpy.types.TOPBAR_MT_file_export.remove(interface.draw_export_menu)
    for name in ENDINGS:
        getattr(bpy.app.handlers, name).remove(engine.end_sessions)
    engine.end_sessions()
    panels.share_panels(False)
    for kind in reversed(CLASSES):
        bpy.utils.unregister_class(kind)
