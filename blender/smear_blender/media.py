"""Blender's volume shaders as smear's media."""

import math
from dataclasses import dataclass
from typing import Any

from .common import Json
from .graph import Graph, Input, calculated, combined, is_node, scaled, within
from .shaders import Shader
from .trees import Scope

NONE, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
# A shader that is used twice is written twice, so a small tree could be a vast medium.
MOST_VOLUME_SHADERS = 256
GLOW_PER_FOURTH_POWER = 5.670373e-8 * 1e-6 / math.pi


@dataclass
class Coefficients:
    scattering: Input = NONE
    absorption: Input = NONE
    emission: Input = NONE
    g: Input = 0.0


def with_grid(shader: Shader, value: Input, name: str, has_grids: bool) -> Input:
    """A value times the grid that a Principled Volume names, if there is one."""
    grid = shader.node.inputs[name].default_value
    if not (has_grids and grid):
        return value
    found = shader.graph.shared({"node": "attribute", "name": "named " + grid})
    factor = {"node": "mix", "factor": found | {"output": "alpha"}, "a": WHITE, "b": found}
    return shader.graph.shared(
        combined("multiply", value, factor) if name == "Color Attribute" else calculated("multiply", value, factor)
    )


def principled_volume(shader: Shader, has_grids: bool) -> Coefficients:
    density = calculated("maximum", with_grid(shader, shader["Density"], "Density Attribute", has_grids), 0.0)
    color, clear = with_grid(shader, shader["Color"], "Color Attribute", has_grids), shader["Absorption Color"]
    root = (
        {"node": "gamma", "color": clear, "gamma": 0.5}
        if is_node(clear)
        else tuple(max(part, 0) ** 0.5 for part in clear)
    )
    absorbed = combined(
        "multiply", *(combined("maximum", combined("subtract", WHITE, own), NONE) for own in (color, root))
    )
    glow = scaled(shader["Emission Color"], calculated("maximum", shader["Emission Strength"], 0.0))
    if shader.may_have("Blackbody Intensity"):
        kelvins = with_grid(shader, shader["Temperature"], "Temperature Attribute", has_grids)
        squared = shader.graph.shared(calculated("multiply", calculated("maximum", kelvins, 0.0), kelvins))
        power = calculated("multiply", calculated("multiply", squared, GLOW_PER_FOURTH_POWER), squared)
        hue = combined("multiply", {"node": "blackbody", "temperature": kelvins}, shader["Blackbody Tint"])
        glow = combined("add", glow, scaled(hue, calculated("multiply", power, shader["Blackbody Intensity"])))
    return Coefficients(scaled(color, density), scaled(absorbed, density), glow, shader["Anisotropy"])


def mean_cosine(shader: Shader) -> Input:
    """Of its phase function. smear's is that of Henyey and Greenstein."""
    phase = getattr(shader.node, "phase", "HENYEY_GREENSTEIN")
    if phase != "HENYEY_GREENSTEIN":
        shader.graph.lose(f"the {phase.replace('_', '-').title()} phase function", "Henyey-Greenstein")
    if phase == "FOURNIER_FORAND":
        return calculated("subtract", 1.0, calculated("multiply", shader["Backscatter"], 3.0))
    return {"RAYLEIGH": 0.0, "MIE": 0.85}.get(phase, shader["Anisotropy"])


def single_volume(shader: Shader, has_grids: bool) -> Coefficients:
    kind = shader.node.type
    if kind == "PRINCIPLED_VOLUME":
        return principled_volume(shader, has_grids)
    if kind == "VOLUME_COEFFICIENTS":
        scattering, absorption, glow = (
            shader[name + " Coefficients"] for name in ("Scatter", "Absorption", "Emission")
        )
        return Coefficients(scattering, absorption, glow, mean_cosine(shader))
    if kind == "VOLUME_SCATTER":
        return Coefficients(
            scaled(shader["Color"], calculated("maximum", shader["Density"], 0.0)), g=mean_cosine(shader)
        )
    if kind == "VOLUME_ABSORPTION":
        color = combined("subtract", WHITE, shader["Color"])
        return Coefficients(absorption=scaled(color, calculated("maximum", shader["Density"], 0.0)))
    return Coefficients(emission=scaled(shader["Color"], shader["Strength"])) if kind == "EMISSION" else Coefficients()


def summed(graph: Graph, parts: list[Coefficients], shares: list[Input]) -> Coefficients:
    """Its g is the mean of theirs, by how much each scatters."""

    def total(name: str) -> Input:
        return graph.shared(
            combined("add", *(scaled(getattr(part, name), share) for part, share in zip(parts, shares)))
        )

    scattering = [part for part in parts if part.scattering != NONE]
    g = scattering[0].g if scattering else 0.0
    if len(scattering) == 2 and parts[0].g != parts[1].g:
        first, second = (graph.shared(brightness(scaled(part.scattering, share))) for part, share in zip(parts, shares))
        moment = calculated(
            "add", calculated("multiply", first, parts[0].g), calculated("multiply", second, parts[1].g)
        )
        g = graph.shared(calculated("divide", moment, calculated("add", first, second)))
    return Coefficients(total("scattering"), total("absorption"), total("emission"), g)


def brightness(color: Input) -> Input:
    return {"node": "vector_math", "operation": "dot_product", "a": color, "b": WHITE} if is_node(color) else sum(color)


def volume_of(socket: Any, scope: Scope, graph: Graph, has_grids: bool, written: list[Any]) -> Coefficients:
    source = graph.source_of(socket, scope)
    if not source.is_linked:
        return Coefficients()
    written.append(source)
    if len(written) > MOST_VOLUME_SHADERS:
        graph.lose(f"what is beyond {MOST_VOLUME_SHADERS} volume shaders")
        return Coefficients()
    if source.socket.type != "SHADER":
        return Coefficients(emission=graph.color_of(source))
    node, scope = source.node, source.scope
    if node.type not in ("MIX_SHADER", "ADD_SHADER"):
        return single_volume(Shader(graph, node, scope), has_grids)
    parts = [volume_of(own, scope, graph, has_grids, written) for own in node.inputs[-2:]]
    if node.type == "ADD_SHADER":
        return summed(graph, parts, [1.0, 1.0])
    factor = graph.shared(calculated("minimum", calculated("maximum", graph.value(node.inputs[0], scope), 0.0), 1.0))
    return summed(graph, parts, [calculated("subtract", 1.0, factor), factor])


def medium_of(output: Any, graph: Graph, has_grids: bool = False) -> Json | None:
    """For the output node of a material or a world. `graph` must be a new one."""
    if not graph.is_linked(output.inputs["Volume"], ()):
        return None
    own = volume_of(output.inputs["Volume"], (), graph, has_grids, [])
    keys = {"sigma_s": own.scattering, "sigma_a": own.absorption, "emission": own.emission}
    return graph.finished({name: within(value) for name, value in keys.items()} | {"g": within(own.g, -0.99, 0.99)})


def margin_of(medium: Json) -> float:
    """A world's volume has no end. This much of it hides all that is beyond."""
    if not all(isinstance(medium[name], tuple) for name in ("sigma_s", "sigma_a")):
        return 200.0
    thinnest = min((sum(pair) for pair in zip(medium["sigma_s"], medium["sigma_a"]) if sum(pair) > 0), default=1.0)
    return float(min(12 / thinnest, 1e6))
