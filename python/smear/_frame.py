from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native

Pixels = NDArray[np.float32]


class Frame(Mapping[str, Pixels]):
    """A rendered frame: `"color"` and each pass, as float32 arrays whose first row is the top one.

    `"color"` is height x width x 4: linear red, green and blue, premultiplied by alpha. A pass of one channel is
    height x width. A notebook shows the frame as a picture.
    """

    def __init__(
        self, groups: list[tuple[str, list[str], Pixels]], metadata: dict[str, str], display: _native.Display
    ) -> None:
        self._arrays = {name: array for name, _, array in groups}
        self._display = display
        self.channels = {name: channels for name, channels, _ in groups}
        """For each array, the names that its channels have in an EXR file."""
        self.metadata = metadata
        """The text that an image file would record, such as `smear/frame`."""

    def __getitem__(self, name: str) -> Pixels:
        if name not in self._arrays:
            raise KeyError(f"{name} is not in this frame, which has {', '.join(self)}; ask render for it with passes=")
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        height, width = self["color"].shape[:2]
        return f"<smear.Frame {self.metadata['smear/frame']}, {width}x{height}: {', '.join(self)}>"

    @property
    def ids(self) -> dict[str, int]:
        """The number that each object's name has in the `id` pass. It is empty without that pass."""
        return dict(json.loads(self.metadata.get("smear/ids", "{}")))

    def save(self, file: _arguments.Path) -> None:
        """Writes an `.exr` with every channel, or a `.png` with the scene's exposure and tone map."""
        planes = [
            (channel, np.ascontiguousarray(np.atleast_3d(array)[..., index]))
            for name, array in self._arrays.items()
            for index, channel in enumerate(self.channels[name])
        ]
        _native.write(_arguments.path("file", file), planes, self.metadata, self._display)

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "frame.png")
            self.save(file)
            return file.read_bytes()
