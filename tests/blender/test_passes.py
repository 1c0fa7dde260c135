"""The engine's passes, against those of Cycles."""

import subprocess
from pathlib import Path

import bpy
import numpy as np
import pytest
import smear_blender

from studio import Tree, add, by_engine, difference, glow, lamp, link, lit_floor, material, matte, read, setting

KINDS = ("Diffuse", "Glossy", "Transmission")
SWITCHES = (
    "mist uv object_index material_index emit environment ambient_occlusion cryptomatte_object cryptomatte_material"
)


def painted():
    look = material(lambda tree: tree("BsdfPrincipled", (0.8, 0.3, 0.1), Roughness=0.4))
    tree = Tree(look.node_tree)
    for name, socket, value in (("tint", "Color", tree("TexChecker")), ("wear", "Value", tree("TexNoise"))):
        node = setting(look.node_tree.nodes.new("ShaderNodeOutputAOV"), aov_name=name)
        look.node_tree.links.new(value, node.inputs[socket])
    return setting(look, pass_index=3)


def fog():
    look = bpy.data.materials.new("fog")
    output = look.node_tree.get_output_node("CYCLES")
    look.node_tree.links.remove(output.inputs["Surface"].links[0])
    look.node_tree.links.new(Tree(look.node_tree)("VolumeScatter", 1, 1.5), output.inputs["Volume"])
    return look


@pytest.fixture
def layer(scene):
    """A view layer with every pass."""
    layer, floor = scene.view_layers[0], lit_floor(scene)
    for name in ("key", "sky", "sun", "neon", "unused"):
        layer.lightgroups.add(name=name)
    for name, kind in (("tint", "COLOR"), ("wear", "VALUE")):
        setting(layer.aovs.add(), name=name, type=kind)
    bpy.data.objects["lamp"].lightgroup, scene.world.lightgroup = "key", "sky"
    # Small lamps would be found through the glass by so few paths that noise or a clamp would decide the passes.
    lamp("SUN", 1, (3, -2, 3), angle=0.8).lightgroup = "sun"
    lamp("POINT", 150, (1, -2, 4.5), shadow_soft_size=1)
    scene.world.mist_settings.depth, floor.pass_index = 8, 5
    add("cube", painted(), (-1.5, 0, 0.8), size=1.5).parent = link(None, name="crate")
    add("uv_sphere", material(lambda tree: tree("BsdfGlass", (0.6, 0.9, 0.7), 0.3)), (0.3, -1, 0.8), radius=0.7)
    add("cube", material(lambda tree: tree("BsdfAnisotropic", (0.9, 0.7, 0.3), 0.3)), (1.8, 0.5, 0.7), size=1.3)
    add("cube", glow((2, 1, 0.5)), (0, 2, 1.6), size=0.8).lightgroup = "neon"
    pane = add("plane", material(lambda tree: tree("BsdfGlass", (0.9, 0.7, 0.7), 0.5)), (-0.3, 1.2, 2.6), size=1.2)
    pane.rotation_euler.x = 1.4
    add("cube", matte((0.8, 0, 0)), (-1.2, -2, 0.3), size=0.5)
    names = [f"{kind.lower()}_{part}" for kind in KINDS for part in ("direct", "indirect", "color")]
    setting(layer, **{"use_pass_" + name: True for name in [*names, *SWITCHES.split(), "cryptomatte_asset"]})
    setting(layer.cycles, use_pass_volume_direct=True, use_pass_volume_indirect=True, denoising_store_passes=True)
    setting(scene.cycles, samples=256, volume_bounces=2, sample_clamp_indirect=0)
    return layer


class Multilayer:
    def __init__(self, engine):
        render, self.file = bpy.context.scene.render, engine + ".exr"
        setting(render.image_settings, media_type="MULTI_LAYER_IMAGE", use_exr_interleave=True)
        setting(render, engine=engine, filepath=str(Path(self.file).resolve()))
        bpy.ops.render.render(write_still=True)

    def __call__(self, name, letters="RGB"):
        channels = ",".join(f"{to}=ViewLayer.{name}.{own}" for to, own in zip("RGB", letters * 3))
        subprocess.run(["oiiotool", self.file, "--ch", channels, "-o", "one.exr"], check=True)
        return read("one.exr")

    def mattes(self):
        lines = subprocess.run(["oiiotool", "--info", "-v", self.file], capture_output=True, text=True, check=True)
        return {line.strip() for line in lines.stdout.splitlines() if "cryptomatte/" in line and "manifest" not in line}


def mean_difference(ours, theirs):
    a, b = (np.minimum(one[..., :3], 4).reshape(8, 4, 12, 4, 3).mean((1, 3)) for one in (ours, theirs))
    assert np.abs(b).max() > 0
    return np.abs(a - b).sum() / np.abs(b).sum()


def test_each_is_like_that_of_cycles(layer):
    ours, theirs = Multilayer("SMEAR"), Multilayer("CYCLES")
    plain = {f"{kind} Color": "RGB" for kind in KINDS}
    plain |= dict.fromkeys(["Emission", "Environment", "Ambient Occlusion", "tint"], "RGB")
    plain |= {"Combined_" + name: "RGB" for name in ("key", "sky", "sun", "neon")}
    plain |= {"Mist": "Z", "UV": "UVA", "wear": "X", "Object Index": "X"}
    found = {name: mean_difference(ours(name, letters), theirs(name, letters)) for name, letters in plain.items()}
    # Light alone is all noise at an edge, where it has been divided by next to no colour.
    for kind in KINDS:
        for name in (kind + " Direct", kind + " Indirect"):
            found[name] = mean_difference(*(one(name) * one(kind + " Color") for one in (ours, theirs)))
    assert not {name: share for name, share in found.items() if share > 0.08}
    assert not ours("Combined_unused")[..., :3].any()

    # At an edge, Cycles has the material of its first sample.
    assert (ours("Material Index", "X") == theirs("Material Index", "X"))[..., 0].mean() > 0.96
    assert ours.mattes() == theirs.mattes()
    for name in ("CryptoObject00", "CryptoMaterial00", "CryptoAsset00"):
        a, b = ours(name, "rg"), theirs(name, "rg")
        assert (a[..., 0] == b[..., 0]).mean() > 0.98, name
        assert np.abs(a - b)[..., 1].mean() < 0.02, name
    # Below the horizon at the left, there is only the matte floor.
    for name, letters in (("Albedo", "RGB"), ("Normal", "XYZ"), ("Depth", "Z")):
        a, b = (one("Denoising " + name, letters)[:4, :8] for one in (ours, theirs))
        assert a == pytest.approx(b, rel=0.02, abs=0.02), name


def test_those_of_volumes_are_like_those_of_cycles(layer):
    add("cube", fog(), (0, -2.5, 1.6), size=1.2)
    ours, theirs = Multilayer("SMEAR"), Multilayer("CYCLES")
    for name in ("Volume Direct", "Volume Indirect", "Diffuse Color"):
        assert mean_difference(ours(name), theirs(name)) < 0.08, name


@pytest.mark.parametrize("denoises", [False, True])
def test_the_compositor_rebuilds_the_picture_from_them(scene, layer, denoises):
    add("cube", fog(), (0, -2.5, 1.6), size=1.2)
    setting(scene.cycles, samples=8, use_denoising=denoises)
    whole = by_engine("SMEAR")
    group = scene.compositing_node_group = bpy.data.node_groups.new("rebuild", "CompositorNodeTree")
    group.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    tree, passes = Tree(group), group.nodes.new("CompositorNodeRLayers").outputs

    def mixed(blend, a, b):
        return tree("Mix", 1, a, b, data_type="RGBA", blend_type=blend)

    total = mixed("ADD", passes["Emission"], passes["Environment"])
    total = mixed("ADD", total, mixed("ADD", passes["Volume Direct"], passes["Volume Indirect"]))
    for kind in KINDS:
        light = mixed("ADD", passes[kind + " Direct"], passes[kind + " Indirect"])
        total = mixed("ADD", total, mixed("MULTIPLY", light, passes[kind + " Color"]))
    group.links.new(total, group.nodes.new("NodeGroupOutput").inputs[0])
    setting(scene.render, use_compositing=True, compositor_device="CPU")
    assert difference(by_engine("SMEAR"), whole, 1) < 1e-3


def test_an_export_says_that_it_leaves_them_out(layer):
    assert "the choice of passes is left out; give --passes" in smear_blender.export_scene("shot.json")
