"""Sends a Blender scene through the add-on, and compares smear's frame with Cycles'. It needs the bpy package."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest

SOURCE = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("SMEAR", SOURCE / "build/smear"))
sys.path.append(str(SOURCE / "blender"))
import smear_blender

FRAME = 14


def added(name, color):
    thing = bpy.context.object
    thing.name = name
    material = bpy.data.materials.new(name)
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    thing.data.materials.append(material)
    return thing


def key(owner, name, values):
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def add_arm():
    bpy.ops.object.armature_add(location=(0, 0, 0))
    rig = bpy.context.object
    rig.pose.bones[0].rotation_mode = "XYZ"
    key(rig.pose.bones[0], "rotation_euler", {3: (0, 0, 0), 20: (0, 0, 0.9)})
    bpy.ops.mesh.primitive_cylinder_add(radius=0.25, depth=2, location=(0, 0, 1))
    arm = added("arm", (0.02, 0.8, 0.02))
    arm.parent = rig
    arm.vertex_groups.new(name="Bone").add([v.index for v in arm.data.vertices if v.co.z > 0], 1, "REPLACE")
    arm.modifiers.new("skin", "ARMATURE").object = rig


def add_cloth():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=8, y_subdivisions=8, size=1.6, location=(2, 0, 2.4))
    cloth = added("cloth", (0.02, 0.02, 0.8))
    cloth.vertex_groups.new(name="pin").add([v.index for v in cloth.data.vertices if v.co.y > 0.79], 1, "REPLACE")
    cloth.modifiers.new("cloth", "CLOTH").settings.vertex_group_mass = "pin"


def add_sky(scene):
    scene.world = bpy.data.worlds.new("sky")
    tree = scene.world.node_tree
    direction, turn, sky = (tree.nodes.new("ShaderNode" + kind) for kind in ("TexCoord", "Mapping", "TexEnvironment"))
    sky.image = bpy.data.images.new("sky", 64, 32, float_buffer=True)
    grey = 0.1 + np.tile(np.arange(64) / 64, (32, 1)) ** 2
    sky.image.pixels.foreach_set(np.dstack([grey, grey, grey, np.ones_like(grey)]).astype(np.float32).ravel())
    turn.inputs["Rotation"].default_value[2] = 0.7
    tree.links.new(direction.outputs["Generated"], turn.inputs["Vector"])
    tree.links.new(turn.outputs[0], sky.inputs["Vector"])
    tree.links.new(sky.outputs[0], tree.nodes["Background"].inputs["Color"])
    tree.nodes["Background"].inputs["Strength"].default_value = 0.6


@pytest.fixture
def scene():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end, scene.render.fps = 3, 20, 30
    scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = 320, 180, 50
    scene.render.use_motion_blur, scene.render.engine = True, "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 48, False
    bpy.ops.object.camera_add(location=(0, -9, 2.5), rotation=(math.radians(84), 0, 0))
    scene.camera = bpy.context.object
    bpy.ops.mesh.primitive_plane_add(size=12)
    added("floor", (0.6, 0.6, 0.6))
    return scene


def read_image(file):
    image = bpy.data.images.load(str(file))
    return np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)[..., :3]


def both_frames(scene, folder):
    assert smear_blender.export_scene(folder / "shot.json") == []
    command = [PROGRAM, "render", "shot.json", f"--frame={FRAME}", "--quiet", "-o", "smear.exr"]
    assert subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stderr == ""
    for frame in range(1, FRAME + 1):
        scene.frame_set(frame)
    scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", str(folder / "cycles.exr")
    bpy.ops.render.render(write_still=True)
    return read_image(folder / "smear.exr"), read_image(folder / "cycles.exr")


def assert_equally_bright(ours, theirs):
    """In each of 3x4 parts of the picture."""
    a, b = (image.reshape(3, 30, 4, 40, 3).mean(axis=(1, 3, 4)) + 0.005 for image in (ours, theirs))
    assert np.abs(a / b - 1).max() < 0.1


def test_a_whole_shot_matches_cycles(scene, tmp_path):
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    bpy.ops.mesh.primitive_cube_add(size=0.8, location=(-2, 0, 2.6), rotation=(0.3, 0.5, 0))
    added("box", (0.8, 0.02, 0.02))
    bpy.ops.rigidbody.object_add()
    add_arm()
    add_cloth()
    add_sky(scene)
    bpy.ops.object.light_add(type="AREA", location=(-2, -4, 5), rotation=(0.7, 0, -0.4), scale=(1, 2, 1))
    key(bpy.context.object.data, "energy", {3: 100, 20: 500})
    focus = scene.camera.data.dof
    focus.use_dof, focus.aperture_fstop = True, 0.4
    key(focus, "focus_distance", {3: 3, 20: 9})
    bpy.ops.ptcache.bake_all()

    ours, theirs = both_frames(scene, tmp_path)
    assert_equally_bright(ours, theirs)
    for channel in range(3):
        weights = [np.maximum(2 * image[..., channel] - image.sum(axis=2), 0) for image in (ours, theirs)]
        a, b = (np.tensordot(np.indices(weight.shape), weight) / weight.sum() for weight in weights)
        assert np.hypot(*(a - b)) < 1
    camera = json.loads((tmp_path / "shot.json").read_text())["camera"]
    assert camera["focus_distance"]["keyframes"][0] == {"frame": 3, "value": 3}
    assert camera["aperture_radius"] == pytest.approx(0.05 / 0.8)


@pytest.mark.parametrize(("kind", "energy"), [("POINT", 400), ("SPOT", 400), ("SUN", 2)])
def test_each_kind_of_lamp_is_as_bright_as_in_cycles(scene, tmp_path, kind, energy):
    bpy.ops.object.light_add(type=kind, location=(1, -2, 4), rotation=(0.4, 0.2, 0))
    bpy.context.object.data.energy = energy
    scene.cycles.samples = 8
    assert_equally_bright(*both_frames(scene, tmp_path))


def test_it_lists_what_it_cannot_carry_and_leaves_the_scene_alone(scene, tmp_path):
    tree = bpy.context.object.active_material.node_tree
    tree.links.new(tree.nodes.new("ShaderNodeTexNoise").outputs[0], tree.nodes["Principled BSDF"].inputs["Roughness"])
    scene.camera.data.shift_x = 0.1
    add_cloth()
    scene.frame_set(7)
    losses = smear_blender.export_scene(tmp_path / "shot.json")
    assert losses == ["the camera's shift", "the Noise Texture node of the material floor"]
    assert (scene.frame_current, scene.frame_end, bpy.data.objects["cloth"].hide_render) == (7, 20, False)


def test_its_operators_export_and_render(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{PROGRAM.parent}:{os.environ['PATH']}")
    scene.frame_end, scene.frame_current, scene.cycles.samples = 4, 3, 1
    scene.render.filepath = f"{tmp_path}/a $(b) 'c'/"
    smear_blender.register()
    try:
        assert bpy.ops.smear.export(filepath=str(tmp_path / "shot.json")) == {"FINISHED"}
        assert bpy.ops.smear.render() == bpy.ops.smear.render(animation=True) == {"FINISHED"}
    finally:
        smear_blender.unregister()
    assert {"0003.png", "untitled.mp4"} <= {file.name for file in Path(scene.render.filepath).iterdir()}
