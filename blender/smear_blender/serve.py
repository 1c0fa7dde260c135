"""Opens a .blend for `smear render`, and exports frames as that asks for them.

smear runs this in a Blender with no window, and they talk over standard input, which is a socket.
"""

import json
import os
import select
import shutil
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from .camera import IN_NODE
from .common import Json
from .export import settings_of
from .exposures import Sampler
from .render_graph import Simulations, with_render_graph
from .settings import shutter_of
from .stream import Stream, path_bytes

OLDEST_BLENDER = (4, 2)
# Simulations are played at least this far ahead, since the scene is evaluated afresh after each time.
PLAYED_AHEAD = 16


class Server:
    def __init__(self, folder: Path) -> None:
        self.folder, self.socket = folder, socket.socket(fileno=0)
        self.lines = self.socket.makefile("rb")
        self.stream = Stream(folder)

    def send(self, message: Json) -> None:
        self.socket.sendall(json.dumps(message).encode() + b"\n")

    def next_question(self) -> Json:
        return dict(json.loads(self.lines.readline() or self.end()))

    def end_if_alone(self) -> None:
        if select.select([self.socket], [], [], 0)[0] and not self.socket.recv(1, socket.MSG_PEEK):
            self.end()

    def end(self) -> bytes:
        """smear has gone, and may not have had the time to tidy up."""
        shutil.rmtree(self.folder, ignore_errors=True)
        os._exit(0)

    def open(self, file: str, trusts: bool) -> None:
        if bpy.app.version < OLDEST_BLENDER:
            raise ValueError(f"Blender {bpy.app.version_string} is too old; set SMEAR_BLENDER to 4.2 or later")
        try:
            bpy.ops.wm.open_mainfile(filepath=file, use_scripts=trusts, load_ui=False)
        except RuntimeError as error:
            raise ValueError("Blender cannot open it: " + str(error).strip().removeprefix("Error: ")) from error
        self.scene, self.layer, losses = bpy.context.scene, bpy.context.view_layer, self.stream.losses
        self.layer = (
            self.layer if self.layer.use else next((one for one in self.scene.view_layers if one.use), self.layer)
        )
        frames = range(self.scene.frame_start, self.scene.frame_end + 1)
        self.settings, self.lut = settings_of(self.scene, self.layer, frames, self.stream.store, losses)
        if bpy.app.autoexec_fail:
            losses.say(f"its scripts were not run ({bpy.app.autoexec_fail_message}); give --trust if you trust them")
        for library in (library for library in bpy.data.libraries if library.is_missing):
            losses.say(f"the library {bpy.path.abspath(library.filepath)} is missing, and what it holds is left out")
        (self.folder / "settings.json").write_text(json.dumps(self.settings | {"camera": IN_NODE}))
        files = sorted(set(bpy.utils.blend_paths(absolute=True)))
        greeting = {"blender": bpy.app.version_string, "settings": path_bytes(self.folder / "settings.json")}
        self.send(greeting | {"files": [path_bytes(name) for name in files], "warnings": losses.take()})

    def serve(self) -> None:
        simulations, question = Simulations(self.scene), self.next_question()
        settings = {"animation": self.settings["animation"], "render": {"image": self.settings["render"]["image"]}}
        offset = shutter_of(self.scene, self.layer).offset

        def answer(graph: Any, set_time: Callable[[int, float], None]) -> None:
            nonlocal question
            sampler = Sampler(self.stream.reader, graph, set_time, None)
            while not simulations.needs_playing(question["want"][1]):
                self.send(self.stream.answer(question, sampler, settings, offset))
                question = self.next_question()

        bpy.app.handlers.frame_change_pre.append(lambda *_: self.end_if_alone())
        ahead = 0
        while True:
            simulations.play_to(min(question["want"][1] + ahead, self.scene.frame_end))
            self.stream.forget_scene()
            with_render_graph(self.scene, self.layer, answer)
            ahead = max(2 * ahead, PLAYED_AHEAD)


def main() -> None:
    folder, file, trust = sys.argv[-3:]
    # Ctrl-C reaches smear too, which then ends this.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    server = Server(Path(folder))
    bpy.context.preferences.filepaths.temporary_directory = folder
    try:
        server.open(file, trust == "trust")
        server.serve()
    except Exception as error:  # noqa: BLE001 (smear tells the user of it.)
        message = {"error": str(error) if isinstance(error, ValueError | OSError) else f"the export failed: {error!r}"}
        try:
            while True:
                server.send(message)
                server.next_question()
        except OSError:
            server.end()
