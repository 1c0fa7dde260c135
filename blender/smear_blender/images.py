"""Images, as files that smear reads."""

import re
import struct
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .common import Array, Json, Losses
from .store import Store, Stored, digest_of

READ_SUFFIXES = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".hdr", ".exr", ".webp", ".tif", ".tiff"}
LINEAR_SPACES = {"Linear", "Linear Rec.709", "Working Space"}
# A film that is steadied holds on to a few frames on either side of the one that it renders.
KEPT_FRAMES = 16
MAGENTA = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x00\x80\x81"


def write_floats(pixels: Array, path: Path) -> None:
    """As an OpenEXR file without compression. Blender's own writer may not be used while it renders."""
    height, width = pixels.shape[:2]
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    attributes = {
        b"channels\0chlist": b"".join(struct.pack("<cxi4x2i", name, 2, 1, 1) for name in (b"A", b"B", b"G", b"R"))
        + b"\0",
        b"compression\0compression": b"\0",
        b"dataWindow\0box2i": window,
        b"displayWindow\0box2i": window,
        b"lineOrder\0lineOrder": b"\0",
        b"pixelAspectRatio\0float": struct.pack("<f", 1),
        b"screenWindowCenter\0v2f": bytes(8),
        b"screenWindowWidth\0float": struct.pack("<f", 1),
    }
    header = b"".join(name + struct.pack("<xi", len(value)) + value for name, value in attributes.items())
    header = struct.pack("<2i", 20000630, 2) + header + b"\0"
    rows = np.empty(height, [("y", "<i4"), ("size", "<i4"), ("planes", "<f4", (4, width))])
    rows["y"], rows["size"], rows["planes"] = np.arange(height), 16 * width, pixels[::-1, :, ::-1].swapaxes(1, 2)
    offsets = len(header) + 8 * height + rows.itemsize * np.arange(height, dtype="<u8")
    with path.open("wb") as file:
        file.writelines([header, offsets.tobytes(), rows.data])


def as_targa(pixels: Array) -> bytes:
    """The pixels of an 8-bit image, which they are overwritten to make."""
    pixels *= 255
    values = np.rint(pixels, out=pixels).astype("u1")
    values[..., [0, 2]] = values[..., [2, 0]]
    return struct.pack("<2xB9x2H2B", 2, pixels.shape[1], pixels.shape[0], 32, 8) + values.tobytes()


def tile_path(path: str, number: int) -> Path:
    row, column = divmod(number - 1001, 10)
    return Path(path.replace("<UDIM>", str(number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}"))


def frame_path(path: str, user: Any, frame: int) -> str:
    """The last number in the file's name gives way to that of the frame."""
    number, count = frame - user.frame_start, max(user.frame_duration, 1)
    number = (number % count if user.use_cyclic else min(max(number, -1), count - 1)) + 1 + user.frame_offset
    return re.sub(r"\d+(?=[^\d/]*\.\w+$)", lambda found: f"{number:0{len(found[0])}}", path)


class Images:
    """Each lasts as long as this does, but for the frames of sequences, of which the latest are kept."""

    def __init__(self, store: Store, losses: Losses) -> None:
        self.store, self.losses = store, losses
        self.known: dict[str, dict[Path, tuple[Stored, str]]] = {}
        # The file that stands in for missing ones, once there is one.
        self.magenta: str | None = None

    def keys_of(self, image: Any, user: Any, frame: int) -> Json:
        """The `file` and the `color_space` of an image node."""
        image = image.original
        path = bpy.path.abspath(image.filepath, library=image.library)
        if image.source == "MOVIE":
            self.losses.add(f"the motion of the movie {image.name_full}", "one frame")
        if image.source == "TILED":
            tiles = {str(tile.number): self.file_of(image, tile_path(path, tile.number)) for tile in image.tiles}
            return {"file": {number: file for number, (file, _) in tiles.items()}, "color_space": tiles[min(tiles)][1]}
        if image.source == "SEQUENCE":
            path = frame_path(path, user, frame)
        return dict(zip(("file", "color_space"), self.file_of(image, Path(path))))

    def profile_of(self, node: Any) -> str | None:
        """The file of an IES node, if it has one that can be read."""
        if node.mode == "INTERNAL":
            text = node.ies and node.ies.as_string().encode()
        else:
            path = Path(bpy.path.abspath(node.filepath, library=node.id_data.library))
            text = path.is_file() and path.read_bytes()
        if not text or b"TILT" not in text:
            return None
        stored = self.store.of_bytes(text, ".ies")
        self.known.setdefault("", {})[Path(stored.saved())] = (stored, "")
        return stored.saved()

    def file_of(self, image: Any, path: Path) -> tuple[str, str]:
        known = self.known.setdefault(image.name_full, {})
        stored, space = known[path] = known.pop(path) if path in known else self.stored(image, path)
        if image.source == "SEQUENCE" and len(known) > KEPT_FRAMES:
            del known[next(iter(known))]
        return stored.saved(), space

    def stand_in(self, cause: str) -> tuple[Stored, str]:
        self.losses.say(f"{cause}; magenta stands in, as in Cycles")
        stored = self.store.of_bytes(MAGENTA, ".hdr")
        self.magenta = stored.saved()
        return stored, "linear"

    def stored(self, image: Any, path: Path) -> tuple[Stored, str]:
        packed = [
            own.packed_file
            for own in image.packed_files
            if image.source != "TILED" or Path(own.filepath).name == path.name
        ]
        is_painted = image.source == "GENERATED" or image.is_dirty
        if not (is_painted or packed or path.is_file()):
            return self.stand_in(f"the image {path} is missing")
        settings = image.colorspace_settings
        space = "linear" if settings.is_data or settings.name in LINEAR_SPACES else "srgb"
        is_known = space == "linear" or (settings.name == "sRGB" and path.suffix.lower() not in (".exr", ".hdr"))
        if not is_known and not (image.source == "FILE" and image.is_float):
            self.losses.add(f"the colour space {settings.name} of {image.name_full}", "sRGB")
        is_read = path.suffix.lower() in READ_SUFFIXES
        if (
            image.source in ("SEQUENCE", "TILED")
            and (packed or path.is_file())
            or (image.source == "FILE" and not is_painted and is_read and (is_known or not image.is_float))
        ):
            return self.store.of_bytes(packed[0].data if packed else path.read_bytes(), path.suffix), space
        if not image.size[0]:
            return self.stand_in(f"Blender cannot read the image {path}")
        pixels = np.empty((image.size[1], image.size[0], 4), "f4")
        image.pixels.foreach_get(pixels.ravel())
        if not image.is_float:
            return self.store.of_bytes(as_targa(pixels), ".tga"), space
        return self.store.file(digest_of(pixels) + ".exr", lambda file: write_floats(pixels, file)), "linear"
