"""The engine's panels. Its settings are Cycles' own, and only those that apply are shown."""

import re
from typing import Any

import bpy

ROWS = {
    "Sampling": "cycles.samples cycles.use_adaptive_sampling cycles.adaptive_threshold cycles.adaptive_min_samples "
    "cycles.time_limit cycles.use_denoising cycles.seed cycles.use_animated_seed",
    "Viewport": "cycles.preview_samples cycles.use_preview_adaptive_sampling cycles.preview_adaptive_threshold "
    "cycles.use_preview_denoising",
    "Light Paths": "cycles.max_bounces cycles.diffuse_bounces cycles.glossy_bounces cycles.transmission_bounces "
    "cycles.volume_bounces cycles.transparent_max_bounces cycles.sample_clamp_direct cycles.sample_clamp_indirect "
    "cycles.blur_glossy cycles.caustics_reflective cycles.caustics_refractive",
    "Motion Blur": "render.use_motion_blur render.motion_blur_position render.motion_blur_shutter "
    "cycles.rolling_shutter_type cycles.rolling_shutter_duration",
    "Film": "cycles.film_exposure render.film_transparent cycles.pixel_filter_type cycles.filter_width",
    "Performance": "render.threads_mode render.threads render.use_simplify render.simplify_subdivision_render",
}
# Cycles' panels for the things of a scene serve as they are, and those of its render settings do not.
OTHERS = re.compile(
    r"CYCLES_(RENDER_PT_(?!passes|filter|override)|VIEW3D_PT_simplify|PT_context_bake|OBJECT_PT_.*(caustics|culling))"
)


def panel_of(title: str, rows: str) -> type:
    def draw(self: Any, context: Any) -> None:
        self.layout.use_property_split = True
        for owner, name in (row.split(".") for row in rows.split()):
            self.layout.prop(getattr(context.scene, owner), name)

    members = {"bl_space_type": "PROPERTIES", "bl_region_type": "WINDOW", "bl_context": "render", "bl_label": title}
    methods = {"draw": draw, "poll": classmethod(lambda _, context: context.engine == "SMEAR")}
    return type("SMEAR_PT_" + title.lower().replace(" ", "_"), (bpy.types.Panel,), members | methods)


CLASSES = [panel_of(*entry) for entry in ROWS.items()]


def share_panels(shares: bool) -> None:
    """Shows, or no longer shows, the panels that Blender shows for Cycles."""
    for panel in bpy.types.Panel.__subclasses__():
        engines: set[str] = getattr(panel, "COMPAT_ENGINES", set())
        if "CYCLES" in engines and not OTHERS.match(panel.__name__):
            # Cycles' panels share one set, so each gets its own.
            panel.COMPAT_ENGINES = engines | {"SMEAR"} if shares else engines - {"SMEAR"}
