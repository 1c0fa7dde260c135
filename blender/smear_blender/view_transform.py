"""Blender's view transform, with its look, gamma, curves and white balance, baked into a LUT."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .common import Array, Json
from .store import Store, Stored

# The lattice is even in log(x + OFFSET). It has a point at 1, where Standard has a kink, and ends at 90.
SIDE, STOPS_PER_CELL = 33, 0.5
OFFSET = 1 / (2 ** (19 * STOPS_PER_CELL) - 1)
SIGNALS = {"Display P3": "p3", "Rec.1886": "rec709", "Rec.2020": "rec2020", "Rec.2100-PQ": "pq", "Rec.2100-HLG": "hlg"}


def color_settings_of(scene: Any) -> Any:
    output = scene.render.image_settings
    return output if output.color_management == "OVERRIDE" else scene


def is_plain_srgb(settings: Any) -> bool:
    view = settings.view_settings
    space = getattr(getattr(bpy.data, "colorspace", None), "working_space", "Linear Rec.709")
    is_adjusted = view.use_curve_mapping or getattr(view, "use_white_balance", False) or view.gamma != 1
    names = settings.display_settings.display_device, view.view_transform, view.look, space
    return names == ("sRGB", "Standard", "None", "Linear Rec.709") and not is_adjusted


def as_displayed(scene: Any, pixels: Array) -> Array:
    """Has Blender write the pixels as a 16-bit PNG, which only a copy of the scene is set up for."""
    copy, images = scene.copy(), [bpy.data.images.new("lattice", pixels.shape[1], pixels.shape[0], float_buffer=True)]
    try:
        output = copy.render.image_settings
        if hasattr(output, "media_type"):
            output.media_type = "IMAGE"
        output.file_format, output.color_mode, output.color_depth, output.compression = "PNG", "RGB", "16", 0
        images[0].pixels.foreach_set(pixels.ravel())
        with tempfile.TemporaryDirectory() as folder:
            images[0].save_render(str(Path(folder, "lattice.png")), scene=copy)
            images.append(bpy.data.images.load(str(Path(folder, "lattice.png"))))
            images[1].colorspace_settings.is_data = True
            shown = np.empty_like(pixels)
            images[1].pixels.foreach_get(shown.ravel())
        return shown
    finally:
        bpy.data.batch_remove([copy, *images])


def baked(scene: Any, exposure: float) -> bytes:
    """In the Academy's Common LUT Format. It takes colours that have been exposed already."""
    levels = OFFSET * (2 ** (np.arange(SIDE) * STOPS_PER_CELL) - 1) / 2**exposure
    pixels = np.ones((SIDE, SIDE, SIDE, 4), "f4")
    pixels[..., :3] = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1)
    codes = np.rint(as_displayed(scene, pixels.reshape(SIDE, -1, 4))[..., :3] * 65535).astype(int)
    rows = "%d %d %d\n" * SIDE**3 % tuple(codes.ravel().tolist())
    slopes = f'logSideSlope="{1 / (STOPS_PER_CELL * (SIDE - 1))}" linSideSlope="{1 / OFFSET}"'
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<ProcessList compCLFversion="3" id="blender-view">
<Log inBitDepth="32f" outBitDepth="32f" style="linToLog"><LogParams base="2" {slopes} linSideOffset="1"/></Log>
<LUT3D inBitDepth="32f" outBitDepth="16i" interpolation="tetrahedral"><Array dim="{SIDE} {SIDE} {SIDE} 3">
{rows}</Array></LUT3D>
</ProcessList>
""".encode()


def display_of(scene: Any, store: Store) -> tuple[Json, Stored | None]:
    """Keys for `render`, and the file that they name. Do not call it during a render."""
    settings = color_settings_of(scene)
    keys = {"exposure": settings.view_settings.exposure, "dither": scene.render.dither_intensity > 0}
    if is_plain_srgb(settings):
        return keys, None
    lut = store.of_bytes(baked(scene, settings.view_settings.exposure), ".clf")
    signal = SIGNALS.get(settings.display_settings.display_device, "srgb")
    return keys | {"display": {"lut": lut.saved(), "signal": signal}}, lut
