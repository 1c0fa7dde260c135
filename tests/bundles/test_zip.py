"""The Blender extension. These tests need the bpy package."""

import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
import tomllib
from inspection import (
    OLDEST_GLIBC,
    SOURCE,
    bare_environment,
    binaries,
    linked_libraries,
    loaded_libraries,
    newest_glibc,
    output_of,
    package,
    render,
    strangers,
    unlicensed,
)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The folder of a user who has installed the zip, and rendered Blender's default scene with it."""
    folder = tmp_path_factory.mktemp("home")
    environment = bare_environment(folder)
    # This Python has no use for the broken library.
    del environment["LD_LIBRARY_PATH"]
    script = Path(__file__).with_name("blender_user.py")
    output_of(sys.executable, script, package("*.zip"), cwd=folder, env=environment)
    return folder


@pytest.fixture
def root(home):
    (folder,) = home.glob(".config/blender/*/extensions/user_default/smear_blender")
    return folder


def test_blender_finds_it_valid():
    tool = Path(bpy.utils.system_resource("SCRIPTS")) / "addons_core/bl_pkg/cli/blender_ext.py"
    assert "Success" in output_of(sys.executable, tool, "validate", package("*.zip"))


def test_its_manifest_has_the_platform_and_the_version_of_its_program(root):
    manifest = tomllib.loads((root / "blender_manifest.toml").read_text())
    assert manifest["platforms"] in (["linux-x64"], ["linux-arm64"])
    assert output_of(root / "bin/smear", "--version").split() == ["smear", manifest["version"]]


def test_blender_renders_a_denoised_cube_with_it(home, root):
    assert any(path.startswith(str(root)) and "device_cpu" in path for path in loaded_libraries(home))
    image = bpy.data.images.load(str(home / "picture.png"))
    pixels = np.array(image.pixels).reshape(image.size[1], image.size[0], 4)[..., 0]
    assert pixels.max() > pixels[0, 0] + 0.2


def test_it_needs_only_an_old_glibc_and_the_cxx_runtime(root, tmp_path):
    files = binaries(root)
    assert not strangers(linked_libraries(files), [root])
    assert newest_glibc(files) <= OLDEST_GLIBC
    render(root / "bin/smear", SOURCE / "scenes/smoke.json", tmp_path)
    assert not strangers(loaded_libraries(tmp_path), [root])


def test_it_has_the_licences_of_all_that_it_carries(root):
    assert (root / "LICENSE").read_text() == (SOURCE / "LICENSE").read_text()
    assert not unlicensed((root / "lib/smear").glob("lib*"), root / "licences")
