"""Hair, points and displacement, against Cycles' pictures of them."""

import bpy
import numpy as np
import pytest

from studio import Tree, add, assert_like_cycles, geometry_nodes, key, link, lit_floor, material, matte, setting, shaded


def tuft(look, count=150):
    random, steps = np.random.default_rng(1), np.linspace(0, 1, 5)[:, None]
    roots = random.uniform(-1.5, 1.5, (count, 1, 3)) * (1, 1, 0)
    points = roots + steps * (0, 0, 1.6) + steps**2 * random.uniform(-0.6, 0.6, (count, 1, 3))
    hair = bpy.data.hair_curves.new("hair")
    hair.add_curves([5] * count)
    hair.attributes["position"].data.foreach_set("vector", points.ravel())
    hair.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", np.tile(0.05 - 0.04 * steps[:, 0], count))
    hair.materials.append(look)
    return link(hair)


def info(kind, *outputs):
    return lambda tree: tree("Emission", tree("CombineXYZ", *(tree(kind, out=name) for name in outputs)))


HAIR = {
    "colour": lambda tree: tree("BsdfHairPrincipled", (0.7, 0.3, 0.1), model="CHIANG"),
    "melanin": lambda tree: tree(
        "BsdfHairPrincipled", model="CHIANG", parametrization="MELANIN", Melanin=0.4, Coat=0.5
    ),
    "reflection": lambda tree: tree("BsdfHair", (0.7, 0.3, 0.1)),
    "transmission": lambda tree: tree("BsdfHair", (0.7, 0.3, 0.1), component="Transmission"),
    "matte": lambda tree: tree("BsdfDiffuse", (0.1, 0.6, 0.1)),
    "info": info("HairInfo", "Intercept", "Random", "Length"),
    "generated": lambda tree: tree("Emission", tree("VectorMath", tree("TexCoord"), operation="ABSOLUTE")),
}


@pytest.mark.parametrize(
    ("name", "shape"), [*((name, "RIBBONS") for name in HAIR), ("colour", "THICK"), ("matte", "THICK_LINEAR")]
)
def test_hair_curves(scene, name, shape):
    lit_floor(scene)
    tuft(material(HAIR[name]))
    scene.cycles_curves.shape, scene.cycles.samples = shape, 128
    # Cycles gives that lobe no light samples from behind a strand's normal, though its BSDF samples go there.
    assert_like_cycles(0.15 if name == "reflection" else 0.1)


def test_hair_that_deforms_blurs(scene):
    def bend(tree, geometry):
        sway = tree("Math", tree("GeometryNodeInputSceneTime", out=1), 1.5, -1.5, operation="MULTIPLY_ADD")
        offset = tree("CombineXYZ", tree("Math", sway, tree("GeometryNodeSplineParameter"), operation="MULTIPLY"))
        return tree("GeometryNodeSetPosition", geometry, Offset=offset)

    geometry_nodes(tuft(material(info("HairInfo", "Is Strand", "Random")), 12), bend)
    scene.world = shaded(bpy.data.worlds.new("world"), lambda tree: tree("Background", 0.1))
    setting(scene.render, use_motion_blur=True, motion_blur_shutter=1)
    scene.cycles.samples = 256
    assert_like_cycles()


def test_particle_hair_with_children_on_a_moving_emitter(scene):
    lit_floor(scene)
    ball = add("ico_sphere", matte(), (0, 0, 1), radius=0.6)
    ball.data.materials.append(material(HAIR["info"]))
    fur = ball.modifiers.new("fur", "PARTICLE_SYSTEM").particle_system.settings
    setting(fur, type="HAIR", count=20, hair_length=0.8, material=2, radius_scale=0.08, shape=0.3)
    setting(fur, child_type="INTERPOLATED", rendered_child_count=5, roughness_endpoint=0.3)
    key(ball, "location", {0: (-1, 0, 1), 2: (1, 0, 1)})
    scene.render.use_motion_blur, scene.cycles.samples = True, 128
    assert_like_cycles()


@pytest.mark.parametrize(
    "shader",
    [
        info("PointInfo", "Radius", "Random"),
        lambda tree: tree("BsdfMetallic", (1, 0.7, 0.5)),
        lambda tree: tree("AddShader", tree("Emission", 0.5), tree("BsdfTransparent")),
        lambda tree: tree("BsdfGlass", (0.5, 1, 0.5)),
    ],
)
def test_point_clouds(scene, shader):
    def scatter(tree, geometry):
        points = tree("GeometryNodeMeshToPoints", geometry, Radius=0.3)
        output = tree("GeometryNodeSetMaterial", points)
        output.node.inputs["Material"].default_value = material(shader)
        return output

    lit_floor(scene)
    geometry_nodes(add("ico_sphere", matte(), (0, 0, 1.4), subdivisions=1), scatter)
    scene.cycles.samples = 256
    assert_like_cycles()


@pytest.mark.parametrize("is_adaptive", [False, True])
@pytest.mark.parametrize("method", ["BUMP", "DISPLACEMENT", "BOTH"])
def test_displacement(scene, method, is_adaptive):
    lit_floor(scene)
    look = setting(matte(), displacement_method=method)
    tree = Tree(look.node_tree)
    offset = tree("Displacement", tree("TexNoise", Scale=2, Detail=0), Scale=0.7)
    look.node_tree.links.new(offset, look.node_tree.get_output_node("CYCLES").inputs["Displacement"])
    cube = add("cube", look, (0, 0, 1.2), size=2.4)
    cube.data.shade_smooth()
    setting(cube.modifiers.new("smooth", "SUBSURF"), render_levels=4, use_adaptive_subdivision=is_adaptive)
    assert_like_cycles()
