"""The mouse tools, driven by a camera and pointer states, with no Qt."""

import numpy as np
import pytest
from pytest import approx

from compiler.pipeline import Compiler
from engine.errors import StudioError
from engine.match.controls import Controls
from engine.movement.state import Event, position_of
from engine.render.camera import Camera
from library.documents.bounds import bounds_of
from library.documents.materials import Role
from library.documents.naming import kind_of
from library.documents.objects import Group
from map_studio import arranging, edits, gameplay
from map_studio.flat_views import flat_cameras
from map_studio.properties import properties_of
from map_studio.shapes import Shape
from map_studio.tools.gesture import Pointer
from map_studio.tools.viewing import zoom
from map_studio.walk import Walk
from tests.map_studio.desk import CRATE, GROUND, SPAWN, YARD
from tests.support import Run, hold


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
    for desk.workspace.scene.show_unseen, expected in ((False, CRATE), (True, clip)):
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


def test_ctrl_drag_copies_and_repeat_goes_on_with_the_row(desk):
    desk.map.select([CRATE])
    desk.drag(desk.at((3, 2, -3), ctrl=True), desk.at((6, 2, -3)))
    desk.workspace.scene.repeat()
    desk.workspace.scene.repeat()
    assert (desk.selected_box(), len(desk.map.document.objects)) == ([[11, 0, -4], [13, 2, -2]], 6)
    assert desk.labels() == ["Copy brush", "Repeat", "Repeat"]


def test_shift_drag_pushes_the_face_under_it_or_the_hidden_one_beside_it_and_ctrl_extrudes(desk):
    desk.map.select([CRATE])
    desk.drag(desk.at((3, 2, -3), shift=True), desk.at((3, 3.4, -3)))
    assert desk.selected_box() == [[2, 0, -4], [4, 3.5, -2]]
    desk.drag(desk.at((4.3, 1.5, -2), shift=True), desk.at((6.3, 1.5, -2)))
    assert desk.selected_box() == [[2, 0, -4], [6, 3.5, -2]]
    desk.drag(desk.at((3, 3.5, -3), shift=True, ctrl=True), desk.at((3, 4.5, -3)))
    assert (desk.selected_box(), len(desk.map.document.objects)) == ([[2, 3.5, -4], [6, 4.5, -2]], 4)


def test_a_drag_that_would_spoil_a_brush_keeps_its_last_good_shape(desk):
    desk.map.select([CRATE])
    desk.drag(desk.at((3, 2, -3), shift=True), desk.at((3, 0.5, -3)), desk.at((3, -3, -3)))
    assert desk.selected_box() == [[2, 0, -4], [4, 0.5, -2]]


def test_the_edge_tool_makes_a_ramp(desk):
    desk.map.select([CRATE])
    desk.workspace.scene.use_tool("edge")
    desk.drag(desk.at((3, 2, -2)), desk.at((3, 0, -2), alt=True))
    assert (len(desk.map.document.objects[CRATE].faces.roles), desk.labels()) == (5, ["Move edge"])


def test_the_clip_tool_cuts_only_on_request(desk):
    scene = desk.workspace.scene
    desk.map.select([CRATE])
    scene.use_tool("clip")
    desk.drag(desk.at((2.5, 2, -3.9)), desk.at((2.5, 2, -2.1)))
    assert desk.labels() == []
    scene.clip_keeps = "both"
    scene.finish_clip()
    assert sorted(np.ptp(bounds_of(desk.map.document, [key])[:, 0]) for key in desk.map.selection) == [0.5, 1.5]


def test_the_rotate_tool_snaps_to_15_degrees_about_the_vertical(desk):
    desk.map.select([SPAWN])
    desk.workspace.scene.use_tool("rotate")
    desk.drag(desk.at((-2, 0, -5)), desk.at((-3, 0, -7.2)))
    assert desk.map.document.objects[SPAWN].yaw == 45


def test_shift_drag_selects_what_is_wholly_inside_unless_it_is_locked(desk):
    for expected in ({CRATE, SPAWN}, {SPAWN}):
        desk.map.select([])
        desk.drag(desk.at((-8, 3, -7), shift=True), desk.at((6, 0, 0)))
        assert desk.map.selection == expected
        desk.map.edit("Lock", arranging.set_flag(YARD, [CRATE], "locked", True))


def test_a_flat_view_picks_the_smallest_and_draws_at_the_last_selections_depth(desk):
    desk.workspace.camera, desk.workspace.scene.shape = flat_cameras()["Top"], Shape("stairs", rise=0.5)
    desk.drag(desk.at((3, 0, -3)))
    assert desk.map.selection == {CRATE}
    desk.drag(desk.at((3.2, 0, 3.8)), desk.at((2.2, 0, -1.8)))
    assert (desk.selected_box(), len(desk.map.document.objects)) == ([[2, 0, -2], [3.5, 2, 4]], 3 + 1 + 4)


def test_a_flat_view_moves_in_its_plane_pushes_an_outline_and_zooms_about_the_pointer(desk):
    desk.workspace.camera = flat_cameras()["Front"]
    desk.map.select([CRATE])
    desk.drag(desk.at((3, 1, 0)), desk.at((5, 4, 0)))
    desk.drag(desk.at((6.2, 4, 0), shift=True), desk.at((9.2, 4, 0)))
    assert desk.selected_box() == [[4, 3, -4], [9, 5, -2]]
    pointer = desk.at((7, 4, 0))
    zoom(desk.workspace, pointer, 3)
    assert (desk.at((7, 4, 0)).pixel, desk.workspace.camera.span) == (approx(pointer.pixel), approx(40 * 0.8**3))


def test_a_locked_object_is_not_changed_through_its_group_and_can_be_unlocked(desk):
    grouped, groups = arranging.group(arranging.set_flag(YARD, [CRATE], "locked", True), [CRATE, SPAWN])
    desk.map.edit("Group", grouped)
    for changed in (edits.move(grouped, groups, (0, 1, 0)), edits.delete(grouped, groups)):
        with pytest.raises(StudioError, match="the brush is locked"):
            desk.map.edit("Change", changed)
    desk.map.edit("Unlock", arranging.set_flag(grouped, groups, "locked", False))
    assert desk.labels() == ["Group", "Unlock"]


def test_repeat_leaves_out_what_was_undone(desk):
    scene = desk.workspace.scene
    desk.map.select([CRATE])
    scene.apply("Copy", lambda document, keys: arranging.duplicate(document, keys, (3, 0, 0)))
    scene.apply("Lift", lambda document, keys: edits.move(document, keys, (0, 5, 0)))
    desk.map.undo()
    scene.repeat()
    assert desk.selected_box() == [[8, 0, -4], [10, 2, -2]]


def test_a_quarter_turn_about_the_pivot_stays_on_the_grid(desk):
    desk.map.edit("Add", *edits.add(YARD, edits.box((0, 0, 0), (4.5, 1, 3))))
    turned = arranging.rotate(desk.map.document, desk.map.selection, 90, about=desk.workspace.scene.pivot())
    assert not (bounds_of(turned, desk.map.selection) % 0.5).any()


def test_a_shape_drawn_without_a_height_gets_a_useful_one(desk):
    desk.workspace.scene.shape = Shape("arch")
    desk.drag(desk.at((-3.9, 0, 2.1)), desk.at((3.9, 0, 2.9)))
    assert desk.selected_box() == [[-4, 0, 2], [4, 4, 3]]


def test_a_pad_made_from_a_box_and_aimed_by_dragging_lands_a_player_there(desk):
    document, keys = edits.add(YARD, edits.box((-6, 0, 4), (-4, 0.25, 6)))
    desk.map.edit("Pad", gameplay.set_purpose(document, keys, "launch pad"), keys)
    desk.workspace.scene.use_tool("aim")
    desk.drag(desk.at((0, 0, 0)), desk.at((3.1, 2, -2.9)))
    run = Run(desk.map.document, (-5, 0, 5), hold(300))
    assert run.positions[run.when(Event.LAND)[0]] == approx((3, 2, -3), abs=0.1)


def test_a_brush_can_be_made_into_each_kind_of_volume_and_back():
    document = YARD
    for purpose, kind in (
        ("kill volume", "Kill volume"),
        ("teleporter", "Teleporter"),
        ("bounds volume", "Bounds volume"),
        ("ambience zone", "Ambience zone"),
        ("clip", "Clip brush"),
        ("solid", "Brush"),
    ):
        document = gameplay.set_purpose(document, [CRATE], purpose)
        assert kind_of(document.objects[CRATE]) == kind
    assert document.digest == YARD.digest


def test_rings_join_the_selected_chain_and_are_drawn_and_picked(desk):
    document, keys = gameplay.add_ring(YARD, [], (0, 6, -30), (0, 6, 0))
    desk.map.edit("Ring", *gameplay.add_ring(document, keys, (9, 6, -60), (0, 0, 0)))
    assert desk.map.document.objects[keys[0]].centres == ((0, 6, 0), (0, 6, -30), (9, 6, -60))
    assert desk.workspace.pick(desk.workspace.ray(desk.at((0, 6, 0)).pixel)).key == keys[0]
    assert desk.workspace.scene.markers.sketches(None)[0].vertices["position"][:, 2].min() < -59


def test_the_movement_profile_is_edited_within_its_ranges():
    run_speed = next(entry for entry in properties_of(YARD, frozenset()) if entry.label == "Run speed")
    assert run_speed.apply(13.0).settings.profile.run_speed == 13
    with pytest.raises(StudioError, match="run speed"):
        run_speed.apply(-1.0)
