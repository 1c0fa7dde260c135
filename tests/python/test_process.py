"""Threads, signals and forks, each in an interpreter of its own."""

START = """
import multiprocessing, os, signal, sys, threading, time, smear
def ball():
    return smear.Scene({"environment": {"color": 1}, "graph": [{"type": "sphere"}]})
def corner(seed):
    return float(ball().render(size=(8, 8), spp=2, seed=seed)["color"][0, 0, 0])
"""


def printed(run, program):
    result = run("python", "-c", START + program)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_ctrl_c_from_a_running_thread_stops_an_endless_render_and_the_scene_lives_on(run):
    program = """
scene = ball()
# A job in the background starts with that signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    scene.render(size=(2000, 2000), spp=2**24)
except KeyboardInterrupt:
    print(scene.render(size=(8, 8), spp=1)["color"][0, 0, 0])
"""
    assert printed(run, program) == "1.0"


def test_threads_may_share_a_scene(run):
    program = """
from concurrent.futures import ThreadPoolExecutor
scene = ball()
def total(seed):
    return scene.render(size=(16, 16), spp=4, seed=seed)["color"].sum()
print(list(ThreadPoolExecutor(4).map(total, range(16))) == list(map(total, range(16))))
"""
    assert printed(run, program) == "True"


def test_a_fork_works_before_first_use_and_says_why_not_after(run):
    program = """
fork = multiprocessing.get_context("fork")
print(fork.Pool(2).map(corner, [1, 2]))
kept = ball()
try:
    fork.Pool(1).map(corner, [1])
except RuntimeError as error:
    print(error)
"""
    lines = printed(run, program).splitlines()
    assert lines[0] == "[1.0, 1.0]"
    assert "spawn" in lines[1]
