"""Blocking out an arena from an empty map, with real input alone."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication
from pytest import approx

from engine.movement.state import position_of
from library.documents.bounds import bounds_of
from library.documents.objects import Brush, Spawn
from library.project.map_files import load_map


def test_a_two_sided_arena_is_built_in_four_panes_saved_and_walked(mapper, tmp_path):
    mapper.start()
    mapper.keys("ctrl+4", "6")
    _, top, front, _ = mapper.window.studio.panes.views

    def point(view, place):
        mapper.point_at(QPoint(*map(round, view.workspace.camera.pixel_of(place, view.view_size))), view)

    def drag(view, start, end, *held):
        point(view, start)
        mapper.send(*(word for key in held for word in ("keydown", key)), "mousedown", 1)
        for place in np.linspace(start, end, 3)[1:]:
            point(view, place)
        mapper.send("mouseup", 1, *(word for key in held for word in ("keyup", key)))
        mapper.settle()

    def command(words):
        mapper.keys("ctrl+p")
        mapper.type(words)
        mapper.keys("Return")

    def selected():
        return bounds_of(mapper.map.document, mapper.map.selection).tolist()

    drag(top, (0.5, 0, -7.5), (15.5, 0, 7.5))
    drag(front, (8, 2.3, 0), (8, 7.3, 0), "shift")
    assert selected() == [[0, 0, -8], [16, 7, 8]]
    mapper.keys("ctrl+shift+k", "Escape")
    drag(front, (-0.5, 1.5, 0), (1.5, 4.5, 0))
    mapper.fill("Size", "4", 2)
    mapper.keys("Return")
    mapper.fill("Low corner", "-2", 2)
    mapper.keys("Return", "ctrl+k", "Escape")
    drag(front, (12.5, 1.5, 0), (14.5, 2.5, 0))
    mapper.keys("Escape")
    command("draw stairs")
    drag(top, (6.5, 0, 3.5), (11.5, 0, 6.5))
    assert (len(mapper.map.document.with_descendants(mapper.map.selection)), selected()) == (
        1 + 8,
        [[6, 1, 3], [12, 3, 7]],
    )
    mapper.keys("Escape")
    point(top, (10, 0, -4))
    mapper.keys("p", "ctrl+a")
    command("copy turned")
    mapper.keys("ctrl+c")
    assert QApplication.clipboard().text().count("info_player_deathmatch") == 1
    mapper.keys("Escape", "ctrl+u")
    mapper.settle()
    mapper.screenshot("block-out")
    assert mapper.window.background.problems == []

    mapper.window.files.save(tmp_path / "arena.sfmap")
    saved = load_map(tmp_path / "arena.sfmap").document
    assert sorted(spawn.position for _, spawn in saved.of_kind(Spawn)) == [(-10, 1, 4), (10, 1, -4)]
    assert bounds_of(saved, [key for key, _ in saved.of_kind(Brush)]).tolist() == [[-16, 0, -8], [16, 7, 8]]
    mapper.keys("Home", "g")
    mapper.until(lambda: mapper.view.walk)
    assert position_of(mapper.view.walk.player.state) == approx((10, 1, -4), abs=0.01)
    mapper.keys("Escape")
