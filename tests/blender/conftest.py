"""These tests need the bpy package and a built smear."""

import os
import sys
import tempfile
from pathlib import Path

import bpy
import pytest

sys.path += [str(Path(__file__).parent), str(Path(__file__).parents[2] / "blender")]
import smear_blender

from studio import PROGRAM, empty_scene


@pytest.fixture
def scene(tmp_path, monkeypatch):
    """An empty scene with a camera, in a Blender that has the add-on. Temporary files go to tmp_path / "tmp"."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("PATH", f"{PROGRAM.parent}:{os.environ['PATH']}")
    monkeypatch.setenv("SMEAR_BLENDER", sys.executable)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    monkeypatch.chdir(tmp_path)
    scene = empty_scene()
    bpy.context.preferences.filepaths.temporary_directory = str(tmp_path)
    smear_blender.register()
    yield scene
    smear_blender.unregister()
