"""Shaders, lamps, visibility and volumes, against Cycles' pictures of them."""

from pathlib import Path

import bpy
import pytest

from studio import Tree, add, assert_like_cycles, lamp, link, lit_floor, material, matte, setting, shaded

PEACH, RED = (0.9, 0.6, 0.4), (0.7, 0.2, 0.1)


def principled(**values):
    return lambda tree: tree("BsdfPrincipled", PEACH, **values)


def subsurface(method):
    return principled(subsurface_method=method, Subsurface_Weight=1, Subsurface_Scale=0.4)


def dents(tree):
    return tree("Bump", Height=tree("TexNoise", Scale=4, Detail=0), Distance=0.5)


SHADERS = {
    "steep bumps": lambda tree: tree("BsdfDiffuse", 1, Normal=dents(tree)),
    "steep bumps in metal": lambda tree: tree("BsdfAnisotropic", 1, 0.5, Normal=dents(tree)),
    "metal that leans out of sight": lambda tree: tree(
        "BsdfAnisotropic", 1, 0.5, Normal=tree("NormalMap", 1, (0.9, 0.9, 0.6))
    ),
    "random walk": subsurface("RANDOM_WALK"),
    "skin": subsurface("RANDOM_WALK_SKIN"),
    "burley": subsurface("BURLEY"),
    "subsurface node": lambda tree: tree("SubsurfaceScattering", PEACH, 0.3),
    "brushed": principled(Metallic=1, Roughness=0.4, Anisotropic=0.8, Anisotropic_Rotation=0.1),
    "film": principled(Metallic=0.5, Thin_Film_Thickness=400),
    "coat and sheen": principled(
        Coat_Weight=1, Coat_Roughness=0.3, Coat_IOR=2, Coat_Tint=(0.3, 0.9, 1), Sheen_Weight=1
    ),
    "beckmann": lambda tree: tree("BsdfAnisotropic", PEACH, 0.4, 0.5, distribution="BECKMANN"),
    "ashikhmin": lambda tree: tree("BsdfAnisotropic", PEACH, 0.5, distribution="ASHIKHMIN_SHIRLEY"),
    "toon": lambda tree: tree("BsdfToon", RED, 0.6, 0.2),
    "leaf": lambda tree: tree("MixShader", 0.5, tree("BsdfDiffuse", RED, 1), tree("BsdfTranslucent", PEACH)),
    "holdout": lambda tree: tree("MixShader", 0.5, tree("BsdfDiffuse", RED), tree("Holdout")),
}


@pytest.mark.parametrize("name", SHADERS)
def test_shaders(scene, name):
    lit_floor(scene)
    add("uv_sphere", material(SHADERS[name]), (0, 0, 1.01)).data.shade_smooth()
    scene.cycles.samples = 256
    assert_like_cycles()


def linked_lamp(_, cube):
    receivers = bpy.data.collections.new("receivers")
    receivers.objects.link(cube)
    lamp("POINT", 400, (2, -3, 2)).light_linking.receiver_collection = receivers


def profiled_lamp(*_):
    text = bpy.data.texts.new("profile")
    text.write("IESNA\nTILT=NONE\n1 -1 1 4 3 1 2 0 0 0\n1 1 10\n0 20 50 90\n0 90 180\n9 7 1 0\n9 2 6 0\n9 9 4 0\n")
    shaded(lamp("POINT", 200, (1, -2, 3)).data, lambda tree: tree("Emission", 1, tree("TexIES", ies=text)))


def coloured_catcher(floor, _):
    floor.data.materials[0] = matte((0.1, 0.9, 0.9))
    floor.is_shadow_catcher = True


def fast_gi(*_):
    setting(bpy.context.scene.cycles, use_fast_gi=True, ao_bounces_render=1)
    setting(bpy.context.scene.world.light_settings, distance=0.5, ao_factor=3)


def squashed_normal_map(_, cube):
    tilted = material(lambda tree: tree("BsdfDiffuse", 1, Normal=tree("NormalMap", 1, (0.8, 0.3, 0.9))))
    cube.data.materials[0], cube.scale = tilted, (3, 0.3, -1)


def squashed_tangent(*_):
    look = material(
        lambda tree: tree("Emission", tree("VectorMath", tree("Tangent", direction_type="UV_MAP"), (1,) * 3))
    )
    setting(add("uv_sphere", look, (0, -2, 1)), scale=(2, 0.3, 1)).data.shade_smooth()


SETS = {
    "squashed normal map": squashed_normal_map,
    "squashed tangent": squashed_tangent,
    "fast GI": fast_gi,
    "world without an output": lambda *_: bpy.context.scene.world.node_tree.nodes.clear(),
    "material without an output": lambda _, cube: cube.data.materials[0].node_tree.nodes.clear(),
    "lamp without an output": lambda *_: lamp("POINT", 300, (2, -2, 2)).data.node_tree.nodes.clear(),
    "disc with a spread": lambda *_: lamp("AREA", 60, (2, -2, 3), shape="ELLIPSE", size=2, size_y=1, spread=1),
    "oval spot": lambda *_: setting(lamp("SPOT", 500, (2, -2, 3), spot_size=0.5), scale=(2, 0.7, 1)),
    "lamp without shadows": lambda *_: lamp("POINT", 300, (2, 2, 2), use_shadow=False),
    "lamp without diffuse": lambda *_: setting(lamp("POINT", 300, (2, -2, 2)), visible_diffuse=False),
    "linked lamp": linked_lamp,
    "profiled lamp": profiled_lamp,
    "no shadow": lambda _, cube: setting(cube, visible_shadow=False),
    "holdout": lambda _, cube: setting(cube, is_holdout=True),
    "coloured catcher": coloured_catcher,
}


@pytest.mark.parametrize("name", SETS)
def test_lamps_and_visibility(scene, name):
    SETS[name](lit_floor(scene), add("cube", matte(), (0, 0, 1), size=1.4))
    scene.cycles.samples = 128
    assert_like_cycles()


def filled(owner, shader):
    tree = owner.node_tree
    output = tree.get_output_node("CYCLES")
    if isinstance(owner, bpy.types.Material):
        tree.links.remove(output.inputs["Surface"].links[0])
    tree.links.new(shader(Tree(tree)), output.inputs["Volume"])
    return owner


def noise(tree):
    return tree("MapRange", tree("TexNoise", Scale=3), 0.4, 0.7)


def fire(tree):
    heat = tree("Math", noise(tree), 2200, operation="MULTIPLY")
    return tree("VolumePrincipled", Density=0.5, Blackbody_Intensity=1, Temperature=heat)


def glowing_smoke(tree):
    return tree("VolumePrincipled", PEACH, Density=3, Emission_Strength=tree("VolumeInfo", out="Density"))


@pytest.mark.parametrize(
    "shader", [fire, lambda tree: tree("VolumeScatter", PEACH, tree("Math", noise(tree), 4, operation="MULTIPLY"), 0.4)]
)
def test_volumes_in_meshes(scene, shader):
    lit_floor(scene)
    add("cube", filled(bpy.data.materials.new("gas"), shader), (0, 0, 1.1))
    setting(scene.cycles, samples=128, volume_bounces=2)
    assert_like_cycles()


@pytest.mark.parametrize("shader", [None, lambda tree: tree("VolumePrincipled", PEACH, Density=6), glowing_smoke])
def test_volume_objects(scene, shader):
    lit_floor(scene)
    volume = setting(bpy.data.volumes.new("smoke"), filepath=str(Path(__file__).parents[2] / "assets/smoke.vdb"))
    if shader:
        volume.materials.append(filled(bpy.data.materials.new("smoke"), shader))
    link(volume, (-1.5, -1, -0.3), scale=(1.6, 1.2, 1.3))
    scene.cycles.samples = 128
    assert_like_cycles()


def test_a_volume_in_the_world(scene):
    lit_floor(scene)
    filled(scene.world, lambda tree: tree("VolumeScatter", 1, 0.05))
    lamp("SPOT", 1500, (3, 0, 3), spot_size=0.5)
    scene.cycles.samples = 256
    assert_like_cycles(0.15)
