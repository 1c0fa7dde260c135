"""The files that an exported scene names. Each is named by its contents, and so is written once."""

import hashlib
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .common import Array

ARRAY_FORMAT = 1


def digest_of(*parts: Array | bytes | str) -> str:
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(f"{part.dtype}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).ravel().view(np.uint8).data)
        else:
            digest.update(part.encode() if isinstance(part, str) else part)
    return digest.hexdigest()[:24]


class Stored:
    """A file that is written when its name is first needed."""

    def __init__(self, store: "Store", name: str, write: Callable[[Path], Any]) -> None:
        self.store, self.name = store, name
        self.write: Callable[[Path], Any] | None = write

    def saved(self) -> str:
        """Returns the path by which a scene names it."""
        if self.write:
            file = self.store.folder / self.name
            pending = file.with_name("." + self.name)
            self.write(pending)
            pending.replace(file)
            self.write = None
            if self.store.is_scratch:
                weakref.finalize(self, file.unlink, missing_ok=True)
            else:
                self.store.written.add(self.name)
        return self.store.prefix + self.name


class Store:
    """In a scratch folder, a file is removed as soon as nothing refers to it, so a stream of frames fills no disk."""

    def __init__(self, folder: Path, prefix: str = "", is_scratch: bool = True) -> None:
        self.folder, self.prefix, self.is_scratch = folder, prefix, is_scratch
        self.written: set[str] = set()
        self.alive: weakref.WeakValueDictionary[str, Stored] = weakref.WeakValueDictionary()

    def file(self, name: str, write: Callable[[Path], Any]) -> Stored:
        return self.alive.get(name) or self.alive.setdefault(name, Stored(self, name, write))

    def of_bytes(self, data: bytes, suffix: str) -> Stored:
        return self.file(digest_of(data) + suffix, lambda path: path.write_bytes(data))

    def of_arrays(self, arrays: dict[str, Array]) -> Stored:
        name = digest_of(*(part for item in arrays.items() for part in item))
        return self.file(name + ".npz", partial(write_arrays, arrays))


def write_arrays(arrays: dict[str, Any], path: Path) -> None:
    with path.open("wb") as file:
        np.savez(file, version=ARRAY_FORMAT, **arrays)
