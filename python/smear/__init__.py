"""A path tracer for animation, with exact motion blur, and labels to go with it."""

import os
import sys
from importlib.util import find_spec

from ._errors import InputError
from ._frame import Frame
from ._mesh import Mesh
from ._native import version as __version__
from ._scene import Scene, load

__all__ = ["Frame", "InputError", "Mesh", "Scene", "__version__", "load"]

# Stages are read by another process of this Python, if it has USD.
if sys.executable and find_spec("pxr"):
    os.environ.setdefault("SMEAR_USD", sys.executable)
