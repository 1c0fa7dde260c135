"""The wheel, which must be installed with its extra `usd` in the Python that runs these."""

import sys
from importlib.metadata import metadata
from pathlib import Path

import smear
from inspection import (
    OLDEST_GLIBC,
    SOURCE,
    binaries,
    linked_libraries,
    loaded_libraries,
    make_usdz,
    newest_glibc,
    package,
    render,
    strangers,
    unlicensed,
)

MODULE = Path(smear.__file__).parent
FOLDERS = [MODULE, MODULE.with_name("smear.libs")]


def others(libraries, folders):
    """The manylinux standard leaves zlib to the system too."""
    return {path for path in strangers(libraries, folders) if Path(path).name != "libz.so.1"}


def test_one_wheel_serves_every_python_on_an_old_glibc():
    assert "-cp310-abi3-manylinux_{}_{}_".format(*OLDEST_GLIBC) in package("*.whl").name
    files = binaries(*FOLDERS)
    assert not others(linked_libraries(files), FOLDERS)
    assert newest_glibc(files) <= OLDEST_GLIBC


def test_it_renders_models_and_smoke_with_its_own_libraries(tmp_path):
    for scene in [SOURCE / "assets/character.glb", SOURCE / "scenes/smoke.json"]:
        render(MODULE / "smear", scene, tmp_path)
    assert not others(loaded_libraries(tmp_path), FOLDERS)


def test_its_command_reads_a_stage_with_this_python(tmp_path):
    render(Path(sys.executable).with_name("smear"), make_usdz(sys.executable, tmp_path), tmp_path)


def test_it_has_the_licences_of_all_that_it_carries():
    libraries = [file for file in binaries(*FOLDERS) if file.name.startswith("lib")]
    assert not unlicensed(libraries, MODULE / "licences")
    assert (MODULE / "licences/nanobind/LICENSE").exists()
    assert "GPL" in metadata("smear")["License"].splitlines()[0]
