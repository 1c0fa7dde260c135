"""Scenes that Blender exports as USD, against the same scenes through the engine."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from studio import add, aim, by_engine, glow, key, lamp, link, read, setting, smear

pytestmark = pytest.mark.skipif(
    not (Path(__file__).parents[2] / "build-usd/complete").exists(), reason="scripts/get-usd has not been run"
)


def parented(scene):
    holder = link(None, scale=(1.5, 0.7, 1))
    key(holder, "rotation_euler", {1: (0, 0, 0), 3: (0, 0.3, 1)})
    key(setting(add("monkey", glow()), parent=holder), "location", {1: (1, 0, 0), 3: (1, 0, 1)})


def dolly(scene):
    add("torus", glow(), (0, 0, 0.5))
    add("cube", glow(0.4), (2, 3, 0))
    setting(scene.camera.data, shift_x=0.1, shift_y=-0.05)
    setting(scene.camera.data.dof, use_dof=True, focus_distance=4, aperture_fstop=0.3)
    key(scene.camera, "location", {1: (-0.5, -7, 3), 3: (0.5, -6, 3)})
    key(scene.camera.data, "lens", {1: 40, 3: 55})


def skinned(scene):
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    rig.pose.bones[0].rotation_mode = "XYZ"
    key(rig.pose.bones[0], "rotation_euler", {1: (0, 0, -0.2), 3: (0, 0, 1.2)})
    arm = setting(add("cube", glow()), parent=rig)
    arm.data.transform(Matrix.Diagonal((2.2, 0.5, 0.5, 1)))
    arm.vertex_groups.new(name="Bone").add(range(8), 1, "REPLACE")
    arm.modifiers.new("skin", "ARMATURE").object = rig


def morphed(scene):
    box = add("cube", glow(), size=2.5)
    box.shape_key_add()
    tall = box.shape_key_add()
    tall.data[7].co.x += 3
    key(tall, "value", {1: 0, 3: 1})
    add("cube", glow(0.5), (-2, 0, 0.5), size=1.5).modifiers.new("smooth", "SUBSURF").render_levels = 4


def scattered(scene):
    field = setting(add("grid", glow(), size=3, x_subdivisions=2, y_subdivisions=2), instance_type="VERTS")
    field.show_instancer_for_render = False
    add("cone", glow(), radius1=0.4, depth=0.9).parent = field
    key(field, "rotation_euler", {1: (0, 0, 0), 3: (0, 0, 0.6)})
    aim(scene.camera, (3, -5, 4))


@pytest.mark.parametrize("build", [parented, dolly, skinned, morphed, scattered])
def test_an_export_has_the_same_geometry_camera_and_motion(scene, build):
    build(scene)
    lamp("POINT", 10)
    setting(scene, frame_end=3, frame_current=2).cycles.samples = 256
    # Blender does not export its shutter, so it gets the one that a stage has by default.
    setting(scene.render, film_transparent=True, use_motion_blur=True, motion_blur_position="START")
    bpy.ops.wm.usd_export(filepath=str(Path("shot.usdc").resolve()), export_animation=True, use_instancing=True)
    settings = ["--set=/render/transparent_background=true", "--set=/render/noise_threshold=0", "--denoise=off"]
    smear("render", "shot.usdc", "--frame=2", "--size=48x32", "--spp=256", *settings, "-o", "usd.exr")
    ours, engine = read("usd.exr")[..., 3], by_engine("SMEAR")[..., 3]
    assert 0.05 < engine.mean() < 0.6
    assert np.abs(ours - engine).max() < 0.12
    assert np.abs(ours - engine).sum() < 0.02 * engine.sum()
