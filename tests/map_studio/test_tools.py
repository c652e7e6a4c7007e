"""The mouse tools, driven by a camera and pointer states, with no Qt."""

import numpy as np
import pytest
from pytest import approx

from compiler.pipeline import Compiler
from engine.errors import StudioError
from engine.movement.controls import Controls
from engine.movement.state import position_of
from engine.render.camera import Camera
from library.documents.bounds import bounds_of
from library.documents.objects import Group, Role, Spawn
from library.project.map_files import LoadedMap
from library.project.open_map import OpenMap
from map_studio import edits
from map_studio.properties import properties_of
from map_studio.tools.gesture import Pointer
from map_studio.tools.mouse import Mouse
from map_studio.walk import Walk
from map_studio.workspace import Workspace
from tests.support import document_of

GROUND, CRATE, SPAWN = 1, 2, 3
YARD = document_of(
    edits.box((-20, -1, -20), (20, 0, 20)), edits.box((2, 0, -4), (4, 2, -2), "timber"), Spawn((-5, 0, -5))
)


class Desk:
    def __init__(self):
        self.map, compiler = OpenMap(), Compiler()
        self.map.open(LoadedMap(YARD))
        self.workspace = Workspace(self.map, lambda: compiler.preview(self.map.document))
        self.workspace.camera, self.mouse = Camera((0, 9, 12), 0, -35), Mouse(self.workspace)

    def at(self, point, **keys):
        return Pointer(self.workspace.camera.pixel_of(point, self.workspace.size), **keys)

    def drag(self, *pointers, button="left", release=True):
        self.mouse.press(button, pointers[0])
        for pointer in pointers[1:]:
            self.mouse.move(pointer)
        if release:
            self.mouse.release(button)

    def selected_box(self):
        return bounds_of(self.map.document, self.map.selection).tolist()

    def labels(self):
        return [step.label for step in self.map.history.steps[1:]]


@pytest.fixture
def desk():
    made = Desk()
    yield made
    made.map.close()


def test_clicks_select_the_nearest_thing_and_ctrl_toggles(desk):
    seen = []
    for point, ctrl in (((3, 1, -2), False), ((-5, 1, -5), True), ((3, 1, -2), True), ((0, 12, -40), False)):
        desk.drag(desk.at(point, ctrl=ctrl))
        seen.append(set(desk.map.selection))
    assert seen == [{CRATE}, {CRATE, SPAWN}, {SPAWN}, set()]
    assert desk.labels() == []


def test_an_unseen_brush_is_picked_only_while_it_is_shown(desk):
    document, (clip,) = edits.add(YARD.with_roles([Role("clip", "unseen")]), edits.box((1, 0, -1), (5, 5, 0), "clip"))
    desk.map.edit("Add", document)
    for desk.workspace.show_unseen, expected in ((False, CRATE), (True, clip)):
        desk.drag(desk.at((3, 1, -2)))
        assert desk.map.selection == {expected}


def test_a_drag_draws_one_box_over_the_cells_that_it_crosses(desk):
    desk.drag(desk.at((-3.2, 0, 1.2)), desk.at((-1, 0, 2)), desk.at((0.7, 0, 4.4)))
    assert (desk.selected_box(), desk.labels()) == ([[-3.5, 0, 1], [1, 0.5, 4.5]], ["Draw box"])


def test_alt_sets_the_height_of_a_box_on_another(desk):
    desk.drag(desk.at((2.2, 2, -3.8)), desk.at((3.8, 2, -2.2)), desk.at((3.8, 3.5, -2.2), alt=True))
    assert desk.selected_box() == [[2, 2, -4], [4, 4, -2]]


def test_a_drag_on_the_selection_moves_it_on_the_grid_in_one_step(desk):
    desk.map.select([CRATE])
    desk.drag(desk.at((3, 2, -3)), desk.at((5, 2, -3)), desk.at((6.1, 2, -0.9)), desk.at((6.1, 3.1, -0.9), alt=True))
    assert (desk.selected_box(), desk.labels()) == ([[5, 1, -2], [7, 3, 0]], ["Move brush"])
    desk.map.undo()
    assert (desk.map.document.digest, desk.map.selection) == (YARD.digest, {CRATE})


def test_a_cancelled_drag_leaves_nothing(desk):
    desk.drag(desk.at((0, 0, 0)), desk.at((3, 0, 3)), release=False)
    assert len(desk.map.document.objects) == 4
    desk.mouse.cancel()
    desk.mouse.release("left")
    assert (desk.map.document, desk.labels(), desk.map.selection) == (YARD, [], set())


def test_orbiting_and_panning_keep_the_point_under_the_pointer(desk):
    start, point = desk.at((3, 2, -3), alt=True), (3, 2, -3)
    desk.drag(start, button="right", release=False)
    desk.mouse.gesture.turn(300, 40)
    desk.mouse.release("right")
    assert desk.workspace.camera.yaw != 0
    assert desk.at(point).pixel == approx(start.pixel)
    desk.drag(desk.at(point), Pointer((100, 200)), button="middle")
    assert desk.at(point).pixel == approx((100, 200))


def test_looking_at_a_place_finds_a_side_that_no_wall_hides(desk):
    desk.map.edit("Wall", edits.add(YARD, edits.box((-15, 0, -4), (1, 9, -3)))[0])
    desk.workspace.look_at_place((-5, 0.9, -5))
    assert desk.workspace.pick(desk.workspace.ray((640, 360))).key == SPAWN


def test_a_texture_moves_with_its_brush():
    def uv(document, point):
        face = document.objects[CRATE].faces.table[0]
        return face["axes"] @ point / face["scale"] + face["offset"]

    assert uv(edits.move(YARD, [CRATE], (0.3, 1.7, -2.9)), np.add((2, 1, -3), (0.3, 1.7, -2.9))) == approx(
        uv(YARD, (2, 1, -3))
    )


def test_a_group_moves_and_goes_with_all_that_it_holds():
    document, (group,) = edits.add(YARD, Group())
    document = edits.set_field(document, [CRATE, SPAWN], "parent", group)
    assert edits.move(document, [group], (0, 1, 0)).objects[SPAWN].position == (-5, 1, -5)
    assert list(edits.delete(document, [group]).objects) == [GROUND]


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("Size", (0, 1, 1)),
        ("Size", (1e6, 1, 1)),
        ("Low corner", (np.nan, 0, 0)),
        ("Low corner", (4e4, 0, 0)),
        ("Role", " "),
    ],
)
def test_an_impossible_value_is_refused(label, value):
    with pytest.raises(StudioError):
        next(entry for entry in properties_of(YARD, frozenset([CRATE])) if entry.label == label).apply(value)


@pytest.mark.parametrize(
    ("camera", "rest"),
    [
        (Camera((3, 9, -3)), (3, 2, -3)),
        (Camera((10, 10, 25), 0, -45), (10, 0, 15)),
        (Camera((0, 10, 90), 180, 0), (-5, 0, -5)),
    ],
)
def test_walking_starts_at_the_camera_or_else_where_it_looks_or_else_at_a_spawn(camera, rest):
    walk = Walk(Compiler().preview(YARD), camera, Controls())
    for _ in range(128):
        walk.step()
    assert position_of(walk.player.state) == approx(rest, abs=0.01)
