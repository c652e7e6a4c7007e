"""What is solid is sampled at points, and compared with the same points in the other half."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiler.checks.all import find_problems
from compiler.pipeline import Compiler
from engine.errors import StudioError
from library.documents.bounds import bounds_of
from library.documents.faces import solids_of
from library.documents.map import MapDocument, Symmetry
from library.documents.objects import BombSite, Brush, Flag, Group, Outpost, Scroll, Settlement, Spawn
from library.documents.text import decode_map, encode_map
from library.project.map_files import LoadedMap
from library.project.open_map import OpenMap
from map_studio import arranging, brush_edits, edits, gameplay, surfaces
from map_studio.edits import box
from map_studio.scene import Scene
from map_studio.shapes import Shape, shape_brushes
from map_studio.symmetry import attach, detach, follow, move_middle, set_symmetry, twin_of
from tests.support import document_of
from tests.yard import dojo

SIGNS = {"turn": (-1, 1, -1), "mirror-x": (-1, 1, 1), "mirror-z": (1, 1, -1)}
FLOOR = box((-10, -1, -10), (10, 0, 10))


def symmetric(*items, kind="mirror-x"):
    return set_symmetry(document_of(*items), Symmetry(kind))


def edited(document, edit, *given, **more):
    result = edit(document, *given, **more)
    return follow(document, result[0] if isinstance(result, tuple) else result)


def boxes(document):
    return sorted(bounds_of(document, [key]).round(4).tolist() for key, _ in document.of_kind(Brush))


def cover(document, points):
    """How many brushes hold each point."""
    planes = [solids_of([brush.faces]).planes for _, brush in document.of_kind(Brush)]
    return sum(((points @ own[:, :3].T < own[:, 3]).all(axis=1) for own in planes), np.zeros(len(points), int))


def test_the_other_half_follows_with_teams_names_and_roles_swapped():
    document = symmetric(
        FLOOR, box((2, 0, 1), (3, 1, 4), "red banner"), Flag((8, 0, 2), 30, team="red", name="Red keep"), kind="turn"
    )
    assert boxes(document) == [[[-10, -1, -10], [10, 0, 10]], [[-3, 0, -4], [-2, 1, -1]], [[2, 0, 1], [3, 1, 4]]]
    flag = document.objects[twin_of(document.objects, 3)]
    assert (flag.position, flag.yaw, flag.team, flag.name) == ((-8, 0, -2), 210, "blue", "Blue keep")
    assert document.objects[twin_of(document.objects, 2)].faces.roles[0] == "blue banner"


def test_either_twin_can_be_moved_painted_or_deleted():
    document = symmetric(box((2, 0, 1), (3, 1, 4)))
    twin = twin_of(document.objects, 1)
    assert boxes(edited(document, edits.move, [twin], (-1, 2, 0))) == [[[-4, 2, 1], [-3, 3, 4]], [[3, 2, 1], [4, 3, 4]]]
    painted = edited(document, surfaces.paint, [surfaces.face_at(document, 1, (3, 0.5, 2), (1, 0, 0))], "stone")
    assert surfaces.role_of(painted, surfaces.face_at(painted, twin, (-3, 0.5, 2), (-1, 0, 0))) == "stone"
    assert not edited(document, edits.delete, [twin]).objects


def test_a_map_that_is_symmetric_already_gains_nothing():
    paired = set_symmetry(dojo(), Symmetry("turn"))
    assert list(paired.objects) == list(dojo().objects)
    assert all(twin_of(paired.objects, key) for key, _ in paired.of_kind(Brush))
    assert set_symmetry(paired, None).digest == dojo().digest


@pytest.mark.parametrize("distance", [3, -3])
def test_pushing_one_side_of_a_brush_on_the_middle_pushes_the_other(distance):
    document = symmetric(FLOOR)
    pushed = edited(
        document, brush_edits.push_faces, brush_edits.faces_on(document, [1], (10, 0, 0), (1, 0, 0)), distance
    )
    assert boxes(pushed) == [[[-10 - distance, -1, -10], [10 + distance, 0, 10]]]


def test_a_brush_gains_a_twin_as_it_leaves_the_middle_and_loses_it_on_coming_back():
    away = edited(symmetric(box((-1, 0, 0), (1, 1, 1))), edits.move, [1], (5, 0, 0))
    assert boxes(away) == [[[-6, 0, 0], [-4, 1, 1]], [[4, 0, 0], [6, 1, 1]]]
    assert list(edited(away, edits.move, [1], (-5, 0, 0)).objects) == [1]


@pytest.mark.parametrize("kind", SIGNS)
def test_a_hole_cut_in_the_floor_appears_in_both_halves_and_nothing_overlaps(kind):
    document = edited(symmetric(FLOOR, box((3, -2, 2), (5, 1, 6)), kind=kind), brush_edits.subtract, [2])
    points = np.random.default_rng(1).uniform((-10, -1, -10), (10, 0, 10), (2000, 3))
    holes = [((own[:, ::2] > (3, 2)) & (own[:, ::2] < (5, 6))).all(axis=1) for own in (points, points * SIGNS[kind])]
    assert cover(document, points).tolist() == (~(holes[0] | holes[1])).astype(int).tolist()


def test_a_hollowed_room_on_the_middle_has_six_brushes():
    assert len(edited(symmetric(box((-8, 0, -4), (8, 5, 4))), brush_edits.hollow, [1], 0.5).objects) == 6


def test_groups_have_twins_and_an_arch_leaves_the_middle_whole():
    start = symmetric(Spawn((0, 0, 9)))
    document, (arch,) = arranging.group(*edits.add(start, *shape_brushes(Shape("arch", 6), (-2, 0, 0), (2, 2, 1))))
    document = follow(start, document)
    assert len(document.objects) == 8
    moved = edited(document, edits.move, [arch], (6, 0, 0))
    assert [bounds_of(moved, [key])[:, 0].tolist() for key, _ in moved.of_kind(Group)] == [[4, 8], [-8, -4]]
    assert list(edited(moved, edits.delete, [arch]).objects) == [1]


def test_links_lead_to_their_own_half_and_there_is_one_scroll():
    document = symmetric(Settlement((40, 0, 0), team="red"), Scroll((3, 0, 0)))
    for marker in (Outpost((20, 0, 9)), BombSite((5, 0, 5)), BombSite((7, 0, 5))):
        document = edited(document, gameplay.add_marker, marker)
    links = [(post.position[0], document.objects[post.settlement].position[0]) for _, post in document.of_kind(Outpost)]
    assert (links, len(list(document.of_kind(Scroll)))) == ([(20, 40), (-20, -40)], 1)
    assert [site.name for _, site in document.of_kind(BombSite)] == ["A", "B", "C", "D"]


def test_detached_objects_are_edited_apart_until_they_are_attached():
    document = edited(symmetric(Spawn((4, 0, 0))), detach, [1])
    document = edited(edited(document, edits.move, [1], (1, 0, 0)), arranging.duplicate, [1], (1, 0, 0))
    assert sorted(spawn.position[0] for spawn in document.objects.values()) == [-4, 5, 6]
    assert sorted(spawn.position[0] for spawn in edited(document, attach, [1]).objects.values()) == [-5, -4, 5, 6]


def test_a_typed_size_keeps_a_brush_on_the_middle():
    assert boxes(edited(symmetric(FLOOR, kind="turn"), arranging.scale_to, [1], (48, 1, 10))) == [
        [[-24, -1, -5], [24, 0, 5]]
    ]


def test_a_box_drawn_over_the_pivot_of_a_half_turn_is_centred():
    drawn = edited(symmetric(kind="turn"), edits.add, box((-3.5, 0, -2.5), (2.5, 1, 3.5)))
    assert boxes(drawn) == [[[-3.5, 0, -3.5], [3.5, 1, 3.5]]]


def test_a_brush_drawn_across_the_middle_is_centred_and_one_moved_across_it_is_reported():
    drawn = edited(symmetric(FLOOR, Spawn((0, 0, 9))), edits.add, box((-6, 2, 0), (7, 3, 5)))
    assert boxes(drawn)[1:] == [[[-7, 2, 0], [7, 3, 5]]]
    problems = [
        find_problems(Compiler(), own) for own in (drawn, edited(drawn, edits.move, [max(drawn.objects)], (1, 0, 0)))
    ]
    assert [[problem.code for problem in own] for own in problems] == [["escape"], ["asymmetry", "escape"]]


def test_on_the_middle_a_painted_side_paints_its_opposite_and_a_team_keeps_its_twin():
    document = symmetric(FLOOR, Flag((5, 0, 0), team="red"))
    painted = edited(document, surfaces.paint, [surfaces.face_at(document, 1, (10, -0.5, 0), (1, 0, 0))], "red wall")
    assert painted.objects[1].faces.roles[:3] == ("blue wall", "red wall", "greybox")
    assert [flag.team for _, flag in edited(document, edits.move, [2], (-5, 0, 0)).of_kind(Flag)] == ["red", "blue"]


def test_moving_the_whole_map_takes_the_middle_along():
    document = set_symmetry(dojo(), Symmetry("turn"))
    moved = edited(document, edits.move, document.objects, (3, 0, -1))
    assert (moved.settings.symmetry, list(moved.objects)) == (Symmetry("turn", 3, -1), list(document.objects))


def test_another_kind_of_symmetry_makes_the_twins_again():
    turned = set_symmetry(symmetric(box((4, 0, 2), (6, 1, 3))), Symmetry("turn"))
    assert boxes(turned) == [[[-6, 0, -3], [-4, 1, -2]], [[4, 0, 2], [6, 1, 3]]]


def test_moving_the_middle_keeps_the_half_that_was_built():
    assert boxes(move_middle(symmetric(box((4, 0, 0), (6, 1, 1))), "x", 10)) == [
        [[4, 0, 0], [6, 1, 1]],
        [[14, 0, 0], [16, 1, 1]],
    ]


def test_an_edit_whose_twin_is_locked_is_refused():
    opened = OpenMap()
    opened.open(LoadedMap(symmetric(Spawn((4, 0, 0)))))
    Scene(opened, lambda: None)
    opened.edit("Lock", arranging.set_flag(opened.document, [twin_of(opened.document.objects, 1)], "locked", True))
    with pytest.raises(StudioError, match="locked"):
        opened.edit("Move", edits.move(opened.document, [1], (1, 0, 0)))
    opened.close()


offsets = st.tuples(*[st.integers(-6, 6)] * 3)


@settings(max_examples=120)
@given(
    st.sampled_from(list(SIGNS)),
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 99), offsets, offsets), max_size=9),
)
def test_any_run_of_edits_stays_symmetric_saves_and_undoes(kind, steps):
    opened, start = OpenMap(), symmetric(box((-5, -2, -5), (5, 0, 5)), box((1, 0, 1), (4, 3, 2)), kind=kind)
    opened.open(LoadedMap(start))
    Scene(opened, lambda: None)
    for choice, index, first, second in steps:
        document, keys = opened.document, list(opened.document.objects) or [0]
        chosen = list({keys[index % len(keys)], keys[index // 7 % len(keys)]})
        edit, *given = [
            (edits.add, box(first, second)),
            (edits.move, chosen, first),
            (edits.delete, chosen[:1]),
            (arranging.duplicate, chosen, first),
            (arranging.rotate, chosen, 15 * index),
            (arranging.group, chosen),
            (arranging.ungroup, chosen),
            (brush_edits.subtract, chosen[:1]),
            (brush_edits.hollow, chosen, 0.5),
            (brush_edits.merge, chosen),
            (brush_edits.clip, chosen, np.array([first, second, (1, 9, 2)]), ["both", "front"][index % 2]),
            (brush_edits.push_faces, surfaces.faces_of(document, chosen)[index % 4 :][:1], first[0]),
        ][choice]
        with contextlib.suppress(StudioError):
            result = edit(document, *given)
            opened.edit("Edit", result if isinstance(result, MapDocument) else result[0])
    end, points = opened.document, np.random.default_rng(2).uniform(-9, 9, (1500, 3))
    middle = end.settings.symmetry.middle
    assert cover(end, points + middle).tolist() == cover(end, points * SIGNS[kind] + middle).tolist()
    assert all(twin_of(end.objects, key) for key, _ in end.of_kind(Brush))
    assert decode_map(encode_map(end), None, "map").digest == end.digest
    opened.go_to(0)
    assert opened.document.digest == start.digest
    opened.close()


@pytest.mark.parametrize("kind", [Flag, Brush])
def test_twins_that_something_else_has_parted_are_reported_until_one_is_edited(kind):
    whole = set_symmetry(
        document_of(box((-20, -1, -20), (20, 0, 20)), box((4, 0, 4), (6, 1, 6)), Flag((9, 0, 2), team="red")),
        Symmetry("turn"),
    )
    key = next(key for key, own in whole.of_kind(kind) if own.twin != key)
    parted = edits.move(whole, [key], (1, 0, 0))
    mended = follow(parted, edits.move(parted, [key], (0, 0, 1)))
    found = [
        [own.objects for own in find_problems(Compiler(), each) if own.code == "asymmetry"]
        for each in (whole, parted, mended)
    ]
    assert found == [[], [(key, whole.objects[key].twin)], []]
