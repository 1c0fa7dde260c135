"""What all parts of a conversion share: what was asked for, and what has been written."""

import hashlib
import itertools
import os
import posixpath
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Ar, Sdf, Usd

from .npz import write_npz

Json = dict[str, Any]
Array = np.ndarray[Any, Any]
Arrays = dict[str, Array]

#: A value that does not change is read at this time, which gives its default or its only sample.
FIRST = Usd.TimeCode.EarliestTime()


class Unusable(Exception):
    """What a prim says makes no sense, so it is left out with a warning."""


@dataclass
class Request:
    """The keys of a `usd` node. With `materialx`, the file is a MaterialX one, and that names its material."""

    prim: str = "/"
    variants: dict[str, dict[str, str]] = field(default_factory=dict)
    purposes: list[str] = field(default_factory=lambda: ["default", "render"])
    speed: float = 1
    light_scale: float = 1
    auto_fit: bool = False
    materialx: str | None = None


def beside(anchor: str, name: str) -> str:
    """The path that the file `anchor` means by `name`. Either may be within a package."""
    name = name.replace("\\", "/")
    if not Ar.IsPackageRelativePath(anchor) or posixpath.isabs(name):
        return posixpath.normpath(posixpath.join(posixpath.dirname(anchor), name))
    package, inner = Ar.SplitPackageRelativePathInner(anchor)
    return str(Ar.JoinPackageRelativePath(package, beside(inner, name)))


def anchor_of(layer: Sdf.Layer) -> str:
    path = str(layer.realPath)
    if not layer.GetFileFormat().IsPackage():
        return path
    first = (Sdf if hasattr(Sdf, "ZipFile") else Usd).ZipFile.Open(path).GetFileNames()[0]
    return str(Ar.JoinPackageRelativePath(path, first))


def asset_of(attribute: Usd.Attribute, time: Usd.TimeCode = FIRST) -> str:
    """The path that an attribute names, whether or not there is such a file. It is empty if there is none."""
    asset = attribute.Get(time) if attribute else None
    if not asset:
        return ""
    if isinstance(asset, Sdf.AssetPath) and asset.resolvedPath:
        return str(asset.resolvedPath)
    specs = [spec for spec in attribute.GetPropertyStack(time) if spec.HasDefaultValue() or spec.HasInfo("timeSamples")]
    return beside(anchor_of(specs[0].layer), getattr(asset, "path", asset))


class Output:
    def __init__(self, folder: Path, poses: list[Callable[[int], str]]) -> None:
        self.folder = folder
        #: For each changing shape, what writes one of its keys and returns the file's name.
        self.poses = poses
        #: Each file that was looked for, and whether it is an image or missing, and so needs no digest.
        self.files: dict[str, bool] = {}
        self.warnings: dict[str, str] = {}
        self.written: set[str] = set()
        self.numbers = itertools.count()
        #: What must stay open for as long as poses are asked for.
        self.kept: object = None

    def warn(self, where: object, cause: str) -> None:
        """Only the first place with each cause is named."""
        self.warnings.setdefault(cause, f"{where}: {cause}")

    def note(self, path: str, is_image: bool) -> None:
        outer = Ar.SplitPackageRelativePathOuter(path)[0]
        self.files[outer] = (is_image and outer == path) or not os.path.exists(outer)

    def on_disk(self, path: str, is_image: bool) -> str | None:
        """A file that smear can read, which is a copy if it lies in a package. None if it is missing."""
        self.note(path, is_image)
        if not Ar.IsPackageRelativePath(path):
            return path if os.path.isfile(path) else None
        resolver = Ar.GetResolver()
        if not (resolved := resolver.Resolve(path)):
            return None
        name = posixpath.basename(Ar.SplitPackageRelativePathInner(path)[1])
        copy = self.folder / (hashlib.sha256(path.encode()).hexdigest()[:8] + "-" + name)
        if not copy.exists():
            copy.write_bytes(resolver.OpenAsset(resolved).GetBuffer())
        return str(copy)

    def write(self, arrays: dict[str, Any], name: str = "") -> str:
        name = name or f"pose-{next(self.numbers)}.npz"
        write_npz(f"{self.folder}/{name}", arrays)
        return name

    def changing(self, keys: list[tuple[float, bool]], arrays_of: Callable[[int], Arrays]) -> Json:
        """The keys of a node whose arrays are written on demand. Each of `keys` has a time, and whether it holds."""
        self.poses.append(lambda number: self.write(arrays_of(number)))
        poses = [{"time": time, "holds": holds} for time, holds in keys]
        return {"model": {"shape": len(self.poses) - 1, "poses": poses}}

    def store(self, arrays: Arrays) -> str:
        """Returns the path of a file with these arrays. Equal ones are written once."""
        digest = hashlib.sha256()
        for name, array in arrays.items():
            digest.update(f"{name}{array.dtype.str}{array.shape}".encode())
            digest.update(array.tobytes() if array.size < 1000 else np.ascontiguousarray(array).data)
        name = digest.hexdigest()[:24] + ".npz"
        if name not in self.written:
            self.written.add(self.write(arrays, name))
        return f"{self.folder}/{name}"
