"""Gizmos, faces, painting and measuring, through the mouse."""

import numpy as np
import pytest
from pytest import approx

from engine.movement.profile import Profile
from engine.render.camera import Camera
from library.documents.bounds import bounds_of
from library.documents.objects import Brush, Rings
from map_studio import arranging, edits, layers, surfaces
from map_studio.gizmos import Grip, grips
from map_studio.jump_gauge import jump_arcs
from map_studio.marks import Label, Lines
from map_studio.properties import face_properties
from tests.map_studio.desk import CRATE, GROUND, YARD
from tests.support import FLOOR, controller_of, document_of


def grip_point(desk, kind, *way, index=-1):
    return grips(desk.scene, desk.workspace.canvas())[Grip(kind, way)][index]


def marks(desk, kind):
    desk.mouse.draw(canvas := desk.workspace.canvas())
    return [mark for mark in canvas.marks if isinstance(mark, kind) and mark.pixels.size]


def test_an_arrow_moves_along_its_axis_alone(desk):
    desk.map.select([CRATE])
    tip = grip_point(desk, "arrow", 0, 1, 0)
    desk.drag(desk.at(tip), desk.at(np.add(tip, (0.4, 2.1, 0))))
    assert (desk.selected_box(), desk.labels()) == ([[2, 2, -4], [4, 4, -2]], ["Move brush"])


@pytest.mark.parametrize(
    ("way", "to", "ctrl", "box"),
    [
        ((1, 0, 0), (7, 1, -3), False, [[2, 0, -4], [7, 2, -2]]),
        ((1, 0, 0), (5, 1, -3), True, [[1, 0, -4], [5, 2, -2]]),
        ((1, 1, 1), (5, 3, -1), False, [[2, 0, -4], [5, 3, -1]]),
        ((1, 0, 0), (-9, 1, -3), False, [[2, 0, -4], [2.5, 2, -2]]),
    ],
)
def test_the_scale_tool_stretches_by_a_side_and_scales_by_a_corner(desk, way, to, ctrl, box):
    desk.map.select([CRATE])
    desk.scene.use_tool("scale")
    desk.drag(desk.at(grip_point(desk, "stretch", *way)), desk.at(to, ctrl=ctrl))
    assert desk.selected_box() == box


def test_a_ring_turns_about_its_own_axis(desk):
    desk.map.edit("Lengthen", arranging.scale_to(YARD, [CRATE], (6, 2, 2)), [CRATE])
    desk.scene.use_tool("rotate")
    desk.drag(*(desk.at(grip_point(desk, "ring", 0, 0, 1, index=index)) for index in (9, 27)))
    assert desk.selected_box() == [[4, -2, -4], [6, 4, -2]]


def test_a_large_selection_is_followed_by_its_outline_and_moved_once(desk):
    desk.map.edit("Row", *arranging.array(YARD, [CRATE], 400, (0, 0, -2)))
    before = desk.map.document
    desk.drag(desk.at((3.9, 2, -4.1)), desk.at((8.9, 2, -4.1)), release=False)
    assert (desk.map.document, desk.scene.sketches()[1].offset) == (before, (5, 0, 0))
    desk.mouse.release("left")
    assert (desk.selected_box()[0][0], desk.scene.sketches()[1].offset, len(desk.labels())) == (7, (0, 0, 0), 2)


def test_what_is_under_the_pointer_is_outlined_and_the_selection_shows_its_size(desk):
    desk.mouse.move(desk.at((3, 1, -2)))
    assert [len(mark.pixels) for mark in marks(desk, Lines)] == [12]
    desk.map.edit("Lengthen", arranging.scale_to(YARD, [CRATE], (6, 2.5, 3)), [CRATE])
    assert [mark.text for mark in marks(desk, Label)] == ["6", "2.5", "3"]


def test_shift_clicks_select_faces_and_their_properties_are_edited_together(desk):
    desk.map.select([GROUND])
    desk.drag(desk.at((3, 1, -2), shift=True))
    desk.drag(desk.at((3, 2, -3), shift=True, ctrl=True))
    assert (len(desk.scene.faces), desk.map.selection) == (2, frozenset())
    desk.map.edit("Slide", surfaces.set_projection(YARD, desk.scene.faces[:1], offset=(1, 0)))
    shown = {entry.label: entry for entry in face_properties(desk.map.document, desk.scene.faces)}
    assert (shown["Offset across"].mixed, shown["Offset down"].mixed) == (True, False)
    changed = shown["Offset down"].apply(3)
    assert [surfaces.projection_of(changed, face)["offset"].tolist() for face in desk.scene.faces] == [[1, 3], [0, 3]]
    desk.map.edit("Delete", edits.delete(changed, [CRATE]))
    assert desk.scene.faces == ()


def test_a_stroke_of_paint_is_one_step_and_ctrl_picks_a_role(desk):
    desk.scene.use_tool("paint")
    desk.scene.use_role("stone")
    desk.drag(desk.at((3, 1, -2)), desk.at((3, 2, -3)))
    assert (desk.map.document.objects[CRATE].faces.roles.count("stone"), desk.labels()) == (2, ["Paint stone"])
    desk.drag(desk.at((-3, 0, 0), ctrl=True))
    desk.drag(desk.at((3, 1, -2), shift=True))
    assert set(desk.map.document.objects[CRATE].faces.roles) == {"greybox"}


def test_the_ruler_gives_length_rise_and_running_time(desk):
    desk.scene.use_tool("ruler")
    desk.drag(desk.at((3, 0, 1)), desk.at((3, 2, -3)))
    assert marks(desk, Label)[0].text == "4.47 m  ·  4.00 across, 2.00 up, 27°  ·  0.40 s at a run"


def test_the_gauge_follows_the_profile_and_meets_what_is_in_the_way():
    def arcs(*items, **profile):
        return {
            arc.name: arc
            for arc in jump_arcs(controller_of(document_of(FLOOR, *items, profile=Profile(**profile))), (0, 0, 0), 0)
        }

    usual = arcs()
    assert (usual["Leap"].distance, usual["Leap"].peak) == (approx(14 * 0.72, abs=0.25), approx(1.8, abs=0.02))
    assert usual["High air step"].peak == approx(3.3, abs=0.03)
    assert usual["Chi"].distance > usual["Long air step"].distance > usual["Leap"].distance + 5
    assert arcs(leap_speed=20)["Leap"].distance == approx(20 * 0.72, abs=0.3)
    walled = arcs(edits.box((-9, 0, -40), (9, 3, -5)))
    assert (walled["Leap"].feet[-1], walled["High air step"].feet[-1, 1]) == (
        approx((0, 0, -4.6), abs=0.02),
        approx(3, abs=0.02),
    )


def test_a_pinned_gauge_follows_edits(desk):
    desk.scene.use_tool("gauge")
    desk.drag(desk.at((-8, 0, 0)), desk.at((0, 0, 0)))
    desk.scene.use_tool("select")
    desk.map.edit("Wall", edits.add(YARD, edits.box((-3, 0, -9), (-2, 20, 9)))[0])
    assert desk.scene.jump_arcs(desk.scene.gauge)[0].distance == approx(4.6, abs=0.02)
    assert marks(desk, Label)[0].text == "Leap: 4.6 m  ·  peak 1.8"


def test_rings_are_laid_along_a_drag_and_each_can_be_moved(desk):
    desk.workspace.camera = Camera((0, 25, 30), 0, -40)
    desk.scene.use_tool("rings")
    desk.drag(desk.at((-18, 0, 0)), desk.at((18, 0, 0)))
    ((key, chain),) = desk.map.document.of_kind(Rings)
    assert np.array(chain.centres) == approx(np.array([(-18, 4, 0), (0, 8.32, 0), (18, 4, 0)]))
    desk.scene.use_tool("vertex")
    desk.drag(desk.at((18, 4, 0)), desk.at((18, 4, 5)))
    assert desk.map.document.objects[key].centres[2] == (18, 4, 5)


def test_what_is_drawn_goes_into_the_layer_in_use(desk):
    document, (layer,) = layers.add_layer(YARD, [CRATE], "Cover")
    desk.map.edit("Layer", document)
    desk.scene.use_layer(layer)
    desk.drag(desk.at((-3.2, 0, 2.2)), desk.at((-1.2, 0, 3.2)))
    assert [brush.parent for _, brush in desk.map.document.of_kind(Brush)] == [0, layer, layer]
    assert bounds_of(layers.move_to_layer(desk.map.document, [CRATE], 0), [layer]).tolist() == desk.selected_box()
