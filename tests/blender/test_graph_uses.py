"""What graphs read of a scene, and graphs in worlds, lamps, surfaces and animations, against Cycles."""

import bpy
import numpy as np
import pytest
from graphs import choices, each, picture, place, shown, x_of

from studio import (
    add,
    aim,
    assert_like_cycles,
    by_engine,
    by_export,
    difference,
    geometry_nodes,
    key,
    lamp,
    link,
    lit_floor,
    material,
    matte,
    setting,
    shaded,
)

INPUTS = {
    "coordinates": lambda: (
        each("TexCoord", out=list(range(7)))
        + each("TexCoord", object=link(None, (1, 2, 0), rotation_euler=(1, 0, 1), scale=(2, 1, 3)), out="Object")
        + each("UVMap", uv_map=["", "second"])
    ),
    "geometry": lambda: (
        each("NewGeometry", out=list(range(9)))
        + each("Tangent", direction_type=["RADIAL", "UV_MAP"], axis="X")
        + each("Wireframe", 0.1)
    ),
    "objects": lambda: (
        each("ObjectInfo", out=list(range(6)))
        + each("Attribute", attribute_name=["heat", "none"], out=2)
        + each("Attribute", attribute_type="OBJECT", attribute_name=["tint", "location"])
        + each("VertexColor", out=[0, 1])
    ),
    "views": lambda: (
        each("Fresnel", 2.5)
        + each("LayerWeight", 0.3, out=[0, 1])
        + each("CameraData")
        + each("LightPath", out=[0, 2])
        + each(
            "VectorTransform",
            (0.2, 0.5, -0.7),
            vector_type=["VECTOR", "NORMAL"],
            convert_from=["OBJECT", "CAMERA"],
            convert_to="WORLD",
        )
        + each("LightFalloff", 0.01, 3, out=2)
    ),
    "normals": lambda: (
        each(
            "Bump",
            Distance=0.2,
            Height=lambda tree: tree("TexNoise", Scale=3, Detail=1),
            invert=[False, True],
            Strength=0.8,
        )
        + each("NormalMap", 0.8, (0.8, 0.3, 0.9), space=choices("NormalMap", "space"))
        + each("Bevel", 0.3)
        + each("AmbientOcclusion", inside=[False, True], only_local=True)
        + each("Displacement", x_of, Scale=1)
        + each("TexImage", place, image=picture(), projection="BOX", projection_blend=[0, 0.4])
    ),
}


@pytest.mark.parametrize("name", INPUTS)
def test_inputs(scene, name):
    makers = INPUTS[name]()
    for i, make in enumerate(makers):
        head = add("monkey", shown(make), (i % 4 * 3 - 4.5, 0, i // 4 * 2.5 - 3), rotation=(0.2, 0.3, 0.4))
        setting(head, scale=(1.1,) * 3, color=(0.1, 0.9, 0.4, 0.6), pass_index=2)["tint"] = (0.9, 0.2)
        mesh = head.data
        mesh.shade_smooth()
        for values in (mesh.attributes.new("heat", "FLOAT", "FACE").data, mesh.uv_layers.new(name="second").uv):
            values.foreach_set(
                "value" if len(values) == 500 else "vector",
                np.linspace(0, 1, 500 if len(values) == 500 else 2 * len(values)),
            )
        paint = mesh.color_attributes.new("paint", "BYTE_COLOR", "CORNER")
        paint.data.foreach_set("color", np.tile([0.8, 0.1, 0.3, 0.5], len(paint.data)))
        mesh.attributes.default_color_name = "paint"
    aim(scene.camera, (0, -18, 1), (0, 0, 0.7))
    setting(scene.render, resolution_x=96, resolution_y=80)
    scene.cycles.max_bounces = 0
    assert_like_cycles(0.12)


def test_a_mesh_with_no_uvs_is_all_at_their_origin(scene):
    look = shown(lambda tree: tree("VectorMath", tree("TexCoord", out="UV"), (0.3, 0.3, 0.3)))
    add("cube", look, size=3, calc_uvs=False)
    assert_like_cycles()


def test_generated_coordinates_stick_to_a_bent_mesh(scene):
    head = add("monkey", shown(lambda tree: tree("TexChecker", Scale=3, Color1=(1, 2, 0), Color2=(0, 0, 2))), size=4)
    head.modifiers.new("twist", "SIMPLE_DEFORM").angle = 2
    assert_like_cycles()


def test_instances_and_particles_have_their_own_values(scene):
    looks = [
        shown(
            lambda tree: tree(
                "CombineXYZ",
                tree("ObjectInfo", out="Random"),
                tree("ParticleInfo", out="Random"),
                tree("ParticleInfo", out="Size"),
            )
        )
    ]
    cone = add("cone", looks[0], (0, 0, -50), radius1=0.5)
    geometry_nodes(
        add("grid", matte(), (-1.3, 0, 0), x_subdivisions=2, y_subdivisions=2),
        lambda tree, mesh: tree(
            "GeometryNodeInstanceOnPoints", mesh, Instance=tree("GeometryNodeObjectInfo", cone, out="Geometry")
        ),
    )
    settings = add("plane", matte(), (1.3, 0, 0)).modifiers.new("seeds", "PARTICLE_SYSTEM").particle_system.settings
    setting(
        settings,
        count=9,
        frame_start=1,
        frame_end=1,
        render_type="OBJECT",
        instance_object=cone,
        particle_size=0.8,
        size_random=0.5,
    )
    assert_like_cycles()


SKIES = {
    "multiple": lambda tree: tree(
        "Background", tree("TexSky", sun_elevation=0.5, sun_rotation=2.5, altitude=2000), 0.03
    ),
    "dusk": lambda tree: tree("Background", tree("TexSky", sun_elevation=0.02, aerosol_density=3), 0.1),
    "single": lambda tree: tree(
        "Background", tree("TexSky", sky_type="SINGLE_SCATTERING", sun_elevation=0.7, sun_size=0.2, air_density=2), 0.03
    ),
    "preetham": lambda tree: tree("Background", tree("TexSky", sky_type="PREETHAM", sun_direction=(0.6, 0, 0.8))),
    "clouds for the camera": lambda tree: tree(
        "MixShader", tree("LightPath"), tree("Background", (0.4, 0.3, 0.2)), tree("Background", tree("TexNoise", out=1))
    ),
}


@pytest.mark.parametrize("name", SKIES)
def test_worlds(scene, name):
    scene.world = shaded(bpy.data.worlds.new("world"), SKIES[name])
    add("plane", matte(0.5), size=5)
    add("cube", matte(), (0, 0, 0.6), size=1.2)
    aim(scene.camera, (0, -7, 1.5), (0, 0, 1.2))
    assert_like_cycles()


@pytest.mark.parametrize("kind", ["POINT", "SPOT", "AREA", "SUN"])
def test_lamps(scene, kind):
    add("plane", matte(0.6), size=9)

    def shader(tree):
        where = tree(
            "Mapping", place(tree, "UV" if kind == "AREA" else "Normal"), Location=(0.3, 0.2, 0), Scale=(3, 3, 0)
        )
        return tree(
            "Emission",
            tree("Blackbody", 3000) if kind == "SUN" else tree("VectorMath", where, (0, 0, 0), operation="MAXIMUM"),
        )

    light = lamp(kind, 2 if kind == "SUN" else 60, (0.3, -0.5, 1.2))
    setting(shaded(light.data, shader), **{"AREA": {"size": 2}, "SPOT": {"spot_size": 2}}.get(kind, {}))
    assert_like_cycles()


SURFACES = {
    "textured": lambda tree: tree(
        "BsdfPrincipled",
        tree("TexMagic"),
        tree("TexChecker", out=1),
        tree("TexNoise"),
        Coat_Weight=tree("TexGradient"),
        Normal=tree("Bump", Distance=0.03, Height=tree("TexNoise", Scale=4)),
    ),
    "mixed": lambda tree: tree(
        "MixShader", tree("LayerWeight"), tree("BsdfDiffuse", (0.8, 0.3, 0.1)), tree("BsdfAnisotropic", 0.9, 0.3)
    ),
    "cut out": lambda tree: tree(
        "MixShader", tree("TexChecker", Scale=2, out=1), tree("BsdfTransparent", (0.4, 0.9, 0.6)), tree("BsdfGlass")
    ),
    "added": lambda tree: tree("AddShader", tree("BsdfTransparent"), tree("Emission", tree("TexGradient"))),
}


@pytest.mark.parametrize("name", SURFACES)
def test_surfaces(scene, name):
    lit_floor(scene)
    add("uv_sphere", material(SURFACES[name]), (0, 0, 1.05)).data.shade_smooth()
    scene.cycles.samples = 256
    assert_like_cycles(0.12)


def test_an_animation_follows_keys_sequences_and_other_objects(scene):
    for frame in range(4):
        image = picture(f"s.{frame:03}.png", frame)
    other = link(None)
    key(other, "location", {1: (0, 0, 0), 2: (0.3, 0.2, 0)})

    def make(tree):
        output = tree("TexImage", tree("TexCoord", object=other, out="Object"), image=setting(image, source="SEQUENCE"))
        output.node.image_user.frame_duration = 3
        result = tree("VectorMath", output, operation="SCALE", Scale=1)
        key(result.node.inputs["Scale"], "default_value", {1: 1, 2: 2})
        return tree("VectorMath", result, tree("ObjectInfo", out="Color"))

    key(add("cube", shown(make), size=3), "color", {1: (1, 0, 0, 1), 2: (0, 0, 1, 1)})
    scene.frame_end = 2
    for frame in (1, 2):
        scene.frame_set(frame)
        assert difference(by_export(), by_engine("CYCLES")) < 0.1
