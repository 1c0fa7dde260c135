"""UsdVolVolume, as white smoke of the density that its OpenVDB grid gives."""

from pxr import Usd, UsdVol

from .common import FIRST, Json, Output, Unusable, asset_of
from .timing import Clock

#: The share of the light that is stopped which is scattered.
ALBEDO = 0.8


def volume_nodes(prim: Usd.Prim, unit: float, clock: Clock, output: Output) -> list[Json]:
    """One for each of its files, which is present while that file is."""
    fields = UsdVol.Volume(prim).GetFieldPaths()
    path = fields.get("density") or next(iter(fields.values()), None)
    field = UsdVol.OpenVDBAsset(prim.GetStage().GetPrimAtPath(path)) if path else None
    if not field:
        raise Unusable("it has no field that is an OpenVDBAsset")
    codes = clock.samples(field.GetFilePathAttr())
    starts = [clock.seconds(code - clock.frame / 2) for code in codes]
    nodes = []
    for number, code in enumerate(codes or [FIRST]):
        name = asset_of(field.GetFilePathAttr(), code)
        if not (file := output.on_disk(name, False)):
            output.warn(field.GetPath(), f"the grid {name} is missing")
            continue
        medium = {"file": file, "grid": field.GetFieldNameAttr().Get(code) or "density", "center": False}
        medium |= {"sigma_s": ALBEDO / unit, "sigma_a": (1 - ALBEDO) / unit}
        nodes.append({"type": "sphere", "material": "null", "inside_medium": medium})
        if codes:
            keys = [
                {"time": starts[i], "value": i == number}
                for i in range(max(number - 1, 0), min(number + 2, len(codes)))
            ]
            nodes[-1]["present"] = {"keyframes": keys}
    return nodes
