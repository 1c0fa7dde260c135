"""A Blender add-on that exports the open scene for smear, and renders it."""

import bpy

from . import interface
from .export import export_scene

__all__ = ["export_scene", "register", "unregister"]


def register() -> None:
    for kind in interface.CLASSES:
        bpy.utils.register_class(kind)
    bpy.types.TOPBAR_MT_file_export.append(interface.draw_export_menu)
    bpy.types.TOPBAR_MT_render.append(interface.draw_render_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_render.remove(interface.draw_render_menu)
    bpy.types.TOPBAR_MT_file_export.remove(interface.draw_export_menu)
    for kind in reversed(interface.CLASSES):
        bpy.utils.unregister_class(kind)
