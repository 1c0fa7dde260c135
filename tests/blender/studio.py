"""Builds small Blender scenes, and renders them with Cycles and with smear."""

import os
import subprocess
from pathlib import Path

import bpy
import numpy as np
import smear_blender
from mathutils import Vector

PROGRAM = Path(os.environ.get("SMEAR", Path(__file__).parents[2] / "build/smear")).resolve()


def setting(owner, **values):
    for name, value in values.items():
        setattr(owner, name, value)
    return owner


def link(data, location=(0, 0, 0), **values):
    thing = setting(bpy.data.objects.new(data.name if data else "empty", data), location=location, **values)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def aim(thing, location, target=(0, 0, 0)):
    turn = (Vector(location) - Vector(target)).to_track_quat("Z", "Y").to_euler()
    return setting(thing, location=location, rotation_euler=turn)


def empty_scene():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = setting(bpy.context.scene, frame_start=1, frame_end=1)
    setting(scene.render, engine="CYCLES", resolution_x=48, resolution_y=32, use_compositing=False)
    setting(scene.cycles, samples=64, use_denoising=False, use_adaptive_sampling=False)
    setting(scene.render.image_settings, file_format="OPEN_EXR", color_mode="RGBA", color_depth="32")
    scene.camera = aim(link(bpy.data.cameras.new("camera")), (0, -7, 3), (0, 0, 0.5))
    return scene


def feed(tree, socket, value):
    if isinstance(value, bpy.types.NodeSocket):
        tree.links.new(value, socket)
    elif socket.type == "RGBA":
        socket.default_value = (*(value if isinstance(value, tuple) else [value] * 3), 1)
    else:
        socket.default_value = value[0] if socket.type == "VALUE" and isinstance(value, tuple) else value


class Tree:
    """`tree("Math", a, b, operation="ADD")` makes a node and gives an output. Capitalised keys are inputs."""

    def __init__(self, tree):
        self.tree = tree

    def __call__(self, kind, *inputs, out=0, **values):
        node = self.tree.nodes.new(kind if "Node" in kind else "ShaderNode" + kind)
        setting(node, **{name: value for name, value in values.items() if name.islower()})
        sockets = [socket for socket in node.inputs if socket.enabled]
        for socket, value in zip(sockets, inputs):
            feed(self.tree, socket, value)
        for name, value in values.items():
            if not name.islower():
                feed(self.tree, next(one for one in sockets if one.name == name.replace("_", " ")), value)
        outputs = [socket for socket in node.outputs if socket.enabled]
        return outputs[out] if isinstance(out, int) else next(one for one in outputs if one.name == out)


def shaded(owner, shader):
    """`shader(tree)` gives the surface of a material, a lamp or a world."""
    tree = owner.node_tree
    tree.links.new(shader(Tree(tree)), tree.get_output_node("CYCLES").inputs["Surface"])
    return owner


def material(shader):
    return shaded(bpy.data.materials.new("material"), shader)


def matte(color=(0.7, 0.2, 0.1)):
    return material(lambda tree: tree("BsdfDiffuse", color))


def glow(color=1.0):
    return material(lambda tree: tree("Emission", color))


def add(kind, look, location=(0, 0, 0), **options):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(location=location, **options)
    bpy.context.object.data.materials.append(look)
    return bpy.context.object


def lamp(kind, energy, location=(-2, -3, 4), **values):
    return aim(link(setting(bpy.data.lights.new("lamp", kind), energy=energy, **values)), location)


def lit_floor(scene):
    scene.world = shaded(bpy.data.worlds.new("world"), lambda tree: tree("Background", (0.2, 0.25, 0.3)))
    lamp("AREA", 200, size=2)
    return add("plane", matte(0.6), size=9)


def geometry_nodes(thing, make):
    """`make(tree, geometry)` gives the result."""
    group = bpy.data.node_groups.new("nodes", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    tree = Tree(group)
    group.links.new(make(tree, tree("NodeGroupInput")), group.nodes.new("NodeGroupOutput").inputs[0])
    thing.modifiers.new("nodes", "NODES").node_group = group
    return thing


def key(owner, name, values, interpolation="LINEAR"):
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)
    for curve in smear_blender.export.fcurves_of(owner.id_data):
        for point in curve.keyframe_points if curve.data_path.endswith(name) else ():
            point.interpolation = interpolation


def read(file):
    """RGBA as it is stored, with rows running upward."""
    image = bpy.data.images.load(str(Path(file).resolve()))
    image.colorspace_settings.is_data, image.alpha_mode = True, "CHANNEL_PACKED"
    pixels = np.array(image.pixels[:], "f4").reshape(image.size[1], image.size[0], 4)
    bpy.data.images.remove(image)
    return pixels


def by_engine(engine):
    scene = bpy.context.scene
    setting(scene.render, engine=engine, filepath=str(Path("still.exr").resolve()))
    bpy.ops.render.render(write_still=True)
    return read(scene.render.filepath)


def smear(*words, status=0, **options):
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def by_export(losses=()):
    frame = bpy.context.scene.frame_current
    assert (found := smear_blender.export_scene("shot.json", range(frame - 1, frame + 2))) == list(losses), found
    assert smear("render", "shot.json", f"--frame={frame}", "--quiet", "-o", "export.exr").stderr == ""
    return read("export.exr")


def save(name="shot.blend"):
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(name).resolve()), copy=True)
    return name


def difference(ours, theirs, block=4):
    """The worst block's, over the mean brightness."""
    a, b = (
        np.minimum(one, 4).reshape(-1, block, one.shape[1] // block, block, 4).mean((1, 3)) for one in (ours, theirs)
    )
    return np.abs(a - b)[..., :3].mean(axis=2).max() / max(b[..., :3].mean(), 0.01)


def assert_like_cycles(tolerance=0.1, block=4):
    ours, theirs = by_export(), by_engine("CYCLES")
    assert theirs[..., :3].std() > 0.01
    assert (found := difference(ours, theirs, block)) < tolerance, found


def children():
    """The processes that this one has started and not seen end."""
    return [pid for task in Path("/proc/self/task").iterdir() for pid in (task / "children").read_text().split()]
