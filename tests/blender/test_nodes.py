"""Each shader node, and random graphs of them, against Cycles."""

import random
from itertools import product

import bpy
import pytest
from graphs import assert_tiles_alike, choices, each, picture, place, uv, x_of, y_of

from studio import (
    Tree,
    setting,
)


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
