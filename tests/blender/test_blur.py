"""Motion blur, against answers that need no motion steps."""

import json
import math
from pathlib import Path

import bpy
import numpy as np
import pytest
import smear_blender
from mathutils import Matrix

from studio import add, aim, by_engine, by_export, geometry_nodes, glow, key, link, setting


@pytest.fixture
def flat(scene):
    """Seen straight down, 4 units wide, with the shutter open for a whole frame."""
    aim(scene.camera, (0, 0, 5)).rotation_euler = (0, 0, 0)
    setting(scene.camera.data, type="ORTHO", ortho_scale=4)
    setting(scene.render, resolution_x=48, resolution_y=48, use_motion_blur=True, motion_blur_shutter=1)
    setting(scene.cycles, samples=512, pixel_filter_type="BOX")
    scene.frame_set(2)
    return scene


def mean_of_subframes(scene, count):
    frame, scene.render.use_motion_blur, scene.cycles.samples = scene.frame_current, False, 8
    pictures = []
    for time in frame - 0.5 + (np.arange(count) + 0.5) / count:
        scene.frame_set(math.floor(time), subframe=time % 1)
        scene.cycles.seed += 1
        pictures.append(by_engine("CYCLES"))
    return np.mean(pictures, axis=0)


@pytest.mark.parametrize("is_child", [False, True])
@pytest.mark.parametrize("render", [by_export, lambda: by_engine("SMEAR")])
def test_a_blade_that_turns_twice_is_an_even_disc(flat, is_child, render):
    blade = add("plane", glow(), size=1)
    if is_child:
        setting(blade, parent=link(None), location=(1, 0, 0), scale=(2, 0.4, 1))
    else:
        blade.data.transform(Matrix.LocRotScale((1, 0, 0), None, (2, 0.4, 1)))
    key(blade.parent or blade, "rotation_euler", {0: (0, 0, 0), 4: (0, 0, 16 * math.pi)})
    radii = np.hypot(*(np.indices((48, 48)) - 23.5)) / 12
    ring = (radii > 0.6) & (radii < 1.85)
    shares = render()[..., 0][ring] / (np.arcsin(0.2 / radii[ring]) / math.pi)
    assert abs(shares.mean() - 1) < 0.01
    assert shares.std() < 0.1


def test_a_skinned_subdivided_arm_is_the_mean_of_sharp_subframes(flat):
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    rig.pose.bones[0].rotation_mode = "XYZ"
    key(rig.pose.bones[0], "rotation_euler", {1: (0, -2.5, 0), 3: (0, 2.5, 0)}, "BEZIER")
    arm = add("cube", glow())
    arm.data.transform(Matrix.Diagonal((1.8, 0.4, 0.4, 1)))
    arm.vertex_groups.new(name="Bone").add([v.index for v in arm.data.vertices if v.co.x > 0], 1, "REPLACE")
    arm.modifiers.new("skin", "ARMATURE").object = rig
    arm.modifiers.new("smooth", "SUBSURF")
    assert np.abs(by_engine("SMEAR") - mean_of_subframes(flat, 48))[..., 0].max() < 0.05


def test_instances_that_shear_and_turn_are_the_mean_of_sharp_subframes(flat):
    tile = add("plane", glow(), (0, 0, 9), size=0.7)

    def spinning(tree, mesh):
        turn = tree(
            "CombineXYZ", 0, 0, tree("Math", tree("GeometryNodeInputSceneTime", out="Frame"), 2, operation="MULTIPLY")
        )
        return tree(
            "GeometryNodeInstanceOnPoints",
            mesh,
            Instance=tree("GeometryNodeObjectInfo", tile, out="Geometry"),
            Rotation=turn,
        )

    geometry_nodes(add("plane", None, size=1.2), spinning).scale = (1.7, 0.8, 1)
    assert np.abs(by_export() - mean_of_subframes(flat, 48))[..., 0].max() < 0.06


@pytest.mark.parametrize(("step", "left", "right"), [(2, 0, 1), (2.25, 0.75, 0.25), (3, 1, 0)])
def test_a_stepped_key_is_sharp(flat, step, left, right):
    key(add("plane", glow(), size=1), "location", {0: (-1, 0, 0), step: (1, 0, 0)}, "CONSTANT")
    row = by_export()[24, :, 0]
    assert row[[12, 24, 36]] == pytest.approx([left, 0, right], abs=0.01)


def test_a_keyed_glow_is_its_mean_over_the_shutter(flat):
    strength = add("plane", glow()).active_material.node_tree.nodes["Emission"].inputs["Strength"]
    strength.driver_add("default_value").driver.expression = "12 * (frame - 2) * (frame - 2)"
    assert by_export()[20:28, 20:28, 0].mean() == pytest.approx(1, abs=0.01)


def test_a_mesh_whose_faces_change_blurs_by_its_velocity(flat):
    def remeshed(tree, _):
        cuts = tree("Math", tree("GeometryNodeInputSceneTime", out="Frame"), 4, operation="MULTIPLY")
        grid = tree("GeometryNodeSetMaterial", tree("GeometryNodeMeshGrid", 1, 1, cuts), Material=glow())
        return tree(
            "GeometryNodeStoreNamedAttribute", grid, data_type="FLOAT_VECTOR", Name="velocity", Value=(48, 0, 0)
        )

    geometry_nodes(add("plane", None), remeshed)
    row = by_export()[24, :, 0]
    assert row[[3, 12, 24, 35]] == pytest.approx([0, 0.27, 0.5, 0.27], abs=0.02)


def test_what_stays_the_same_is_stored_once_and_straight_motion_has_few_keys(flat):
    key(add("monkey", glow()), "location", {0: (0, 0, 0), 9: (3, 0, 0)})
    add("grid", glow()).modifiers.new("wave", "WAVE")
    smear_blender.export_scene("shot.json", range(1, 5))
    names = [set(np.load(file)) for file in Path("shot-files").glob("*.npz")]
    assert sum("faces" in own for own in names) == 2
    monkey = next(node for node in json.loads(Path("shot.json").read_text())["graph"] if node["name"] == "Suzanne")
    assert len(monkey["transform"]["keyframes"]) == 9
