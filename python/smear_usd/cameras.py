"""Cameras, and what a stage says of how it is to be filmed."""

import json
import math
from typing import Any

from pxr import Usd, UsdGeom, UsdRender

from .common import FIRST, Json
from .timing import Clock

#: A lens's measures are in tenths of the stage's unit.
LENS_UNIT = 0.1


class Shot:
    def __init__(self, stage: Usd.Stage, unit: float, clock: Clock) -> None:
        self.unit, self.clock = unit, clock
        settings = UsdRender.Settings.GetStageRenderSettings(stage)
        if not settings and (scope := stage.GetPrimAtPath("/Render")):
            settings = next(
                (UsdRender.Settings(own) for own in Usd.PrimRange(scope) if own.IsA(UsdRender.Settings)), None
            )
        self.settings = settings
        self.size = [min(max(side, 1), 32768) for side in settings.GetResolutionAttr().Get()] if settings else None
        targets = settings.GetCameraRel().GetForwardedTargets() if settings else []
        self.wanted = targets[0] if targets and stage.GetPrimAtPath(targets[0]) else None
        self.camera: UsdGeom.Camera | None = None
        self.camera_node: Json = {}

    def consider(self, prim: Usd.Prim, node: Json) -> None:
        """For each camera in turn, with its node."""
        if self.camera is None or prim.GetPath() == self.wanted:
            self.camera, self.camera_node = UsdGeom.Camera(prim), node

    def is_switched_off(self, name: str) -> bool:
        return bool(self.settings and (own := self.settings.GetPrim().GetAttribute(name)) and own.Get())

    def film_height(self, camera: UsdGeom.Camera, time: Any) -> float:
        """The film grows until it has the picture's shape."""
        height, width = camera.GetVerticalApertureAttr().Get(time), camera.GetHorizontalApertureAttr().Get(time)
        return max(float(height), width * self.size[1] / self.size[0] if self.size else 0, 1e-9)

    def aspect_of(self, camera: UsdGeom.Camera) -> float:
        return max(float(camera.GetHorizontalApertureAttr().Get(FIRST)) / self.film_height(camera, FIRST), 0)

    def camera_keys(self, prim: Usd.Prim) -> Json:
        camera = UsdGeom.Camera(prim)
        is_flat = camera.GetProjectionAttr().Get() == "orthographic"
        lens = [camera.GetVerticalApertureAttr(), camera.GetHorizontalApertureAttr(), camera.GetFocalLengthAttr()]

        def extent(time: Any) -> float:
            if is_flat:
                return self.film_height(camera, time) * LENS_UNIT * self.unit
            return min(2 * math.degrees(math.atan2(self.film_height(camera, time) / 2, lens[2].Get(time))), 179)

        clip = camera.GetClippingRangeAttr()
        # The default is one unit, which is meant for centimetres and would hide a small model in metres.
        near = (
            self.clock.track([clip], lambda time: max(clip.Get(time)[0], 0) * self.unit)
            if clip.HasAuthoredValue()
            else 0
        )
        return {
            "orthographic": is_flat,
            "extent": self.clock.track(lens, extent),
            "aspect": self.aspect_of(camera),
            "clip_start": near,
            "is_preferred": prim.GetPath() == self.wanted,
        }

    def lens_keys(self, camera: UsdGeom.Camera) -> Json:
        stop, focus, focal = camera.GetFStopAttr(), camera.GetFocusDistanceAttr(), camera.GetFocalLengthAttr()
        offsets = [camera.GetHorizontalApertureOffsetAttr(), camera.GetVerticalApertureOffsetAttr()]
        keys = {
            "shift": self.clock.track(
                offsets, lambda time: [own.Get(time) / self.film_height(camera, time) for own in offsets]
            )
        }
        if stop.Get(FIRST) > 0 and focus.Get(FIRST) > 0 and not self.is_switched_off("disableDepthOfField"):
            keys["focus_distance"] = self.clock.track([focus], lambda time: max(focus.Get(time), 1e-6) * self.unit)
            keys["aperture_radius"] = self.clock.track(
                [stop, focal], lambda time: focal.Get(time) * LENS_UNIT * self.unit / (2 * stop.Get(time) or math.inf)
            )
        return keys

    def shutter(self) -> tuple[float, float] | None:
        """When it opens and closes, in time codes from the frame's, if the stage says."""
        if self.is_switched_off("disableMotionBlur") or self.is_switched_off("instantaneousShutter"):
            return 0, 0
        ends = (self.camera.GetShutterOpenAttr(), self.camera.GetShutterCloseAttr()) if self.camera else ()
        if not any(end.HasAuthoredValue() for end in ends):
            return None
        first, last = (float(end.Get(FIRST)) for end in ends)
        return first, max(first, last)

    def keys(self) -> Json:
        """As `read_stage_shot` takes them. Call it once every prim has been read."""
        clock = self.clock
        start, end = (clock.start, clock.end) if clock.has_range else clock.keyed
        lens, shutter = self.lens_keys(self.camera) if self.camera else {}, self.shutter()
        first, last = shutter or (0, clock.frame / 2)
        position = ("end", "center", "start")[round(2 * min(max(last / (last - first), 0), 1)) if last > first else 2]
        exposure = {"shutter_angle": min(360 * (last - first) / clock.frame, 360), "shutter_position": position}
        keys: Json = {"start": 0, "seconds": 0, "fps": clock.fps, "shutter": json.dumps(exposure)[1:-1]}
        if end > start:
            keys |= {"start": clock.seconds(start), "seconds": clock.seconds(end + clock.frame) - clock.seconds(start)}
        elif shutter:
            lens |= {"shutter_open": first / clock.rate, "shutter_close": last / clock.rate}
        if self.size:
            keys |= {"width": self.size[0], "height": self.size[1]}
        if self.camera:
            # Several prims may have its name, but none has one with a space.
            own = dict(self.camera_node)
            self.camera_node.clear()
            self.camera_node |= {"name": "stage camera", "children": [own]}
            keys |= {"camera": f"stage camera/{own['name']}", "aspect": self.aspect_of(self.camera)}
        return keys | {"lens": json.dumps(lens)[1:-1]}
