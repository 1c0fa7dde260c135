"""Writes smoke.vdb here, and the tests' grids. It needs Debian's python3-openvdb."""

import gzip
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def billows(side: int, seed: int, roughness: float) -> NDArray[np.float64]:
    """Noise of unit variance in a cube, whose detail fades as that power of its frequency."""
    frequency = np.sqrt(sum(axis**2 for axis in np.meshgrid(*[np.fft.fftfreq(side, 1 / side)] * 3, indexing="ij")))
    spectrum = np.fft.fftn(np.random.default_rng(seed).normal(size=(side,) * 3)) / np.maximum(frequency, 3) ** roughness
    noise: NDArray[np.float64] = np.fft.ifftn(spectrum).real
    return noise / float(noise.std())


def puff(side: int) -> NDArray[np.float32]:
    """The density of a ball of smoke that about fills a cube."""
    radius = np.sqrt(sum(axis**2 for axis in np.meshgrid(*[np.linspace(-1, 1, side)] * 3, indexing="ij")))
    density = np.clip((0.66 - radius + 0.15 * billows(side, 1, 2.3)) * 9, 0, 1) * np.clip((1 - radius) * 8, 0, 1)
    return np.ascontiguousarray(density, np.float32)


def grid_of(vdb: Any, name: str, values: NDArray[Any], voxel: float, corner: tuple[int, int, int] = (0, 0, 0)) -> Any:
    grid = vdb.Vec3SGrid() if values.ndim == 4 else vdb.FloatGrid()
    grid.copyFromArray(np.ascontiguousarray(values, np.float32), corner)
    grid.name, grid.transform = name, vdb.createLinearTransform(voxel)
    return grid


def write_flows(vdb: Any, folder: Path) -> None:
    """A cube of smoke with a side of 1, whose velocity of (6, 3, 0) covers it alone, as each exporter stores that."""
    cube, flow = np.ones((8, 8, 8)), (6, 3, 0)
    density = grid_of(vdb, "density", cube, 1 / 8)
    vdb.write(str(folder / "flow-v.vdb"), [density, grid_of(vdb, "v", cube[..., None] * flow, 1 / 8)])
    parts = [grid_of(vdb, f"vel.{'xyz'[axis]}", cube * flow[axis], 1 / 8) for axis in range(3)]
    # Houdini's lie on the faces of the voxels.
    for axis, part in enumerate(parts):
        part.transform.translate(tuple(-np.eye(3)[axis] / 16))
    vdb.write(str(folder / "flow-split.vdb"), [density, *parts])
    wind = vdb.Vec3SGrid(flow)
    wind.name = "velocity"
    # A haze of 0.25, but for two voxels at opposite corners of that cube.
    haze = vdb.FloatGrid(0.25)
    haze.name, haze.transform = "haze", density.transform
    for corner in 0, 7:
        haze.getAccessor().setValueOn((corner,) * 3, 1)
    vdb.write(str(folder / "flow-background.vdb"), [density, wind, haze])


def write_scattered(vdb: Any, file: Path) -> None:
    """Each voxel has nodes of its own, so OpenVDB needs over 500 MB for this."""
    scattered = vdb.Vec3SGrid()
    scattered.name = "scattered"
    for place in np.ndindex(10, 10, 10):
        scattered.getAccessor().setValueOn(tuple(4096 * index for index in place), (1, 1, 1))
    vdb.write(str(file), [grid_of(vdb, "density", np.ones((8, 8, 8)), 1 / 8), scattered])
    file.with_suffix(".vdb.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))
    file.unlink()


def main(folder: Path) -> None:
    import pyopenvdb as vdb

    smoke = grid_of(vdb, "density", np.round(puff(64) * 64) / 64, 1 / 32)
    smoke.saveFloatAsHalf = True
    vdb.write(str(folder / "smoke.vdb"), [smoke])

    x, y, z = np.indices((12, 6, 3))
    ramp = grid_of(vdb, "density", 1 + x + 20 * y + 200 * z, 1, (-5, -2, 7))
    ramp.fill((16, 0, 0), (23, 7, 7), 3)
    ramp.transform = vdb.createLinearTransform([[0, 2, 0, 0], [1, 0, 0, 0], [0, 0, 3, 0], [10, 20, 30, 1]])
    velocity = grid_of(vdb, "velocity", np.ones((4, 4, 4, 3)) * [1, 2, 3], 1)
    shell = vdb.createLevelSetSphere(2)
    shell.name = "shell"
    vdb.write(str(folder.parent / "tests/formats/ramp.vdb"), [ramp, velocity, shell])
    write_flows(vdb, folder.parent / "tests/formats")
    write_scattered(vdb, folder.parent / "tests/formats/scattered.vdb")


if __name__ == "__main__":
    main(Path(__file__).resolve().parent)
