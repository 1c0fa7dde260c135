"""Drives the page in headless Chromium. SMEAR names the program, and SCREENSHOTS a folder for pictures of the page."""

import json
import os
import signal
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select, WebDriverWait

SOURCE = Path(__file__).parents[2]
PROGRAM = os.environ.get("SMEAR", str(SOURCE / "build/smear"))
ODD_NAME = "<img src=x onerror=alert(1)> & co"


def scene_text(emission):
    """A glowing box that leaves the centre of the picture."""
    keys = [{"frame": 0}, {"frame": 9, "translate": [4, 0, 0]}]
    return json.dumps(
        {
            "camera": {"look_from": [0, 0, 5], "look_at": [0, 0, 0], "vfov": 40},
            "animation": {"end": 1, "fps": 10, "shutter_angle": 0},
            "render": {"max_samples": 4, "image": {"width": 192, "height": 108}},
            "materials": {"m": {"albedo": 0, "emission": emission}},
            "graph": [
                {"type": "obj", "file": "box.obj", "name": ODD_NAME, "material": "m", "transform": {"keyframes": keys}}
            ],
        }
    )


@pytest.fixture
def address(tmp_path):
    (tmp_path / "s.json").write_text(scene_text([1, 0, 0]))
    (tmp_path / "box.obj").write_bytes((SOURCE / "assets/box.obj").read_bytes())
    with subprocess.Popen([PROGRAM, "view", "s.json", "--no-open"], cwd=tmp_path, stdout=subprocess.PIPE) as viewer:
        yield viewer.stdout.readline().decode().strip()
        viewer.send_signal(signal.SIGINT)
        assert viewer.wait(30) == 130
    assert sorted(file.name for file in tmp_path.iterdir()) == ["box.obj", "s.json"]


class Page:
    def __init__(self, browser):
        self.browser = browser

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def until(self, condition):
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: condition())

    def until_centre_is(self, color):
        script = (
            "const c = arguments[0]; return [...c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data]"
        )
        self.until(
            lambda: [round(x / 255) for x in self.browser.execute_script(script, self["picture"])] == [*color, 1]
        )

    def camera(self):
        return json.loads("{" + self["camera"].text + "}")["camera"]

    def photograph(self, name):
        if "SCREENSHOTS" in os.environ:
            self.browser.save_screenshot(f"{os.environ['SCREENSHOTS']}/{name}.png")


@pytest.fixture
def page(address):
    options = webdriver.ChromeOptions()
    for option in ("headless", "no-sandbox", "disable-dev-shm-usage", "window-size=900,700", "no-proxy-server"):
        options.add_argument("--" + option)
    # The browser has nothing to say to any other host.
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    with webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options) as browser:
        browser.get(address)
        yield Page(browser)
        assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []


def test_it_shows_scrubs_orbits_and_follows_edits(page, tmp_path):
    page.until(lambda: page["status"].text.startswith("4 of 4 samples, denoised"))
    page.until_centre_is([1, 0, 0])
    page["picture"].click()
    page.until(lambda: page["name"].text == ODD_NAME)
    page.photograph("first")

    page["frame"].send_keys(webdriver.Keys.END)
    page.until(lambda: page["time"].text == "frame 9, 0.900 s")
    page.until_centre_is([0, 0, 0])
    page["frame"].send_keys(" ")
    page.until(lambda: not page["time"].text.startswith("frame 9"))
    page["frame"].send_keys(webdriver.Keys.HOME)
    page.until(lambda: page["time"].text == "frame 0, 0.000 s")

    webdriver.ActionChains(page.browser).drag_and_drop_by_offset(page["picture"], 90, 40).perform()
    page.until(lambda: page.camera()["look_from"][0] < -1 and page.camera()["look_from"][1] > 0.5)
    Select(page["pass"]).select_by_visible_text("normal")
    page.until(lambda: page["status"].text.startswith("4 of 4 samples, ") and "denoised" not in page["status"].text)
    page.photograph("orbit")
    Select(page["pass"]).select_by_visible_text("light.other")
    Select(page["pass"]).select_by_visible_text("colour")
    page["reset"].click()
    page.until(lambda: page.camera()["look_from"] == [0, 0, 5])

    (tmp_path / "s.json").write_text(scene_text([0, 1, 0]))
    page.until_centre_is([0, 1, 0])
    (tmp_path / "s.json").write_text(scene_text("<b>bright</b>"))
    page.until(lambda: "/materials/m/emission" in page["error"].text and "<b>bright</b>" in page["error"].text)
    page.until_centre_is([0, 1, 0])
    page.photograph("error")
    (tmp_path / "s.json").write_text(scene_text([0, 0, 1]))
    page.until_centre_is([0, 0, 1])
    assert not page["error"].is_displayed()
    (tmp_path / "box.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0.1 0\nv 1 1 0\nv 0.9 1 0\nf 1 2 3\nf 2 4 5\n")
    page.until_centre_is([0, 0, 0])


def test_tabs_share_one_view_and_none_freezes(page, address):
    page.until(lambda: page["time"].text.startswith("frame 0"))
    first = page.browser.current_window_handle
    for frame in range(1, 6):
        page["frame"].send_keys(webdriver.Keys.RIGHT)
        page.until(lambda frame=frame: page["time"].text.startswith(f"frame {frame}"))
    page.browser.switch_to.new_window("tab")
    page.browser.get(address)
    page.until(lambda: page["frame"].get_property("value") == "5")
    page["frame"].send_keys(webdriver.Keys.END)
    Select(page["pass"]).select_by_visible_text("normal")
    page.until(lambda: page["time"].text.startswith("frame 9"))

    page.browser.switch_to.window(first)
    page.until(lambda: page["frame"].get_property("value") == "9" and page["pass"].get_property("value") == "normal")
    for frame in (8, 7):
        page["frame"].send_keys(webdriver.Keys.LEFT)
        page.until(lambda frame=frame: page["time"].text.startswith(f"frame {frame}"))


def test_the_slider_follows_a_shot_that_changes_its_length(page, tmp_path):
    page.until(lambda: page["time"].text.startswith("frame 0"))
    page["frame"].send_keys(webdriver.Keys.END)
    page.until(lambda: page["time"].text.startswith("frame 9"))
    for end, last in ((0.5, 4), (2, 19)):
        (tmp_path / "s.json").write_text(scene_text([1, 0, 0]).replace('"end": 1', f'"end": {end}'))
        page.until(lambda last=last: page["frame"].get_property("max") == str(last))
        page.until(lambda: page["time"].text.startswith(f"frame {page['frame'].get_property('value')},"))


def ask(address, data=None, **headers):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(urllib.request.Request(address, data, headers)) as response:
            return response.status, response.read()
    except urllib.error.HTTPError as error:
        return error.code, b""


def test_it_answers_only_to_its_token_and_a_local_host(address):
    origin, token = address.rstrip("/").rsplit("/", 1)
    assert origin.startswith("http://127.0.0.1:")
    assert ask(address)[0] == ask(address, Host="localhost:8000")[0] == 200
    for path in ("/", "/news", f"/{token[:-1]}/", f"/{token[::-1]}/picture", f"/{token}0/"):
        assert ask(origin + path)[0] == 403
    for host in ("viewer.invalid", "localhost.invalid", "127.0.0.1.invalid:80"):
        assert ask(address, Host=host)[0] == ask(address + "wish", b"{}", Host=host)[0] == 403
    assert ask(address + "s.json")[0] == 404
    for wish in (b"", b'{"pass": "guides"}', b'{"frame": 0.5}', b'{"look_from": [0, 0, 1]}'):
        assert ask(address + "wish", wish)[0] == 400
    taken = subprocess.run(
        [PROGRAM, "view", SOURCE / "scenes/door.json", "--no-open", "--port", origin.split(":")[2]], check=False
    )
    assert taken.returncode == 3


def test_it_refuses_a_request_from_another_page(address):
    origin = address.rstrip("/").rsplit("/", 1)[0]
    assert ask(address + "wish", b"{}", Origin=origin)[0] == 200
    assert ask(address + "wish", b"{}", Origin="http://localhost:8000", Host="localhost:8000")[0] == 200
    for other in ("http://viewer.invalid", "null", "http://127.0.0.1:1", origin + "0", origin.replace("http", "https")):
        assert ask(address + "wish", b"{}", Origin=other)[0] == ask(address + "picture", Origin=other)[0] == 403


def test_a_wish_that_replaces_a_later_numbered_one_answers_it_too(address):
    ask(address + "wish", b'{"number": 7, "frame": 1}')
    ask(address + "wish", b'{"number": 2, "frame": 3}')
    news = {"version": 0, "shown": None}
    while not news["shown"] or news["shown"]["frame"] != 3:
        news = json.loads(ask(f"{address}news?after={news['version']}")[1])
    assert news["shown"]["wish"] == 7


def test_the_browser_is_opened_on_a_private_file_and_not_on_the_address(page, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder")
    opener = folder / "xdg-open"
    opener.write_text('#!/bin/sh\nprintf %s "$*" >"$0.part" && mv "$0.part" "$0.arguments"\n')
    opener.chmod(0o755)
    environment = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}", "TMPDIR": str(folder)}
    (folder / "opened.json").write_text('{"graph": [{"type": "sphere"}], "render": {"max_samples": 1}}')
    with subprocess.Popen([PROGRAM, "view", folder / "opened.json"], env=environment, stdout=subprocess.PIPE) as viewer:
        try:
            address = viewer.stdout.readline().decode().strip()
            page.until((folder / "xdg-open.arguments").exists)
            given = (folder / "xdg-open.arguments").read_text()
            assert address.split("/")[-2] not in given
            assert Path(given).stat().st_mode & 0o077 == 0
            page.browser.get(Path(given).as_uri())
            page.until(lambda: page.browser.title == "opened.json")
            assert page.browser.current_url == address
            page.browser.get("about:blank")
        finally:
            viewer.send_signal(signal.SIGINT)
    assert not Path(given).exists()


def test_a_mesh_that_looks_unchanged_is_not_read_again(address, tmp_path):
    def news_after(version):
        return json.loads(ask(f"{address}news?after={version}")[1])

    while not (news := news_after(0))["shown"]:
        time.sleep(0.01)
    mesh = tmp_path / "box.obj"
    before = mesh.stat()
    spoiled = tmp_path / "spoiled"
    spoiled.write_bytes(b"f 9 9 9".ljust(before.st_size))
    os.utime(spoiled, ns=(before.st_atime_ns, before.st_mtime_ns))
    spoiled.replace(mesh)
    spoiled.write_text(scene_text([0, 1, 0]).replace('"max_samples": 4', '"max_samples": 3'))
    spoiled.replace(tmp_path / "s.json")
    while news["shown"]["most_samples"] != 3:
        news = news_after(news["version"])
        assert news["error"] == ""
