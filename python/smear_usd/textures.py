"""Finding and reading image textures."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .common import Output
from .graph import Value, Values, clamp, compute, node, parts_of, vector_of

READABLE = {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".tx", ".tga", ".bmp", ".hdr", ".exr"}
TILES = range(1001, 1101)
#: Our names for the wrap modes of USD and of MaterialX. Any other repeats.
EXTENSIONS = {"clamp": "extend", "mirror": "mirror", "black": "clip", "constant": "clip"}


@dataclass
class ImageFile:
    path: str
    color_space: str = ""


def find_image(path: str, where: object, output: Output) -> Any:
    """As an image node's `file`, or None after a warning."""
    if not path:
        return None
    if Path(path.rstrip("]")).suffix.lower() not in READABLE:
        output.warn(where, f"the texture {path} is of a kind that is not read; save it as PNG or EXR")
        return None
    if "<UDIM>" in path:
        tiles = {str(tile): output.on_disk(path.replace("<UDIM>", str(tile)), True) for tile in TILES}
        found: Any = {tile: file for tile, file in tiles.items() if file}
    else:
        found = output.on_disk(path, True)
    if not found:
        output.warn(where, f"the texture {path} is missing")
    return found or None


def has_color_bytes(file: Any) -> bool:
    """Whether an image has three or four channels of 8 bits, which is when USD takes it for sRGB."""
    with open(next(iter(file.values())) if isinstance(file, dict) else file, "rb") as stream:
        head = stream.read(1 << 17)
    if head.startswith(b"\x89PNG"):
        return head[24:26] in (b"\x08\x02", b"\x08\x03", b"\x08\x06")
    return not (head.startswith(b"\xff\xd8") and re.search(rb"\xff[\xc0\xc2]\x00\x0b\x08", head))


def read_image(file: Any, uv: Values, wraps: tuple[str, str], is_srgb: bool, filtering: str = "linear") -> Values:
    """Red, green, blue and alpha."""
    modes = [EXTENSIONS.get(wrap, "repeat") for wrap in wraps]
    place, inside = list((*uv, Value(0))[:2]), Value(1)
    if modes[0] != modes[1]:
        for axis, mode in enumerate(modes):
            own = place[axis]
            if mode == "clip":
                inside *= compute("compare", own, 0.5, 0.5)
            place[axis] = {"repeat": compute("fract", own), "mirror": compute("pingpong", own, 1)}.get(mode, clamp(own))
        modes[0] = "extend"
    image = node(
        "image",
        file=file,
        vector=vector_of(place),
        color_space="srgb" if is_srgb else "linear",
        alpha="channel_packed",
        extension=modes[0],
        interpolation=filtering,
    )
    return tuple(part * inside for part in (*parts_of(image), image.output("alpha")))
