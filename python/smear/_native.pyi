import enum
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

Display: TypeAlias = tuple[float, int, list[float] | None, bool, str]

version: str

class Denoise(enum.Enum):
    off = 0
    frame = 1
    film = 2

class Mesh:
    def __init__(
        self, points: NDArray[Any], faces: NDArray[Any], uvs: NDArray[Any], times: NDArray[Any], smooth: bool, /
    ) -> None: ...

class Scene:
    @overload
    def __init__(self, file: str, edits: list[str], allow_files: list[str], /) -> None: ...
    @overload
    def __init__(self, json: str, base: str, meshes: dict[str, Mesh], allow_files: list[str], /) -> None: ...
    def warnings(self) -> list[str]: ...
    def frames(self) -> tuple[int, int]: ...
    def display(self) -> Display: ...
    def pose(self, node: str, time: float, /) -> list[list[float]]: ...
    def camera(self, time: float, size: list[int] | None, /) -> dict[str, Any]: ...
    def render(
        self,
        frame: int,
        size: list[int] | None,
        spp: int | None,
        seed: int | None,
        passes: list[str] | None,
        denoise: Denoise | None,
        /,
    ) -> tuple[list[tuple[str, list[str], NDArray[np.float32]]], dict[str, str]]: ...

def write(
    file: str, planes: list[tuple[str, NDArray[np.float32]]], metadata: dict[str, str], display: Display, /
) -> None: ...
