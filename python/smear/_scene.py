from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._frame import Frame
from ._mesh import Mesh


def _denoising(value: object) -> _native.Denoise | None:
    if value is None:
        return None
    if isinstance(value, (bool, np.bool_)):
        return _native.Denoise.film if value else _native.Denoise.off
    if not isinstance(value, str) or value != "frame":
        _arguments.refuse("denoise", 'True, False or "frame"', value)
    return _native.Denoise.frame


def _entries(name: str, value: object) -> list[tuple[str, Any]]:
    if value is not None and not isinstance(value, Mapping):
        _arguments.refuse(name, "a dict", value)
    return [(_arguments.text(f"a key of {name}", key), item) for key, item in (value or {}).items()]


def _folders(value: object) -> list[str]:
    folders = [] if value is None else _arguments.items("allow_files", value, "a list of folders")
    return [_arguments.path("allow_files", folder) for folder in folders]


class Scene:
    """A scene from a dict with the keys of a scene file.

    Its paths start from the folder `base`. A node `{"type": "mesh", "mesh": "flag"}` uses `meshes["flag"]`.
    `allow_files` is as for `load`.
    """

    def __init__(
        self,
        description: Mapping[str, Any],
        base: _arguments.Path = ".",
        meshes: Mapping[str, Mesh] | None = None,
        allow_files: Sequence[_arguments.Path] | None = None,
    ) -> None:
        if not isinstance(description, Mapping):
            _arguments.refuse("the scene", "a dict (smear.load opens a file)", description)
        shapes = {}
        for name, mesh in _entries("meshes", meshes):
            if not isinstance(mesh, Mesh):
                _arguments.refuse(f"meshes/{name}", "a smear.Mesh", mesh)
            shapes[name] = mesh._native
        text = _arguments.json_of(description)
        self._adopt(_native.Scene(text, _arguments.path("base", base), shapes, _folders(allow_files)))

    def _adopt(self, native: _native.Scene) -> None:
        self._native = native
        self._warned = 0
        self._warn(stacklevel=4)

    def _warn(self, stacklevel: int) -> None:
        fresh = self._native.warnings()[self._warned :]
        self._warned += len(fresh)
        for warning in fresh:
            warnings.warn(warning, stacklevel=stacklevel)

    @property
    def frames(self) -> range:
        """The numbers of its frames. A still has the one frame 0."""
        first, count = self._native.frames()
        return range(first, first + count)

    def pose(self, node: str, time: float) -> NDArray[np.float64]:
        """The 4x4 matrix from the named node's space to the world's, at a time in seconds."""
        return np.array(self._native.pose(_arguments.text("node", node), _arguments.seconds(time)))

    def camera(self, time: float, size: tuple[int, int] | None = None) -> dict[str, Any]:
        """The fields of `smear pose --camera`, with arrays for its vectors and matrices.

        `intrinsics` is for a picture of `size`, or else of the scene's own size.
        """
        seconds = _arguments.seconds(time)
        fields = self._native.camera(seconds, _arguments.size(size))
        return {"time": seconds} | {key: np.array(x) if isinstance(x, list) else x for key, x in fields.items()}

    def render(
        self,
        frame: int | None = None,
        size: tuple[int, int] | None = None,
        spp: int | None = None,
        seed: int | None = None,
        passes: Sequence[str] | None = None,
        denoise: bool | Literal["frame"] | None = None,
    ) -> Frame:
        """Renders a frame, by default the first, with `spp` samples for each pixel of a `size` of (width, height).

        Whatever is left out comes from the scene. Other Python threads run meanwhile, and Ctrl-C stops it.
        """
        names = None if passes is None else _arguments.items("passes", passes, "a list of names")
        groups, metadata = self._native.render(
            self.frames[0] if frame is None else _arguments.whole("frame", frame),
            _arguments.size(size),
            None if spp is None else _arguments.whole("spp", spp, 1, 2**24),
            None if seed is None else _arguments.whole("seed", seed, 0, 2**64 - 1),
            None if names is None else [_arguments.text("passes", name) for name in names],
            _denoising(denoise),
        )
        self._warn(stacklevel=3)
        return Frame(groups, metadata, self._native.display())


def load(
    file: _arguments.Path, set: Mapping[str, Any] | None = None, allow_files: Sequence[_arguments.Path] | None = None
) -> Scene:
    """Opens a scene file, or a USD stage or a `.glb`, `.gltf`, `.vrm` or `.obj` model as a scene.

    `set` changes it first, as `--set` does: `set={"/render/labels": "sharp"}`.
    Models may read below the folders in `allow_files` too, as with `--allow-files`.
    """
    edits = [f"{pointer}={_arguments.json_of(value, pointer)}" for pointer, value in _entries("set", set)]
    scene = Scene.__new__(Scene)
    scene._adopt(_native.Scene(_arguments.path("file", file), edits, _folders(allow_files)))
    return scene
