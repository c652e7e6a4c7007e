import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from compiler.checks.all import find_errors, find_problems
from compiler.navigation import stages
from compiler.pipeline import Compiler
from engine.errors import StudioError
from engine.movement.controller import Controller
from engine.movement.profile import Profile
from engine.movement.state import QUANTA
from library.documents.objects import (
    Armor,
    BombSite,
    Bounds,
    Brush,
    Camp,
    Flag,
    Kill,
    Launch,
    Outpost,
    Pin,
    Rings,
    Scroll,
    Settlement,
    Spawn,
    Teleport,
)
from library.documents.text import asset_contents, decode_map, encode_map
from library.project.map_files import load_map
from map_studio import assets, edits, fixes
from map_studio.edits import box
from tests.support import (
    CASES,
    as_triangles,
    compiled,
    document_of,
    each_corpus_level,
    hold,
    prism,
    rotation,
    turned,
    volume,
)
from tests.yard import dojo

GROUND = box((-20, -1, -20), (20, 0, 20))
FLOORED = volume((-900, -99, -900), (900, -90, 900), Kill())
"""Under everything, so that a fall is no escape."""
SPAWN = Spawn((-9, 0, 0))
replace = msgspec.structs.replace


def problems_in(*items, mode=None):
    """On open ground. The first item's id is 1."""
    return find_problems(Compiler(), document_of(*items, GROUND, FLOORED, SPAWN), mode)


def codes(document, mode=None):
    return [(problem.code, problem.severity) for problem in find_problems(Compiler(), document, mode)]


def only(document, code):
    (problem,) = find_problems(Compiler(), document)
    assert problem.code == code
    return problem


def assert_its_fix_works(document, code):
    assert codes(fixes.apply_fix(document, only(document, code).fix)[0]) == []


def case(name):
    return load_map(CASES / "routes" / f"{name}.map").document


def room(height=6):
    walls = [box((x, 0, -21), (x + 1, height, 21)) for x in (-21, 20)] + [
        box((-20, 0, z), (20, height, z + 1)) for z in (-21, 20)
    ]
    return GROUND, *walls


@settings(max_examples=4)
@given(yaw=st.floats(0, 360), shift=st.tuples(*[st.floats(-3000, 3000)] * 3))
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sealed", [("unreachable", "error")]),
        ("door-open", []),
        ("pit-trap", [("trap", "warning"), ("unreachable", "note")]),
        ("ledge-leap", [("unreachable", "note")]),
        ("door-narrow", [("too-narrow", "warning"), ("unreachable", "note")]),
        ("door-low", [("too-low", "warning"), ("unreachable", "note")]),
    ],
)
def test_the_cases_report_what_is_wrong_with_them_however_they_lie(name, expected, yaw, shift):
    brushes = [turned(brush, yaw, shift) for _, brush in case(name).of_kind(Brush)]
    spawns = [Spawn(tuple(rotation(yaw) @ spawn.position + shift)) for _, spawn in case(name).of_kind(Spawn)]
    assert codes(document_of(*brushes, *spawns)) == expected


def test_a_tight_opening_is_measured():
    assert "0.63 m wide" in find_problems(Compiler(), case("door-narrow"))[0].message
    assert "1.50 m high" in find_problems(Compiler(), case("door-low"))[0].message


def test_a_gap_behind_a_pillar_is_not_an_opening():
    assert problems_in(box((0, 0, -9), (1, 4, 9)), box((1.7, 0, 0), (2.7, 4, 1))) == []


@pytest.mark.parametrize(("depth", "lethal", "traps"), [(30, False, False), (60, False, True), (60, True, False)])
def test_a_pit_is_a_trap_only_if_it_can_be_survived_and_not_left(depth, lethal, traps):
    walls = [edits.move(document_of(wall), [1], (0, -depth, 0)).objects[1] for wall in room(depth + 9)]
    pit = [*walls, box((-20, -depth, -20), (0, 0, 20)), box((-21, 9, -21), (21, 10, 21)), SPAWN]
    document = document_of(*pit, *[volume((0, -depth, -20), (20, -8, 20), Kill())] * lethal)
    assert codes(document) == [("trap", "warning")] * traps
    if traps:
        assert_its_fix_works(document, "trap")


def test_an_open_edge_is_an_escape_with_its_route_until_a_kill_volume_is_under_it():
    problem = only(document := document_of(GROUND, SPAWN), "escape")
    assert (
        problem.trail[0] == approx((-9, 0, 0), abs=0.01)
        and problem.trail[-1][1] < -20
        and "with" not in problem.message
    )
    assert_its_fix_works(document, "escape")


@pytest.mark.parametrize(("height", "escapes"), [(3, True), (25, True), (60, False)])
def test_walls_hold_players_in_only_if_no_chain_of_moves_tops_them(height, escapes):
    assert codes(document_of(*room(height), SPAWN)) == [("escape", "warning")] * escapes


def test_a_kill_volume_that_can_be_flown_past_leaves_an_escape():
    assert "with" in only(document_of(GROUND, volume((-25, -5, -25), (25, -4, 25), Kill()), SPAWN), "escape").message


def test_standing_outside_the_bounds_is_an_escape():
    bounds = volume((-20, -1, -20), (20, 9, 20), Bounds())
    assert problems_in(bounds) == []
    (problem,) = problems_in(bounds, box((40, -1, 0), (50, 0, 10)))
    assert (
        problem.code == "escape" and problem.position[0] > 39 and problem.trail[-1] == approx(problem.position, abs=0.1)
    )


@pytest.mark.parametrize(
    ("kind", "height", "mode", "found"),
    [
        (Scroll, 0.5, "scroll", []),
        (Scroll, 3, None, ["note"]),
        (Scroll, 3, "scroll", ["warning"]),
        (Scroll, 60, None, ["error"]),
        (Armor, 3, None, []),
        (Armor, 60, None, ["warning"]),
    ],
)
def test_objectives_and_pickups_must_be_reachable(kind, height, mode, found):
    problems = problems_in(kind((2, height, 2)), box((0, 0, 0), (4, height, 4)), mode=mode)
    assert [(problem.code, problem.severity, problem.objects) for problem in problems] == [
        ("unreachable", own, (1,)) for own in found
    ]


def test_an_objective_that_can_be_reached_and_not_left_is_an_error():
    (problem,) = problems_in(Scroll((30, -60, 0)), box((19, -61, -20), (40, -60, 20)))
    assert problem.severity == "error" and "from it back to a spawn" in problem.message


def test_in_shogun_an_objective_that_needs_a_leap_is_an_error():
    problems = problems_in(Outpost((2, 1.5, 2)), box((0, 0, 0), (4, 1.5, 4)), mode="shogun")
    assert [own.severity for own in problems if own.code == "unreachable"] == ["error"]


def test_a_room_that_is_left_once_is_not_the_home_of_the_spawns():
    lobby = [box((21, 70, 0), (30, 71, 9)), *(Spawn((23 + x, 71, 4)) for x in range(3))]
    arena = [box((0, 0, 0), (9, 1.5, 9)), Spawn((4, 1.5, 4)), Spawn((6, 1.5, 4)), Spawn((-4, 0, 0))]
    assert {problem.severity for problem in problems_in(*lobby, *arena)} == {"note"}


def test_each_mode_names_what_the_map_lacks():
    def lacks(mode, *items):
        problems = find_problems(Compiler(), document_of(GROUND, *items), mode)
        return [problem.message.partition(" needs ")[2] for problem in problems if problem.code == "mode-incomplete"]

    red, blue = Spawn((9, 0, 0), team="red"), Spawn((-9, 0, 0), team="blue")
    assert (lacks("ffa"), lacks("ffa", red), lacks("duel", red)) == (["a spawn."], [], ["two spawns."])
    assert lacks("ctf", red, Flag((0, 0, 0), team="red")) == ["a blue spawn.", "1 blue flag."]
    assert lacks("demolition", red, blue, BombSite((0, 0, 0))) == ["2 bomb sites, and the map has 1."]
    assert lacks("shogun", Settlement((0, 0, 0))) == [
        "6 settlements, and the map has 1.",
        "2 outposts linked to the settlement at (0, 0, 0).",
        "1 camp linked to the settlement at (0, 0, 0).",
    ]
    document, keys = edits.add(document_of(GROUND), *(Settlement((x, 0, 0)) for x in range(6)))
    links = [kind((0, 0, z), settlement=key) for key in keys for z, kind in enumerate((Outpost, Outpost, Camp))]
    assert codes(fixes.set_modes(edits.add(document, *links, red, FLOORED)[0], {"shogun"})) == []
    assert codes(fixes.set_modes(edits.add(document, red, FLOORED)[0], {"shogun"}))[0] == ("mode-incomplete", "error")


@pytest.mark.parametrize(
    ("place", "code", "objects"),
    [
        ((0.25, 0, 0), "spawn-in-solid", (1, 2)),
        ((-0.2, 0, 0), "spawn-in-solid", (1, 2)),
        ((-5, -0.9, 0), "spawn-in-solid", (1, 4)),
        ((10, 0, 10), "spawn-in-kill-volume", (1, 3)),
        ((10, 5, 10), "spawn-in-kill-volume", (1, 3)),
        ((-5, 5, 0), "spawn-in-air", (1,)),
    ],
)
def test_a_spawn_must_fit_and_stand_safely(place, code, objects):
    document = document_of(
        Spawn(place), box((0, 0, -5), (0.5, 4, 5)), volume((9, 0, 9), (11, 1, 11), Kill()), GROUND, FLOORED
    )
    problem = next(own for own in find_problems(Compiler(), document) if own.severity != "note")
    assert (problem.code, problem.position, problem.objects) == (code, place, objects)
    if place != (10, 5, 10):
        assert codes(fixes.apply_fix(document, problem.fix)[0]) == []


def test_a_spawn_over_nothing_is_an_error_but_one_on_a_slope_is_not():
    assert ("unreachable", "error") in codes(document_of(GROUND, Spawn((50, 0, 0))))
    assert codes(document_of(prism([(0, 0), (-10, 10), (-10, 0)]), Spawn((0, 5, -5)), FLOORED)) == []


def with_faulty_graph(monkeypatch, document, **wrong):
    """A graph that is built for another hull, as a sampled one in effect is."""
    find_cells = stages.find_cells
    monkeypatch.setattr(
        stages,
        "find_cells",
        lambda world, low, high, _, work: find_cells(world, low, high, Profile(**wrong).record(), work),
    )
    return [problem for problem in find_problems(Compiler(), document) if problem.code == "nav-mismatch"]


def bridge(opening):
    cover = [replace(box((-1, 0, side * opening / 2), (1, 3, side * 3)), name="cover") for side in (1, -1)]
    banks = [box((side * 6, -1, -9), (side * 20, 0, 9)) for side in (1, -1)]
    return document_of(*cover, box((-6, -1, -2), (6, 0, 2)), *banks, Spawn((-12, 0, 0)), Spawn((12, 0, 0)), FLOORED)


def test_cover_that_cuts_the_graph_on_a_bridge_that_can_be_walked_is_named(monkeypatch):
    assert codes(bridge(1.1)) == []
    problem = with_faulty_graph(monkeypatch, bridge(1.1), hull_width=1.3)[0]
    assert set(problem.objects) == {1, 2} and "“cover”" in problem.message and "graph has no way" in problem.message


def test_cover_that_stops_the_controller_where_the_graph_goes_on_is_named(monkeypatch):
    problem = with_faulty_graph(monkeypatch, bridge(0.7), hull_width=0.5)[-1]
    assert set(problem.objects) < {1, 2} and "controller cannot follow" in problem.message


def test_a_lip_in_a_wall_takes_the_speed_that_it_is_said_to():
    walls = box((0, 0, -12), (1, 4, 0)), box((-0.1, 0, 0), (1, 4, 12))
    (problem,) = problems_in(*walls)
    controller = Controller(Compiler().layout(document_of(*walls, GROUND)).world, Profile())
    run = controller.run(controller.place((-0.403, 0, -5)), hold(128, forward=1, yaw=180))
    lost = 1 - run["velocity"][20:, 2].min() / QUANTA / 10
    assert (problem.code, problem.objects) == ("lip", (2,)) and f"{round(lost, 1):.0%}" in problem.message
    assert problems_in(walls[0], box((0, 0, 0), (1, 4, 12))) == problems_in(walls[0], box((-1, 0, 0), (1, 4, 12))) == []


@pytest.mark.parametrize(("height", "lips"), [(0.6, 0), (0.65, 1), (1, 0)])
def test_a_step_that_is_just_too_high_is_a_lip(height, lips):
    assert [(own.code, own.objects) for own in problems_in(box((0, 0, -9), (9, height, 9)))] == [("lip", (1,))] * lips


@pytest.mark.parametrize(("gap", "cracks"), [(0, 0), (0.01, 1), (0.25, 0)])
def test_a_hairline_gap_is_a_crack(gap, cracks):
    problems = problems_in(box((0, 0, -4), (1, 4, 0)), box((0, 0, gap), (1, 4, 4)))
    assert [(own.code, set(own.objects), "10 mm" in own.message) for own in problems] == [
        ("crack", {1, 2}, True)
    ] * cracks


def test_a_sliver_and_a_duplicate_can_be_deleted():
    assert_its_fix_works(document_of(GROUND, FLOORED, SPAWN, box((0, 0, 0), (0.004, 2, 2))), "sliver")
    assert_its_fix_works(document_of(GROUND, FLOORED, SPAWN, *[box((0, 0, 0), (2, 2, 2))] * 2), "duplicate")


def test_surfaces_in_one_plane_are_reported_only_if_they_differ():
    assert problems_in(box((0, -0.5, 0), (2, 0, 2))) == []
    assert [(own.code, "newer" in own.message) for own in problems_in(box((0, -0.5, 0), (2, 0, 2), "moss"))] == [
        ("coplanar", True)
    ]
    assert [
        (own.code, "flicker" in own.message) for own in problems_in(as_triangles(box((0, -0.5, 0), (2, 0, 2))))
    ] == [("coplanar", True)]


def test_what_is_drawn_and_what_blocks_must_agree():
    wall = box((0, 0, -4), (1, 4, 4))
    assert_its_fix_works(document_of(GROUND, FLOORED, SPAWN, replace(wall, solid=False)), "no-collision")
    assert_its_fix_works(document_of(GROUND, FLOORED, SPAWN, turned(replace(wall, solid=False), 45)), "no-collision")
    assert problems_in(turned(replace(box((0, 1, -4), (0.2, 1.3, 4)), solid=False), 45)) == []
    assert [(own.code, own.objects) for own in problems_in(replace(wall, seen=False))] == [
        ("invisible-collision", (1,))
    ]
    assert problems_in(replace(wall, seen=False), replace(box((0.2, 0, -3.8), (0.8, 3.8, 3.8)), solid=False)) == []


@pytest.mark.parametrize(("height", "code"), [(0, None), (-0.5, None), (0.7, "floating-asset"), (-3, "buried-asset")])
@pytest.mark.parametrize("is_mesh", [False, True])
def test_an_asset_that_floats_or_is_buried_can_be_seated(height, code, is_mesh):
    pin = Pin("crate", 1, asset_contents(document_of(box((-0.5, 0, -0.5), (0.5, 1, 0.5)))))
    ground = as_triangles(GROUND) if is_mesh else box((-20, -9, -20), (20, 0, 20))
    document = assets.place(document_of(ground, FLOORED, SPAWN), pin, (0, height, 0))[0]
    if code:
        assert_its_fix_works(document, code)
    else:
        assert codes(document) == []


def test_a_pad_rings_and_a_teleporter_must_deliver():
    pad, wall = volume((0, 0, 0), (2, 0.2, 2), Launch((15, 0, 1), 1)), box((7, 0, -3), (8, 9, 5))
    rings, teleporter = (
        Rings(((-10, 6, 1), (2, 6, 1), (15, 6, 1))),
        volume((0, 0, 9), (2, 2, 11), Teleport((0, -0.5, -9))),
    )
    assert problems_in(pad) == problems_in(rings) == []
    for aid in (pad, rings):
        assert [(own.code, own.objects) for own in problems_in(aid, wall)] == [("does-not-deliver", (1, 2))]
    assert "death" in problems_in(replace(pad, effect=Launch((70, 0, 1), 1.5)))[0].message
    assert "exit" in problems_in(teleporter, box((-4, 0, -13), (4, 6, -5)))[0].message


def test_many_notes_of_one_kind_take_one_line_and_can_be_waived_together_or_alone():
    document = document_of(GROUND, FLOORED, SPAWN, *(box((x, 0, 0), (x + 0.004, 2, 2)) for x in range(0, 15, 3)))
    group = only(document, "sliver")
    assert len(group.more) == 5 and "4 more" in group.message
    assert len(only(fixes.waive(document, group.more[0], "a pane"), "sliver").more) == 4
    assert codes(fixes.waive(document, group, "panes")) == []


def test_a_waiver_is_saved_needs_a_reason_and_lapses_when_the_problem_changes():
    document = document_of(Spawn((0.25, 0, 0)), box((0, 0, -5), (0.5, 4, 5)), GROUND, FLOORED, SPAWN)
    with pytest.raises(StudioError, match="reason"):
        fixes.waive(document, only(document, "spawn-in-solid"), " ")
    waived = decode_map(encode_map(fixes.waive(document, only(document, "spawn-in-solid"), "a test")), None, "map")
    assert codes(waived) == find_errors(Compiler(), waived) == []
    assert codes(edits.move(waived, [1], (0, 0, 4))) == [("spawn-in-solid", "error")]


def test_the_starter_map_has_no_problems():
    assert codes(dojo()) == []


@each_corpus_level(".map")
def test_maps_that_people_have_played_have_no_errors_and_few_warnings(path):
    severities = [severity for _, severity in codes(compiled(path)[0])]
    assert "error" not in severities and severities.count("warning") <= 2 and len(severities) <= 8


@pytest.mark.parametrize("exit_place", [(600, 0, 0), (10, 0, 10)])
def test_a_teleporter_must_not_kill(exit_place):
    (problem,) = problems_in(volume((0, 0, 0), (2, 2, 2), Teleport(exit_place)), volume((9, 0, 9), (11, 2, 11), Kill()))
    assert "death" in problem.message


def test_an_objective_in_a_thin_wall_is_an_error():
    (problem,) = problems_in(Flag((0.25, 0, 0)), box((0, 0, -4), (0.5, 4, 4)))
    assert problem.severity == "error" and "inside" in problem.message


def test_waiving_an_escape_shows_the_next():
    strips = [box((low, -1, -20), (high, 0, 20)) for low, high in ((-20, -12), (-10, 10), (12, 20))]
    covers = [box((x, -1, low), (x + 2, 0, high)) for x in (-12, 10) for low, high in ((-20, -1), (1, 20))]
    document, places = document_of(*strips, *covers, *room(60)[1:], SPAWN), []
    while problems := [own for own in find_problems(Compiler(), document) if own.code == "escape"]:
        places.append(round(problems[0].position[0] / 11))
        document = fixes.waive(document, problems[0], "a well")
    assert places == [-1, 1]
