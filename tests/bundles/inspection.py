"""Checks that hold for each package of scripts/build-packages that carries its libraries."""

import os
import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).parents[2]
OLDEST_GLIBC = (2, 35)
# glibc and the C++ runtime.
SYSTEM = re.compile(r"ld-linux|lib(c|m|mvec|dl|rt|pthread|util|gcc_s|stdc\+\+)\.so")
# The licences that do not come from Debian, by the library that each covers.
OTHER_LICENCES = {"libOpenImageDenoise": "OpenImageDenoise/LICENSE.txt", "libexpat": "libexpat-*/COPYING"}


def package(pattern):
    (file,) = (SOURCE / "build-packages").glob(pattern)
    return file


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def binaries(*folders):
    def is_binary(file):
        with file.open("rb") as stream:
            return stream.read(4) == b"\x7fELF"

    return [file for folder in folders for file in folder.rglob("*") if file.is_file() and is_binary(file)]


def strangers(libraries, folders):
    """Those that are neither the system's nor in one of the folders."""
    return {
        library
        for library in libraries
        if not SYSTEM.match(Path(library).name)
        and not any(Path(library).resolve().is_relative_to(folder.resolve()) for folder in folders)
    }


def linked_libraries(files, **options):
    """The path of each, or its bare name if it is not found."""
    found = re.findall(r"(\S+) => (not found|.+(?= \(0x))", output_of("ldd", *files, **options))
    assert found
    return {name if path == "not found" else path for name, path in found}


def newest_glibc(files):
    return max((2, int(minor)) for minor in re.findall(r" GLIBC_2\.(\d+)", output_of("objdump", "-p", *files)))


def unlicensed(libraries, licences):
    """The names of the libraries that the folder of licences does not cover."""
    covered = {name for name, pattern in OTHER_LICENCES.items() if any(licences.glob(pattern))}
    for owner, files in re.findall(r"^(\S+) \(.*\): (.*)$", (licences / "INDEX.txt").read_text(), re.MULTILINE):
        assert (licences / owner / "copyright").stat().st_size > 0
        covered |= {file.split(".so")[0] for file in files.split()}
    assert (licences / "nlohmann-json3-dev/copyright").exists(), "a library of headers alone counts too"
    # Less what a wheel adds to a name, and what tells the denoiser's parts apart.
    names = {re.sub(r"smear-|-[0-9a-f]{8}|_core|_device_cpu", "", file.name.split(".so")[0]) for file in libraries}
    assert len(names) > 20
    return names - covered


def bare_environment(folder):
    """It has nothing on its PATH, and a broken oneTBB where Blender has its own. It logs the libraries that load."""
    (folder / "libtbb.so.12").write_text("not a library")
    return {
        "PATH": os.devnull,
        "HOME": str(folder),
        "LD_LIBRARY_PATH": str(folder),
        "LD_DEBUG": "libs",
        "LD_DEBUG_OUTPUT": str(folder / "loader"),
    }


def loaded_libraries(folder):
    """All that the processes of a `bare_environment` have loaded. A denoised render must be among them."""
    paths = {path for log in folder.glob("loader.*") for path in re.findall(r"calling init: (.+)", log.read_text())}
    assert {"libtbbmalloc", "libOpenImageDenoise_device_cpu"} <= {Path(path).name.split(".so")[0] for path in paths}
    return paths


def make_usdz(python, folder):
    file = folder / "fan.usdz"
    script = "import sys; from pxr import UsdUtils; assert UsdUtils.CreateNewUsdzPackage(*sys.argv[1:])"
    output_of(python, "-c", script, SOURCE / "assets/fan.usda", file)
    return file


def render(program, scene, folder, **variables):
    """Makes one denoised frame in a `bare_environment`."""
    picture = folder / f"{scene.stem}.png"
    options = ["--frame", "1", "--denoise", "--size", "32x18", "--spp", "2", "--quiet", "-o", picture]
    output_of(program, "render", scene, *options, env=bare_environment(folder) | variables)
    assert picture.read_bytes().startswith(b"\x89PNG")
