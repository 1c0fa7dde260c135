"""The reader's process. Its standard input is a socket, on which it answers each line with one.

It writes scene.json and says "ok". After that, "SHAPE KEY" asks for the arrays of one pose of a changing shape.
"""

import gc
import json
import os
import re
import shutil
import socket
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

# A stage may be nested more deeply than Python allows by default.
RECURSION_LIMIT = 20_000


def cause_of(error: Exception) -> str:
    """USD's own messages start with the place in its source."""
    try:
        text, advice = str(error), ""
    except UnicodeDecodeError as undecodable:
        # The message quotes the file.
        text, advice = undecodable.object.decode(errors="replace"), "; save it as UTF-8"
    if first := re.search(r"Error in '[^']*' at line \d+ in file \S+ : '(.*?)'\s*(Error in '|$)", text, re.DOTALL):
        text = first[1]
    text = re.sub(r"parse error matching pxr.*? at '", "cannot be parsed at '", " ".join(text.split()))
    if text.endswith("is not a valid usda layer"):
        advice = '; its first line must be "#usda 1.0"'
    return (text or type(error).__name__) + advice


def main() -> None:
    folder, file = Path(sys.argv[1]), sys.argv[2]
    channel = socket.socket(fileno=0)

    def answer(work: Callable[[], str]) -> None:
        try:
            line = "ok " + work()
        except ModuleNotFoundError as error:
            line = f"lacking {sys.executable} has no module {error.name}"
        except Exception as error:  # noqa: BLE001
            line = "error " + cause_of(error)
        channel.sendall(line.encode(errors="replace") + b"\n")

    poses: list[Callable[[int], str]] = []

    def convert() -> str:
        from .common import Output, Request
        from .stage import convert_file

        output = Output(folder, poses)
        scene = convert_file(file, Request(**json.loads((folder / "request.json").read_bytes())), output)
        scene |= {"files": output.files, "warnings": list(output.warnings.values())}
        (folder / "scene.json").write_text(json.dumps(scene, check_circular=False, allow_nan=False))
        return ""

    def pose(request: bytes) -> str:
        shape, key = map(int, request.split())
        return poses[shape](key)

    # Nobody reads what USD prints, and a full pipe would stop it.
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    # NumPy's threads would only spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.disable()
    try:
        answer(convert)
        gc.enable()
        for request in channel.makefile("rb"):
            answer(partial(pose, request))
    finally:
        # It gets here only if smear has been killed, and so cannot clean up.
        shutil.rmtree(folder, ignore_errors=True)
