"""Building an arena from an empty map, with real input alone."""

import numpy as np
from PySide6.QtWidgets import QApplication
from pytest import approx

from engine.movement.state import position_of
from library.documents.bounds import bounds_of
from library.documents.objects import Brush, Flag, Spawn


def test_a_symmetric_flag_arena_is_built_saved_opened_again_and_walked(mapper, tmp_path):
    mapper.start()
    mapper.keys("ctrl+4", "6")
    studio = mapper.window.studio
    _, top, front, _ = studio.panes.views

    def drag(view, start, end, *held):
        mapper.drag(start, end, *held, view=view)
        mapper.settle()

    def selected():
        return bounds_of(mapper.map.document, mapper.map.selection).tolist()

    mapper.command("symmetry half turn")
    drag(top, (-3.5, 0, -7.5), (3.5, 0, 7.5))
    drag(top, (4.4, 0, 3), (16.4, 0, 3), "shift")
    drag(front, (8, 2.4, 0), (8, 7.4, 0), "shift")
    assert selected() == [[-16, 0, -8], [16, 7, 8]]
    mapper.keys("ctrl+shift+k", "Escape")
    mapper.click((5, 6.5, 0), front)
    mapper.keys("Delete")

    mapper.click_card(studio.surfaces, "timber")
    drag(front, (5.5, 1.5, 0), (5.5, 4.5, 0))
    assert selected() == [[5, 1, -7], [6, 5, 7]]
    mapper.keys("Escape")
    drag(front, (4.5, 1.5, 0), (6.5, 3.5, 0))
    mapper.fill("Size", "4", 2)
    mapper.keys("Return")
    mapper.fill("Low corner", "-2", 2)
    mapper.keys("Return", "ctrl+k", "Escape")
    for command, place in (("add red flag", (13, 0, 4)), ("add red spawn", (12, 0, 0))):
        mapper.point_at(place, top)
        mapper.command(command)
    mapper.fill("Facing", "90")
    mapper.keys("Return", "ctrl+c")
    assert "team_CTF_redspawn" in QApplication.clipboard().text()
    mapper.keys("Escape", "ctrl+u")
    mapper.settle()
    mapper.screenshot("block-out")
    assert [problem.code for problem in mapper.window.background.problems] == ["escape"]

    built, path = mapper.map.document, tmp_path / "arena.sfmap"
    mapper.through_dialogs(lambda: mapper.keys("ctrl+s"), str(path))
    mapper.keys("ctrl+n")
    assert not mapper.map.document.objects
    mapper.through_dialogs(lambda: mapper.keys("ctrl+o"), str(path))
    mapper.until(lambda: mapper.map.path == path)
    mapper.settle()
    opened = mapper.map.document
    assert (opened.digest, len(list(opened.of_kind(Brush)))) == (built.digest, 5 + 2 * 3)
    assert [(flag.team, flag.position) for _, flag in opened.of_kind(Flag)] == [
        ("red", (13, 1, 4)),
        ("blue", (-13, 1, -4)),
    ]
    assert [(spawn.team, spawn.yaw) for _, spawn in opened.of_kind(Spawn)] == [("red", 90), ("blue", 270)]

    mapper.point_at(mapper.view.rect().center())
    mapper.keys("ctrl+1", "g")
    mapper.until(lambda: mapper.view.walk)
    assert position_of(mapper.view.walk.player.state) == approx((12, 1, 0), abs=0.01)
    mapper.send("keydown", "w")
    try:
        mapper.until(
            lambda: position_of(mapper.view.walk.player.state)[0] < -14
        )  # Through both doors, to the far wall.
    finally:
        mapper.send("keyup", "w")
    assert np.abs(position_of(mapper.view.walk.player.state))[1:] == approx((1, 0), abs=0.5)
    mapper.keys("Escape")
