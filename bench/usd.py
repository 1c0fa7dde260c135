"""How long large stages take to reach their first pixel. Run it with the Python of scripts/get-usd."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from pxr import Gf, Usd, UsdGeom, UsdLux, Vt

BOUND_SECONDS = 5
RANDOM = np.random.default_rng(1)


def add_pebble(stage: Usd.Stage, path: str) -> UsdGeom.Mesh:
    """Each has a shape of its own."""
    mesh = UsdGeom.Mesh.Define(stage, path)
    points = np.vstack([np.eye(3), -np.eye(3)]) * RANDOM.uniform(0.2, 0.4, (6, 1))
    mesh.CreatePointsAttr(Vt.Vec3fArray.FromNumpy(points))
    mesh.CreateFaceVertexCountsAttr([3] * 8)
    mesh.CreateFaceVertexIndicesAttr([0, 1, 2, 1, 3, 2, 3, 4, 2, 4, 0, 2, 1, 0, 5, 3, 1, 5, 4, 3, 5, 0, 4, 5])
    mesh.CreateSubdivisionSchemeAttr("none")
    return mesh


def instances(stage: Usd.Stage) -> None:
    count, crowd = 1_000_000, UsdGeom.PointInstancer.Define(stage, "/Crowd")
    crowd.CreatePrototypesRel().SetTargets([add_pebble(stage, f"/Crowd/P{i}").GetPath() for i in range(4)])
    crowd.CreateProtoIndicesAttr(Vt.IntArray.FromNumpy(RANDOM.integers(4, size=count, dtype=np.int32)))
    crowd.CreatePositionsAttr(Vt.Vec3fArray.FromNumpy(RANDOM.uniform(-1, 1, (count, 3)) * [400, 2, 400]))
    turns = RANDOM.normal(size=(count, 4))
    crowd.CreateOrientationsAttr(Vt.QuathArray.FromNumpy(turns / np.linalg.norm(turns, axis=1, keepdims=True)))


def prims(stage: Usd.Stage) -> None:
    for i in range(10_000):
        add_pebble(stage, f"/Row{i // 100}/P{i}").AddTranslateOp().Set(Gf.Vec3d(i % 100 - 50, 0, -(i // 100)))


def seconds_for(program: str, fill: Callable[[Usd.Stage], None]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        stage = Usd.Stage.CreateNew(file := str(Path(folder, "shot.usdc")))
        fill(stage)
        UsdGeom.Camera.Define(stage, "/Camera").AddTranslateOp().Set(Gf.Vec3d(0, 6, 20))
        UsdLux.DomeLight.Define(stage, "/Sky")
        stage.Save()
        command = [program, "render", file, "--size=160x90", "--spp=1", "--denoise=off", "--quiet", "-o", file + ".png"]
        times = []
        for _ in range(3):
            start = time.perf_counter()
            subprocess.run(command, check=True)
            times.append(time.perf_counter() - start)
        return median(times)


if __name__ == "__main__":
    for name, fill in (("a million point instances", instances), ("10,000 meshes, each different", prims)):
        seconds = seconds_for(sys.argv[1], fill)
        print(
            f"{name}: {seconds:.1f} s to the first picture{'' if seconds <= BOUND_SECONDS else ', which misses the bound'}"
        )
