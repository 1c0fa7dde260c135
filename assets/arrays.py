"""Writes the example arrays into the working directory. It needs NumPy."""

import numpy as np


def write_flag() -> None:
    """A sheet that waves through half a second."""
    v, u = np.mgrid[0:1:7j, 0:1:13j]
    times = np.linspace(0, 0.5, 7)
    points = [np.stack([2 * u, v, 0.25 * u * np.sin(7 * u - 4 * np.pi * time)], -1).reshape(-1, 3) for time in times]
    first = (13 * np.arange(6)[:, None] + np.arange(12)).reshape(-1, 1)
    np.savez_compressed(
        "flag.npz",
        points=np.array(points, "f4"),
        times=times,
        faces=first + [0, 1, 14, 13],
        material_indices=first[:, 0] // 26 % 2,
    )


def write_ring() -> None:
    """Twelve places on a circle, each turned to face its centre."""
    angles = np.arange(12) * np.pi / 6
    matrices = np.tile(np.eye(4), (12, 1, 1))
    matrices[:, 0, 0] = matrices[:, 2, 2] = np.cos(angles)
    matrices[:, 0, 2], matrices[:, 2, 0] = np.sin(angles), -np.sin(angles)
    matrices[:, :3, 3] = 2 * matrices[:, :3, 2]
    np.savez("ring.npz", matrices=matrices, indices=np.arange(12) % 2)


def write_fur() -> None:
    """Strands on a ball of radius 1, which gather into tufts and sweep down and back. The face, at +Z, is cropped."""
    count, random = 14_000, np.random.default_rng(5)
    roots = random.normal(size=(count, 3))
    roots /= np.linalg.norm(roots, axis=1, keepdims=True)
    tufts = np.argmax(roots @ roots[:260].T, axis=1)
    face = np.clip((roots @ (0, 0.25, 0.97) - 0.6) / 0.3, 0, 1)
    lengths = (0.62 - 0.48 * face) * random.uniform(0.75, 1.1, count)
    sweeps = (0, -0.3, -0.55) + random.normal(scale=0.22, size=(260, 3))[tufts] + 1.3 * (roots[tufts] - roots)
    sweeps += random.normal(scale=0.08, size=(count, 3))
    along = np.linspace(0, 1, 4)[:, None, None]
    points = roots + lengths[:, None] * (along * roots + along**2 * sweeps)
    np.savez_compressed(
        "fur.npz",
        points=points.swapaxes(0, 1).reshape(-1, 3).astype("f2"),
        radii=np.tile(np.array([0.011, 0.009, 0.006, 0.002], "f2"), count),
        curve_sizes=np.full(count, 4, "u1"),
    )


if __name__ == "__main__":
    write_fur()
    write_flag()
    write_ring()
