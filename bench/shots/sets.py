"""The shots, built in Blender from generated assets. Each is seen at frame 12."""

import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import textures
from mathutils import Euler, Vector

Point = tuple[float, float, float]
FRAME = 12


def principled(color: Any, roughness: Any = None, normal: Any = None, metallic: float = 0) -> Any:
    material = bpy.data.materials.new(color.name)
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    shader = nodes["Principled BSDF"].inputs
    shader["Metallic"].default_value = metallic

    def texture(image: Any) -> Any:
        node = nodes.new("ShaderNodeTexImage")
        node.image = image
        return node.outputs

    colors = texture(color)
    link(colors["Color"], shader["Base Color"])
    if roughness is None:
        link(colors["Alpha"], shader["Alpha"])
        return material
    link(texture(roughness)["Color"], shader["Roughness"])
    tilt = nodes.new("ShaderNodeNormalMap")
    link(texture(normal)["Color"], tilt.inputs["Color"])
    link(tilt.outputs[0], shader["Normal"])
    return material


def place(data: Any, at: Point = (0, 0, 0), parent: Any = None) -> Any:
    thing = bpy.data.objects.new("thing", data)
    thing.location, thing.parent = at, parent
    bpy.context.scene.collection.objects.link(thing)
    return thing


def add_quads(corners: list[Vector], material: Any, repeats: float = 1) -> None:
    mesh = bpy.data.meshes.new("quads")
    mesh.from_pydata(corners, [], [range(i, i + 4) for i in range(0, len(corners), 4)])
    uvs = [0, 0, repeats, 0, repeats, repeats, 0, repeats] * (len(corners) // 4)
    mesh.uv_layers.new().data.foreach_set("uv", uvs)
    mesh.materials.append(material)
    place(mesh)


def smooth(material: Any) -> Any:
    """Finishes the shape that was added last."""
    bpy.ops.object.shade_smooth()
    bpy.context.object.data.materials.append(material)
    return bpy.context.object


def begin(folder: Path, sun_height: float, look_from: Point, look_at: Point) -> Any:
    """Starts a shot with a sky and a tiled floor, and returns its camera."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 0, 24
    scene.world = bpy.data.worlds.new("sky")
    nodes = scene.world.node_tree.nodes
    sky = nodes.new("ShaderNodeTexEnvironment")
    sky.image = textures.sky(folder, sun_height)
    scene.world.node_tree.links.new(sky.outputs[0], nodes["Background"].inputs["Color"])
    square = [Vector((30 * x, 30 * y, 0)) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    add_quads(square, principled(*textures.surface_maps(folder, "floor", (0.8, 0.75, 0.7), 1)), 15)
    scene.camera = place(bpy.data.cameras.new("camera"), look_from)
    scene.camera.data.lens = 35
    scene.camera.rotation_euler = (Vector(look_at) - Vector(look_from)).to_track_quat("-Z", "Y").to_euler()
    return scene.camera


def product(folder: Path) -> None:
    """Smooth mapped shapes, of glazed clay and of metal."""
    begin(folder, 0.8, (0, -5.5, 2.4), (0, 0, 0.6))
    for x, tint, metallic in ((-1.7, (0.9, 0.4, 0.3), 0), (0, (1, 0.9, 0.6), 1), (1.7, (0.3, 0.5, 0.9), 0)):
        material = principled(*textures.surface_maps(folder, f"ball{x}", tint, 3), metallic=metallic)
        bpy.ops.mesh.primitive_uv_sphere_add(segments=128, ring_count=64, radius=0.75, location=(x, 0.4, 0.75))
        smooth(material)
        bpy.ops.mesh.primitive_torus_add(major_radius=0.45, minor_radius=0.16, location=(x, -1.1, 0.16))
        smooth(material)


def bushes(folder: Path) -> None:
    """20,000 cut-out leaves."""
    begin(folder, 0.7, (0, -8, 2.2), (0, 0, 1))
    chance = random.Random(1)
    corners = []
    for _ in range(10):
        centre = Vector((chance.uniform(-5, 5), chance.uniform(-2, 5), 1.1))
        for _ in range(2000):
            stem = centre + Vector([chance.gauss(0, 0.5) for _ in range(3)])
            turn = Euler([chance.uniform(0, math.tau) for _ in range(3)]).to_matrix()
            corners += [stem + turn @ Vector((x, y, 0)) * 0.08 for x, y in ((-1, 0), (1, 0), (1, 3), (-1, 3))]
    add_quads(corners, principled(textures.leaf(folder)))


def foxes(folder: Path) -> None:
    """Twelve running skins under a low sun."""
    begin(folder, 0.25, (2.5, -4.5, 1.6), (0, 0, 0.5))
    for number in range(12):
        bpy.ops.import_scene.gltf(filepath=str(Path(__file__).parents[2] / "assets/character.glb"))
        roots = [thing for thing in bpy.context.selected_objects if thing.parent is None]
        spot = place(None, (number % 4 * 1.2 - 1.8, number // 4 * 1.6 - 1.2, 0))
        for root in roots:
            root.parent = spot


def carousel(folder: Path) -> None:
    """1,000 parts and the camera on one turning parent."""
    camera = begin(folder, 0.6, (0, -8, 2.6), (0, 0, 1.2))
    hub = camera.parent = place(None)
    for frame in range(25):
        hub.rotation_euler.z = frame * 0.12
        hub.keyframe_insert("rotation_euler", frame=frame)
    meshes = []
    for metallic, tint in enumerate(((0.9, 0.3, 0.3), (1, 0.9, 0.7))):
        bpy.ops.mesh.primitive_torus_add(major_segments=12, minor_segments=6, major_radius=0.16, minor_radius=0.07)
        model = smooth(principled(*textures.surface_maps(folder, f"part{metallic}", tint, 7), metallic=metallic))
        meshes.append(model.data)
        bpy.data.objects.remove(model)
    for number in range(1000):
        angle, level = number % 100 * math.tau / 100, number // 100
        radius = 3.6 - 0.25 * level
        part = place(meshes[number % 2], (radius * math.cos(angle), radius * math.sin(angle), 0.3 * level + 0.3), hub)
        part.rotation_euler = (number, 0, angle)


STILL: list[Callable[[Path], None]] = [product, bushes]
MOVING: list[Callable[[Path], None]] = [foxes, carousel]
