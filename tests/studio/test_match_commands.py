"""`simulate`, `host`, `join` and `capacity`, as real processes."""

import json
import re
import signal
import subprocess
import sys

import pytest
from PIL import Image

from engine.folders import cache_folder
from library.project.map_files import save_map
from map_studio.edits import box
from tests.support import ROOM, answer, compiled, document_of, is_running, sfstudio


def test_a_simulation_repeats_in_one_process_or_several_and_can_be_recorded(tmp_path):
    common = "simulate", ROOM, "--bots", 4, "--seconds", 30
    first, again = (answer(*common, "--seed", 7, *more) for more in ((), ("--record", tmp_path / "a.sfdemo")))
    assert first["state_hash"] == again["state_hash"] and (first["steps"], first["stuck"]) == (3840, 0)
    assert first["kills"] > 0 and answer("verify", tmp_path / "a.sfdemo")["ok"]
    one, two = (answer(*common, "--runs", 3, "--threads", threads) for threads in (1, 2))
    assert one["state_hash"] == two["state_hash"] != first["state_hash"] and one["steps"] == 3 * 3840


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("simulate", ROOM, "--bots", 65), "holds 64 players"),
        (("playtest", ROOM, "--headless", "--bots", 64), "room for 63"),
        (("simulate", ROOM, "--mode", "ctf"), "Capture the flag needs"),
        (("simulate", ROOM, "--mode", "tag"), "expected one of"),
        (("playtest", ROOM, "--headless", "--loss", 99), "--loss to 50%"),
        (("host", ROOM, "--address", "localhost"), "needs --share"),
        (("join", "shadowfrag://127.0.0.1:1/abc", "--headless"), "not a whole invite"),
        (("replay", ROOM), "not a recording"),
    ],
)
def test_a_match_that_cannot_be_played_says_why(words, cause):
    assert cause in sfstudio(*words, status=2).stderr


def test_a_guest_with_no_project_joins_a_dedicated_host_and_fetches_its_map_and_sounds(tmp_path):
    command = [sys.executable, "-P", "-m", "studio", "host", ROOM, "--bots", "2", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as host:
        try:
            invite = next(line for line in host.stderr if line.startswith("Invite: ")).split()[1]
            assert invite.startswith("shadowfrag://127.0.0.1:")
            visit = answer("join", invite, "--headless", "--seconds", 6, "--name", "Kit", "--delay", 40, cwd=tmp_path)
            wrong = invite[:-5] + ("a" if invite[-5] != "a" else "b") + invite[-4:]
            assert "secret is wrong" in sfstudio("join", wrong, "--headless", status=2).stderr
        finally:
            host.send_signal(signal.SIGTERM)
        report, told = host.communicate(timeout=30)
    assert visit["distance"] > 10 and "Playing: Kit" in told and len(list((cache_folder() / "fetched").iterdir())) == 2
    assert host.returncode == 0 and not is_running(json.loads(report)["host_pid"])


def test_bots_are_given_the_graph_that_a_playtest_leaves_out_of_its_package_and_its_recording(tmp_path):
    words = "playtest", ROOM, "--headless", "--seconds", 12, "--bots", 8, "--record", tmp_path / "a.sfdemo"
    assert answer(*words)["kills"] > 0
    assert b"navigation/links.bin" in (recording := (tmp_path / "a.sfdemo").read_bytes())
    assert compiled(ROOM)[1].graph.floors.corners.tobytes() not in recording


def test_a_map_with_no_spawn_is_played_from_its_largest_floor(tmp_path):
    save_map(document_of(box((40, 9, 40), (70, 10, 70))), tmp_path / "far.sfmap")
    answer("playtest", tmp_path / "far.sfmap", "--headless", "--seconds", 0.2, "--record", tmp_path / "a.sfdemo")
    (spawn,) = re.findall(rb'"kind":"spawn","position":(\[.*?\])', (tmp_path / "a.sfdemo").read_bytes())
    assert json.loads(spawn) == pytest.approx([55, 10, 55], abs=0.1)


def test_capacity_alone_may_exceed_64_and_draws_a_plot(tmp_path):
    report = answer("capacity", ROOM, "--clients", 66, "--seconds", 2, "--plot", tmp_path / "plot.png")
    assert (report["connected"], report["endings"]) == (66, [])
    assert all(0 < report[key]["p50"] <= report[key]["p99"] for key in ("step_ms", "position_age_ms", "feedback_ms"))
    assert report["wire_bytes"]["sent"] > report["payload_bytes"]["scenes"] > 0
    assert len(Image.open(tmp_path / "plot.png").getcolors(1 << 16)) > 3
