"""Run by Blender: renders flat.json, from cycles.cpp, with two seeds."""

import json
import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

Json = dict[str, Any]

# The shutter spans this many frames, so that every pose of an object falls on a whole one.
SHUTTER_FRAMES = 128
SHADERS = ["ShaderNodeBsdfDiffuse", "ShaderNodeBsdfGlossy", "ShaderNodeBsdfGlass"]


def make_material(source: Json) -> Any:
    material = bpy.data.materials.new("material")
    material.use_nodes = True
    tree = material.node_tree
    emits = any(source["emission"])
    shader = tree.nodes.new("ShaderNodeEmission" if emits else SHADERS[source["kind"]])
    shader.inputs["Color"].default_value = [*source["emission" if emits else "albedo"], 1]
    for socket, key in (("Roughness", "roughness"), ("IOR", "ior")):
        if socket in shader.inputs:
            shader.inputs[socket].default_value = source[key]
    if source["kind"] > 0:
        shader.distribution = "GGX"
    tree.links.new(shader.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    return material


def make_mesh(text: str) -> Any:
    rows = [line.split() for line in text.splitlines()]
    mesh = bpy.data.meshes.new("mesh")
    vertices = [[float(x) for x in row[1:]] for row in rows if row[0] == "v"]
    mesh.from_pydata(vertices, [], [[int(i) - 1 for i in row[1:]] for row in rows if row[0] == "f"])
    return mesh


def make_sphere() -> Any:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=6)
    bpy.ops.object.shade_smooth()
    mesh = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    return mesh


def add_object(source: Json, mesh: Any) -> None:
    node = bpy.data.objects.new("object", mesh)
    bpy.context.scene.collection.objects.link(node)
    node.rotation_mode = "QUATERNION"
    segments = len(source["poses"]) - 1
    for step, pose in enumerate(source["poses"]):
        node.location, node.rotation_quaternion, node.scale = pose
        for channel in ("location", "rotation_quaternion", "scale") if segments else ():
            node.keyframe_insert(channel, frame=step * SHUTTER_FRAMES // segments)
    node.cycles.use_motion_blur = segments > 0
    node.cycles.use_deform_motion = False
    node.cycles.motion_steps = max(segments.bit_length() - 1, 1)


def add_camera(flat: Json) -> None:
    camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    camera.data.sensor_fit = "VERTICAL"
    camera.data.clip_end = 1e4
    camera.data.angle_y = math.radians(flat["vfov"])
    back = (Vector(flat["look_from"]) - Vector(flat["look_at"])).normalized()
    right = Vector((0, 1, 0)).cross(back).normalized()
    camera.matrix_world = Matrix((right, back.cross(right), back)).transposed().to_4x4()
    camera.location = flat["look_from"]
    bpy.context.scene.collection.objects.link(camera)
    bpy.context.scene.camera = camera


def configure(flat: Json) -> None:
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = flat["sky"]
    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = flat["size"]
    render.image_settings.file_format = "OPEN_EXR"
    render.use_motion_blur = any(len(source["poses"]) > 1 for source in flat["objects"])
    render.motion_blur_shutter = SHUTTER_FRAMES
    scene.frame_current = SHUTTER_FRAMES // 2
    cycles.samples = flat["samples"]
    cycles.pixel_filter_type = "BOX"
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = cycles.light_sampling_threshold = 0
    for kind in ("max", "diffuse", "glossy", "transmission"):
        setattr(cycles, f"{kind}_bounces", flat["depth"] - 1)


def main() -> None:
    flat = json.loads(Path("flat.json").read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    materials = [make_material(source) for source in flat["materials"]]
    meshes: dict[tuple[int | None, int, int], Any] = {}
    for source in flat["objects"]:
        # Cycles 3.4 draws dark patches on instances of one mesh that differ in their number of poses.
        key = (source["mesh"], source["material"], len(source["poses"]))
        if key not in meshes:
            meshes[key] = make_sphere() if source["mesh"] is None else make_mesh(flat["meshes"][source["mesh"]])
            meshes[key].materials.append(materials[source["material"]])
        add_object(source, meshes[key])
    add_camera(flat)
    configure(flat)
    for seed in (0, 1):
        bpy.context.scene.cycles.seed = seed
        bpy.context.scene.render.filepath = str(Path(f"cycles-{seed}.exr").resolve())
        bpy.ops.render.render(write_still=True)


main()
