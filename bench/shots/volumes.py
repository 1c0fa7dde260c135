"""Races the smear program that the argument names against Cycles, on a cloud and on a spot light in fog."""

import math
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector
from renderers import Cycles, Smear
from scores import SAMPLES, compare, results

CLOUD = Path(__file__).resolve().parents[2] / "assets/smoke.vdb"
# The centre of that file's voxels, and the most scatterings.
CLOUD_CENTER, DEPTH = (1, 1, 1), 16


def aim(thing: Any, direction: Vector) -> None:
    thing.rotation_euler = direction.to_track_quat("-Z", "Y").to_euler()


def start(eye: Vector, target: Vector, sky: tuple[float, float, float]) -> dict[str, Any]:
    """Each of these functions builds its part in Blender, and returns it as smear's JSON. Z is up in both."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.object.camera_add(location=eye)
    camera = bpy.context.scene.camera = bpy.context.object
    aim(camera, target - eye)
    camera.data.sensor_fit, camera.data.angle_y = "VERTICAL", math.radians(35)
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.node_tree.nodes["Background"].inputs["Color"].default_value = (*sky, 1)
    view = {"look_from": eye[:], "look_at": target[:], "vup": [0, 0, 1], "vfov": 35}
    return {"camera": view, "environment": {"color": sky}}


def fill(thing: Any, sigma_s: float, g: float) -> dict[str, Any]:
    material = bpy.data.materials.new("medium")
    thing.data.materials.append(material)
    tree = material.node_tree
    tree.nodes.remove(tree.nodes["Principled BSDF"])
    scatter = tree.nodes.new("ShaderNodeVolumeScatter")
    scatter.inputs["Color"].default_value = (sigma_s, sigma_s, sigma_s, 1)
    scatter.inputs["Anisotropy"].default_value = g
    tree.links.new(scatter.outputs[0], tree.nodes["Material Output"].inputs["Volume"])
    if thing.type == "VOLUME":
        tree.links.new(tree.nodes.new("ShaderNodeVolumeInfo").outputs["Density"], scatter.inputs["Density"])
    return {"sigma_s": sigma_s, "g": g}


def cloud() -> dict[str, Any]:
    shot = start(Vector((1, -2.2, 1.2)), Vector(CLOUD_CENTER), (0.2, 0.35, 0.7))
    toward_sun = Vector((-1, -0.4, 1))
    bpy.ops.object.light_add(type="SUN")
    aim(bpy.context.object, -toward_sun)
    bpy.context.object.data.energy = 4
    shot["environment"]["sun"] = {"direction": toward_sun[:], "irradiance": 4}
    bpy.ops.object.volume_import(filepath=str(CLOUD), use_sequence_detection=False)
    medium = fill(bpy.context.object, 12, 0.5) | {"file": str(CLOUD), "translate": CLOUD_CENTER}
    return shot | {"media": {"cloud": medium}, "atmosphere": "cloud"}


def beam() -> dict[str, Any]:
    shot = start(Vector((0, -9, 1.6)), Vector((0, 0, 2)), (0, 0, 0))
    lamp, ball, size = Vector((-3, 1, 4.5)), Vector((0, 0, 1.8)), 20
    bpy.ops.object.light_add(type="SPOT", location=lamp)
    aim(bpy.context.object, ball - lamp)
    light = bpy.context.object.data
    light.energy, light.spot_size, light.spot_blend = 300 * 4 * math.pi, math.radians(40), 0
    spot = {"type": "spot", "intensity": 300, "inner_angle": 20, "outer_angle": 20}
    bpy.ops.mesh.primitive_plane_add(size=size - 1)
    floor = [[x * (size - 1) / 2, y * (size - 1) / 2, 0] for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    bpy.ops.mesh.primitive_cube_add(size=0.8, location=ball)
    bpy.ops.mesh.primitive_cube_add(size=size)
    shot["media"] = {"fog": fill(bpy.context.object, 0.05, 0.4)}
    shot["materials"] = {"white": {"albedo": 0.8}}
    shot["graph"] = [
        spot | {"transform": {"translate": lamp[:], "aim": {"target": "block"}}},
        {"type": "quad", "vertices": floor, "material": "white"},
        {"type": "box", "name": "block", "size": 0.8, "material": "white", "transform": {"translate": ball[:]}},
        {"type": "box", "size": size, "material": "null", "inside_medium": "fog"},
    ]
    return shot


def main(program: str) -> None:
    print(f"Blender {bpy.app.version_string}", file=results)
    with tempfile.TemporaryDirectory() as name:
        for build in (cloud, beam):
            smear, cycles = Smear(program, Path(name), build(), DEPTH), Cycles(Path(name), True, DEPTH)
            ours, theirs = (
                [render(SAMPLES, seed, False) for seed in (1, 2)] for render in (smear.render, cycles.render)
            )
            compare(f"{build.__name__}, Cycles", ours, theirs)


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
