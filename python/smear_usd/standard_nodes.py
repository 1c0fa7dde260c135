"""The nodes of MaterialX's standard library that are not graphs of others, and UsdPreviewSurface's helpers."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .calls import WIDTHS, Call, UnknownNode
from .graph import UV_PRIMVAR, Value, Values, blend, clamp, compute, constants, dot, each, node, parts_of, vector_of
from .textures import ImageFile, find_image, has_color_bytes, read_image

#: What a node gives: its one output, or all of them by name.
Handler = Callable[[Call], Any]
UNARY = {"absval": "absolute", "sin": "sine", "cos": "cosine", "tan": "tangent", "asin": "arcsine", "acos": "arccosine"}
UNARY |= {"exp": "exponent"} | {name: name for name in ("fract", "floor", "ceil", "round", "sqrt", "sign")}
BINARY = {"modulo": "floored_modulo", "min": "minimum", "max": "maximum", "and": "minimum", "or": "maximum"}
BINARY |= {name: name for name in ("add", "subtract", "multiply", "divide", "power")}
SRGB = {"srgb_texture", "srgb_rec709_scene", "srgb", "srgb_tx", "srgb - texture"}


def by_component(function: Callable[..., Value], *names: str) -> Handler:
    return lambda call: each(function, *(call.numbers(name) for name in names))


def composite(function: Callable[[Value, Value], Value]) -> Handler:
    return by_component(lambda front, back, share: blend(back, function(front, back), share), "fg", "bg", "mix")


def with_alpha(function: Callable[[Value, Value, Value, Value], Value]) -> Handler:
    def handler(call: Call) -> Values:
        front, back = call.numbers("fg"), call.numbers("bg")
        return composite(lambda f, b: function(f, b, front[-1], back[-1]))(call)  # type: ignore[no-any-return]

    return handler


def branch(test: Callable[[Value, Value], Value]) -> Handler:
    def handler(call: Call) -> Values:
        holds = test(call.number("value1"), call.number("value2"))
        if call.type == "boolean":
            return (holds,)
        if holds.constant is not None:
            return call.numbers("in1" if holds.constant else "in2")
        return each(blend, call.numbers("in2"), call.numbers("in1"), (holds,))

    return handler


def length_of(vector: Values) -> Value:
    return compute("sqrt", dot(vector, vector))


def smoothstep(value: Value, low: Value, high: Value) -> Value:
    share = clamp((value - low) / (high - low))
    return share * share * (3 - share * 2)


def rotated(place: Values, degrees: Value) -> Values:
    """Counter-clockwise."""
    sine, cosine = (compute(name, degrees * (math.pi / 180)) for name in ("sine", "cosine"))
    x, y = (*place, Value(0))[:2]
    return x * cosine - y * sine, x * sine + y * cosine


def converted(call: Call) -> Values:
    value, width = call.numbers("in"), WIDTHS.get(call.type, 1)
    return value * width if len(value) == 1 else (*value, *constants(0, 0, 0, 1)[len(value) :])[:width]


def joined(call: Call) -> Values:
    return tuple(part for number in range(1, int(call.kind[-1]) + 1) for part in call.numbers(f"in{number}"))


def transformed(call: Call) -> Values:
    value, matrix = call.numbers("in"), call.numbers("mat")
    size = math.isqrt(len(matrix))
    return tuple(dot((*value, Value(1)), matrix[column::size]) for column in range(len(value)))


def changed_space(call: Call) -> Values:
    spaces = ["world" if call.text(name) == "world" else "object" for name in ("fromspace", "tospace")]
    keys = {"type": call.kind.removeprefix("transform"), "from": spaces[0], "to": spaces[1]}
    return parts_of(node("vector_transform", vector=vector_of(call.numbers("in")), **keys))


def place_of(call: Call) -> dict[str, Any]:
    is_flat = call.kind.endswith("2d")
    return {"vector": vector_of(call.numbers("texcoord" if is_flat else "position")), "dimensions": 2 if is_flat else 3}


def noise(call: Call) -> Values:
    is_fractal = call.kind.startswith("fractal")
    octaves = {
        "detail": call.number("octaves") - 1,
        "roughness": call.number("diminish"),
        "lacunarity": call.number("lacunarity"),
    }
    own = node("noise", **place_of(call), **(octaves if is_fractal else {"detail": 0}), scale=1, normalize=False)
    values = (own,) if call.type == "float" else parts_of(own.output("color"))
    return each(
        lambda value, gain, pivot: value * gain + pivot, values, call.numbers("amplitude"), call.numbers("pivot")
    )


def cell_noise(call: Call) -> Values:
    place = place_of(call)
    return (node("white_noise", **place | {"vector": node("vector_math", operation="floor", a=place["vector"])}),)


def worley_noise(call: Call) -> Values:
    cells = [
        node("voronoi", **place_of(call), scale=1, randomness=call.number("jitter"), feature=own)
        for own in ("f1", "f2", "f2")
    ]
    is_solid = call.number("style").constant == 1
    return (parts_of(cells[0].output("color")) if is_solid else tuple(cells))[: WIDTHS[call.type]]


def image(call: Call) -> Values:
    source, width = call.get("file"), WIDTHS[call.type]
    if not isinstance(source, ImageFile) or not (file := find_image(source.path, call.where, call.shading.output)):
        return call.numbers("default")
    space = source.color_space if call.type.startswith("color") else ""
    wraps = call.text("uaddressmode"), call.text("vaddressmode")
    filtering = own if (own := call.text("filtertype")) in ("closest", "cubic") else "linear"
    value = read_image(file, call.numbers("texcoord"), wraps, space.lower() in SRGB, filtering)[:width]
    return value if space.lower() in SRGB else call.shading.to_linear(value, space, call.where)


def uv_texture(call: Call) -> dict[str, Values]:
    source, bias = call.get("file"), call.numbers("bias", 0)
    file = find_image(source.path, call.where, call.shading.output) if isinstance(source, ImageFile) else None
    value = each(lambda own, _: own, call.numbers("fallback", 0, 0, 0, 1), constants(0, 0, 0, 0))
    if file:
        space = call.text("sourceColorSpace", "auto").lower()
        # An image that is stretched to negative numbers is a normal map.
        is_srgb = space == "srgb" or (space == "auto" and has_color_bytes(file) and (bias[0].constant or 0) >= 0)
        place = call.given("st") or call.shading.geometry("texcoord", "")
        value = read_image(file, place, (call.text("wrapS"), call.text("wrapT")), is_srgb)
        value = each(lambda own, scale, offset: own * scale + offset, value, call.numbers("scale", 1), bias)
    return {"rgb": value[:3], "rgba": value} | {name: (own,) for name, own in zip("rgba", value, strict=False)}


def primvar(call: Call, name: str, fallback: str) -> Any:
    if call.type not in WIDTHS:
        return call.get(fallback)
    return call.shading.primvar(
        call.text(name), each(lambda own, _: own, call.numbers(fallback), constants(*[0] * WIDTHS[call.type]))
    )


def transform_2d(call: Call) -> Values:
    place = rotated(each(Value.__mul__, call.numbers("in", 0, 0), call.numbers("scale", 1)), call.number("rotation"))
    return each(Value.__add__, place, call.numbers("translation"))


def tilted_normal(call: Call, encoded: Values) -> Values:
    call.shading.primvars.add(UV_PRIMVAR)
    return parts_of(node("normal_map", color=vector_of(encoded)))


def normal_map(call: Call) -> Values:
    x, y, z = parts_of(vector_of(call.numbers("in")))
    across = each(lambda own, scale: (own - 0.5) * scale + 0.5, (x, y), call.numbers("scale", 1))
    return tilted_normal(call, (*across, z))


def height_to_normal(call: Call) -> Values:
    """The bumped normal, encoded in the tangent frame as `normalmap` takes it."""
    bumped = parts_of(node("bump", height=call.number("in"), distance=call.number("scale") * (call.shading.unit / 16)))
    return tuple(
        dot(bumped, call.shading.geometry(axis, "world")) * 0.5 + 0.5 for axis in ("tangent", "bitangent", "normal")
    )


def ramp(axis: int, low: str, high: str, share_of: Callable[[Value, Call], Value]) -> Handler:
    return lambda call: each(
        blend, call.numbers(low), call.numbers(high), (share_of(call.numbers("texcoord")[axis], call),)
    )


def to_hsv(call: Call) -> Values:
    parts = node("separate_color", color=vector_of(call.numbers("in")), mode="hsv")
    return (*(parts.output(name) for name in ("red", "green", "blue")), *call.numbers("in")[3:])


def from_hsv(call: Call) -> Values:
    hue, saturation, value, *alpha = call.numbers("in")
    return (
        *parts_of(node("combine_color", red=compute("fract", hue), green=saturation, blue=value, mode="hsv")),
        *alpha,
    )


def matrix_function(function: Callable[[Any], Any]) -> Handler:
    def handler(call: Call) -> Values:
        numbers = [own.constant for own in call.numbers("in")]
        if None in numbers:
            raise UnknownNode
        return constants(*np.ravel(function(np.reshape(np.array(numbers, float), (math.isqrt(len(numbers)), -1)))))

    return handler


STANDARD_NODES: dict[str, Handler] = {
    **{name: by_component(partial(compute, own), "in") for name, own in UNARY.items()},
    **{name: by_component(partial(compute, own), "in1", "in2") for name, own in BINARY.items()},
    **dict.fromkeys(
        ("position", "normal", "tangent", "bitangent", "viewdirection"),
        lambda call: call.shading.geometry(call.kind, call.text("space")),
    ),
    **dict.fromkeys(("combine2", "combine3", "combine4"), joined),
    **dict.fromkeys(("transformpoint", "transformvector", "transformnormal"), changed_space),
    **dict.fromkeys(("noise2d", "noise3d", "fractal2d", "fractal3d"), noise),
    **dict.fromkeys(("cellnoise2d", "cellnoise3d"), cell_noise),
    **dict.fromkeys(("worleynoise2d", "worleynoise3d"), worley_noise),
    **dict.fromkeys(("geompropvalue", "geompropvalueuniform"), lambda call: primvar(call, "geomprop", "default")),
    "texcoord": lambda call: (*call.shading.geometry("texcoord", ""), Value(0))[: WIDTHS[call.type]],
    "geomcolor": lambda call: call.shading.primvar("displayColor", constants(0, 0, 0, 1)[: WIDTHS[call.type]]),
    "time": lambda call: (node("scene_time"),),
    "frame": lambda call: (node("scene_time") * call.shading.fps,),
    "constant": lambda call: call.get("value"),
    "dot": lambda call: call.get("in"),
    "convert": converted,
    "extract": lambda call: (
        call.numbers("in")[min(int(call.number("index").constant or 0), len(call.numbers("in")) - 1)],
    ),
    "image": image,
    "invert": by_component(Value.__sub__, "amount", "in"),
    "not": by_component(lambda value: 1 - value, "in"),
    "ln": by_component(lambda value: compute("logarithm", value, math.e), "in"),
    "atan2": by_component(partial(compute, "arctan2"), "iny", "inx"),
    "clamp": by_component(clamp, "in", "low", "high"),
    "smoothstep": by_component(smoothstep, "in", "low", "high"),
    "remap": by_component(
        lambda x, a, b, c, d: blend(c, d, (x - a) / (b - a)), "in", "inlow", "inhigh", "outlow", "outhigh"
    ),
    "magnitude": lambda call: (length_of(call.numbers("in")),),
    "normalize": lambda call: each(Value.__truediv__, call.numbers("in"), (length_of(call.numbers("in")),)),
    "dotproduct": lambda call: (dot(call.numbers("in1"), call.numbers("in2")),),
    "crossproduct": lambda call: parts_of(
        node(
            "vector_math", operation="cross_product", a=vector_of(call.numbers("in1")), b=vector_of(call.numbers("in2"))
        )
    ),
    "rotate2d": lambda call: rotated(call.numbers("in"), call.number("amount") * -1),
    "rotate3d": lambda call: parts_of(
        node(
            "vector_rotate",
            vector=vector_of(call.numbers("in")),
            axis=vector_of(call.numbers("axis")),
            angle=call.number("amount") * (-math.pi / 180),
        )
    ),
    "transformmatrix": transformed,
    "transpose": matrix_function(np.transpose),
    "determinant": matrix_function(np.linalg.det),
    "invertmatrix": matrix_function(np.linalg.pinv),
    "luminance": lambda call: (dot(call.numbers("in")[:3], call.numbers("lumacoeffs")),) * 3 + call.numbers("in")[3:],
    "rgbtohsv": to_hsv,
    "hsvtorgb": from_hsv,
    "blackbody": lambda call: parts_of(node("blackbody", temperature=call.number("temperature"))),
    "premult": lambda call: (
        each(Value.__mul__, call.numbers("in")[:3], call.numbers("in")[3:]) + call.numbers("in")[3:]
    ),
    "unpremult": lambda call: (
        each(Value.__truediv__, call.numbers("in")[:3], call.numbers("in")[3:]) + call.numbers("in")[3:]
    ),
    "mix": composite(lambda front, _: front),
    "plus": composite(Value.__add__),
    "minus": composite(lambda front, back: back - front),
    "difference": composite(lambda front, back: compute("absolute", back - front)),
    "burn": composite(lambda front, back: 1 - (1 - back) / front),
    "dodge": composite(lambda front, back: back / (1 - front)),
    "screen": composite(lambda front, back: 1 - (1 - front) * (1 - back)),
    "over": with_alpha(lambda front, back, own, _: front + back * (1 - own)),
    "in": with_alpha(lambda front, _, __, other: front * other),
    "out": with_alpha(lambda front, _, __, other: front * (1 - other)),
    "mask": with_alpha(lambda _, back, own, __: back * own),
    "inside": by_component(Value.__mul__, "in", "mask"),
    "outside": by_component(lambda value, mask: value * (1 - mask), "in", "mask"),
    "ifgreater": branch(partial(compute, "greater_than")),
    "ifgreatereq": branch(lambda a, b: 1 - compute("greater_than", b, a)),
    "ifequal": branch(lambda a, b: 1 - compute("greater_than", compute("absolute", a - b), 0)),
    "ramplr": ramp(0, "valuel", "valuer", lambda u, _: clamp(u)),
    "ramptb": ramp(1, "valueb", "valuet", lambda v, _: clamp(v)),
    "splitlr": ramp(0, "valuel", "valuer", lambda u, call: compute("greater_than", u, call.number("center"))),
    "splittb": ramp(1, "valueb", "valuet", lambda v, call: compute("greater_than", v, call.number("center"))),
    "normalmap": normal_map,
    "heighttonormal": height_to_normal,
    "UsdUVTexture": uv_texture,
    "UsdTransform2d": transform_2d,
    "UsdPrimvarReader": lambda call: primvar(call, "varname", "fallback"),
}
