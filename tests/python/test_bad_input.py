import copy
import json
import random

import numpy as np
import pytest
import smear

POINTS, FACES = np.eye(3), [[0, 1, 2]]
ODD = [None, True, -1, 2**70, 10**400, 1e300, np.nan, "", "\ud800", "a\0", b"x", [], [[]], [[1], 2], {}, {1: 2}, 1j]
ODD += [np.zeros((2, 2, 2, 2)), np.array(3), np.array([None]), object()]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((POINTS[:, :2], FACES), "N x 3"),
        ((POINTS * np.nan, FACES), "points/0"),
        ((POINTS * 1e200, FACES), "points/0"),
        ((POINTS, [[0, 1, 3]]), "index 3 is out of range"),
        ((POINTS, [[0, 1, -1]]), "index -1 is out of range"),
        ((POINTS, [[0, 1, 2**32 + 2]]), "out of range"),
        ((POINTS, [[0, 1, 1.5]]), "whole numbers"),
        ((POINTS, np.zeros((0, 3), int)), "at least one"),
        ((POINTS, FACES, np.zeros((2, 2))), "3 x 2"),
        (([POINTS, POINTS], FACES), "without times"),
        (([POINTS, POINTS], FACES, None, [0]), "1 x N x 3"),
        (([POINTS, POINTS], FACES, None, [1, 1]), "later"),
    ],
)
def test_a_bad_mesh_names_its_cause(arguments, cause):
    with pytest.raises(smear.InputError, match=cause):
        smear.Mesh(*arguments)


def test_a_bad_scene_has_the_command_lines_message(run, tmp_path):
    (tmp_path / "s.json").write_bytes(b'{"graph": [{"type": "sphere", "raduis": 1}]}')
    with pytest.raises(ValueError, match="radius") as caught:
        smear.load(tmp_path / "s.json")
    assert run("smear", "check", tmp_path / "s.json").stderr == f"error: {caught.value}\n"
    with pytest.raises(smear.InputError, match="/graph/0/radius"):
        smear.Scene({"graph": [{"type": "sphere", "radius": np.nan}]})
    with pytest.raises(smear.InputError, match='did you mean "flag"'):
        smear.Scene({"graph": [{"type": "mesh", "mesh": "flap"}]}, meshes={"flag": smear.Mesh(POINTS, FACES)})
    loop = {}
    loop["graph"] = [loop]
    with pytest.raises(smear.InputError, match="contains itself"):
        smear.Scene(loop)


def count_refusals(calls):
    """Each call must work, or raise InputError."""
    refusals = 0
    for call, arguments in calls:
        try:
            call(*arguments)
        except smear.InputError:
            refusals += 1
    return refusals


def test_any_odd_argument_is_taken_or_refused():
    ball = {"render": {"max_samples": 1, "image": {"width": 4, "height": 4}}, "graph": [{"type": "box", "name": "a"}]}
    scene = smear.Scene(ball)
    usual = [
        (smear.Mesh, [[POINTS], FACES, POINTS[:, :2], [0]]),
        (smear.Scene, [ball, ".", {}]),
        (smear.load, ["missing.json", {}]),
        (scene.render, [0, (4, 4), 1, 0, [], False]),
        (scene.pose, ["a", 0]),
        (scene.camera, [0, (4, 4)]),
    ]
    calls = [(call, [*good[:i], odd, *good[i + 1 :]]) for call, good in usual for i in range(len(good)) for odd in ODD]
    assert count_refusals(calls) > 0.8 * len(calls)


@pytest.mark.filterwarnings("ignore")
def test_any_odd_value_in_a_scene_is_taken_or_refused(source):
    chance = random.Random(1)
    scenes = [json.loads(file.read_text()) for file in sorted(source.glob("scenes/*.json"))]

    def render_spoiled():
        scene = holder = copy.deepcopy(chance.choice(scenes))
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], (dict, list)) and holder[key] and chance.random() < 0.85):
                break
            holder = holder[key]
        holder[key] = chance.choice(ODD)
        assert np.isfinite(smear.Scene(scene, base=source / "scenes").render(size=(4, 4), spp=1)["color"]).all()

    assert count_refusals([(render_spoiled, [])] * 300) > 200
