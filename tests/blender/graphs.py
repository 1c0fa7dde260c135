"""Small graphs, and a way to compare many of them with Cycles in one picture."""

import math
from itertools import product
from pathlib import Path

import bpy
import numpy as np

from studio import (
    add,
    aim,
    assert_like_cycles,
    material,
    setting,
)

TILE = 12


def choices(kind, name):
    return [item.identifier for item in getattr(bpy.types, "ShaderNode" + kind).bl_rna.properties[name].enum_items]


def place(tree, kind="Object"):
    return tree("TexCoord", out=kind)


def part(tree, axis):
    return tree("SeparateXYZ", place(tree), out=axis)


def shown(make):
    """It glows with signed values of any size."""

    def shader(tree):
        color = tree(
            "VectorMath",
            tree("VectorMath", make(tree), (0.4,) * 3, (0.3,) * 3, operation="MULTIPLY_ADD"),
            (0, 0, 0),
            operation="MAXIMUM",
        )
        return tree("Emission", tree("VectorMath", color, (1.5,) * 3, operation="MINIMUM"))

    return material(shader)


def assert_tiles_alike(scene, makers, tolerance=0.05):
    makers = list(makers)
    across = math.ceil(math.sqrt(len(makers)))
    for i, make in enumerate(makers):
        add("plane", shown(make), (2 * (i % across), 2 * (i // across), 0))
    aim(scene.camera, (across - 1, across - 1, 5), (across - 1, across - 1, 0))
    setting(scene.camera.data, type="ORTHO", ortho_scale=2 * across)
    setting(scene.render, resolution_x=TILE * across, resolution_y=TILE * across)
    scene.cycles.max_bounces = 0
    assert_like_cycles(tolerance, 3)


def each(kind, *inputs, out=0, **options):
    """A maker for each combination of the options that are lists. Inputs and options may be functions of the tree."""
    lists = {name: value if isinstance(value, list) else [value] for name, value in (options | {"out": out}).items()}

    def maker(values):
        def make(tree):
            def given(value):
                return value(tree) if callable(value) else value

            return tree(kind, *map(given, inputs), **{name: given(value) for name, value in zip(lists, values)})

        return make

    return [maker(values) for values in product(*lists.values())]


def x_of(tree):
    return part(tree, "X")


def y_of(tree):
    return part(tree, "Y")


def uv(tree):
    return place(tree, "UV")


def picture(name="p.png", seed=0, alpha=False):
    name = str(Path(name).resolve())
    image = bpy.data.images.new(name, 5, 4, alpha=True)
    pixels = np.random.default_rng(seed).random((20, 4), "f4")
    pixels[:, 3] = np.round(pixels[:, 3]) if alpha else 1
    image.pixels = pixels.ravel()
    setting(image, filepath_raw=name, file_format="TIFF" if name.endswith(".tif") else "PNG").save()
    image = bpy.data.images.load(name)
    image.colorspace_settings.name = "sRGB" if alpha else "Non-Color"
    return image
