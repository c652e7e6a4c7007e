"""The real command, in its own process, with no display."""

import contextlib
import hashlib
import json
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest
from PIL import Image

from engine.package import codec
from engine.package.ground import PLANT
from engine.package.light import PROBE
from tests.support import CASES, CORPUS, ROOM, ROOT, answer, files_in, is_running, needs_corpus, sfstudio, wait_for

DOOR = CASES / "routes" / "door-open.map"


@needs_corpus
@pytest.mark.parametrize("suffix", [".map", ".obj", ".glb"])
def test_a_real_level_compiles_verifies_draws_and_plays(suffix, tmp_path):
    path, package, picture = min(CORPUS.rglob(f"*{suffix}")), tmp_path / "level.sfpak", tmp_path / "level.png"
    assert answer("compile", path, "-o", package)["package_hash"] == hashlib.sha256(package.read_bytes()).hexdigest()
    assert answer("verify", package)["ok"]
    view = ("--top",) if path.suffix == ".glb" else ()
    assert "llvmpipe" in answer("render", package, "-o", picture, "--size", "160x90", *view)["device"]
    pixels = np.asarray(Image.open(picture)).astype(int)
    assert np.abs(np.diff(pixels, axis=1)).max() > 8  # Sky alone has no edges.
    played = answer("playtest", package, "--headless", "--seconds", 0.5)
    assert (played["steps"] >= 60, played["scenes"] > 10, played["distance"] > 0.2) == (True, True, True)
    assert not (is_running(played["host_pid"]) or is_running(played["client_pid"]))


def test_the_manuals_examples_run(tmp_path):
    commands = re.search(r"```sh\n(.*?)```", (ROOT / "docs" / "command-line.md").read_text(), re.DOTALL)[1]
    for line in commands.splitlines():
        sfstudio(*shlex.split(line)[1:], cwd=tmp_path)
    for script in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "scripting.md").read_text(), re.DOTALL):
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert {"dojo.png", "dojo.sfpak", "yard.sfpak", "arena/.gitignore"} <= files_in(tmp_path).keys()
    loader = {}
    with contextlib.chdir(tmp_path):
        exec(re.search(r"```python\n(.*?)```", (ROOT / "docs" / "packages.md").read_text(), re.DOTALL)[1], loader)
    real = codec._TABLES | {"light/probes.bin": PROBE, "ground/plants.bin": PLANT}
    assert {name: np.dtype(rows) for name, rows in loader["ROWS"].items()} == real and len(loader["corners"])


def test_the_manuals_links_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for name, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if heading else [""]
            assert target.exists() and heading in [
                re.sub(r"[^\w -]", "", own).lower().replace(" ", "-") for own in titles
            ]


def test_version_and_doctor():
    assert re.fullmatch(r"sfstudio \d+\.\d+\.\d+\n", sfstudio("--version").stdout)
    report = answer("doctor")
    assert ("llvmpipe" in report["vulkan_device"], report["missing"]) == (True, [])


def test_a_level_is_the_same_as_a_map_an_import_and_a_package(tmp_path):
    source = shutil.copy(DOOR, tmp_path / "моя карта.MAP")
    answer("new", tmp_path / "p")
    imports = [answer("import", source, "--project", tmp_path / "p")["imported"][0] for _ in range(2)]
    assert [(entry["name"], entry["revision"]) for entry in imports] == [("моя карта", 1), ("моя карта", 2)]
    builds = [
        answer("compile", path, "-o", tmp_path / "a.sfpak", *options)["package_hash"]
        for path, options in (
            (source, ("--threads", 1, "--no-cache")),
            (imports[1]["path"], ("--threads", 2)),
            (imports[1]["path"], ()),
        )
    ]
    assert len(set(builds)) == 1
    assert list((tmp_path / "p" / ".studio" / "cache").iterdir())
    assert answer("info", tmp_path / "a.sfpak") == answer("info", source)


def test_info_reports_the_room_and_what_was_set_aside():
    done = sfstudio("info", CASES / "map-syntax" / "skip-one-open-brush.map", "--json")
    info = json.loads(done.stdout)
    assert (info["brushes"], info["patches"], info["roles"]) == (6, 0, ["stone"])
    assert (info["bounds"], info["spawns"]) == ([[-17, -1, -7], [17, 7, 7]], [[-12, 0, -3], [12, 0, -3]])
    assert (info["skipped"][0]["line"], "line 51" in done.stderr) == (51, True)


def test_exported_collision_routes_as_the_map_does(tmp_path):
    (tmp_path / "q.txt").write_bytes(b"\xef\xbb\xbf-12 0 -3 12 0 -3\r\n\r\n# to the roof\r\n-12, 0, -3, 0, 7, 0\r\n")
    sfstudio("convert", DOOR, "-o", tmp_path / "door.obj")
    assert (tmp_path / "door.obj").read_text().count("\nf ") == 9 * 12
    for path in (DOOR, tmp_path / "door.obj"):
        through, roof = answer("route", path, "--queries", tmp_path / "q.txt", "--moves", "walk")["routes"]
        assert (through["reachable"], through["moves"], roof["reachable"]) == (True, ["walk"], False)
        assert 24.6 < through["length"] < 25


def test_a_route_uses_only_the_moves_that_it_is_given(tmp_path):
    sfstudio("compile", CASES / "routes" / "ledge-leap.map", "-o", package := tmp_path / "a.sfpak")
    for options, moves in (([], ["walk", "leap"]), (["--moves", "walk"], [])):
        assert answer("route", package, "--from=-12,0,-3", "--to=12,1.25,-3", *options)["routes"][0]["moves"] == moves


def test_validate_exits_1_on_errors_and_compile_goes_on(tmp_path):
    sealed = CASES / "routes" / "sealed.map"
    (problem,) = answer("validate", sealed, status=1)["problems"]
    assert set(problem) == {"code", "severity", "message", "position", "objects"}
    assert "unreachable" in sfstudio("compile", sealed, "-o", tmp_path / "a.sfpak").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ["compile", CASES / "map-syntax" / "refuse-cut-short.map", "-o", "old.sfpak"],
            "refuse-cut-short.map, line 28",
        ),
        (["compile", "gone.map", "-o", "old.sfpak"], "gone.map: No such file"),
        (["compile", ROOM, "-o", "notes.txt"], "must end in .sfpak"),
        (["info", "notes.txt"], "not a map"),
        (["import", ROOM, "--project", "."], "not a project"),
        (["new", "."], "not an empty folder"),
        (["route", ROOM, "--queries", "notes.txt", "--moves", "walk"], "notes.txt, line 1"),
        (["route", ROOM, "--from=0,0,0", "--to=0,7,0", "--moves", "walk,fly"], "'fly' is not one of"),
        (["validate", ROOM, "--mode", "tag"], "--mode tag"),
        (["render", ROOM, "-o", "a.png", "--eye=1,nan,2"], "--eye"),
        (["render", "old.sfpak", "-o", "a.png"], "old.sfpak: it is damaged"),
        (["playtest", "old.sfpak", "--headless"], "old.sfpak: it is damaged"),
        (["playtest", ROOM], "no display"),
        ([ROOM], "no display"),
    ],
)
def test_what_cannot_be_done_exits_2_names_the_cause_and_changes_nothing(tmp_path, arguments, cause):
    for name in ("old.sfpak", "notes.txt"):
        (tmp_path / name).write_text("mine")
    assert cause in sfstudio(*arguments, status=2, cwd=tmp_path).stderr
    assert files_in(tmp_path) == {"old.sfpak": b"mine", "notes.txt": b"mine"}


def test_verify_exits_1_on_a_damaged_or_cut_package(tmp_path):
    sfstudio("compile", ROOM, "-o", tmp_path / "a.sfpak")
    whole = (tmp_path / "a.sfpak").read_bytes()
    for damaged in (whole[:-40], whole[:9000] + bytes([whole[9000] ^ 1]) + whole[9001:]):
        (tmp_path / "a.sfpak").write_bytes(damaged)
        assert answer("verify", tmp_path / "a.sfpak", status=1)["ok"] is False


def test_running_out_of_room_keeps_the_old_package(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    (tmp_path / "a.sfpak").write_text("old")
    assert (
        "a.sfpak could not be written"
        in sfstudio("compile", ROOM, "-o", tmp_path / "a.sfpak", status=2, preexec_fn=small_disk).stderr
    )
    assert files_in(tmp_path) == {"a.sfpak": b"old"}


def test_without_a_vulkan_driver_only_drawing_is_refused(tmp_path):
    no_driver = {"env": {"VK_ICD_FILENAMES": str(tmp_path / "none.json")}}
    assert "mesa-vulkan-drivers" in sfstudio("render", ROOM, "-o", tmp_path / "a.png", status=2, **no_driver).stderr
    assert "no Vulkan driver" in answer("doctor", **no_driver)["missing"][0]
    assert answer("playtest", ROOM, "--headless", "--seconds", 0.3, **no_driver)["scenes"]


def test_a_library_folder_in_the_working_directory_does_not_shadow_ours(tmp_path):
    for name in ("library", "engine"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit(9)")
    assert answer("playtest", ROOM, "--headless", "--seconds", 0.3, cwd=tmp_path)["corrections"] == 0


@pytest.mark.parametrize("victim", ["studio", "engine.host", "engine.client"])
def test_when_one_process_of_a_playtest_dies_none_is_left(victim):
    command = [sys.executable, "-P", "-m", "studio", "playtest", ROOM, "--headless", "--seconds", "600"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as launcher:
        parent = psutil.Process(launcher.pid)
        wait_for(lambda: sum(bool(child.net_connections("udp")) for child in parent.children()) == 2)
        assert {link.laddr.ip for child in parent.children() for link in child.net_connections("udp")} == {"127.0.0.1"}
        pids = {"studio": parent.pid} | {child.cmdline()[-1]: child.pid for child in parent.children()}
        os.kill(pids[victim], signal.SIGKILL)
        message = launcher.stderr.read()
    wait_for(lambda: not any(map(is_running, pids.values())), 10)
    assert "Traceback" not in message
    if victim != "studio":
        assert (launcher.returncode, f"the {victim.partition('.')[2]} process ended" in message) == (2, True)


def test_the_window_starts_without_the_slow_libraries():
    script = "import sys, studio.ui.start; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout.split()
    assert "studio.ui.window" in loaded and not {"scipy.sparse", "scipy.linalg", "trimesh", "av", "aioquic"} & set(
        loaded
    )
