import json
import pickle
import re

import numpy as np
import pytest
import smear

BALL = {"environment": {"color": 1}, "graph": [{"type": "sphere", "name": "ball"}]}
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
FACES = [[0, 1, 2], [0, 2, 3]]


@pytest.mark.parametrize(("name", "denoise"), [("scenes/door.json", False), ("assets/character.glb", True)])
def test_pixels_equal_the_command_lines(source, run, tmp_path, name, denoise):
    frame = smear.load(source / name).render(5, size=(32, 18), spp=4, seed=3, passes=["motion", "id"], denoise=denoise)
    frame.save(tmp_path / "python.exr")
    options = ["--frame=5", "--size=32x18", "--spp=4", "--seed=3", "--passes=motion,id", "-o", "command.exr"]
    assert run("smear", "render", source / name, "--denoise" if denoise else "--denoise=off", *options).returncode == 0
    assert run("smear", "diff", "python.exr", "command.exr").returncode == 0
    assert ("noisy" in frame) == denoise


def test_arrays_have_their_shapes_and_outlive_the_frame():
    frame = smear.Scene(BALL).render(size=(12, 8), spp=1, passes=("depth", "Motion", "position", "id"))
    shapes = {"color": (8, 12, 4), "depth": (8, 12), "motion": (8, 12, 2), "position": (8, 12, 3), "id": (8, 12)}
    assert {name: array.shape for name, array in frame.items()} == shapes
    assert all(array.dtype == np.float32 and not array.flags.owndata for array in frame.values())
    assert frame._repr_png_().startswith(b"\x89PNG")
    assert pickle.loads(pickle.dumps(frame)).ids == {"ball": 1}
    position = frame["position"]
    del frame
    assert position[3, 6, 1] > position[4, 6, 1]


def test_poses_and_cameras_equal_the_command_lines(source, run):
    file = source / "scenes/chase.json"
    scene = smear.load(file)
    printed = json.loads(run("smear", "pose", file, "--camera", "--time", 0.5).stdout)[0]
    camera = scene.camera(0.5)
    assert camera.keys() == printed.keys()
    assert all(np.allclose(camera[key], printed[key]) for key in printed)
    moved = smear.Scene({"graph": [{"type": "box", "name": "a", "transform": {"translate": np.arange(3)}}]})
    assert moved.pose("a", 0)[:, 3].tolist() == [0, 1, 2, 1]
    assert moved.frames == range(1)


def test_a_mesh_with_times_blurs_along_its_points():
    scene = {
        "camera": {"look_from": [0, 0, 5], "look_at": [0, 0, 0], "ortho_height": 2, "shutter_close": 1},
        "render": {"transparent_background": True, "filter": "box"},
        "graph": [{"type": "mesh", "mesh": "blind"}],
    }
    blind = smear.Mesh([SQUARE - [2, 0, 0], SQUARE], FACES, times=[0, 1], smooth=True)
    alpha = smear.Scene(scene, meshes={"blind": blind}).render(size=(8, 8), spp=256)["color"][..., 3]
    assert np.allclose(alpha.mean(axis=0), 1 - (np.arange(8) + 0.5) / 8, atol=0.01)


def test_files_are_found_from_base_and_warnings_are_pythons(source):
    scene = {"render": {"visibility_depth": 1}, "graph": [{"type": "obj", "file": "gear.obj"}]}
    with pytest.warns(UserWarning, match="visibility_depth"):
        smear.Scene(scene, base=source / "assets")
    assert len(smear.load(source / "scenes/door.json", set={"/animation/end": 0.5, "/animation/fps": 4}).frames) == 2


def test_a_model_reads_other_folders_only_if_allowed(tmp_path):
    for name in "model", "library":
        (tmp_path / name).mkdir()
    (tmp_path / "library/m.mtl").write_text("newmtl m\nKd 1 0 0\n")
    model = tmp_path / "model/m.obj"
    model.write_text("mtllib ../library/m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    description = {"graph": [{"type": "obj", "file": "m.obj"}]}
    with pytest.raises(smear.InputError, match="--allow-files"):
        smear.Scene(description, base=model.parent)
    assert smear.Scene(description, base=model.parent, allow_files=[tmp_path / "library"]).frames == range(1)
    assert smear.load(model, allow_files=[tmp_path / "library"]).frames == range(1)


def test_the_package_reads_grids_and_survives_a_damaged_one(source, tmp_path):
    whole = (source / "tests/formats/flow-v.vdb").read_bytes()
    description = {"media": {"m": {"file": "g.vdb", "sigma_a": 1}}, "graph": [{"type": "sphere", "inside_medium": "m"}]}
    (tmp_path / "g.vdb").write_bytes(whole)
    assert smear.Scene(description, base=tmp_path).frames == range(1)
    (tmp_path / "g.vdb").write_bytes(whole[:-9])
    with pytest.raises(smear.InputError, match="g.vdb: is cut off or damaged"):
        smear.Scene(description, base=tmp_path)


def test_the_example_writes_a_data_set(source, run, tmp_path):
    assert run("python", source / "python/examples/data_set.py", "set", 1).returncode == 0
    assert np.load(tmp_path / "set/00000.npz")["occlusion"].mean() > 0


def test_the_manuals_programs_run(source, run, tmp_path):
    for name in ("scenes", "assets"):
        (tmp_path / name).symlink_to(source / name)
    programs = re.findall(r"```python\n(.*?)```", (source / "docs/python.md").read_text(), re.DOTALL)
    assert run("python", "-W", "error", "-c", "\n".join(programs)).stderr == ""
    assert programs


def test_each_layer_of_light_is_an_array():
    scene = smear.Scene(BALL | {"environment": {"color": 1, "light_group": "sky"}})
    frame = scene.render(size=(12, 8), spp=2, passes=["light", "light_groups"])
    assert frame["diffuse_direct"].shape == (8, 12, 3)
    assert np.allclose(frame["light.sky"] + frame["light.other"], frame["color"][..., :3])
