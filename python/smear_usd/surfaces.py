"""Surface models as smear's materials. What a model has and `principled` lacks is left out."""

from typing import Any

from .calls import Call, UnknownNode
from .common import Json
from .graph import Value, Values, blend, clamp, compute, constants, each, node, parts_of, vector_of
from .standard_nodes import Handler, tilted_normal

#: The range of each key that is not from 0 to 1.
RANGES = {
    "ior": (1, 10),
    "clearcoat_ior": (1, 10),
    "thin_film_ior": (1, 10),
    "emission": (0, 1e15),
    "specular_color": (0, 1e3),
    "subsurface_radius": (0, 1e15),
    "subsurface_scale": (0, 1e15),
    "subsurface_anisotropy": (-0.99, 0.99),
    "attenuation_distance": (1e-9, 1e15),
    "thin_film_thickness": (0, 1e4),
    "dispersion": (0, 10),
    "anisotropy_rotation": (-1e6, 1e6),
}
DIRECTIONS = ("normal", "clearcoat_normal", "tangent")
#: These keys are left out while the first of each is 0.
LAYERS = (
    ("clearcoat", "clearcoat_roughness", "clearcoat_ior", "clearcoat_color", "clearcoat_normal"),
    ("subsurface", "subsurface_radius", "subsurface_scale", "subsurface_anisotropy"),
    ("transmission", "thin", "dispersion", "attenuation_color", "attenuation_distance", "glass_tint"),
    ("anisotropy", "anisotropy_rotation", "tangent"),
    ("thin_film_thickness", "thin_film_ior", "thin_film_weight"),
    ("diffuse_transmission", "diffuse_transmission_color"),
)


def material(kind: str = "principled", /, **keys: Any) -> Json:
    """Takes numbers and tuples of them, keeps constants within their ranges, and drops what is None."""
    for layer in LAYERS:
        if isinstance(own := keys.get(layer[0]), Value) and own.constant is not None and own.constant <= 0:
            keys = {key: value for key, value in keys.items() if key not in layer}
    made: Json = {"type": kind}
    for key, value in keys.items():
        if isinstance(value, Value | tuple):
            parts = value if isinstance(value, tuple) else (value,)
            if key not in DIRECTIONS:
                parts = tuple(own if own.constant is None else clamp(own, *RANGES.get(key, (0, 1))) for own in parts)
            made[key] = vector_of(parts) if isinstance(value, tuple) else parts[0]
        elif value is not None:
            made[key] = value
    return made


def times(call: Call, color: str, weight: str) -> Values:
    return each(Value.__mul__, call.numbers(color), call.numbers(weight))


def fixed(values: Values) -> Values | None:
    """For a key that takes no node."""
    return values if all(own.constant is not None for own in values) else None


def preview_surface(call: Call) -> Json:
    ior, metallic, opacity = call.number("ior", 1.5), call.number("metallic"), call.number("opacity", 1)
    keys: Json = {"albedo": call.numbers("diffuseColor", 0.18), "metallic": metallic, "ior": ior}
    if call.number("useSpecularWorkflow").constant:
        head_on = (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1))
        keys |= {"metallic": None, "specular_color": each(Value.__truediv__, call.numbers("specularColor"), (head_on,))}
    tilt = call.numbers("normal", 0, 0, 1)
    if [own.constant for own in tilt[:2]] != [0, 0]:
        keys["normal"] = keys["clearcoat_normal"] = tilted_normal(call, tuple(own * 0.5 + 0.5 for own in tilt))
    keys |= {"roughness": call.number("roughness", 0.5), "emission": call.numbers("emissiveColor")}
    keys |= {"clearcoat": call.number("clearcoat"), "clearcoat_roughness": call.number("clearcoatRoughness", 0.01)}
    threshold = call.number("opacityThreshold")
    is_presence = call.text("opacityMode") == "presence" or call.number("opacityMode").constant == 1
    if threshold.constant != 0:
        made = material(**keys, opacity=1 - compute("greater_than", threshold, opacity))
    elif opacity.constant is None or opacity.constant >= 1 or is_presence:
        made = material(**keys, opacity=opacity)
    elif opacity.constant <= 0 and keys["roughness"].constant is not None and keys["roughness"].constant <= 0.1:
        made = material(**keys | {"albedo": Value(1), "metallic": None}, transmission=Value(1), thin=True)
    else:
        # As on glass, the highlights stay. Nothing refracts, so a back face reflects as a front does.
        own_ior = blend(ior, compute("divide", 1, ior), node("geometry", output="backfacing"))
        sheet = material("lambertian", albedo=Value(0), opacity=blend(opacity, 1, node("fresnel", ior=own_ior)))
        dimmed = material(**keys | {"albedo": each(Value.__mul__, keys["albedo"], (opacity,))})
        made = {"type": "add", "materials": [dimmed, sheet]}
    height = call.number("displacement")
    return made | (
        {"displacement": node("displacement", height=height, midlevel=0, scale=1)} if height.constant != 0 else {}
    )


def layered(call: Call, base: Values, names: dict[str, str], **keys: Any) -> Json:
    """What OpenPBR and Standard Surface share. `names` has the inputs that they name differently."""
    transmission, subsurface = call.number(names["transmission"]), call.number(names["subsurface"])
    metallic, depth = call.number(names["metallic"]), call.number("transmission_depth")
    is_thin, tint = bool(call.number(names["thin"]).constant), call.numbers("transmission_color")
    if (depth.constant or 0) > 0 and fixed(tint) and not is_thin:
        keys |= {"attenuation_color": tint, "attenuation_distance": depth * call.shading.unit}
        tint = constants(1)
    below = each(blend, each(blend, base, call.numbers("subsurface_color"), (subsurface,)), tint, (transmission,))
    if is_thin:
        keys |= {
            "diffuse_transmission": subsurface * 0.5,
            "diffuse_transmission_color": call.numbers("subsurface_color"),
        }
    return material(
        albedo=each(blend, below, base, (metallic,)),
        metallic=metallic,
        transmission=transmission,
        thin=is_thin,
        glass_tint="refraction",
        subsurface=Value(0) if is_thin else subsurface,
        roughness=call.number("specular_roughness"),
        specular_color=call.numbers("specular_color"),
        clearcoat_roughness=call.number("coat_roughness"),
        clearcoat_color=call.numbers("coat_color"),
        **keys,
    )


def standard_surface(call: Call) -> Json:
    names = {"transmission": "transmission", "subsurface": "subsurface", "metallic": "metalness", "thin": "thin_walled"}
    return layered(
        call,
        times(call, "base_color", "base"),
        names,
        diffuse_roughness=call.number("diffuse_roughness"),
        specular=call.number("specular"),
        ior=call.number("specular_IOR"),
        anisotropy=call.number("specular_anisotropy"),
        anisotropy_rotation=call.number("specular_rotation") * 360,
        dispersion=Value(20) / call.number("transmission_dispersion"),
        subsurface_radius=call.numbers("subsurface_radius"),
        subsurface_scale=call.number("subsurface_scale") * call.shading.unit,
        subsurface_anisotropy=call.number("subsurface_anisotropy"),
        sheen=times(call, "sheen_color", "sheen"),
        sheen_roughness=call.number("sheen_roughness"),
        clearcoat=call.number("coat"),
        clearcoat_ior=call.number("coat_IOR"),
        thin_film_thickness=call.number("thin_film_thickness"),
        thin_film_ior=call.number("thin_film_IOR"),
        emission=times(call, "emission_color", "emission"),
        opacity=call.numbers("opacity"),
        normal=call.given("normal"),
        clearcoat_normal=call.given("coat_normal"),
        tangent=call.given("tangent"),
    )


def open_pbr_surface(call: Call) -> Json:
    names = {"transmission": "transmission_weight", "subsurface": "subsurface_weight", "metallic": "base_metalness"}
    film = call.number("thin_film_weight")
    return layered(
        call,
        times(call, "base_color", "base_weight"),
        names | {"thin": "geometry_thin_walled"},
        diffuse_roughness=call.number("base_diffuse_roughness"),
        specular=call.number("specular_weight"),
        ior=call.number("specular_ior"),
        anisotropy=call.number("specular_roughness_anisotropy"),
        dispersion=call.number("transmission_dispersion_scale")
        * 20
        / call.number("transmission_dispersion_abbe_number"),
        subsurface_radius=call.numbers("subsurface_radius_scale"),
        subsurface_scale=call.number("subsurface_radius") * call.shading.unit,
        subsurface_anisotropy=call.number("subsurface_scatter_anisotropy"),
        sheen=times(call, "fuzz_color", "fuzz_weight"),
        sheen_roughness=call.number("fuzz_roughness"),
        sheen_model="microfiber",
        clearcoat=call.number("coat_weight"),
        clearcoat_ior=call.number("coat_ior"),
        thin_film_thickness=Value(0) if film.constant == 0 else call.number("thin_film_thickness") * 1000,
        thin_film_weight=film,
        thin_film_ior=call.number("thin_film_ior"),
        emission=times(call, "emission_color", "emission_luminance"),
        opacity=call.numbers("geometry_opacity"),
        normal=call.given("geometry_normal"),
        clearcoat_normal=call.given("geometry_coat_normal"),
        tangent=call.given("geometry_tangent"),
    )


def gltf_surface(call: Call) -> Json:
    alpha, cut = call.number("alpha"), call.number("alpha_cutoff")
    same = {
        name: call.number(name) for name in ("metallic", "roughness", "transmission", "specular", "ior", "dispersion")
    }
    same |= {name: call.number(name) for name in ("clearcoat", "clearcoat_roughness", "sheen_roughness")}
    return material(
        **same,
        albedo=call.numbers("base_color"),
        specular_color=call.numbers("specular_color"),
        sheen=call.numbers("sheen_color"),
        emission=times(call, "emissive", "emissive_strength"),
        opacity={1.0: 1 - compute("greater_than", cut, alpha), 2.0: alpha}.get(call.number("alpha_mode").constant or 0),
        normal=call.given("normal"),
        clearcoat_normal=call.given("clearcoat_normal"),
    )


def unlit_surface(call: Call) -> Json:
    opacity = call.number("opacity") * (1 - call.number("transmission"))
    return material("lambertian", albedo=Value(0), emission=times(call, "emission_color", "emission"), opacity=opacity)


BLACK: Json = {"albedo": 0}


def as_part(shader: Json | None) -> Json:
    """A part of a mix cannot be thin, and has no displacement."""
    return {key: value for key, value in (shader or BLACK).items() if key not in ("thin", "displacement")}


def mixed(low: Json | None, high: Json | None, share: Value) -> Json:
    if share.constant is not None and not 0 < share.constant < 1:
        return (high if share.constant >= 1 else low) or BLACK
    return {"type": "mix", "factor": share, "materials": [as_part(low), as_part(high)]}


def added(*shaders: Json | None) -> Json:
    parts = [shader for shader in shaders if shader]
    return {"type": "add", "materials": [as_part(part) for part in parts]} if len(parts) > 1 else (parts or [BLACK])[0]


def lobe(kind: str, keys_of: Handler) -> Handler:
    return lambda call: mixed(
        None, material(kind, **keys_of(call), normal=call.given("normal")), call.number("weight", 1)
    )


def facet_roughness(call: Call) -> Value:
    return compute("sqrt", call.number("roughness"))


def dielectric_lobe(call: Call) -> Json:
    keys = {"roughness": facet_roughness(call), "ior": call.number("ior")}
    if call.text("scatter_mode", "R") == "R":
        return keys | {"albedo": Value(0), "specular_color": call.numbers("tint")}
    return keys | {"albedo": call.numbers("tint"), "transmission": Value(1)}


def weighted(call: Call) -> Json:
    weight = call.numbers("in2")
    if len({id(own) if own.constant is None else own.constant for own in weight}) > 1:
        raise UnknownNode
    return mixed(None, call.get("in1"), weight[0])


def displacement(call: Call) -> Json:
    offset = call.numbers("displacement")
    if len(offset) == 1:
        return {"displacement": node("displacement", height=offset[0], midlevel=0, scale=call.number("scale"))}
    x, y, z = parts_of(vector_of(offset))
    return {"displacement": node("vector_displacement", vector=vector_of((x, z, y)), scale=call.number("scale"))}


#: For nodes that give a shader, a BSDF or an EDF.
SHADER_NODES: dict[str, Handler] = {
    "UsdPreviewSurface": preview_surface,
    "standard_surface": standard_surface,
    "open_pbr_surface": open_pbr_surface,
    "gltf_pbr": gltf_surface,
    "surface_unlit": unlit_surface,
    "displacement": displacement,
    "surfacematerial": lambda call: (call.given("surfaceshader") or BLACK) | (call.given("displacementshader") or {}),
    "surface": lambda call: mixed(
        BLACK | {"opacity": 0}, added(call.given("bsdf"), call.given("edf")), call.number("opacity")
    ),
    "dot": lambda call: call.given("in"),
    "mix": lambda call: mixed(call.given("bg"), call.given("fg"), call.number("mix")),
    "add": lambda call: added(call.given("in1"), call.given("in2")),
    "multiply": weighted,
    "uniform_edf": lambda call: material("lambertian", albedo=Value(0), emission=call.numbers("color")),
    **dict.fromkeys(
        ("oren_nayar_diffuse_bsdf", "burley_diffuse_bsdf"),
        lobe(
            "lambertian", lambda call: {"albedo": call.numbers("color"), "diffuse_roughness": call.number("roughness")}
        ),
    ),
    "translucent_bsdf": lobe(
        "lambertian",
        lambda call: {"diffuse_transmission": Value(1), "diffuse_transmission_color": call.numbers("color")},
    ),
    "dielectric_bsdf": lobe("principled", dielectric_lobe),
}
