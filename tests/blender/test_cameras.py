"""Cameras, against Cycles' pictures through them."""

import bpy
import pytest

from studio import (
    add,
    aim,
    assert_like_cycles,
    by_engine,
    by_export,
    difference,
    glow,
    link,
    lit_floor,
    matte,
    setting,
    shaded,
)


@pytest.mark.parametrize(
    "lens",
    [
        {"shift_x": 0.2, "shift_y": -0.1, "sensor_fit": "VERTICAL"},
        {"clip_start": 6.4, "clip_end": 9},
        {"type": "ORTHO", "shift_x": 0.1},
        {
            "type": "PANO",
            "panorama_type": "EQUIRECTANGULAR",
            "longitude_min": -0.5,
            "longitude_max": 1,
            "latitude_max": 0.4,
        },
        {"type": "PANO", "panorama_type": "FISHEYE_EQUIDISTANT", "fisheye_fov": 1.5, "shift_y": 0.1},
        {"type": "PANO", "panorama_type": "FISHEYE_EQUISOLID", "fisheye_lens": 18, "fisheye_fov": 1.6},
    ],
)
def test_cameras(scene, lens):
    lit_floor(scene)
    add("cube", matte(), (0.5, 0, 1))
    setting(scene.camera.data, **lens)
    scene.render.pixel_aspect_x = 1.25
    assert_like_cycles()


def test_aperture_blades(scene):
    add("ico_sphere", glow(8.0), (0, 0, 0.5), radius=0.3)
    values = {"aperture_fstop": 0.1, "aperture_blades": 3, "aperture_rotation": 0.4, "aperture_ratio": 1.4}
    setting(scene.camera.data.dof, use_dof=True, focus_distance=1, **values)
    scene.cycles.samples = 2048
    assert_like_cycles(0.3)


@pytest.mark.parametrize("is_lamp", [False, True])
def test_a_view_through_what_is_no_camera(scene, is_lamp):
    lit_floor(scene)
    add("cube", matte(), (0, 0, 1))
    eye = link(setting(bpy.data.lights.new("eye", "SPOT"), energy=0, spot_size=1.2) if is_lamp else None)
    scene.camera = aim(eye, (3, -6, 4))
    assert_like_cycles()


def test_window_coordinates_of_the_world_in_an_orthographic_view(scene):
    setting(scene.camera.data, type="ORTHO", shift_x=0.2)
    scene.world = shaded(bpy.data.worlds.new("world"), lambda tree: tree("Background", tree("TexCoord", out="Window")))
    assert_like_cycles(0.02)


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, 1, 1.05)])
def test_a_mirrored_or_sheared_camera_looks_upright_along_its_axis(scene, scale):
    lit_floor(scene)
    add("cube", matte(), (0, 0, 1))
    scene.camera.parent = link(None, scale=scale)
    ours = by_export(
        ["the mirroring or shear of the camera camera is left out; an upright view along its axis stands in"]
    )
    assert difference(ours[:, ::-1] if scale[0] < 0 else ours, by_engine("CYCLES"), 8) < 0.1
