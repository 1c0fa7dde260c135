"""The render engine SMEAR, inside a Blender with no window."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import bpy
import numpy as np
import pytest
import smear_blender
from smear_blender import engine, final, link
from smear_blender.viewport import Viewport

from studio import add, aim, by_engine, children, difference, key, lit_floor, matte, read, save, setting, smear


@pytest.fixture
def shot(scene):
    lit_floor(scene)
    key(add("cube", matte()), "location", {1: (-1, 0, 1), 8: (1, 0, 1)})
    scene.frame_end, scene.cycles.samples = 5, 4
    return scene


def animate(scene, name):
    setting(scene.render, engine=name, filepath=str(Path(name, "take_##").resolve()))
    bpy.ops.render.render(animation=True)
    return sorted(Path(name).iterdir())


def assert_nothing_is_left():
    assert not children() and not engine.sessions and not list(Path("tmp").iterdir())


def test_frames_and_borders_are_laid_out_as_by_cycles(shot):
    setting(shot, frame_start=2, frame_step=2).cycles.samples = 256
    setting(shot.render, use_border=True, border_min_x=0.3, border_max_x=0.8, border_min_y=0.13, border_max_y=0.63)
    for crops in (False, True):
        shot.render.use_crop_to_border = crops
        ours, theirs = animate(shot, "SMEAR"), animate(shot, "CYCLES")
        assert [file.name for file in ours] == [file.name for file in theirs] == ["take_02.exr", "take_04.exr"]
        assert difference(read(ours[1]), read(theirs[1])) < 0.15
    assert_nothing_is_left()


def test_a_multilayer_exr_has_the_channels_that_cycles_gives_it(shot):
    shot.render.image_settings.media_type = "MULTI_LAYER_IMAGE"
    shot.cycles.use_denoising, shot.frame_end = True, 1
    setting(shot.view_layers[0], use_pass_z=True, use_pass_normal=True, use_pass_vector=True, use_pass_mist=True)
    shot.view_layers.new("Second").use_pass_position = True
    ours, theirs = (
        set(re.findall(rb"(?:ViewLayer|Second)\.[A-Z][\w .]+", animate(shot, name)[0].read_bytes()))
        for name in ("SMEAR", "CYCLES")
    )
    assert ours == theirs
    assert {b"ViewLayer.Depth.Z", b"Second.Position.Y", b"ViewLayer.Noisy Image.A"} < ours


@pytest.mark.parametrize(
    ("name", "tolerance"), [("Depth", 0.01), ("Normal", 0.02), ("Position", 0.05), ("Vector", 0.05)]
)
def test_the_compositor_gets_passes_like_those_of_cycles(shot, name, tolerance):
    setattr(shot.view_layers[0], "use_pass_" + name.lower().replace("depth", "z"), True)
    tree = shot.compositing_node_group = bpy.data.node_groups.new("passes", "CompositorNodeTree")
    tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    tree.links.new(tree.nodes.new("CompositorNodeRLayers").outputs[name], tree.nodes.new("NodeGroupOutput").inputs[0])
    setting(shot.render, use_compositing=True, compositor_device="CPU")
    shot.cycles.samples = 64
    shot.frame_set(3)
    ours, theirs = (by_engine(one)[14:19, 18:24, :3].mean((0, 1)) for one in ("SMEAR", "CYCLES"))
    assert np.abs(theirs).max() > 0.3
    assert ours == pytest.approx(theirs, rel=tolerance, abs=tolerance)


def test_an_animation_has_one_smear_and_is_steadied_as_on_the_command_line(shot, monkeypatch):
    shot.cycles.use_denoising = shot.render.use_motion_blur = True
    links, shapes = [], []
    monkeypatch.setattr(final, "Link", lambda: links.append(link.Link()) or links[-1])
    read_mesh = smear_blender.shapes.read_mesh
    monkeypatch.setattr(smear_blender.shapes, "read_mesh", lambda *given: shapes.append(0) or read_mesh(*given))
    frames = animate(shot, "SMEAR")
    assert (len(links), len(shapes)) == (1, 2)
    smear("render", save(), "--frame=3", "-o", "alone.exr")
    smear("render", "shot.blend", "--frame=3", "--denoise=frame", "-o", "unsteady.exr")
    for name in ("alone.exr", "unsteady.exr"):
        # Blender does not keep the noisy picture beside the denoised one.
        subprocess.run(["oiiotool", name, "--ch", "R,G,B,A", "-o", name], check=True)
    smear("diff", frames[2], "alone.exr", "--max-rmse=1e-6")
    smear("diff", frames[2], "unsteady.exr", "--max-rmse=1e-4", status=1)


def test_a_killed_renderer_is_one_clear_error(shot, monkeypatch, capfd):
    shot.cycles.samples = 1 << 20
    receive = link.Link.receive

    def killing(self, seconds):
        message = receive(self, seconds)
        if message and "want" in message:
            os.kill(self.process.pid, signal.SIGKILL)
        return message

    monkeypatch.setattr(link.Link, "receive", killing)
    with pytest.raises(RuntimeError, match="smear was killed by signal 9"):
        animate(shot, "SMEAR")
    assert "Traceback" not in capfd.readouterr().err
    assert_nothing_is_left()


def test_esc_ends_the_render_and_its_process(shot, monkeypatch, capfd):
    shot.cycles.samples, looks = 1 << 24, iter(range(1 << 30))
    monkeypatch.setattr(final, "is_stopped", lambda _: next(looks) > 8)
    shot.render.engine = "SMEAR"
    bpy.ops.render.render()
    said = capfd.readouterr()
    assert "smear: stopped" in said.out + said.err and "Traceback" not in said.err
    assert_nothing_is_left()


def test_a_missing_program_is_one_clear_error(shot, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(RuntimeError, match="cannot find the program smear"):
        by_engine("SMEAR")
    assert_nothing_is_left()


def finished(viewport, scene):
    graph, camera = bpy.context.evaluated_depsgraph_get(), scene.camera
    viewport.look(graph, camera.matrix_world.inverted(), camera.calc_matrix_camera(graph, x=48, y=32), (48, 32))
    deadline = time.monotonic() + 60
    while not viewport.is_finished and time.monotonic() < deadline:
        viewport.poll(0.1)
    return viewport.pixels


@pytest.mark.parametrize("kind", ["PERSP", "ORTHO"])
def test_the_viewport_follows_the_view_and_the_scene(shot, kind):
    shot.cycles.samples = shot.cycles.preview_samples = 64
    setting(shot.camera.data, type=kind, shift_x=0.1, shift_y=0.05, clip_end=9)
    viewport = Viewport()
    viewport.update(bpy.context.evaluated_depsgraph_get())
    follow = bpy.app.handlers.depsgraph_update_post
    changes = [
        lambda: None,
        lambda: aim(shot.camera, (4, -5, 3)),
        lambda: setting(bpy.data.objects["Plane"], location=(1, 0, 0.5)),
        lambda: (
            bpy.data.objects["Cube"].data.transform(np.diag([0.5, 1, 1, 1]).tolist())
            or bpy.data.objects["Cube"].data.update()
        ),
        lambda: setting(
            bpy.data.objects["Cube"].active_material.node_tree.nodes["Diffuse BSDF"].inputs[0],
            default_value=(0, 1, 0, 1),
        ),
        lambda: bpy.data.objects.remove(bpy.data.objects["Cube"]),
    ]
    for change in changes:
        follow.append(lambda _, graph: viewport.update(graph))
        change()
        ours = finished(viewport, shot)
        follow.pop()
        assert difference(ours, by_engine("CYCLES")) < 0.12
    assert len(list(viewport.link.folder.glob("*.npz"))) == 2
    viewport.link.close()
    assert_nothing_is_left()


def test_the_menu_entries_export_and_render(shot, tmp_path):
    shot.frame_end, shot.frame_current, shot.cycles.samples = 4, 3, 1
    shot.render.filepath = f"{tmp_path}/a $(b) 'c'/"
    assert bpy.ops.smear.export(filepath=str(tmp_path / "shot.json")) == {"FINISHED"}
    assert bpy.ops.smear.render() == bpy.ops.smear.render(animation=True) == {"FINISHED"}
    assert {"0003.png", "untitled.mp4"} <= {file.name for file in Path(shot.render.filepath).iterdir()}


def test_the_panels_show_real_settings_and_the_materials(shot):
    for row in " ".join(smear_blender.panels.ROWS.values()).split():
        assert shot.path_resolve(row) is not None
    assert "SMEAR" in bpy.types.CYCLES_MATERIAL_PT_surface.COMPAT_ENGINES & bpy.types.RENDER_PT_output.COMPAT_ENGINES
    assert "SMEAR" not in bpy.types.CYCLES_RENDER_PT_sampling.COMPAT_ENGINES
