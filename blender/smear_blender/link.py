"""A smear process that renders for the engine, and the messages that they exchange as lines of JSON.

To smear:
    request     a number. It has `settings` (a scene with nothing in it) and `folder`, and either `frame` and the
                `frames` that will be asked for, or a viewport's `scene`. It ends the work on the one before.
    scene       the answer to a question, with `warnings`
From smear:
    want        a question: the first and last frames to export, with the `shutter`
    progress    the share that is done
    picture     a file of floats in the folder, with its `size`, `channels`, `samples` and whether it `is_last`
    error       why the request failed
"""

import json
import os
import select
import shutil
import socket
import subprocess
import tempfile
import weakref
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np

from .common import Array, Json
from .stream import path_bytes


class LinkError(Exception):
    """Its message is for the user."""


def own_program() -> Path | None:
    """The program in the add-on, if any. Blender's installer drops the permission to run it and its helpers."""
    folder = Path(__file__).parent
    program = folder / "bin/smear"
    if not program.is_file():
        return None
    for file in [program, *folder.glob("lib/smear/smear-*")]:
        if not os.access(file, os.X_OK):
            try:
                file.chmod(file.stat().st_mode | 0o111)
            except OSError as error:
                raise LinkError(f"cannot make {file} executable: {error.strerror}; run chmod +x on it") from error
    return program


def find_program() -> str:
    """Inside the add-on, in its preferences, or on the PATH."""
    addon = bpy.context.preferences.addons.get(__package__)
    named = bpy.path.abspath(addon.preferences.program) if addon and addon.preferences.program else "smear"
    if found := own_program() or shutil.which(named):
        return str(found)
    raise LinkError(f"cannot find the program {named}; name it in the add-on's preferences, or put smear on the PATH")


@dataclass(frozen=True)
class Picture:
    # Rows run upward, as in Blender.
    channels: dict[str, Array]
    metadata: dict[str, str]
    samples: int
    is_last: bool
    warnings: list[str]

    def stacked(self, *names: str) -> Array:
        return np.stack([self.channels[name] for name in names], axis=-1)


def end_process(process: subprocess.Popen[bytes], folder: Path) -> None:
    process.kill()
    process.wait()
    shutil.rmtree(folder, ignore_errors=True)


class Link:
    def __init__(self) -> None:
        program = find_program()
        self.socket, theirs = socket.socketpair()
        self.folder = Path(tempfile.mkdtemp(prefix="smear-"))
        try:
            with theirs, (self.folder / "log").open("wb") as log:
                self.process = subprocess.Popen([program, "link"], stdin=theirs.fileno(), stdout=log, stderr=log)
        except OSError as error:
            shutil.rmtree(self.folder)
            raise LinkError(f"cannot run {program}: {error.strerror}") from error
        # Call it to end the process and remove its files.
        self.close = weakref.finalize(self, end_process, self.process, self.folder)
        self.number, self.pending = 0, b""

    def failure(self) -> LinkError:
        status = self.process.wait()
        said = (self.folder / "log").read_text(errors="replace").strip().splitlines()[:1]
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return LinkError(
            ": ".join([f"smear {how}", *said]) + ("; it may have run out of memory" if status == -9 else "")
        )

    def send(self, message: Json) -> None:
        try:
            self.socket.sendall(json.dumps(message).encode() + b"\n", socket.MSG_NOSIGNAL)
        except OSError as error:
            raise self.failure() from error

    def request(self, settings: Json, **members: object) -> None:
        self.number += 1
        self.send(
            {"request": self.number, "folder": path_bytes(self.folder), "settings": json.dumps(settings), **members}
        )

    def receive(self, seconds: float) -> Json | None:
        """The next message, if one comes in time. Raises LinkError for an error of the latest request."""
        while b"\n" not in self.pending:
            if not select.select([self.socket], [], [], seconds)[0]:
                return None
            try:
                data = self.socket.recv(1 << 16)
            except OSError:
                data = b""
            if not data:
                raise self.failure()
            self.pending += data
        line, self.pending = self.pending.split(b"\n", 1)
        message: Json = json.loads(line)
        if "error" in message and message["request"] == self.number:
            raise LinkError(message["error"])
        return message

    def take_picture(self, message: Json) -> Picture:
        file, (width, height) = self.folder / message["picture"], message["size"]
        planes = np.fromfile(file, "f4").reshape(-1, height, width)[:, ::-1]
        file.unlink()
        channels = dict(zip(message["channels"], planes))
        return Picture(channels, message["metadata"], message["samples"], message["is_last"], message["warnings"])
