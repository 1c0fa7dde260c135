"""The shader nodes of Blender that each have one node of smear."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .common import Fixed, Json


def snake(name: str) -> str:
    return "factor" if name == "Fac" else name.lower().replace(" ", "_")


@dataclass(frozen=True)
class Kind:
    """Sockets have Blender's names in snake case, but for those in `inputs` and `outputs`, by their identifiers."""

    name: str
    settings: Callable[[Any], Json] = lambda _: {}
    inputs: dict[str, str] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)
    # It has one output, whatever Blender calls it.
    is_single: bool = False

    def input_name(self, socket: Any) -> str:
        return self.inputs.get(socket.identifier) or snake(socket.name)

    def output_name(self, socket: Any) -> str:
        return self.outputs.get(socket.identifier) or snake(socket.name)


def words(**names: str) -> Callable[[Any], Json]:
    """For each key, the property that gives it."""

    def settings(node: Any) -> Json:
        values = {key: getattr(node, name) for key, name in names.items() if hasattr(node, name)}
        for key, value in values.items():
            if isinstance(value, str):
                values[key] = int(value[0]) if key == "dimensions" else value.lower()
        return values

    return settings


def wave(node: Any) -> Json:
    direction = node.bands_direction if node.wave_type == "BANDS" else node.rings_direction
    return words(type="wave_type", profile="wave_profile")(node) | {
        "direction": direction.lower() if len(direction) == 1 else "all"
    }


def mix(node: Any) -> Json:
    settings = {
        "type": {"FLOAT": "number", "RGBA": "color"}.get(node.data_type, "vector"),
        "clamp_factor": node.clamp_factor,
    }
    if node.data_type == "RGBA":
        return settings | words(blend="blend_type", clamp_result="clamp_result")(node)
    return settings | {"per_component": node.data_type == "VECTOR" and node.factor_mode == "NON_UNIFORM"}


def map_range(node: Any) -> Json:
    kind = "number" if node.data_type == "FLOAT" else "vector"
    return words(interpolation="interpolation_type", clamp="clamp")(node) | {"type": kind}


def bump(node: Any) -> Json:
    width = node.inputs.get("Filter Width")
    return {"invert": node.invert, "filter_width": Fixed(min(max(width.default_value, 1e-3), 1e3) if width else 1)}


def sampled(node: Any) -> Json:
    return words(inside="inside", only_local="only_local")(node) | {"samples": min(max(node.samples, 1), 128)}


def operands(name: str) -> dict[str, str]:
    return {name: "a", name + "_001": "b", name + "_002": "c"}


PARTS = {name: name.lower() for name in ("Red", "Green", "Blue")}
# An input that is named so is left to `settings`.
SKIPPED = "-"

KINDS = {
    "ShaderNodeTexNoise": Kind("noise", words(dimensions="noise_dimensions", type="noise_type", normalize="normalize")),
    "ShaderNodeTexVoronoi": Kind(
        "voronoi", words(dimensions="voronoi_dimensions", feature="feature", distance="distance", normalize="normalize")
    ),
    "ShaderNodeTexWhiteNoise": Kind("white_noise", words(dimensions="noise_dimensions")),
    "ShaderNodeTexGabor": Kind(
        "gabor", words(dimensions="gabor_type"), {"Orientation 2D": "orientation", "Orientation 3D": "direction"}
    ),
    "ShaderNodeTexWave": Kind("wave", wave),
    "ShaderNodeTexMagic": Kind("magic", words(depth="turbulence_depth")),
    "ShaderNodeTexBrick": Kind(
        "brick", words(**{name: name for name in ("offset", "offset_frequency", "squash", "squash_frequency")})
    ),
    "ShaderNodeTexChecker": Kind("checker"),
    "ShaderNodeTexGradient": Kind("gradient", words(type="gradient_type")),
    "ShaderNodeMix": Kind("mix", mix, is_single=True),
    "ShaderNodeMixRGB": Kind(
        "mix", words(blend="blend_type", clamp_result="use_clamp"), {"Color1": "a", "Color2": "b"}, is_single=True
    ),
    "ShaderNodeHueSaturation": Kind("hue_saturation"),
    "ShaderNodeGamma": Kind("gamma"),
    "ShaderNodeBrightContrast": Kind("brightness_contrast", inputs={"Bright": "brightness"}),
    "ShaderNodeInvert": Kind("invert"),
    "ShaderNodeRGBToBW": Kind("rgb_to_bw", is_single=True),
    "ShaderNodeSeparateColor": Kind("separate_color", words(mode="mode"), outputs=PARTS),
    "ShaderNodeCombineColor": Kind("combine_color", words(mode="mode"), PARTS),
    "ShaderNodeBlackbody": Kind("blackbody"),
    "ShaderNodeWavelength": Kind("wavelength"),
    "ShaderNodeMath": Kind("math", words(operation="operation", clamp="use_clamp"), operands("Value")),
    "ShaderNodeVectorMath": Kind(
        "vector_math", words(operation="operation"), operands("Vector") | {"Scale": "scale"}, is_single=True
    ),
    "ShaderNodeMapRange": Kind("map_range", map_range, {"Vector": "value"}, is_single=True),
    "ShaderNodeClamp": Kind("clamp", words(type="clamp_type")),
    "ShaderNodeMapping": Kind("mapping", words(type="vector_type")),
    "ShaderNodeVectorRotate": Kind("vector_rotate", words(type="rotation_type", invert="invert")),
    "ShaderNodeVectorTransform": Kind(
        "vector_transform",
        words(**{"type": "vector_type", "from": "convert_from", "to": "convert_to"}),
        {"LightIndex": SKIPPED},
    ),
    "ShaderNodeSeparateXYZ": Kind("separate_xyz"),
    "ShaderNodeCombineXYZ": Kind("combine_xyz"),
    "ShaderNodeNormal": Kind("normal", lambda node: {"direction": tuple(node.outputs[0].default_value)}),
    "ShaderNodeBump": Kind("bump", bump, {"Filter Width": SKIPPED}),
    "ShaderNodeNormalMap": Kind("normal_map", words(space="space", convention="convention")),
    "ShaderNodeDisplacement": Kind("displacement", words(space="space")),
    "ShaderNodeVectorDisplacement": Kind("vector_displacement", words(space="space")),
    "ShaderNodeTexCoord": Kind("texture_coordinate"),
    "ShaderNodeNewGeometry": Kind("geometry"),
    "ShaderNodeObjectInfo": Kind("object_info", outputs={"Object Index": "index"}),
    "ShaderNodeCameraData": Kind("camera_data"),
    "ShaderNodeLightPath": Kind("light_path"),
    "ShaderNodeLightFalloff": Kind("light_falloff"),
    "ShaderNodeFresnel": Kind("fresnel"),
    "ShaderNodeLayerWeight": Kind("layer_weight"),
    "ShaderNodeWireframe": Kind("wireframe", words(use_pixel_size="use_pixel_size")),
    "ShaderNodeAmbientOcclusion": Kind("ambient_occlusion", sampled),
    "ShaderNodeBevel": Kind("bevel", sampled),
    "ShaderNodeTangent": Kind("tangent", words(direction="direction_type", axis="axis")),
}
