"""A mapper asks what can be reached, pins the answer, breaks it, and mends it."""

import math

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction

from library.documents.objects import PinnedRoute, Spawn
from map_studio import edits


def choose_problem(mapper, row=0):
    tree = mapper.window.studio.problems.tree
    mapper.click(tree.visualItemRect(tree.topLevelItem(row)).center(), tree.viewport())


def test_a_route_is_drawn_pinned_broken_and_waived(mapper, dojo):
    mapper.start(dojo)
    studio, background = mapper.window.studio, mapper.window.background
    mapper.point_at((-12, 0, 2))
    mapper.keys("n")
    for move in studio.route_options.moves.values():
        mapper.click(move.rect().topLeft() + QPoint(8, 8), move)
    mapper.click((-12, 0, 2))
    mapper.click((-7, 0, 2))
    mapper.until(studio.route_options.pin.isEnabled)
    assert studio.scene.routes.ride.summary.endswith("5 m  ·  walk") and studio.scene.routes.ghost
    mapper.screenshot("route")
    mapper.click_button(studio.route_options, "Pin")
    ((key, pin),) = mapper.map.document.of_kind(PinnedRoute)
    assert pin.moves == ("walk",) and 0.7 < pin.seconds < 1.1

    mapper.map.edit("Wall", *edits.add(mapper.map.document, edits.box((-10, 0, -6), (-9, 3, 9))))
    (wall,) = mapper.map.selection
    mapper.settle()
    choose_problem(mapper)
    assert (
        background.problems[0].code == "broken-route"
        and mapper.map.selection == {wall}
        and studio.scene.routes.involved == (key,)
    )
    mapper.screenshot("broken-route")
    mapper.through_dialogs(lambda: mapper.click_button(studio.problems, "Waive"), "the wall stays")
    mapper.settle()
    assert background.problems == [] and background.waived[0].waiver.reason == "the wall stays"
    mapper.point_at((-12, 0, 2))
    mapper.keys("ctrl+z")
    mapper.settle()
    choose_problem(mapper)
    mapper.click_button(studio.problems, "Allow")
    mapper.settle()
    assert background.problems == background.waived == [] and mapper.map.document.objects[key].seconds > 1.5


def test_a_run_is_recorded_in_walk_mode_and_played_again(mapper, dojo):
    mapper.start(dojo)
    mapper.point_at((-12, 0, 2))
    mapper.keys("g")
    mapper.until(lambda: mapper.view.walk and mapper.view.walk.player.state["stance"][0] == 1)
    mapper.send("key", "r", "keydown", "w", "key", "space", wait=700)
    mapper.send("keyup", "w", "key", "r")
    mapper.until(lambda: mapper.window.studio.scene.routes.ride)
    ((_, run),) = mapper.map.document.of_kind(PinnedRoute)
    replayed = mapper.window.studio.scene.routes.ride.states["position"][-1] / 4096
    assert mapper.view.walk is None and math.dist(run.trail[0], run.trail[-1]) > 3 and tuple(replayed) == run.trail[-1]
    mapper.settle()
    assert mapper.window.background.problems == []


def test_reach_modes_and_balance_follow_an_edit(mapper, dojo):
    mapper.start(dojo)
    studio, background = mapper.window.studio, mapper.window.background
    mapper.point_at((-12, 0, 2))
    mapper.keys("shift+n")
    mapper.click((-12, 0, 2))
    mapper.until(lambda: background.is_answered("reach"))
    assert math.dist(background.overlays["reach"].origin, (-12, 0, 2)) < 0.2
    mapper.settle()
    mapper.screenshot("reach")
    mapper.command("meant for capture")
    mapper.settle()
    assert {problem.code for problem in background.problems} == {"mode-incomplete"}
    mapper.open_dock("Balance")
    mapper.until(lambda: background.is_answered("balance"))
    mapper.map.edit(
        "Teams", edits.set_field(mapper.map.document, dict(mapper.map.document.of_kind(Spawn)), "team", "red")
    )
    mapper.until(lambda: studio.balance.headerItem().text(1) == "Red: on foot")
    mapper.click(studio.balance.visualItemRect(studio.balance.topLevelItem(0)).center(), studio.balance.viewport())
    mapper.until(lambda: studio.scene.routes.ride)
    first = background.answers["balance"].access[0]
    assert studio.scene.routes.ride.pin and studio.scene.routes.journey.goal == first.position
    assert [place for place, _ in studio.scene.routes.labels] == [place for place, _ in first.chokepoints]


def test_no_two_of_the_map_panels_actions_share_a_key(mapper):
    mapper.start()
    keys = [
        key.toString()
        for action in mapper.window.findChildren(QAction)
        if action.isVisible()
        for key in action.shortcuts()
    ]
    assert "Shift+F8" in keys and len(keys) == len(set(keys))
