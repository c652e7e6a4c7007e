import os
import signal
import sys

import numpy as np
import pytest
from PySide6.QtCore import QObject
from pytest import approx

from engine.movement.state import GROUNDED, position_of
from library.documents.bounds import bounds_of
from library.documents.objects import Spawn
from tests.support import CORPUS, ROOM, is_running, needs_corpus


def test_this_build_of_qt_does_not_lose_references_to_none(qapp):
    """PySide6 6.12 does on Python 3.11, and the process aborts after a few thousand calls."""
    subject, before = QObject(), sys.getrefcount(None)
    for _ in range(200):
        subject.setObjectName("x")
    assert sys.getrefcount(None) > before - 100


@pytest.mark.parametrize(
    "path",
    [pytest.param(CORPUS and CORPUS / "librequake/maps/lqdm3.map", marks=needs_corpus), ROOM],
    ids=["lqdm3", "room"],
)
def test_add_a_box_undo_redo_walk_onto_it_and_playtest(mapper, path):
    mapper.start(path)
    window, opened = mapper.window, mapper.map.document
    mapper.screenshot(f"{path.stem}-1-opened")

    # Stand at a spawn that has level floor ahead, and look down at that floor.
    def floor_ahead(spawn, distance):
        heading = np.array([-np.sin(np.radians(spawn.yaw)), 0, -np.cos(np.radians(spawn.yaw))])
        return spawn.position + heading * distance

    def is_roomy(spawn):
        eye = np.add(spawn.position, (0, 1.6, 0))
        rays = [
            floor_ahead(spawn, distance) + aside - eye for distance in (2, 4, 6) for aside in ((1, 0, 1), (-1, 0, -1))
        ]
        picks = [mapper.workspace.surface_under((tuple(eye), tuple(ray / np.linalg.norm(ray)))) for ray in rays]
        return all(pick and abs(pick.point[1] - spawn.position[1]) < 0.01 for pick in picks)

    spawn = next(spawn for _, spawn in opened.of_kind(Spawn) if is_roomy(spawn))
    mapper.workspace.camera = type(mapper.workspace.camera)(tuple(np.add(spawn.position, (0, 1.6, 0))), spawn.yaw, 0)
    mapper.look(0, 100)
    assert mapper.workspace.camera.pitch == approx(-19.2, abs=0.5)
    mapper.settle()
    bare = mapper.screenshot(f"{path.stem}-2-looking")

    mapper.drag(floor_ahead(spawn, 4) + np.array([0.9, 0, 0.9]), floor_ahead(spawn, 4) - np.array([0.9, 0, 0.9]))
    (box,) = mapper.map.selection
    low, high = bounds_of(mapper.map.document, [box])
    assert (low[1], high[1]) == approx((spawn.position[1], spawn.position[1] + 0.5))
    mapper.settle()
    assert (np.abs(mapper.screenshot(f"{path.stem}-3-box") - bare).max(axis=2) > 20).sum() > 5000

    mapper.keys("ctrl+z")
    assert (mapper.map.document, mapper.map.is_unsaved) == (opened, False)
    mapper.keys("ctrl+shift+z")
    assert (mapper.map.selection, mapper.labels(), "•" in window.windowTitle()) == ({box}, ["Draw box"], True)
    edited, camera = mapper.map.document, mapper.workspace.camera

    mapper.keys("g")
    mapper.until(lambda: mapper.view.walk)
    player = mapper.view.walk.player
    for _ in range(100):  # Taps, so that a slow machine does not run right over it.
        mapper.send("keydown", "w", wait=50)
        mapper.send("keyup", "w", wait=90)
        if position_of(player.state)[1] > low[1] + 0.1:
            break
    assert (position_of(player.state)[1], player.state["stance"][0]) == (approx(high[1], abs=0.01), GROUNDED)
    mapper.screenshot(f"{path.stem}-4-walking")
    mapper.keys("Escape")
    assert mapper.view.walk is None

    mapper.keys("F5")
    playtest = window.playtester.current
    mapper.until(lambda: playtest.playing and not window.isActiveWindow())
    mapper.qtbot.wait(1500)
    at_spawn = mapper.screenshot(f"{path.stem}-5-client")
    mapper.send("keydown", "w", wait=900)
    mapper.send("keyup", "w", wait=400)
    assert np.abs(mapper.screenshot(f"{path.stem}-6-client-moved") - at_spawn).mean() > 1
    mapper.keys("Escape")
    mapper.until(lambda: not window.playtester.is_running and window.isActiveWindow())
    assert (playtest.failure, playtest.report["distance"] > 2) == (None, True)
    assert not (is_running(playtest.report["host_pid"]) or is_running(playtest.report["client_pid"]))
    assert (mapper.map.document, mapper.workspace.camera, mapper.map.selection) == (edited, camera, {box})
    mapper.screenshot(f"{path.stem}-7-back")


def test_pick_move_inspect_and_delete_with_the_problem_list(mapper, dojo):
    mapper.start(dojo)
    studio = mapper.window.studio
    mapper.screenshot("dojo")
    mapper.click((0, 5.5, 4))
    assert bounds_of(mapper.map.document, mapper.map.selection).tolist() == [[-6.5, 5, -6], [6.5, 5.5, 6]]
    mapper.drag((0, 5.5, 4), (2, 5.5, 4))
    mapper.keys("Prior", "Prior")
    assert bounds_of(mapper.map.document, mapper.map.selection)[0].tolist() == [-4.5, 6, -6]
    mapper.fill("Size", "40", 0)
    mapper.keys("Return")
    mapper.fill("Low corner", "3,5", 1)
    mapper.keys("Return")
    mapper.settle()
    assert mapper.labels() == ["Move brush", "Nudge brush", "Set size", "Set low corner"]

    (problem,) = mapper.window.background.problems
    mapper.click(
        studio.problems.tree.visualItemRect(studio.problems.tree.topLevelItem(0)).center(),
        studio.problems.tree.viewport(),
    )
    assert (problem.code, mapper.map.selection) == ("spawn-in-solid", {problem.objects[0]})
    assert np.linalg.norm(np.subtract(mapper.workspace.camera.position, problem.position)) < 8
    mapper.keys("Delete")
    mapper.settle()
    assert mapper.window.background.problems == []

    history = mapper.window.history
    mapper.open_dock("History")
    mapper.click(history.visualItemRect(history.item(0)).center(), history.viewport())
    assert not mapper.map.is_unsaved


def test_arrow_keys_in_the_outliner_change_rows_and_move_nothing(mapper, dojo):
    mapper.start(dojo)
    mapper.click((0, 5.5, 4))
    tree = mapper.window.studio.outliner.tree
    (row,) = tree.selectedIndexes()
    mapper.click(tree.visualRect(row).center(), tree.viewport())
    mapper.keys("Up")
    assert (mapper.map.selection, mapper.labels()) == ({2}, [])


def test_the_palette_runs_an_action_and_the_keys_fly(mapper, dojo):
    mapper.start(dojo)
    mapper.keys("ctrl+p")
    mapper.type("sh nav")
    mapper.keys("Return")
    mapper.until(lambda: "navigation" in mapper.window.background.overlays)
    before = mapper.workspace.camera
    mapper.send("keydown", "w", wait=250)
    mapper.send("keyup", "w")
    flown = np.subtract(mapper.workspace.camera.position, before.position)
    assert flown / np.linalg.norm(flown) == approx(before.axes[2])
    mapper.settle()
    mapper.screenshot("dojo-navigation")


@pytest.mark.parametrize("victim", ["host", "client"])
def test_the_editor_copes_when_a_playtest_process_dies(mapper, dojo, victim):
    mapper.start(dojo)
    mapper.keys("F5")
    playtest = mapper.window.playtester.current
    mapper.until(lambda: playtest.playing)
    told = mapper.answer_next("OK")
    os.kill(playtest.report[f"{victim}_pid"], signal.SIGKILL)
    mapper.until(lambda: told)
    mapper.closed_questions()
    assert f"the {victim} process ended" in told[0]
    assert not (is_running(playtest.report["host_pid"]) or is_running(playtest.report["client_pid"]))


def test_tab_goes_on_to_type_over_the_next_number(mapper, dojo):
    mapper.start(dojo)
    mapper.click((0, 5.5, 4))
    mapper.fill("Size", "60\t1\t30")
    mapper.keys("Return")
    assert np.ptp(bounds_of(mapper.map.document, mapper.map.selection), axis=0).tolist() == [60, 1, 30]
