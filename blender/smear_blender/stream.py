"""Exports a few frames at a time, as smear asks for them."""

import json
import os
from pathlib import Path

from .common import Json, Losses
from .describe import Description
from .exposures import Exposure, Sampler, Shutter
from .reader import Reader
from .store import Store, Stored


def path_bytes(path: Path | str) -> list[int]:
    """A file's name as the link carries it, since it need not be UTF-8."""
    return list(os.fsencode(path))


class Stream:
    """Its folder holds only what the latest answer names and, if that was asked for early, the one before."""

    def __init__(self, folder: Path) -> None:
        self.store, self.losses = Store(folder), Losses()
        self.reader = Reader(self.store, self.losses)
        self.exposures: dict[tuple[int, Shutter], Exposure] = {}
        self.kept: list[Stored] = []
        self.still: tuple[list[Json], Stored] | None = None
        self.in_use: object = None

    def forget_scene(self) -> None:
        self.reader.base = None

    def write(self, exposures: list[Exposure], settings: Json) -> Path:
        """The nodes that stay as they are have a file of their own, which is written only when they change."""
        description = Description(exposures, self.store, self.losses)
        if not self.still or self.still[0] != description.still:
            self.still = (
                description.still,
                self.store.of_bytes(json.dumps({"graph": description.still}).encode(), ".json"),
            )
        scene = settings | description.json | {"context": [self.still[1].saved()]}
        file = self.store.of_bytes(json.dumps(scene).encode(), ".json")
        self.kept = [*description.kept, file]
        return self.store.folder / file.saved()

    def answer(self, question: Json, sampler: Sampler, settings: Json, offset: float) -> Json:
        first, last = question["want"]
        shutter = Shutter(round(question["shutter"][0], 9), round(question["shutter"][1], 9), offset)
        wanted = [(frame, shutter) for frame in range(first, last + 1)]
        self.in_use = (self.kept, self.exposures, self.still) if question["is_early"] else None
        self.exposures = {key: self.exposures[key] for key in wanted if key in self.exposures}
        for key in wanted:
            if key not in self.exposures:
                self.exposures[key] = sampler.expose(*key)
        file = self.write([self.exposures[key] for key in wanted], settings)
        return {"scene": path_bytes(file), "warnings": self.losses.take()}
