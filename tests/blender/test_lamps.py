"""Lamps and the sky, against Cycles' pictures of their light."""

import bpy
import numpy as np
import pytest

from studio import (
    add,
    assert_like_cycles,
    by_engine,
    by_export,
    lamp,
    link,
    material,
    matte,
    setting,
    shaded,
)


@pytest.mark.parametrize(
    "lamps",
    [
        [("POINT", 100, (1.2, -1, 1), {"shadow_soft_size": 1.2, "use_soft_falloff": True})],
        [("POINT", 100, (1.2, -1, 1), {"shadow_soft_size": 0.6, "use_soft_falloff": False})],
        [("SPOT", 600, (-2, -3, 4), {"spot_size": 0.7, "spot_blend": 0.7})],
        [("AREA", 100, (-2, -3, 4), {"shape": "RECTANGLE", "size": 2, "size_y": 0.3})],
        [("SUN", 2, (-2, -3, 4), {"angle": 0.3}), ("SUN", 1, (3, 0, 1), {"color": (1, 0.3, 0)})],
    ],
)
def test_lamps(scene, lamps):
    add("plane", matte(0.6), size=9)
    add("cube", matte(), (0, 0, 0.5), size=1)
    for kind, energy, location, values in lamps:
        lamp(kind, energy, location, **values).scale = (1.5, 1.5, 1.5)
    assert_like_cycles()


@pytest.mark.parametrize("kind", ["BsdfAnisotropic", "BsdfPrincipled"])
@pytest.mark.parametrize(("shape", "energy", "size"), [("AREA", 600, {"size": 5}), ("SUN", 6, {"angle": 0.7})])
def test_a_lamp_without_multiple_importance_shows_only_in_rough_surfaces(scene, kind, shape, energy, size):
    scene.world = shaded(bpy.data.worlds.new("world"), lambda tree: tree("Background", 0.1))
    light = lamp(shape, energy, **size)
    light.visible_camera, light.data.cycles.use_multiple_importance_sampling = True, False
    for x, roughness in ((-1.2, 0), (1.2, 0.5)):
        look = material(lambda tree, roughness=roughness: tree(kind, 0.1, Roughness=roughness))
        add("uv_sphere", look, (x, 0, 0)).data.shade_smooth()
    assert_like_cycles()


def test_shadow_caustics(scene):
    lamp("POINT", 900, (-5, 0, 5), shadow_soft_size=0.05).data.cycles.is_caustics_light = True
    add("plane", matte(0.6), size=9).cycles.is_caustics_receiver = True
    lens = add("uv_sphere", material(lambda tree: tree("BsdfGlass")), (-1.5, 0, 1.5))
    setting(lens, scale=(1.2, 1.2, 0.08), visible_camera=False).cycles.is_caustics_caster = True
    lens.data.shade_smooth()
    # Cycles misses part of the caustic's rim, so only its middle is compared.
    ours, theirs = (picture[10:13, 21:27, :3].mean() for picture in (by_export(), by_engine("CYCLES")))
    assert theirs > 0.2
    assert ours == pytest.approx(theirs, rel=0.1)


@pytest.mark.parametrize("kind", ["POINT", "SPOT"])
def test_a_lamp_projects_an_image_by_its_uvs(scene, kind):
    add("plane", matte(0.6), size=9)
    light = setting(lamp(kind, 900, shadow_soft_size=0.1), scale=(-1.5, 1, 1))
    shaded(
        light.data, lambda tree: tree("Emission", tree("TexChecker", tree("TexCoord", out="UV"), (1, 0, 0), Scale=5))
    )
    assert_like_cycles()


@pytest.mark.parametrize("kind", ["POINT", "SPOT", "AREA"])
def test_a_lamp_takes_the_colour_of_constant_nodes(scene, kind):
    add("plane", matte(0.6), size=9)
    shaded(lamp(kind, 300).data, lambda tree: tree("Emission", tree("Blackbody", 2500)))
    assert_like_cycles()


def test_a_sun_has_no_falloff_and_keeps_its_axis_under_shear(scene):
    add("plane", matte(0.6), size=9)
    add("cube", matte(), (0, 0, 1))
    sun = setting(lamp("SUN", 2), parent=link(None, scale=(2, 0.7, 1)))
    shaded(sun.data, lambda tree: tree("Emission", 1, tree("LightFalloff", 0.7, out="Linear")))
    assert_like_cycles()


def test_a_point_with_no_size_that_is_not_normalized(scene):
    add("plane", matte(0.6), size=9)
    lamp("POINT", 100, shadow_soft_size=0, normalize=False)
    assert_like_cycles()


def test_a_sky_image_stands_the_right_way(scene):
    image = bpy.data.images.new("sky", 16, 8, float_buffer=True)
    image.pixels.foreach_set(
        np.random.default_rng(1).random(16 * 8 * 4, "f4") ** 3 + np.tile(np.float32([0, 0, 0, 1]), 128)
    )
    image.pixels[3::4] = [1] * 128

    def sky(tree):
        turned = tree("Mapping", tree("TexCoord"), Rotation=(0, 0, 0.7))
        return tree("Background", tree("TexEnvironment", turned, image=image), 2)

    scene.world = shaded(bpy.data.worlds.new("world"), sky)
    scene.camera.data.lens = 20
    add("monkey", matte(0.8))
    assert_like_cycles()
