"""Surfaces and the limits on light paths, against Cycles' pictures of them."""

import bpy
import pytest

from studio import (
    add,
    assert_like_cycles,
    by_engine,
    by_export,
    difference,
    lamp,
    lit_floor,
    material,
    matte,
    setting,
    shaded,
)


def white_world():
    return shaded(bpy.data.worlds.new("world"), lambda tree: tree("Background", (1, 1, 1)))


SURFACES = {
    "plastic": lambda tree: tree("BsdfPrincipled", (0.05, 0.1, 0.6), Roughness=0.3, Specular_IOR_Level=0.8),
    "solid glass": lambda tree: tree("BsdfPrincipled", (0.3, 0.6, 1), Roughness=0.2, Transmission_Weight=1),
    "glossy": lambda tree: tree("BsdfAnisotropic", (0.9, 0.6, 0.2), 0.6, distribution="GGX"),
    "glass": lambda tree: tree("BsdfGlass", (1, 0.5, 0.4), 0.2),
}


@pytest.mark.parametrize(
    ("surface", "settings"),
    [
        *((name, {}) for name in SURFACES),
        ("solid glass", {"caustics_refractive": False, "caustics_reflective": False}),
        ("glossy", {"caustics_reflective": False, "film_exposure": 1.6}),
        ("glass", {"diffuse_bounces": 0, "glossy_bounces": 0, "transmission_bounces": 1}),
        ("plastic", {"sample_clamp_indirect": 0.02, "sample_clamp_direct": 2}),
    ],
)
def test_surfaces_and_light_paths(scene, surface, settings):
    lit_floor(scene)
    add("uv_sphere", material(SURFACES[surface]), (0, 0, 1.01)).data.shade_smooth()
    # The lamp's glint within rough glass is found by few paths.
    setting(scene.cycles, samples=2048 if "glass" in surface else 256, **settings)
    assert_like_cycles(0.08)


@pytest.mark.parametrize("kind", ["BsdfPrincipled", "BsdfToon"])
def test_diffuse_light_keeps_a_normal_that_leans_far(scene, kind):
    lamp("SUN", 3, (5, -3, 3))
    add("uv_sphere", material(lambda tree: tree(kind, Normal=tree("NormalMap", Color=(1, 0.2, 0.9)))), radius=1.7)
    assert_like_cycles(0.3, 8)


@pytest.mark.parametrize(
    ("kind", "inputs"),
    [
        ("BsdfAnisotropic", {"Roughness": 0}),
        ("BsdfGlass", {"Roughness": 0}),
        ("BsdfGlass", {"Roughness": 0.4}),
        ("BsdfPrincipled", {"Transmission_Weight": 0.5}),
    ],
)
def test_a_normal_that_leans_far_loses_the_same_light(scene, kind, inputs):
    scene.world = white_world()
    look = material(lambda tree: tree(kind, Normal=tree("NormalMap", Color=(0.75, 0.35, 0.95)), **inputs))
    add("uv_sphere", look, radius=1.7).data.shade_smooth()
    assert_like_cycles(0.06, 8)


def test_metal_with_glass_elsewhere_loses_light_as_metal(scene):
    def inlaid(tree):
        glassy = tree("Math", tree("TexChecker", Scale=2, out="Factor"), 0.5, operation="LESS_THAN")
        metallic, normal = tree("Math", 1, glassy, operation="SUBTRACT"), tree("NormalMap", Color=(0.75, 0.35, 0.95))
        return tree("BsdfPrincipled", Roughness=0, Metallic=metallic, Transmission_Weight=glassy, Normal=normal)

    scene.world = white_world()
    add("uv_sphere", material(inlaid), radius=1.7, segments=12, ring_count=6).data.shade_smooth()
    assert_like_cycles(0.06, 8)


def test_sheen_keeps_a_normal_that_leans_far(scene):
    lamp("SUN", 3, (5, -3, 3))

    def cloth(tree):
        normal = tree("NormalMap", Color=(0.75, 0.35, 0.95))
        return tree("BsdfPrincipled", (0.1, 0.02, 0.02), Sheen_Weight=1, Normal=normal)

    add("uv_sphere", material(cloth), radius=1.7).data.shade_smooth()
    assert_like_cycles(0.7, 8)


def test_velvet_from_behind_its_normal(scene):
    scene.world = white_world()
    normal = {"Color": (1, 0.2, 0.9)}
    look = material(lambda tree: tree("BsdfSheen", Normal=tree("NormalMap", **normal), distribution="ASHIKHMIN"))
    add("uv_sphere", look, radius=1.7)
    assert_like_cycles(0.15, 8)


@pytest.mark.parametrize("node", ["Bump", "Displacement"])
def test_bumps_are_hollows_from_behind(scene, node):
    def hilly(tree):
        height = tree("TexNoise", Scale=2, Detail=0)
        return (
            tree("BsdfDiffuse", Normal=tree("Bump", Height=height, Distance=1))
            if node == "Bump"
            else tree("BsdfDiffuse")
        )

    lamp("SUN", 3, (5, -3, 3))
    look = material(hilly)
    if node == "Displacement":
        nodes, raised = look.node_tree.nodes, look.node_tree.nodes.new("ShaderNodeDisplacement")
        raised.inputs["Scale"].default_value = 1
        look.node_tree.links.new(nodes["Noise Texture"].outputs[0], raised.inputs["Height"])
        look.node_tree.links.new(raised.outputs[0], nodes["Material Output"].inputs["Displacement"])
    add("plane", look, size=5).data.flip_normals()
    assert_like_cycles(0.1, 8)


@pytest.mark.parametrize(
    ("color", "inputs"),
    [
        ((1, 0.5, 0.1), {"Thin_Wall": True, "Transmission_Weight": 1, "Roughness": 0}),
        (0.1, {"IOR": 0.7, "Roughness": 0.2}),
        ((2, 1.5, 0.1), {"Metallic": 0.5}),
        (0.1, {"Coat_Weight": 1, "Coat_Tint": (1, 0.5, 0.2), "Emission_Strength": 0.5}),
    ],
    ids=["thin wall", "index under 1", "brighter than white", "glow under a coat"],
)
def test_the_principled_surface_at_its_edges(scene, color, inputs):
    scene.world = white_world()
    add("uv_sphere", material(lambda tree: tree("BsdfPrincipled", color, **inputs)), radius=1.7)
    assert difference(by_engine("SMEAR"), by_engine("CYCLES"), 8) < 0.06


def test_smooth_glass_with_few_faces(scene):
    scene.world = shaded(bpy.data.worlds.new("world"), lambda tree: tree("TexChecker", Scale=1.5))
    add("cube", material(lambda tree: tree("BsdfGlass")), rotation=(0, 0, 0.7), size=2.6).data.shade_smooth()
    assert_like_cycles(0.06, 8)


def test_transparent_bounces(scene):
    lit_floor(scene)
    scene.cycles.transparent_max_bounces = 3
    film = material(lambda tree: tree("BsdfTransparent", 0.9))
    for i in range(5):
        add("plane", film, (0.4 * i - 1, 0.1 * i, 1), rotation=(1.2, 0, 0), size=2.5)
    assert_like_cycles()


def test_shadows_that_are_not_transparent(scene):
    lit_floor(scene)
    for x, shader in (
        (-1.2, lambda tree: tree("BsdfPrincipled", Alpha=0.3)),
        (1.2, lambda tree: tree("BsdfTransparent")),
    ):
        add("cube", setting(material(shader), use_transparent_shadow=False), (x, 0, 1.1))
    assert_like_cycles()


def test_a_polished_principled_surface_sends_singular_rays(scene):
    scene.world = shaded(
        bpy.data.worlds.new("world"), lambda tree: tree("Background", 1, tree("LightPath", out="Is Singular Ray"))
    )
    add("uv_sphere", material(lambda tree: tree("BsdfPrincipled", Metallic=0.5, Roughness=0)), radius=1.7)
    assert_like_cycles()


def test_glass_behind_a_window_of_one_face(scene):
    scene.world = shaded(bpy.data.worlds.new("world"), lambda tree: tree("TexChecker", Scale=1.5))
    glass = material(lambda tree: tree("BsdfGlass", 0.8))
    add("plane", glass, (0, -3, 1.5), rotation=(1.3, 0, 0), size=6)
    add("uv_sphere", glass, radius=1.5).data.shade_smooth()
    assert_like_cycles(0.06, 8)


def test_filter_glossy_dims_what_a_mirror_throws(scene):
    scene.world = white_world()
    add("plane", matte(0.8), size=9)
    add("plane", material(lambda tree: tree("BsdfAnisotropic", 1, Roughness=0)), (0, 0, 3.2), size=9)
    assert_like_cycles(0.04, 8)


def test_a_glowing_veil_covers_only_what_it_stops(scene):
    scene.render.film_transparent = True
    add("cube", material(lambda tree: tree("AddShader", tree("Emission"), tree("BsdfTransparent", 0.9))), size=3)
    ours, theirs = (picture[10:20, 18:30, 3] for picture in (by_export(), by_engine("CYCLES")))
    assert ours.mean() == pytest.approx(theirs.mean(), abs=0.01)
    assert ours.min() >= 0
