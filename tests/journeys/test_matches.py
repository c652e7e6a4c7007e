"""A match is set up, played, changed, annotated, studied and watched, in the real windows."""

import numpy as np
from PySide6.QtCore import QPoint

from engine.match.setup import RED
from engine.package.rules import Rules
from engine.recording.playback import verify_recording
from engine.ui.raw_mouse import RawMouse
from library.documents.objects import Flag, Spawn
from library.project.map_files import save_map
from map_studio import edits
from tests.yard import dojo

SHED = edits.box((-14, 0, -3), (-12, 2, 3))


def flag_yard(folder):
    ends = [
        kind((x, 3, z), 90 * np.sign(x), team=team)
        for kind, z in ((Flag, 4), (Spawn, -4))
        for x, team in ((20, "red"), (-20, "blue"))
    ]
    save_map(edits.add(dojo(), *ends)[0], folder / "yard.sfmap")
    return folder / "yard.sfmap"


def test_play_a_flag_match_update_it_leave_a_note_and_study_it(mapper, tmp_path):
    mapper.start(flag_yard(tmp_path))
    window, playtester, opened = mapper.window, mapper.window.playtester, mapper.map.document

    def set_up(dialog):
        offered = [dialog.mode.itemData(row) for row in range(6) if dialog.mode.model().item(row).isEnabled()]
        assert (offered, dialog.mode.currentData()) == (["ffa", "duel", "ctf"], "ctf")
        assert "Demolition needs 2 bomb sites." in dialog.reasons.text()
        mapper.click(QPoint(20, 8), dialog.bots)
        mapper.keys("ctrl+a", "3")
        dialog.start.setCurrentText("At the camera")
        mapper.screenshot("match-1-set-up")
        mapper.click_button(dialog, "Play")

    mapper.through_dialogs(lambda: mapper.keys("ctrl+F5"), set_up, returns=False)
    playtest = playtester.current
    mapper.until(lambda: playtest.playing and playtest.lobby and not window.isActiveWindow())
    mapper.qtbot.wait(4000)
    mapper.send("keydown", "w", "click", 1, wait=500)
    mapper.send("keyup", "w")
    mapper.screenshot("match-2-playing")
    mapper.keys("n")
    mapper.qtbot.wait(300)
    mapper.type("Too <b>dark")
    mapper.keys("Return")
    mapper.until(lambda: playtester.log.kept.remarks)
    assert window.playtest_dock.notes.item(0).text().startswith("Too <b>dark") and mapper.map.document is opened
    assert window.playtest_dock.lobby.count() == 1 and not window.playtest_dock.invite.text()

    mapper.send("windowactivate", "--sync", int(window.winId()))
    mapper.until(window.isActiveWindow)
    mapper.map.edit("Shed", edits.add(opened, SHED)[0])
    mapper.keys("F5")
    mapper.until(lambda: playtest.stage == 1)
    mapper.qtbot.wait(10_500)
    assert playtester.current is playtest
    mapper.keys("shift+F5")
    mapper.until(lambda: playtester.log.kept.outcomes and window.isActiveWindow())
    outcomes, recording = playtester.log.kept.outcomes, verify_recording(playtester.recording)
    assert (playtest.failure, outcomes.mode, outcomes.players) == (None, "ctf", 4)
    assert recording.level_of(0).geometry_hash != recording.level_of(1).geometry_hash

    mapper.keys("F11", "F11", "F11")
    mapper.click_button(window.results, "Look from above")
    mapper.until(lambda: getattr(window.background.answers.get("heat"), "sketches", None))
    mapper.settle()
    mapper.screenshot("match-3-heatmap")
    assert window.results.layer.currentData() == "travel" and not window.results.staleness.text()
    mapper.keys("ctrl+z")
    mapper.until(window.results.staleness.text)

    mapper.command("watch the last")
    mapper.until(lambda: window.play_actions.viewers and window.play_actions.viewers[0].isActiveWindow())
    viewer = window.play_actions.viewers[0]
    mapper.keys("space", "h")
    mapper.click(viewer.timeline.rect().center(), viewer.timeline)
    assert not viewer.reel.is_playing and abs(viewer.reel.step - recording.last / 2) < 30
    mapper.until(lambda: viewer.view.settled)
    mapper.screenshot("match-4-replay")
    assert viewer.view.sight.entrants[viewer.view.followed].name == "Mapper" and viewer.view.shows_hulls
    assert {own.team for own in viewer.view.sight.roster.entrants} > {RED}


def test_a_simulation_can_be_cancelled_and_its_results_outlive_the_window(mapper, tmp_path):
    mapper.start(path := flag_yard(tmp_path))
    playtester = mapper.window.playtester
    mapper.keys("F12")
    mapper.until(lambda: playtester.simulator.progress and playtester.simulator.progress[2])
    mapper.click_button(mapper.window.results, "Cancel")
    assert (playtester.simulator.progress, playtester.log.kept.outcomes) == (None, None)
    mapper.keys("F12")
    mapper.until(lambda: playtester.log.kept.outcomes, seconds=200)
    outcomes = playtester.log.kept.outcomes
    assert outcomes.runs == 12 and min(outcomes.kills, outcomes.captures, len(outcomes.first_contacts)) > 0
    mapper.quit()
    mapper.start(path)
    assert mapper.window.playtester.log.kept.outcomes == outcomes


def test_figures_have_units_and_keep_to_their_ranges(mapper):
    mapper.start()

    def edit(dialog):
        assert [dialog.boxes[name].suffix() for name in ("star_speed", "star_gravity")] == [" m/s", " m/s²"]
        dialog.boxes["rail_range"].setValue(0)
        dialog.boxes["star_count"].setValue(6)
        mapper.click_button(dialog, "OK")

    mapper.through_dialogs(lambda: mapper.command("rail, bow"), edit)
    assert mapper.map.document.settings.rules == Rules(rail_range=1.0, star_count=6)


def test_the_mouses_own_counts_are_read(mapper):
    mapper.start()
    moves = []
    mouse = RawMouse(lambda *move: moves.append(move), unfit=b"none")
    for move in ((7, 0), (0, -3), (-2, 5)):
        mapper.send("mousemove_relative", "--", *move)
    mouse.close()
    assert np.sum(moves, axis=0).tolist() == [5, 2]
