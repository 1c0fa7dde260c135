"""Each shader node, and random graphs of them, against Cycles."""

import math
import random
from itertools import product
from pathlib import Path

import bpy
import numpy as np
import pytest

from studio import (
    Tree,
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

TILE = 12


def choices(kind, name):
    return [item.identifier for item in getattr(bpy.types, "ShaderNode" + kind).bl_rna.properties[name].enum_items]


def place(tree, kind="Object"):
    return tree("TexCoord", out=kind)


def part(tree, axis):
    return tree("SeparateXYZ", place(tree), out=axis)


def shown(make):
    """It glows with signed values of any size."""

    def shader(tree):
        color = tree(
            "VectorMath",
            tree("VectorMath", make(tree), (0.4,) * 3, (0.3,) * 3, operation="MULTIPLY_ADD"),
            (0, 0, 0),
            operation="MAXIMUM",
        )
        return tree("Emission", tree("VectorMath", color, (1.5,) * 3, operation="MINIMUM"))

    return material(shader)


def assert_tiles_alike(scene, makers, tolerance=0.05):
    makers = list(makers)
    across = math.ceil(math.sqrt(len(makers)))
    for i, make in enumerate(makers):
        add("plane", shown(make), (2 * (i % across), 2 * (i // across), 0))
    aim(scene.camera, (across - 1, across - 1, 5), (across - 1, across - 1, 0))
    setting(scene.camera.data, type="ORTHO", ortho_scale=2 * across)
    setting(scene.render, resolution_x=TILE * across, resolution_y=TILE * across)
    scene.cycles.max_bounces = 0
    assert_like_cycles(tolerance, 3)


def each(kind, *inputs, out=0, **options):
    """A maker for each combination of the options that are lists. Inputs and options may be functions of the tree."""
    lists = {name: value if isinstance(value, list) else [value] for name, value in (options | {"out": out}).items()}

    def maker(values):
        def make(tree):
            def given(value):
                return value(tree) if callable(value) else value

            return tree(kind, *map(given, inputs), **{name: given(value) for name, value in zip(lists, values)})

        return make

    return [maker(values) for values in product(*lists.values())]


def x_of(tree):
    return part(tree, "X")


def y_of(tree):
    return part(tree, "Y")


def uv(tree):
    return place(tree, "UV")


def ramps():
    def ramp(mode, interpolation, out, tree):
        output = tree("ValToRGB", tree("Math", x_of(tree), 0.6, 0.5, operation="MULTIPLY_ADD"), out=out)
        own = setting(output.node.color_ramp, color_mode=mode, interpolation=interpolation)
        own.elements[0].position, own.elements[1].position = 0.1, 0.8
        own.elements.new(0.4).color = (0.1, 0.9, 0.3, 0.2)
        return output

    kinds = [("RGB", name, 0) for name in ("LINEAR", "EASE", "CONSTANT", "B_SPLINE", "CARDINAL")] + [
        ("RGB", "LINEAR", 1),
        ("HSV", "LINEAR", 0),
    ]
    return [lambda tree, kind=kind: ramp(*kind, tree) for kind in kinds]


def curves():
    def curve(kind, extend, tree):
        output = tree(kind, 0.9, place(tree))
        for i, own in enumerate(setting(output.node.mapping, extend=extend).curves):
            own.points.new(0.6, 0.2 + 0.2 * i)
        output.node.mapping.update()
        return output

    return [
        lambda tree, kind=kind: curve(*kind, tree)
        for kind in product(["FloatCurve", "RGBCurve", "VectorCurve"], ["EXTRAPOLATED", "HORIZONTAL"])
    ]


def picture(name="p.png", seed=0, alpha=False):
    name = str(Path(name).resolve())
    image = bpy.data.images.new(name, 5, 4, alpha=True)
    pixels = np.random.default_rng(seed).random((20, 4), "f4")
    pixels[:, 3] = np.round(pixels[:, 3]) if alpha else 1
    image.pixels = pixels.ravel()
    setting(image, filepath_raw=name, file_format="TIFF" if name.endswith(".tif") else "PNG").save()
    image = bpy.data.images.load(name)
    image.colorspace_settings.name = "sRGB" if alpha else "Non-Color"
    return image


def images():
    picture("u.1012.png", 1)
    tiled = setting(picture("u.1001.png"), source="TILED")
    if len(tiled.tiles) < 2:
        tiled.tiles.new(1012)

    def wide(tree):
        return tree("Mapping", uv(tree), Scale=(2, 2, 1))

    return [
        *each(
            "TexImage",
            place,
            image=picture(),
            interpolation=["Linear", "Closest", "Cubic"],
            extension=choices("TexImage", "extension"),
        ),
        *each("TexImage", place, image=picture("p.tif"), projection=["SPHERE", "TUBE"]),
        *each("TexImage", image=picture("a.png", alpha=True), interpolation="Closest", out=[0, 1]),
        *each("TexImage", wide, image=tiled),
        *each(
            "TexEnvironment",
            lambda tree: tree("Mapping", place(tree), Location=(0, 0, 0.4)),
            image=picture("e.png"),
            projection=choices("TexEnvironment", "projection"),
        ),
    ]


def grouped(tree):
    """An integer socket of a group, behind a reroute and a muted node."""
    group = bpy.data.node_groups.new("group", "ShaderNodeTree")
    group.interface.new_socket("n", in_out="INPUT", socket_type="NodeSocketInt")
    group.interface.new_socket("c", in_out="OUTPUT", socket_type="NodeSocketColor")
    inner = Tree(group)
    group.links.new(inner("CombineXYZ", inner("NodeGroupInput"), 1), group.nodes.new("NodeGroupOutput").inputs[0])
    muted = tree("Math", tree("Math", x_of(tree), 2.5, operation="MULTIPLY"), 9)
    muted.node.mute = True
    return tree("Math", tree("Group", tree("NodeReroute", muted), node_tree=group), 0)


def own_mapping(tree):
    output = tree("TexChecker", Scale=2)
    setting(
        output.node.texture_mapping,
        rotation=(0, 0, 0.5),
        scale=(1, 2, 1),
        translation=(0.1, 0.2, 0.3),
        mapping_x="Y",
        mapping_y="X",
    )
    return output


def repeated(tree):
    end = tree.tree.nodes.new("GeometryNodeRepeatOutput")
    start = tree.tree.nodes.new("GeometryNodeRepeatInput")
    start.pair_with_output(end)
    end.repeat_items.new("FLOAT", "x")
    start.inputs[0].default_value = 3
    tree.tree.links.new(x_of(tree), start.inputs["x"])
    tree.tree.links.new(tree("Math", start.outputs["x"], -1.2, 0.1, operation="MULTIPLY_ADD"), end.inputs["x"])
    return end.outputs["x"]


DIMENSIONS = ["1D", "2D", "3D", "4D"]
PATTERNS = {
    "noise": lambda: each(
        "TexNoise",
        noise_dimensions=DIMENSIONS,
        noise_type=choices("TexNoise", "noise_type"),
        Scale=1.5,
        Detail=1.4,
        Distortion=0.3,
        out="Color",
    ),
    "noise by its inputs": lambda: each(
        "TexNoise",
        noise_dimensions=["1D", "4D"],
        noise_type=["HYBRID_MULTIFRACTAL", "RIDGED_MULTIFRACTAL"],
        W=x_of,
        Detail=y_of,
        Offset=0.5,
        Gain=2,
        Scale=2,
    ),
    "voronoi": lambda: each(
        "TexVoronoi",
        voronoi_dimensions=DIMENSIONS[1:],
        feature=choices("TexVoronoi", "feature"),
        Scale=2,
        Randomness=0.8,
    ),
    "voronoi's outputs": lambda: (
        each(
            "TexVoronoi",
            voronoi_dimensions=["2D", "4D"],
            feature=["F2", "SMOOTH_F1"],
            out=[0, 1, 2],
            Scale=2,
            Detail=1.3,
            normalize=True,
        )
        + each("TexVoronoi", voronoi_dimensions="1D", feature=["F1", "SMOOTH_F1"], out=[0, 1, 2], W=x_of, Scale=1.5)
        + each("TexVoronoi", feature="DISTANCE_TO_EDGE", normalize=[True, False], Scale=2, Detail=1.3)
        + each("TexVoronoi", distance=choices("TexVoronoi", "distance"), normalize=True, Scale=2)
    ),
    "other patterns": lambda: (
        each(
            "TexWave",
            wave_type=["BANDS", "RINGS"],
            wave_profile=["SIN", "SAW", "TRI"],
            bands_direction="DIAGONAL",
            rings_direction="SPHERICAL",
            Scale=0.4,
            Distortion=2,
        )
        + each("TexMagic", turbulence_depth=[0, 4, 10], Scale=0.5, Distortion=0.8)
        + each("TexBrick", out=[0, 1], squash=0.7, offset_frequency=3, Scale=1, Mortar_Size=0.05, Mortar_Smooth=0.5)
        + each("TexChecker", out=[0, 1], Scale=3)
        + each("TexGradient", place, gradient_type=choices("TexGradient", "gradient_type"))
        + each("TexGabor", gabor_type=["2D", "3D"], out=[0, 1, 2], Scale=1, Anisotropy=0.5)
        + each(
            "TexWhiteNoise",
            lambda tree: tree("VectorMath", place(tree), operation="FLOOR"),
            noise_dimensions=DIMENSIONS[1:],
            out=1,
        )
    ),
    "math": lambda: each(
        "Math", x_of, lambda tree: tree("Math", y_of(tree), 1.4), 0.3, operation=choices("Math", "operation")
    ),
    "vector math": lambda: each(
        "VectorMath", place, (0.7, -0.4, 0.9), (0.1, 0.4, -0.3), operation=choices("VectorMath", "operation")
    ),
    "mix": lambda: (
        each("Mix", 0.7, uv, (0.3, 0.8, 0.5), data_type="RGBA", blend_type=choices("Mix", "blend_type"))
        + each("Mix", x_of, y_of, 0.5, clamp_factor=[True, False])
        + each("Mix", place, uv, (1, 2, 3), data_type="VECTOR", factor_mode="NON_UNIFORM")
        + each("MixRGB", x_of, uv, 0.9, blend_type="ADD", use_clamp=True)
    ),
    "colours": lambda: (
        each("HueSaturation", 0.8, 1.3, 0.7, 0.9, uv)
        + each("Gamma", uv, 0.5)
        + each("BrightContrast", uv, -0.1, 1)
        + each("Invert", x_of, uv)
        + each("RGBToBW", uv)
        + each("SeparateColor", uv, mode=["RGB", "HSV", "HSL"], out=[0, 1, 2])
        + each("CombineColor", uv, 0.8, 0.6, mode=["RGB", "HSV", "HSL"])
        + each("Blackbody", lambda tree: tree("Math", x_of(tree), 6000, 7000, operation="MULTIPLY_ADD"))
        + each("Wavelength", lambda tree: tree("Math", x_of(tree), 200, 580, operation="MULTIPLY_ADD"))
    ),
    "vectors": lambda: (
        each("Mapping", place, vector_type=choices("Mapping", "vector_type"), Rotation=(1, 2, 3), Scale=(2, -1, 0.5))
        + each(
            "VectorRotate",
            place,
            (0.2, 0.1, 0),
            rotation_type=choices("VectorRotate", "rotation_type")[:4],
            invert=[False, True],
            Angle=1,
        )
        + each("MapRange", x_of, 0.5, -0.5, 2, 0.1, interpolation_type=choices("MapRange", "interpolation_type"))
        + each("MapRange", place, (-1, 0, 1), (1, 1, -1), data_type="FLOAT_VECTOR")
        + each("Clamp", x_of, y_of, 0.2, clamp_type=["MINMAX", "RANGE"])
        + each("Normal", place, out=[0, 1])
        + each("CombineXYZ", y_of, x_of)
    ),
    "ramps and curves": lambda: ramps() + curves(),
    "images": images,
    "trees": lambda: [grouped, own_mapping, repeated],
}


@pytest.mark.parametrize("name", PATTERNS)
def test_patterns(scene, name):
    assert_tiles_alike(scene, PATTERNS[name]())


@pytest.mark.parametrize("seed", range(3))
def test_random_graphs(scene, seed):
    def graph(number, tree):
        pick, values = random.Random(100 * seed + number), [place(tree), uv(tree), x_of(tree)]

        def some():
            return pick.choice(values[-4:])

        kinds = [
            lambda: tree("TexNoise", some(), Scale=1, Detail=pick.uniform(0, 2), out=pick.randrange(2)),
            lambda: tree("TexVoronoi", some(), Scale=1, feature="SMOOTH_F1", out=pick.randrange(3)),
            lambda: tree("TexWave", some(), Scale=0.2, Distortion=some()),
            lambda: tree(
                "Math",
                some(),
                some(),
                0.5,
                operation=pick.choice(["ADD", "MULTIPLY", "SINE", "SMOOTH_MAX", "ARCTANGENT"]),
            ),
            lambda: tree(
                "VectorMath",
                some(),
                some(),
                operation=pick.choice(["SUBTRACT", "CROSS_PRODUCT", "DISTANCE", "MINIMUM"]),
            ),
            lambda: tree(
                "Mix",
                some(),
                some(),
                some(),
                data_type="RGBA",
                blend_type=pick.choice(["MIX", "SCREEN", "OVERLAY", "DIFFERENCE"]),
            ),
            lambda: tree("Mapping", some(), Location=some(), Rotation=some()),
            lambda: tree("ValToRGB", some()),
            lambda: tree("Invert", some(), some()),
        ]
        for _ in range(10):
            values.append(pick.choice(kinds)())
        return tree("VectorMath", values[-1], values[-2])

    assert_tiles_alike(scene, [lambda tree, number=number: graph(number, tree) for number in range(25)])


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
