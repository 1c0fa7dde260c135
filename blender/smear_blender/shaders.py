"""Blender's BSDF nodes as smear's materials."""

import math
from collections.abc import Callable
from typing import Any

from .common import Json
from .graph import Graph, Input, calculated, combined, is_node, scaled, within
from .trees import Scope

BLACK: Json = {"albedo": (0.0, 0.0, 0.0)}


class Shader:
    """One shader node, in its place among groups."""

    def __init__(self, graph: Graph, node: Any, scope: Scope) -> None:
        self.graph, self.node, self.scope = graph, node, scope

    def __getitem__(self, name: str) -> Input:
        return self.graph.shared(self.graph.value(self.node.inputs[name], self.scope))

    def get(self, name: str, absent: Input = 0.0) -> Input:
        """For an input that only some versions of Blender have."""
        return self[name] if name in self.node.inputs else absent

    def share(self, name: str) -> Input:
        return within(self[name], 0, 1)

    def normal(self, key: str = "normal", name: str = "Normal") -> Json:
        is_linked = name in self.node.inputs and self.graph.is_linked(self.node.inputs[name], self.scope)
        return {key: self[name]} if is_linked else {}

    def may_have(self, name: str) -> bool:
        """An input that is keyed counts, so that the material has the same keys at all times."""
        if name not in self.node.inputs:
            return False
        return bool(self[name] != 0 or self.graph.is_keyed(self.node.inputs[name], self.scope))


def to_shadow_rays(shader: Shader, opacity: Input) -> Input:
    if not shader.graph.has_solid_shadows or opacity in (1, (1, 1, 1)):
        return opacity
    return {"node": "mix", "factor": {"node": "light_path", "output": "is_shadow_ray"}, "a": opacity, "b": 1.0}


def facets(shader: Shader) -> Json:
    distribution = shader.node.distribution
    own = {"BECKMANN": "beckmann", "ASHIKHMIN_SHIRLEY": "ashikhmin-shirley"}.get(distribution)
    return (
        shader.normal()
        | {
            "model": "blender",
            "roughness": shader.share("Roughness"),
            "energy_compensation": distribution == "MULTI_GGX",
        }
        | ({"distribution": own} if own else {})
    )


def anisotropy(shader: Shader, amount: Input, turns: Input) -> Json:
    tangent = shader.normal("tangent", "Tangent") or {"tangent": {"node": "geometry", "output": "tangent"}}
    return tangent | {"anisotropy": within(amount, 0, 1), "anisotropy_rotation": calculated("multiply", turns, 360.0)}


def disney_anisotropy(shader: Shader, name: str, rotation: str) -> Json:
    if not shader.may_have(name):
        return {}
    return anisotropy(shader, calculated("multiply", calculated("minimum", shader[name], 1.0), 0.9), shader[rotation])


def signed_anisotropy(shader: Shader) -> Json:
    """The Glossy BSDF's is roughest across its tangent where it is positive."""
    if not shader.may_have("Anisotropy"):
        return {}
    amount = shader["Anisotropy"]
    rest = calculated("subtract", 1.0, calculated("minimum", calculated("absolute", amount), 0.99))
    turns = calculated("add", shader["Rotation"], calculated("multiply", calculated("greater_than", amount, 0.0), 0.25))
    return anisotropy(shader, calculated("subtract", 1.0, calculated("power", rest, 2.0)), turns)


def thin_film(shader: Shader) -> Json:
    if not shader.may_have("Thin Film Thickness"):
        return {}
    return {
        "thin_film_thickness": within(shader["Thin Film Thickness"], 0, 1e6),
        "thin_film_ior": within(shader["Thin Film IOR"], 0.01, 1000),
    }


def subsurface(shader: Shader, method: str, prefix: str, ior: Input) -> Json:
    scale, forward = shader[prefix + "Scale"], within(shader.get(prefix + "Anisotropy"), -0.99, 0.99)
    # Before there was a legacy walk, the plain one was that.
    methods = shader.node.bl_rna.properties["subsurface_method" if prefix else "falloff"].enum_items
    if method == "BURLEY":
        scale, forward = calculated("divide", scale, 4 * math.pi), 0.0
    elif method == "RANDOM_WALK_LEGACY" or (method == "RANDOM_WALK" and "RANDOM_WALK_LEGACY" not in methods):
        forward = calculated("minimum", forward, 0.9)
        scale = calculated("multiply", calculated("divide", scale, 4 * math.pi), calculated("subtract", 1.0, forward))
    return {
        "subsurface_radius": within(shader[prefix + "Radius"]),
        "subsurface_scale": within(scale),
        "subsurface_anisotropy": calculated("minimum", forward, 0.9) if method == "RANDOM_WALK_SKIN" else forward,
        "subsurface_ior": within(ior, 1.01, 3.8),
        "subsurface_method": {"BURLEY": "diffuse", "RANDOM_WALK_SKIN": "skin"}.get(method, "refracted"),
    }


def below_the_surface(shader: Shader, is_thin: bool) -> Json:
    if not shader.may_have("Subsurface Weight"):
        return {}
    weight, method = shader.share("Subsurface Weight"), shader.node.subsurface_method
    if is_thin:
        forward = calculated("multiply", calculated("add", shader["Subsurface Anisotropy"], 1.0), 0.5)
        return {
            "diffuse_transmission": within(calculated("multiply", weight, forward), 0, 1),
            "diffuse_transmission_color": within(shader["Base Color"], 0, 1),
        }
    ior = shader["Subsurface IOR" if method == "RANDOM_WALK_SKIN" else "IOR"]
    return {"subsurface": weight} | subsurface(shader, method, "Subsurface ", ior)


def seen_through_coat(json: Json) -> Input:
    """The emission, as it is head on. Cycles' darkens a little more at a slant."""
    if json["emission"] == (0, 0, 0):
        return json["emission"]
    rise = calculated("add", json["clearcoat_ior"], 1.0)
    entering = calculated("divide", calculated("multiply", json["clearcoat_ior"], 4.0), calculated("power", rise, 2.0))
    coated = scaled(json["clearcoat_color"], calculated("multiply", entering, json["clearcoat"]))
    bare = scaled((1.0, 1.0, 1.0), calculated("subtract", 1.0, json["clearcoat"]))
    return combined("multiply", json["emission"], combined("add", coated, bare))


def principled(shader: Shader, is_part: bool = False) -> Json:
    twice = calculated("multiply", shader["Specular IOR Level"], 2.0)
    thin_wall = shader.get("Thin Wall")
    is_thin = thin_wall == 1
    if is_node(thin_wall) or (is_thin and is_part and shader.may_have("Transmission Weight")):
        shader.graph.lose("the thin wall", "a solid")
    json = facets(shader) | {
        "type": "principled",
        "albedo": within(shader["Base Color"]),
        "metallic": shader.share("Metallic"),
        "ior": within(shader["IOR"], 0.01, 1e4),
        "transmission": shader.share("Transmission Weight"),
        "specular": within(twice, 0, 1),
        "specular_color": within(scaled(shader["Specular Tint"], calculated("maximum", twice, 1.0))),
        "emission": within(scaled(shader["Emission Color"], shader["Emission Strength"])),
        "opacity": to_shadow_rays(shader, shader.share("Alpha")),
        "glass_tint": "crossing",
    }
    if is_thin and not is_part:
        json["thin"] = True
    if shader.may_have("Metallic"):
        json["edge_color"] = within(shader["Specular Tint"], 0, 1)
    if shader.may_have("Diffuse Roughness"):
        json["diffuse_roughness"] = shader.share("Diffuse Roughness")
    if shader.may_have("Transmission Dispersion Scale"):
        spread = calculated("multiply", shader["Transmission Dispersion Scale"], 20.0)
        json["dispersion"] = within(calculated("divide", spread, shader["Transmission Dispersion Abbe Number"]), 0, 100)
    if shader.may_have("Coat Weight"):
        json |= shader.normal("clearcoat_normal", "Coat Normal") | {
            "clearcoat": shader.share("Coat Weight"),
            "clearcoat_roughness": shader.share("Coat Roughness"),
            "clearcoat_ior": within(shader["Coat IOR"], 1, 100),
            "clearcoat_color": shader.share("Coat Tint"),
        }
        json["emission"] = seen_through_coat(json)
    if shader.may_have("Sheen Weight"):
        json |= {
            "sheen": within(scaled(shader["Sheen Tint"], shader["Sheen Weight"]), 0, 1),
            "sheen_roughness": shader.share("Sheen Roughness"),
            "sheen_model": "microfiber",
        }
    uneven = disney_anisotropy(shader, "Anisotropic", "Anisotropic Rotation")
    return json | uneven | thin_film(shader) | below_the_surface(shader, is_thin)


def diffuse(shader: Shader) -> Json:
    return shader.normal() | {"albedo": within(shader["Color"]), "diffuse_roughness": shader.share("Roughness")}


def translucent(shader: Shader) -> Json:
    return shader.normal() | {"diffuse_transmission": 1.0, "diffuse_transmission_color": within(shader["Color"])}


def glossy(shader: Shader) -> Json:
    return facets(shader) | signed_anisotropy(shader) | {"type": "metal", "albedo": within(shader["Color"])}


def metallic(shader: Shader) -> Json:
    json = facets(shader) | disney_anisotropy(shader, "Anisotropy", "Rotation") | thin_film(shader)
    if shader.node.fresnel_type == "F82":
        json |= {"albedo": shader.share("Base Color"), "edge_color": shader.share("Edge Tint")}
    else:
        json |= {
            "conductor_ior": within(shader["IOR"], 0, 1000),
            "conductor_extinction": within(shader["Extinction"], 0, 1000),
        }
    return json | {"type": "principled", "metallic": 1.0}


def glass(shader: Shader) -> Json:
    json = {"type": "dielectric", "albedo": within(shader["Color"]), "ior": within(shader["IOR"], 0.01, 1e4)}
    own = {"glass_tint": "all"} if shader.node.type == "BSDF_GLASS" else {"reflection": False}
    return facets(shader) | signed_anisotropy(shader) | thin_film(shader) | json | own


def sheen(shader: Shader) -> Json:
    return (
        shader.normal()
        | BLACK
        | {
            "type": "principled",
            "specular": 0.0,
            "model": "blender",
            "sheen": shader.share("Color"),
            "sheen_roughness": shader.share("Roughness"),
            "sheen_model": "microfiber" if shader.node.distribution == "MICROFIBER" else "velvet",
        }
    )


def toon(shader: Shader) -> Json:
    return shader.normal() | {
        "type": "toon",
        "albedo": within(shader["Color"]),
        "toon_size": shader.share("Size"),
        "toon_blend": shader.share("Smooth"),
        "glossy": shader.node.component == "GLOSSY",
    }


def subsurface_scattering(shader: Shader) -> Json:
    """Its roughness is not squared, as that of other nodes is."""
    return (
        shader.normal()
        | subsurface(shader, shader.node.falloff, "", shader["IOR"])
        | {
            "type": "principled",
            "albedo": within(shader["Color"]),
            "specular": 0.0,
            "model": "blender",
            "roughness": within(calculated("power", within(shader.get("Roughness", 1.0)), 0.5), 0, 1),
            "subsurface": 1.0,
        }
    )


def principled_hair(shader: Shader) -> Json:
    node, is_chiang = shader.node, shader.node.model == "CHIANG"
    if not is_chiang:
        shader.graph.lose("Huang's hair model", "Chiang's")

    def varied(name: str, spread: Input) -> Input:
        if spread == 0:
            return shader.share(name)
        if shader.graph.is_linked(node.inputs["Random"], shader.scope):
            random = shader["Random"]
        else:
            shader.graph.needs.add(("mesh", "hair_random"))
            random = {"node": "hair_info", "output": "random"}
        change = calculated("multiply", calculated("subtract", calculated("multiply", random, 2.0), 1.0), spread)
        return within(calculated("multiply", shader[name], calculated("add", change, 1.0)), 0, 1)

    json = {
        "type": "hair",
        "roughness": varied("Roughness", shader["Random Roughness"]),
        "radial_roughness": varied("Radial Roughness" if is_chiang else "Roughness", shader["Random Roughness"]),
        "hair_coat": shader.share("Coat") if is_chiang else 0.0,
        "ior": within(shader["IOR"], 0.01, 1e4),
        "cuticle_tilt": within(calculated("multiply", shader["Offset"], math.degrees(1)), -90, 90),
    }
    if node.parametrization == "ABSORPTION":
        return json | {"absorption": within(shader["Absorption Coefficient"])}
    if node.parametrization == "COLOR":
        return json | {"albedo": shader.share("Color")}
    return json | {
        "albedo": shader.share("Tint"),
        "melanin": varied("Melanin", shader.share("Random Color")),
        "melanin_redness": shader.share("Melanin Redness"),
    }


def hair(shader: Shader) -> Json:
    return shader.normal("tangent", "Tangent") | {
        "type": "hair",
        "hair_model": shader.node.component.lower(),
        "albedo": within(shader["Color"]),
        "roughness": shader.share("RoughnessU"),
        "radial_roughness": shader.share("RoughnessV"),
        "cuticle_tilt": within(calculated("multiply", shader["Offset"], math.degrees(1)), -90, 90),
    }


def transparent(shader: Shader) -> Json:
    color = shader["Color"]
    opacity = {"node": "invert", "color": color} if is_node(color) else tuple(within(1 - part, 0, 1) for part in color)
    return BLACK | {"opacity": to_shadow_rays(shader, opacity)}


def emission(shader: Shader) -> Json:
    return BLACK | {"emission": within(scaled(shader["Color"], shader["Strength"]))}


SHADERS: dict[str, Callable[[Shader], Json]] = {
    "BACKGROUND": emission,
    "BSDF_DIFFUSE": diffuse,
    "BSDF_GLASS": glass,
    "BSDF_GLOSSY": glossy,
    "BSDF_HAIR": hair,
    "BSDF_HAIR_PRINCIPLED": principled_hair,
    "BSDF_METALLIC": metallic,
    "BSDF_REFRACTION": glass,
    "BSDF_SHEEN": sheen,
    "BSDF_TOON": toon,
    "BSDF_TRANSLUCENT": translucent,
    "BSDF_TRANSPARENT": transparent,
    "EMISSION": emission,
    "HOLDOUT": lambda _: {"type": "holdout"},
    "SUBSURFACE_SCATTERING": subsurface_scattering,
}


def single_shader(shader: Shader, is_part: bool) -> Json:
    node = shader.node
    if node.type == "BSDF_PRINCIPLED":
        return principled(shader, is_part)
    if translate := SHADERS.get(node.type):
        return translate(shader)
    if "VOLUME" in node.type or node.type == "EEVEE_SPECULAR":
        # Cycles draws nothing for these on a surface.
        return BLACK
    if node.type == "BSDF_RAY_PORTAL":
        shader.graph.lose(f"the {node.bl_label} node", "a transparent surface")
        return transparent(shader)
    has_color = "Color" in node.inputs
    shader.graph.lose(f"the {node.bl_label} node", "a matte surface" if has_color else "black")
    return shader.normal() | {"albedo": within(shader["Color"])} if has_color else BLACK
