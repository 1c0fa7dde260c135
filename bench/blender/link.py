"""Times the way from Blender to smear. Its argument is the program. Run it with a Python that has bpy."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

SOURCE = Path(__file__).resolve().parents[2]
sys.path.append(str(SOURCE / "blender"))
import smear_blender

PROGRAM = Path(sys.argv[1]).resolve()
REPORT = os.fdopen(os.dup(1), "w", buffering=1)


def seconds_of(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[[], Any]) -> float:
    return statistics.median(seconds_of(work) for _ in range(3))


def holds(what: str, value: float, bound: float, unit: str) -> bool:
    print(f"{what:58} {value:8.3f} {unit:3} {'within' if value <= bound else 'OVER'} {bound:.3f}", file=REPORT)
    return value <= bound


def new_scene() -> Any:
    """The default one, with a camera, a lamp and a cube."""
    bpy.ops.wm.read_factory_settings()
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = 320, 180
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    return scene


def add_heads(count: int, levels: int) -> list[Any]:
    """Each has a mesh of its own."""
    bpy.ops.mesh.primitive_monkey_add(size=0.3)
    heads = [bpy.context.object]
    heads[0].modifiers.new("smooth", "SUBSURF").render_levels = levels
    heads[0].data.shade_smooth()
    for i in range(1, count):
        heads.append(heads[0].copy())
        heads[-1].data, heads[-1].location = heads[0].data.copy(), (i % 20 / 3 - 3, i // 20 / 3 - 2, 1.2)
        heads[-1].data.vertices[0].co.x += i * 1e-5
        bpy.context.collection.objects.link(heads[-1])
    return heads


def start_of_a_still() -> bool:
    scene, times = new_scene(), {}
    add_heads(30, 2)
    for engine in ("CYCLES", "SMEAR"):
        scene.render.engine = engine
        times[engine] = median_seconds(bpy.ops.render.render)
    return holds("a still of 470,000 triangles at one sample", times["SMEAR"], 1.5 * times["CYCLES"] + 0.3, "s")


def many_instances(folder: Path) -> bool:
    scene, cube = new_scene(), bpy.data.objects["Cube"]
    scene.render.use_motion_blur = True
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=316, y_subdivisions=316, size=900)
    cube.parent, bpy.context.object.instance_type = bpy.context.object, "VERTS"
    seconds = median_seconds(lambda: smear_blender.export_scene(folder / "crowd.json", range(1, 2)))
    return holds("exporting 100,000 instances", seconds, 2, "s")


def rigid_frames(folder: Path) -> bool:
    scene, times = new_scene(), []
    for i, head in enumerate(add_heads(300, 1)[::10]):
        for frame in (1, 12):
            head.location.z, head.rotation_euler.z = 1 + frame / 12, frame * i / 100
            head.keyframe_insert("location", frame=frame)
            head.keyframe_insert("rotation_euler", frame=frame)
    scene.frame_end, scene.render.use_motion_blur, scene.render.engine = 8, True, "SMEAR"
    scene.render.filepath = str(folder / "rigid")
    stream: Any = smear_blender.stream.Stream
    answer = stream.answer

    def timed(*given: Any) -> Any:
        start, result = time.perf_counter(), answer(*given)
        times.append(time.perf_counter() - start)
        return result

    stream.answer = timed
    bpy.ops.render.render(animation=True)
    stream.answer = answer
    return holds(
        "sending a later frame of 300 objects, 30 of them moving", statistics.median(times[1:]) * 1e3, 20, "ms"
    )


def bytes_below(folder: Path) -> int:
    sizes = subprocess.run(["du", "-sb", folder], capture_output=True, text=True, check=False).stdout
    return int(sizes.split()[0])


def disk_of_an_ocean(folder: Path) -> bool:
    scene = new_scene()
    ocean = bpy.data.objects["Cube"].modifiers.new("sea", "OCEAN")
    ocean.resolution = 16
    ocean.driver_add("time").driver.expression = "frame / 24"
    scene.render.resolution_percentage, folder = 25, folder / "ocean"
    folder.mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "sea.blend"))
    command = [str(PROGRAM), "render", "sea.blend", "-o", "sea.mp4", "--quiet"]
    most, environment = 0, os.environ | {"TMPDIR": str(folder), "SMEAR_BLENDER": sys.executable}
    with subprocess.Popen(command, cwd=folder, env=environment) as run:
        while run.poll() is None:
            most = max(most, bytes_below(folder))
            time.sleep(0.05)
    return run.returncode == 0 and holds("most on disk during 250 frames of an ocean", most / 1e6, 200, "MB")


def main() -> int:
    os.environ["PATH"] = f"{PROGRAM.parent}:{os.environ['PATH']}"
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    smear_blender.register()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return (
            0
            if all([start_of_a_still(), many_instances(folder), rigid_frames(folder), disk_of_an_ocean(folder)])
            else 1
        )


if __name__ == "__main__":
    sys.exit(main())
