"""A path tracer for animation, with exact motion blur, and labels to go with it."""

from ._errors import InputError
from ._frame import Frame
from ._mesh import Mesh
from ._native import version as __version__
from ._scene import Scene, load

__all__ = ["Frame", "InputError", "Mesh", "Scene", "__version__", "load"]
