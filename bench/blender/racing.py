"""What the races that are built in Blender share. The first argument is the program."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "blender"))
import smear_blender

PROGRAM = Path(sys.argv[1]).resolve()
REPORT = os.fdopen(os.dup(1), "w", buffering=1)
SAMPLES = 64


class Nodes:
    """`nodes("Math", a, b, operation="ADD")` gives the first output of a new node. Capitalised keys are inputs."""

    def __init__(self) -> None:
        self.material = bpy.data.materials.new("graph")
        self.tree = self.material.node_tree

    def __call__(self, kind: str, *inputs: Any, **values: Any) -> Any:
        node = self.tree.nodes.new("ShaderNode" + kind)
        for name, value in values.items():
            if name.islower():
                setattr(node, name, value)
        sockets = [socket for socket in node.inputs if socket.enabled]
        for socket, value in [
            *zip(sockets, inputs),
            *((node.inputs[k], v) for k, v in values.items() if not k.islower()),
        ]:
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = value
        return next(socket for socket in node.outputs if socket.enabled)

    def ramp(self, factor: Any, *stops: tuple[float, tuple[float, ...]]) -> Any:
        output = self("ValToRGB", factor)
        for element, (place, color) in zip(output.node.color_ramp.elements, stops):
            element.position, element.color = place, (*color, 1)
        return output

    def shade(self, color: Any, roughness: Any, height: Any) -> Any:
        shader = self.tree.nodes["Principled BSDF"]
        for name, value in (
            ("Base Color", color),
            ("Roughness", roughness),
            ("Normal", self("Bump", Height=height, Distance=0.01)),
        ):
            self.tree.links.new(value, shader.inputs[name])
        return self.material


def stage(distance: float) -> Any:
    bpy.ops.wm.read_factory_settings()
    scene = bpy.context.scene
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.ops.mesh.primitive_plane_add(size=100)
    scene.camera.location = scene.camera.location.normalized() * distance
    scene.camera.location.z += 1
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (0.3, 0.35, 0.4, 1)
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", 320, 180
    scene.render.image_settings.file_format, scene.render.image_settings.color_depth = "OPEN_EXR", "32"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    return scene


def pixels_of(file: Path) -> Any:
    return np.array(bpy.data.images.load(str(file)).pixels[:]).reshape(-1, 4)[:, :3]


def sampling(render: Callable[[int, int, Path], Any], folder: Path) -> tuple[float, float]:
    """The seconds beyond those of one sample, and the relative variance between two seeds."""

    def seconds(samples: int, seed: int) -> float:
        start = time.perf_counter()
        render(samples, seed, folder / f"{seed}.exr")
        return time.perf_counter() - start

    start = min(seconds(1, 0) for _ in range(2))
    whole = statistics.median(seconds(SAMPLES, seed) for seed in (1, 2, 3))
    a, b = (pixels_of(folder / f"{seed}.exr") for seed in (1, 2))
    return whole - start, float(((a - b) ** 2 / 2 / (((a + b) / 2) ** 2 + 0.01)).mean())


def in_cycles(samples: int, seed: int, file: Path) -> None:
    scene = bpy.context.scene
    scene.cycles.samples, scene.cycles.seed, scene.render.filepath = samples, seed, str(file)
    bpy.ops.render.render(write_still=True)


def in_smear(folder: Path) -> tuple[float, float]:
    smear_blender.export_scene(folder / "scene.json", range(1, 2))

    def render(samples: int, seed: int, file: Path) -> None:
        options = [f"--spp={samples}", f"--seed={seed}", "--frame=1", "--overwrite", "--quiet", "-o", str(file)]
        subprocess.run([str(PROGRAM), "render", str(folder / "scene.json"), *options], check=True)

    return sampling(render, folder)
