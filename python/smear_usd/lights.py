"""UsdLux. A light's intensity is a radiance, which `normalize` divides by its area in the stage's own units."""

import math
from typing import Any

import numpy as np
from pxr import Gf, Usd, UsdGeom, UsdLux

from .common import FIRST, Json, Output, asset_of
from .graph import Value, graph_json, node, parts_of, product, vector_of
from .solids import solid_arrays
from .textures import find_image
from .timing import Clock

LIGHTS = {"SphereLight", "RectLight", "DiskLight", "DistantLight", "CylinderLight"}
DOMES = {"DomeLight", "DomeLight_1"}
#: USD's lights shine along -Z, and smear's along +Z.
TURNED = {"rotate": [0, 180, 0]}


class Light:
    def __init__(self, prim: Usd.Prim, unit: float, gain: float, clock: Clock, output: Output) -> None:
        """`unit` is the length of the stage's unit in the scene."""
        self.prim, self.unit, self.gain, self.clock, self.output = prim, unit, gain, clock, output
        self.inputs = [own for own in prim.GetAuthoredAttributes() if own.GetName().startswith("inputs:")]
        self.matrix = UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(clock.start)
        self.stretch = [self.matrix.GetRow3(axis).GetLength() for axis in range(3)]

    def get(self, name: str, time: Any = FIRST, fallback: Any = 0) -> Any:
        # Stages from before USD 21.02 have no prefix.
        new, old = self.prim.GetAttribute("inputs:" + name), self.prim.GetAttribute(name)
        attribute = old if old and old.HasAuthoredValue() and not (new and new.HasAuthoredValue()) else new
        value = attribute.Get(time) if attribute else None
        return fallback if value is None else value

    def track(self, value_at: Any) -> Any:
        return self.clock.track(self.inputs, value_at)

    def color(self, area: Any = lambda _: 1, factor: Any = lambda _: 1, if_normalized: float = 1) -> Any:
        """Its radiance times `factor`. With `normalize` that is over `area`, or `if_normalized` if it has none."""

        def value_at(time: Any) -> list[float]:
            color = np.array(self.get("color", time)) * self.get("intensity", time) * 2 ** self.get("exposure", time)
            if self.get("enableColorTemperature"):
                color *= np.array(UsdLux.BlackbodyTemperatureAsRgb(self.get("colorTemperature", time)))
            scale = factor(time)
            if self.get("normalize") or self.get("treatAsPoint") or area(time) <= 0:
                scale = scale / area(time) if area(time) > 0 else if_normalized
            return list(np.clip(color * scale * self.gain, 0, 1e15).tolist())

        return self.track(value_at)

    def file(self, name: str) -> str:
        return asset_of(self.prim.GetAttribute("inputs:" + name)) or asset_of(self.prim.GetAttribute(name))

    def image(self, kind: str, vector: Value) -> Value | None:
        file = find_image(self.file("texture:file"), self.prim.GetPath(), self.output)
        return node(kind, file=file, vector=vector) if file else None

    def sphere(self) -> Json:
        def area(time: Any) -> float:
            return float(4 * math.pi * (self.get("radius", time) * min(self.stretch)) ** 2)

        squared = self.unit**2
        keys = {"type": "point", "intensity": self.color(area, lambda time: area(time) / 4 * squared, squared / 4)}
        keys["radius"] = 0 if self.get("treatAsPoint") else self.track(lambda time: abs(self.get("radius", time)))
        if self.get("treatAsPoint") and not self.get("normalize") and area(FIRST) > 0:
            keys["intensity"] = self.color(lambda _: 1, lambda time: area(time) / 4 * squared)
        if self.get("shaping:cone:angle", fallback=180) < 180 and self.has_cone():
            outer = self.track(lambda time: min(max(self.get("shaping:cone:angle", time), 0.01), 180))
            inner = self.track(
                lambda time: (
                    max(self.get("shaping:cone:angle", time), 0)
                    * (1 - min(max(self.get("shaping:cone:softness", time), 0), 1))
                )
            )
            keys |= {"type": "spot", "outer_angle": outer, "inner_angle": inner, "rim": "smoothstep"}
        if path := self.file("shaping:ies:file"):
            if profile := self.output.on_disk(path, False):
                keys["profile"] = profile
            else:
                self.output.warn(self.prim.GetPath(), f"the profile {path} is missing")
        return keys

    def has_cone(self) -> bool:
        """The schema's default is a cone of 90 degrees, which nobody who only wants a profile means."""
        return any(
            (own := self.prim.GetAttribute(prefix + "shaping:cone:angle")) and own.HasAuthoredValue()
            for prefix in ("", "inputs:")
        )

    def area(self, is_disk: bool) -> Json:
        def size(time: Any) -> list[float]:
            sides = (
                [2 * self.get("radius", time)] * 2 if is_disk else [self.get("width", time), self.get("height", time)]
            )
            return [max(abs(side), 1e-6) for side in sides]

        share = (math.pi / 4 if is_disk else 1) * self.stretch[0] * self.stretch[1]
        radiance = self.color(lambda time: math.prod(size(time)) * share)
        keys = {"type": "area", "size": self.track(size), "shape": "ellipse" if is_disk else "rectangle"}
        if self.has_cone() and self.get("shaping:cone:angle") < 90:
            self.output.warn(
                self.prim.GetPath(), "a narrower beam of the same power stands in for an area light's cone"
            )
            keys["spread"] = max(2 * self.get("shaping:cone:angle"), 0.1)
        x, y, _ = parts_of(node("texture_coordinate").output("object"))
        width, height = size(FIRST)
        if image := self.image("image", vector_of((x / width + 0.5, y / height + 0.5))):
            return keys | graph_json({"radiance": product(image, radiance)})
        return keys | {"radiance": radiance}

    def distant(self) -> Json:
        def disc(time: Any) -> float:
            return math.pi * math.sin(math.radians(min(self.get("angle", time) / 2, 90))) ** 2

        angle = self.track(lambda time: min(max(self.get("angle", time), 0), 170))
        return {"type": "sun", "irradiance": self.color(disc, disc), "angle": angle}

    def cylinder(self, materials: Json) -> Json:
        radius, length = max(self.get("radius"), 1e-6), self.get("length")
        side = 2 * math.pi * radius * length * self.stretch[0] * self.stretch[1]
        arrays = solid_arrays("Cylinder", {"radius": radius, "height": length}, "X")
        # Only the middle of its five bands glows.
        arrays["faces"] = np.split(arrays["faces"], 5)[2]
        name = f"light {self.prim.GetPath()}"
        materials[name] = {"albedo": 0, "emission": self.color(lambda _: side), "one_sided": True}
        seen_by = ["diffuse", "glossy", "transmission", "volume"]
        return {"type": "mesh", "file": self.output.store(arrays), "material": name, "visible_to": seen_by}

    def keys(self, materials: Json) -> Json:
        """Of a child of the prim's node."""
        kind = self.prim.GetTypeName()
        links = UsdLux.LightAPI(self.prim).GetLightLinkCollectionAPI()
        if links.GetExcludesRel().GetTargets() or not links.GetIncludeRootAttr().Get():
            self.output.warn(self.prim.GetPath(), "light linking is not read, so it lights everything")
        if kind == "CylinderLight":
            return self.cylinder(materials)
        keys = (
            self.sphere()
            if kind == "SphereLight"
            else self.distant()
            if kind == "DistantLight"
            else self.area(kind == "DiskLight")
        )
        return keys | {"transform": TURNED, "shadows": bool(self.get("shadow:enable", fallback=True))}

    def dome_turn(self, to_scene: Gf.Matrix4d) -> Gf.Matrix3d:
        """From the space of smear's environment images to the scene's. A dome's centre is along its +Z."""
        turn = Gf.Matrix4d().SetRotate(Gf.Rotation(Gf.Vec3d.YAxis(), 180))
        pole = own.Get() if (own := self.prim.GetAttribute("poleAxis")) else "Y"
        if pole == "Z" or (pole == "scene" and UsdGeom.GetStageUpAxis(self.prim.GetStage()) == "Z"):
            turn *= Gf.Matrix4d().SetRotate(Gf.Rotation(Gf.Vec3d.XAxis(), 90))
        rows = (turn * self.matrix * to_scene).ExtractRotationMatrix()
        return Gf.Matrix3d(*(number for axis in range(3) for number in rows.GetRow(axis).GetNormalized()))


def environment_of(domes: list[Light], to_scene: Gf.Matrix4d) -> Json:
    if len(domes) == 1:
        dome, turn = domes[0], domes[0].dome_turn(to_scene)
        file, color = find_image(dome.file("texture:file"), dome.prim.GetPath(), dome.output), dome.color()
        if not file:
            return {"color": color}
        if turn[1][1] > 1 - 1e-9 and turn.GetDeterminant() > 0 and isinstance(color, list) and len(set(color)) == 1:
            return {"file": file, "intensity": color[0], "rotate": math.degrees(math.atan2(turn[2][0], turn[2][2]))}
    total = (Value(0), Value(0), Value(0))
    for dome in domes:
        direction, turn = parts_of(node("texture_coordinate")), dome.dome_turn(to_scene)
        own = [sum((direction[k] * turn[axis][k] for k in range(3)), Value(0)) for axis in range(3)]
        light = parts_of(product(dome.image("environment_image", vector_of(own)) or Value(1), dome.color()))
        total = (total[0] + light[0], total[1] + light[1], total[2] + light[2])
    return graph_json({"color": vector_of(total)})
