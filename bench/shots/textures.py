"""Generated images for the shots: surface maps, a leaf, and skies."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np


def clouds(height: int, width: int, seed: int) -> Any:
    """Seamless noise from 0 to 1, with detail at every size."""
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width, 1.0)) + 4 / width
    white = np.random.default_rng(seed).normal(size=(height, width))
    noise = np.fft.irfft2(np.fft.rfft2(white) / frequency**1.3)
    return (noise - noise.min()) / np.ptp(noise)


def save(file: Path, channels: list[Any], is_color: bool) -> Any:
    """Writes R, G, B and any A, whose first row is the bottom one, and returns Blender's image."""
    height, width = channels[0].shape
    image = bpy.data.images.new(file.stem, width, height, alpha=len(channels) == 4, float_buffer=file.suffix == ".exr")
    if not is_color:
        image.colorspace_settings.name = "Non-Color"
    pixels = np.stack([*channels, np.ones((height, width))][:4], axis=2)
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.file_format = "OPEN_EXR" if file.suffix == ".exr" else "PNG"
    image.filepath_raw = str(file)
    image.save()
    return image


def surface_maps(folder: Path, name: str, tint: tuple[float, float, float], seed: int) -> tuple[Any, Any, Any]:
    """The colour, roughness and normals of weathered tiles."""
    size = 1024
    wave = np.abs(np.sin(np.arange(size) * np.pi * 8 / size))
    height = np.minimum(np.minimum.outer(wave, wave) * 8, 1) * (0.6 + 0.4 * clouds(size, size, seed))
    slopes = [-8 * slope for slope in reversed(np.gradient(height))]
    length = np.sqrt(slopes[0] ** 2 + slopes[1] ** 2 + 1)
    return (
        save(folder / f"{name}-color.png", [part * (0.35 + 0.65 * height) for part in tint], True),
        save(folder / f"{name}-roughness.png", [0.2 + 0.6 * clouds(size, size, seed + 1)] * 3, False),
        save(folder / f"{name}-normal.png", [0.5 + 0.5 * part / length for part in [*slopes, 1]], False),
    )


def leaf(folder: Path) -> Any:
    along, across = np.meshgrid(np.linspace(0, 1, 256), np.linspace(-1, 1, 256), indexing="ij")
    outline = np.sin(np.pi * along) * (0.75 + 0.15 * np.cos(50 * along))
    shade = 0.7 + 0.3 * clouds(256, 256, 5)
    return save(folder / "leaf.png", [0.35 * shade, 0.65 * shade, 0.2 * shade, 1.0 * (np.abs(across) < outline)], True)


def sky(folder: Path, sun_height: float) -> Any:
    """A latitude-longitude map with clouds, and a sun of about a degree at `sun_height` radians."""
    up, around = np.meshgrid(np.linspace(-np.pi, np.pi, 512) / 2, np.linspace(-np.pi, np.pi, 1024), indexing="ij")
    cosine = np.sin(up) * np.sin(sun_height) + np.cos(up) * np.cos(sun_height) * np.cos(around - 2.2)
    sun = 9000 * (cosine > np.cos(0.01)) + 3 * np.exp(30 * (cosine - 1))
    cover = np.clip(4 * clouds(512, 1024, 9) - 1.8, 0, 1)
    colors = [(0.2, 1.0), (0.35, 0.9), (0.7, 0.7)]
    channels = [np.where(up > 0, blue + (0.9 - blue) * cover + sun * warm, 0.1) for blue, warm in colors]
    return save(folder / "sky.exr", channels, False)
