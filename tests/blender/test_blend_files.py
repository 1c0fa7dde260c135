"""smear's commands on a .blend."""

import json
import os
import signal
import subprocess
import time
import urllib.request
from pathlib import Path

import bpy
import numpy as np
import pytest

from studio import (
    PROGRAM,
    add,
    by_engine,
    geometry_nodes,
    glow,
    key,
    lit_floor,
    material,
    matte,
    read,
    save,
    setting,
    smear,
)


@pytest.fixture
def shot(scene):
    lit_floor(scene)
    key(add("cube", matte()), "location", {1: (-1, 0, 1), 8: (1, 0, 1)})
    add("grid", matte(0.5), (0, -2, 0.5)).modifiers.new("wave", "WAVE")
    scene.frame_end, scene.cycles.samples, scene.render.use_motion_blur = 4, 2, True
    return scene


def blenders():
    """Those that work in this test's temporary folder."""
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [int(file.parent.name)] if os.fsencode(Path("tmp").resolve()) in file.read_bytes() else []
        except OSError:
            continue
    return found


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_film_resumes_and_its_frames_do_not_depend_on_their_order(shot):
    name = save("a $(b) 'c'.BLEND")
    smear("render", name, "-o", "shot.mp4", "-o", "all.##.exr", "--resume")
    assert "kept 4 of 4" in smear("render", name, "-o", "shot.mp4", "-o", "all.##.exr", "--resume").stderr
    smear("render", name, "--frame=3", "-o", "one.exr")
    assert np.array_equal(read("one.exr"), read("all.03.exr"))
    bpy.data.objects["Plane"].location.z = 0.1
    assert "kept 0 of 1" in smear("render", save(name), "--frames=1", "-o", "all.##.exr", "--resume").stderr
    assert Path("shot.mp4").stat().st_size > 0 and not list(Path("tmp").iterdir()) and not blenders()


def test_check_pose_test_and_farm_take_it(shot):
    Path("suite").mkdir()
    name = save("suite/shot.blend")
    report = json.loads(smear("check", name, "--json", "--set", "/render/image/width=20").stdout)
    assert [report[key] for key in ("frames", "first_frame", "width", "triangles", "warnings")] == [4, 1, 20, 214, []]
    pose = json.loads(smear("pose", name, "--node=Cube", f"--time={3 / 24}").stdout)
    assert pose[0]["matrix"][0][3] == pytest.approx(-1 + 4 / 7, abs=1e-5)
    smear("test", "suite", "--update", "--frames=2")
    smear("test", "suite")
    shot.view_settings.view_transform = "Filmic"
    save(name)
    assert "display" in smear("test", "suite", status=1).stderr
    assert "--trust" in smear("farm", name, "-o", "f.##.exr", "--trust", "--dry-run").stdout


def test_the_viewer_shows_it(shot):
    with subprocess.Popen([PROGRAM, "view", save(), "--no-open"], stdout=subprocess.PIPE, text=True) as viewer:
        try:
            address = viewer.stdout.readline().strip()
            urllib.request.urlopen(address + "wish", json.dumps({"frame": 3}).encode())

            def shown():
                return json.load(urllib.request.urlopen(address + "news"))["shown"] or {}

            wait_until(lambda: shown().get("frame") == 3)
            assert shown()["camera"]["look_from"] == pytest.approx([0, -7, 3])
        finally:
            viewer.terminate()
    wait_until(lambda: not blenders())


@pytest.mark.parametrize(
    "view",
    [
        {"view_transform": "Filmic", "look": "High Contrast", "exposure": 1.5},
        {"view_transform": "AgX", "gamma": 1.3, "use_white_balance": True, "white_balance_temperature": 4000},
        {"view_transform": "Standard", "exposure": -1},
    ],
)
def test_a_png_has_the_view_transform(scene, view):
    for i, color in enumerate(np.random.default_rng(2).random((24, 3)) ** 3):
        add("cube", glow(tuple(color * 2.0 ** (i % 6 - 2))), (i % 6 - 2.5, 0, i // 6 - 1), size=1)
    setting(scene.view_settings, **view)
    scene.cycles.filter_width = 0.01
    smear("render", save(), "-o", "ours.png", "--frame=1")
    setting(scene.render.image_settings, file_format="PNG")
    scene.render.filepath = str(Path("theirs.png").resolve())
    bpy.ops.render.render(write_still=True)
    assert np.abs(read("ours.png") - read("theirs.png"))[..., :3].mean() * 255 < 1


def falling_box(scene):
    add("cube", glow(), (0, 0, 2.5), size=1)
    bpy.ops.rigidbody.object_add()


def falling_cloth(scene):
    add("grid", glow(), (0, 0, 2.5), rotation=(1.2, 0, 0), x_subdivisions=3, y_subdivisions=3).modifiers.new(
        "cloth", "CLOTH"
    )


def fountain(scene):
    settings = add("plane", None, (0, 0, 1)).modifiers.new("drops", "PARTICLE_SYSTEM").particle_system.settings
    setting(settings, count=12, frame_end=10, normal_factor=4, render_type="OBJECT", particle_size=0.2)
    settings.instance_object = add("cube", glow(), (0, 0, -20))


def simulation_zone(scene):
    def drifting(tree, mesh):
        start, end = (tree.tree.nodes.new("GeometryNodeSimulation" + name) for name in ("Input", "Output"))
        start.pair_with_output(end)
        tree.tree.links.new(mesh, start.inputs["Geometry"])
        moved = tree("GeometryNodeSetPosition", start.outputs["Geometry"], Offset=(0.15, 0, 0))
        tree.tree.links.new(moved, end.inputs["Geometry"])
        return end.outputs["Geometry"]

    geometry_nodes(add("cube", glow(), size=1), drifting)


@pytest.mark.parametrize("build", [falling_box, falling_cloth, fountain, simulation_zone])
def test_simulations_that_are_not_baked_are_played(scene, build):
    setting(scene, frame_end=10).cycles.samples = 16
    build(scene)
    smear("render", save(), "--frame=9", "-o", "alone.exr")
    first = by_engine("CYCLES")
    for frame in range(1, 10):
        scene.frame_set(frame)
    theirs = by_engine("CYCLES")
    assert np.abs(read("alone.exr") - theirs).mean() < np.abs(first - theirs).mean() / 6


def test_its_scripts_run_only_when_it_is_trusted(shot):
    text = setting(bpy.data.texts.new("start.py"), use_module=True)
    text.write(f"open({str(Path('by-script').resolve())!r}, 'w').close()")
    driver = bpy.data.objects["Plane"].driver_add("location", 2).driver
    driver.expression = f"__import__('os').path.exists(open({str(Path('by-driver').resolve())!r}, 'w').name) * 0"
    assert "--trust" in smear("render", save(), "--frame=1", "-o", "a.exr").stderr
    assert not list(Path().glob("by-*"))
    assert "--trust" not in smear("render", "shot.blend", "--frame=1", "-o", "a.exr", "--trust").stderr
    assert len(list(Path().glob("by-*"))) == 2


def test_each_fault_has_a_clear_message(shot, monkeypatch):
    image = setting(bpy.data.images.new("wood", 1, 1), source="FILE", filepath="//wood.png")
    add("cone", material(lambda tree: tree("BsdfPrincipled", tree("TexImage", image=image))))
    assert "wood.png is missing" in smear("render", save(), "--frame=1", "-o", "a.exr").stderr
    shot.camera = None
    assert "shot.blend: the scene has no camera" in smear("render", save(), status=2).stderr
    Path("cut.blend").write_bytes(Path("shot.blend").read_bytes()[:3000])
    assert "cut.blend: Blender cannot open it" in smear("check", "cut.blend", status=2).stderr
    assert "none.blend: there is no such file" in smear("check", "none.blend", status=2).stderr
    monkeypatch.setenv("SMEAR_BLENDER", "false")
    assert "ended before it had opened the file" in smear("check", "shot.blend", status=2).stderr
    assert "blender.org" in smear("check", "shot.blend", status=2, env={"PATH": ""}).stderr
    assert not list(Path("tmp").iterdir()) and not blenders()


@pytest.mark.parametrize(
    ("victim", "number", "status"),
    [("smear", signal.SIGINT, 130), ("smear", signal.SIGKILL, -9), ("blender", signal.SIGKILL, 3)],
)
def test_nothing_outlives_an_interrupted_render(shot, victim, number, status):
    shot.frame_end = 10_000
    with subprocess.Popen(
        [PROGRAM, "render", save(), "-o", "f.#####.exr", "--quiet"], stderr=subprocess.PIPE, text=True
    ) as run:
        wait_until(Path("f.00020.exr").exists)
        assert len(list(Path("tmp").glob("*/*.npz"))) < 40
        os.kill(run.pid if victim == "smear" else blenders()[0], number)
        assert run.wait() == status
        assert victim == "smear" or "shot.blend: Blender ended" in run.stderr.read()
    wait_until(lambda: not blenders() and not list(Path("tmp").iterdir()))
