"""The tarball, unpacked far from where it was made."""

import pytest
from inspection import (
    OLDEST_GLIBC,
    SOURCE,
    binaries,
    linked_libraries,
    loaded_libraries,
    make_usdz,
    newest_glibc,
    output_of,
    package,
    render,
    strangers,
    unlicensed,
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball") / "a name with spaces"
    folder.mkdir()
    output_of("tar", "-xf", package("*.tar.gz"), "--strip-components=1", "-C", folder)
    return folder


def test_it_needs_only_an_old_glibc_and_the_cxx_runtime(root):
    files = binaries(root)
    python = root / "lib/smear/usd"
    assert not strangers(linked_libraries([file for file in files if not file.is_relative_to(python)]), [root])
    # A library is also found by the run paths of those that load it: the Python program, and the module that carries it.
    modules = [file for file in binaries(python) if file.parent.suffix != ".libs"]
    assert not strangers(linked_libraries(modules, env={"LD_LIBRARY_PATH": str(python / "lib")}), [root])
    assert newest_glibc(files) <= OLDEST_GLIBC


def test_it_renders_models_stages_and_smoke_with_its_own_libraries_and_python(root, tmp_path):
    stage = make_usdz(root / "lib/smear/usd/bin/python", tmp_path)
    for scene in [root / "share/smear/assets/character.glb", stage, root / "share/smear/scenes/smoke.json"]:
        render(root / "bin/smear", scene, tmp_path, PYTHONHOME=str(tmp_path))
    assert not strangers(loaded_libraries(tmp_path), [root])


def test_it_has_the_licences_of_all_that_it_carries(root):
    assert (root / "share/doc/smear/LICENSE").read_text() == (SOURCE / "LICENSE").read_text()
    assert not unlicensed((root / "lib/smear").glob("lib*"), root / "share/doc/smear/licences")
    python = root / "lib/smear/usd"
    for name in ["python", "bzip2", "libexpat", "libffi", "liblzma", "libmpdec", "libuuid", "libzlib"]:
        assert any(python.glob(f"share/licences/{name}-*/*")), name
    for name in ["usd_core", "materialx", "numpy"]:
        assert any(python.glob(f"lib/*/site-packages/{name}-*.dist-info/licenses/LICENSE*")), name
