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


if __name__ == "__main__":
    write_flag()
    write_ring()
