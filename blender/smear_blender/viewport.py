"""The rendered viewport, apart from its drawing."""

import math
from typing import Any

from . import settings
from .camera import IN_NODE, aperture_of
from .common import Array, Json
from .exposures import Exposure
from .link import Link
from .stream import Stream, path_bytes


def camera_of_view(view: Any, projection: Any, size: tuple[int, int]) -> Json:
    """From Blender's two matrices, which are OpenGL's."""
    world, depth, offset = view.inverted(), projection[2][2], projection[2][3]
    place, ahead = world.translation, -world.col[2].xyz.normalized()
    aspect = projection[1][1] / projection[0][0]
    if projection[3][3] == 0:
        lens = {"vfov": math.degrees(2 * math.atan(1 / projection[1][1])), "clip_start": offset / (depth - 1)}
        lens["clip_end"] = offset / (depth + 1) if depth < -1 else 1e15
        shift = projection[0][2], projection[1][2]
    else:
        # The near plane may be behind the view's own place.
        place = place + ahead * ((offset + 1) / depth)
        lens = {"ortho_height": 2 / projection[1][1], "clip_end": -2 / depth}
        shift = -projection[0][3], -projection[1][3]
    return lens | {
        "look_from": list(place),
        "look_at": [a + b for a, b in zip(place, ahead)],
        "vup": list(world.col[1].xyz),
        "shift": [shift[0] * aspect / 2, shift[1] / 2],
        "pixel_aspect": aspect * size[1] / size[0],
    }


class Viewport:
    """It never waits for smear. Its methods raise LinkError."""

    def __init__(self) -> None:
        self.link = Link()
        self.stream = Stream(self.link.folder)
        self.scene: list[int] = []
        self.asked: Any = None
        # The files of the scenes that smear may still be reading.
        self.in_use: list[Any] = []
        # The latest picture, which may be smaller than the view, and its samples.
        self.pixels: Array | None = None
        self.samples, self.is_finished = 0, False

    def update(self, graph: Any) -> None:
        """Reads what has changed in the scene."""
        moment = self.stream.reader.read(graph, None, is_whole=True, relists=True)
        self.scene = path_bytes(self.stream.write([Exposure([0], moment)], {"camera": IN_NODE}))
        self.in_use.append((self.stream.kept, self.stream.still))

    def look(self, graph: Any, view: Any, projection: Any, size: tuple[int, int], camera: Any = None) -> None:
        """Starts the picture again if the scene, the view or a setting is new. `camera` is one that it looks through."""
        lens = camera_of_view(view, projection, size)
        if camera and camera.type == "CAMERA":
            lens |= aperture_of(camera.evaluated_get(graph))
        wanted = {"camera": lens, "render": settings.viewport_render_of(graph.scene_eval, size)}
        if (wanted, self.scene) != self.asked:
            self.asked, self.is_finished = (wanted, self.scene), False
            self.link.request(wanted, scene=self.scene)

    def poll(self, seconds: float = 0) -> bool:
        """Returns whether there is a new picture."""
        is_new = False
        while message := self.link.receive(0 if is_new else seconds):
            if "picture" in message:
                picture, is_new = self.link.take_picture(message), True
                self.pixels, self.samples = picture.stacked(*"RGBA"), picture.samples
                if message["request"] == self.link.number and self.asked[1] == self.scene:
                    self.is_finished, self.in_use = picture.is_last, self.in_use[-1:]
        return is_new
