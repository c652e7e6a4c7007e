import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from compiler.checks.all import find_problems
from compiler.navigation import proving
from compiler.navigation.proving import Prover
from compiler.pipeline import Compiler
from engine.movement.controller import Controller
from engine.movement.profile import Profile
from engine.movement.state import GROUNDED, QUANTA, position_of
from engine.navigation.flights import MOVES, commands_of, start_of, with_flights
from engine.navigation.graph import TELEPORT, WALK, locate_cell
from engine.navigation.regions import cell_centres
from engine.navigation.routes import Router
from library.documents.objects import (
    BombSite,
    Brush,
    Camp,
    Flag,
    Kill,
    Launch,
    Outpost,
    Rings,
    Scroll,
    Settlement,
    Spawn,
    Teleport,
)
from library.project.map_files import load_map
from map_studio import edits
from map_studio.edits import box
from tests.support import (
    CASES,
    as_triangles,
    compiled,
    document_of,
    each_corpus_level,
    hold,
    mesh_of,
    prism,
    rotation,
    turned,
)

EXPECTED = json.loads((CASES / "routes" / "expected.json").read_text())
shifts = st.tuples(*[st.floats(-3000, 3000)] * 3)
GROUND = box((-20, -1, -20), (20, 0, 20))


def route(document, start, goal, moves=("walk",)):
    prover = Compiler().prover(document)
    router = Router(with_flights(prover.graph, prover.flights(moves), moves), document.settings.profile)
    return router.routes(np.array([*start, *goal]))[0]


def codes(document, mode=None):
    return [(problem.code, problem.severity) for problem in find_problems(Compiler(), document, mode)]


@pytest.mark.parametrize("name", EXPECTED)
@settings(max_examples=12)
@given(yaw=st.floats(0, 360), shift=shifts, mesh=st.booleans())
def test_route_cases_hold_when_turned_and_shifted(name, yaw, shift, mesh):
    case = EXPECTED[name]
    brushes = [turned(brush, yaw, shift) for _, brush in load_map(CASES / "routes" / name).document.of_kind(Brush)]
    document = document_of(*([as_triangles(*brushes)] if mesh else brushes))
    ends = [rotation(yaw) @ case[end] + shift for end in ("from", "to")]
    for names, expected in case["reachable"].items():
        found = route(document, *ends, moves := MOVES if names == "all" else names.split(","))
        assert found.reachable == expected and set(found.moves) <= set(moves)


@given(st.floats(0, 360), shifts, st.sampled_from([0.78, 0.83, 1.0]), st.booleans())
def test_any_door_that_the_hull_fits_is_found(yaw, shift, width, mesh):
    parts = [
        turned(brush, yaw, shift)
        for brush in (GROUND, box((-30, 0, 0), (-width / 2, 4, 0.5)), box((width / 2, 0, 0), (30, 4, 0.5)))
    ]
    ends = [rotation(yaw) @ end + shift for end in ((5, 0, -5), (5, 0, 5))]
    assert route(document_of(*([as_triangles(*parts)] if mesh else parts)), *ends).reachable == (width > 0.8)


def test_a_route_is_straight_in_the_open_and_taut_round_a_wall():
    tiles = [box((x, -1, z), (x + 2, 0, z + 2)) for x in range(-20, 20, 2) for z in range(-20, 20, 2)]
    straight = route(document_of(*tiles), (-17, 0, -11), (15, 0, 13))
    assert (straight.length, straight.seconds) == approx((40, 4), rel=0.005)
    around = route(document_of(*tiles, box((-30, 0, -0.1), (0, 4, 0.1))), (-8, 0, -6), (-8, 0, 6))
    assert 20.5 < around.length < 22.5


def test_drops_go_one_way():
    document = document_of(GROUND, box((0, 0, -20), (20, 5, 20)))
    assert route(document, (10, 5, 0), (-10, 0, 0)).uses == ("walk", "drop")
    assert not route(document, (-10, 0, 0), (10, 5, 0)).reachable


def test_a_steep_slope_can_be_slid_down_and_a_steep_kerb_climbed():
    hill = document_of(GROUND, prism([(0, 0), (-3, 6), (-20, 6), (-20, 0)]))
    assert [route(hill, *ends).reachable for ends in (((0, 6, -9), (0, 0, 9)), ((0, 0, 9), (0, 6, -9)))] == [
        True,
        False,
    ]
    assert route(
        document_of(GROUND, prism([(0, 0), (-0.25, 0.5), (-20, 0.5), (-20, 0)])), (0, 0, 9), (0, 0.5, -9)
    ).reachable


def volume(low, high, effect):
    return Brush(box(low, high).faces, solid=False, effect=effect)


@pytest.mark.parametrize(
    ("aids", "kind"),
    [
        ([volume((0, 0, 0), (2, 0.2, 2), Launch((110, 8, 0), 2))], "pad"),
        ([volume((0, 0, 0), (2, 3, 2), Teleport((110, 8, 0)))], "teleport"),
        (
            [
                volume((0, 0, 0), (2, 0.2, 2), Launch((20, 14, 0), 1)),
                Rings(((20, 15, 0), (60, 15, 0), (95, 15, 0)), speed=30),
            ],
            "ring",
        ),
    ],
)
def test_pads_rings_and_teleporters_join_islands(aids, kind):
    found = route(document_of(GROUND, box((100, 7, -20), (150, 8, 20)), *aids), (-10, 0, 0), (115, 8, 5))
    assert kind in found.uses


def test_a_route_never_crosses_or_falls_through_a_kill_volume():
    assert not route(document_of(GROUND, volume((-1, 0, -30), (1, 0.1, 30), Kill())), (-10, 0, 0), (10, 0, 0)).reachable
    tower = box((-2, 0, -2), (2, 10, 2))
    assert not route(
        document_of(GROUND, tower, volume((-9, 5, -9), (9, 5.1, 9), Kill())), (0, 10, 0), (15, 0, 0)
    ).reachable


def test_the_graph_follows_the_profile():
    room = GROUND, box((0, 0, -20), (20, 1, 20))
    reachable = [
        route(document_of(*room, profile=Profile(step_height=step)), (-9, 0, 0), (9, 1, 0)).reachable
        for step in (0.6, 1.1)
    ]
    assert reachable == [False, True]


def test_rolling_ground_is_about_one_cell_to_a_triangle_and_is_crossed_straight():
    x, z = np.meshgrid(np.arange(0, 600, 6.0), np.arange(0, 600, 6.0))
    grid = np.stack([x, 6 * np.sin(x / 40) * np.cos(z / 31), z], axis=2)
    a, b, c, d = (part.reshape(-1, 3) for part in (grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]))
    document = document_of(mesh_of(np.concatenate([np.stack([a, c, b], axis=1), np.stack([b, c, d], axis=1)])))
    assert len(Compiler().graph(document).floors.cells) < 1.6 * 2 * len(a)
    assert route(document, grid[3, 5], grid[93, 60]).seconds == approx(np.hypot(330, 540) / 10, rel=0.005)


@each_corpus_level(".map", ".obj")
def test_the_hull_can_stand_in_every_cell(path):
    level = compiled(path)[1]
    controller, centres = Controller(level.world, level.profile), cell_centres(level.graph.floors)
    standing = [controller.stand(centre, 0.5) for centre in centres[:: len(centres) // 400 + 1]]
    assert np.mean([found is not None and found[1] for found in standing]) > 0.99


@each_corpus_level(".map")
def test_wherever_the_controller_walks_the_graph_has_a_cell(path):
    level, random = compiled(path)[1], np.random.default_rng(5)
    controller, found = Controller(level.world, level.profile), []
    for spawn in level.spawns[:8]:
        states = controller.run(
            controller.place(spawn.position),
            np.concatenate([hold(96, forward=1, yaw=yaw) for yaw in random.uniform(0, 360, 20)]),
        )
        resting = states[
            (states["stance"] == GROUNDED) & (states["footing"] == states["position"][:, 1]) & (states["dead"] == 0)
        ]
        found += [
            locate_cell(level.graph.floors, position_of(state), (0.05, 0.45, 0.05)) >= 0 for state in resting[::8]
        ]
    assert np.mean(found) > 0.995


@each_corpus_level(".map")
def test_the_controller_can_cross_walk_links(path):
    level = compiled(path)[1]
    controller, centres, links = (
        Controller(level.world, level.profile),
        cell_centres(level.graph.floors),
        level.graph.links,
    )
    links = links[(links["kind"] == WALK) & (np.linalg.norm(links["end"] - links["start"], axis=1) > 0.1)]
    crossed = []
    for link in links[:: len(links) // 150 + 1]:
        state = controller.place(centres[link["source"]])
        for waypoint in ((link["start"] + link["end"]) / 2, centres[link["target"]]):
            x, _, z = waypoint - state["position"][0] / QUANTA
            steps = int(np.hypot(x, z) * 32) + 1
            state["velocity"][:, ::2] = np.rint(np.array([x, z]) * 128 / steps * QUANTA)
            state = controller.run(
                state, hold(steps, forward=np.hypot(x, z) * 12.8 / steps, yaw=np.degrees(np.arctan2(-x, -z)))
            )[-1:]
        crossed.append((np.abs(position_of(state) - centres[link["target"]]) < (0.2, 0.45, 0.2)).all())
    assert np.mean(crossed) > 0.95


@each_corpus_level(".map")
def test_a_flight_replays_to_where_its_link_ends(path):
    level = compiled(path)[1]
    prover, controller = Prover(level.graph, level.world, level.profile), Controller(level.world, level.profile)
    flights = prover.flights(cells=np.arange(len(level.graph.floors.cells)) % 40 == 0)
    for flight in flights[:: len(flights) // 100 + 1]:
        last = controller.run(start_of(flight), commands_of(flight))[-1]
        assert (position_of(last), last["stance"]) == (approx(flight["link"]["end"], abs=1e-3), GROUNDED)
    assert len(flights)


@pytest.mark.parametrize(
    ("height", "profile", "least"),
    [
        (1.5, {}, "leap"),
        (1.5, {"leap_height": 0.5, "air_step_height": 0.2}, "chi"),
        (3, {}, "air-step"),
        (9, {}, "chi"),
        (13, {}, "warp"),
        (20, {}, None),
    ],
)
def test_a_floating_platform_needs_the_move_that_the_profile_says(height, profile, least):
    document = document_of(GROUND, box((-2, height - 0.2, -2), (2, height, 2)), profile=Profile(**profile))
    reached = (
        move
        for count, move in enumerate(MOVES, 1)
        if route(document, (9, 0, 0), (0, height, 0), MOVES[:count]).reachable
    )
    assert next(reached, None) == least


def test_a_large_map_is_proved_only_where_walking_leaves_a_doubt(monkeypatch):
    monkeypatch.setattr(proving, "_LARGE_MAP_CELLS", 0)
    prover = Compiler().prover(
        document_of(box((-9, -1, -9), (300, 0, 9)), *(box((x, 0, 0), (x + 3, 1, 3)) for x in (0, 280)))
    )

    def take_offs(goal):
        def doubts(graph):
            return (
                np.zeros((0, 3))
                if Router(graph, Profile()).routes(np.array([99, 0, 0, *goal]))[0].reachable
                else [goal]
            )

        links = prover.settled(doubts).links
        return set((links["start"][links["kind"] > TELEPORT, 0] > 150).tolist())

    assert [take_offs(goal) for goal in ((9, 0, 0), (281, 1, 1), (0, 50, 0))] == [set(), {True}, {True, False}]


def test_a_route_waits_for_a_cooldown():
    cliffs = document_of(GROUND, box((0, 0, -20), (20, 12.5, 20)), box((4, 0, -20), (20, 25, 20)))
    found = route(cliffs, (-1, 0, 0), (9, 25, 0), ("warp",))
    assert found.moves == ["walk", "warp"] and 6.9 < found.seconds < 9


@pytest.mark.parametrize(("depth", "lethal", "traps"), [(8, False, False), (30, False, True), (30, True, False)])
def test_a_pit_is_a_trap_only_if_it_can_be_survived_and_not_left(depth, lethal, traps):
    pit = [box((-20, -depth, -20), (0, 0, 20)), box((0, -depth - 1, -20), (20, -depth, 20)), Spawn((-9, 0, 0))]
    fire = [volume((0, -9, -21), (21, -8, 21), Kill())] * lethal
    assert codes(document_of(*pit, *fire)) == [("trap", "warning")] * traps


@pytest.mark.parametrize(("height", "found"), [(0.5, []), (3, ["note"]), (30, ["error"])])
def test_an_objective_must_be_reachable(height, found):
    document = document_of(GROUND, box((0, 0, 0), (4, height, 4)), Scroll((2, height, 2)), Spawn((-9, 0, 0)))
    assert codes(document, "scroll") == [("unreachable", severity) for severity in found]


def test_each_mode_names_what_the_map_lacks():
    def lacks(mode, *items):
        problems = find_problems(Compiler(), document_of(GROUND, *items), mode)
        return [problem.message.partition(" needs ")[2] for problem in problems if problem.code == "mode-incomplete"]

    red, blue = Spawn((9, 0, 0), team="red"), Spawn((-9, 0, 0), team="blue")
    assert (lacks("ffa"), lacks("ffa", red), lacks("duel", red)) == (["a spawn."], [], ["two spawns."])
    assert lacks("ctf", red, Flag((0, 0, 0), team="red")) == ["a blue spawn.", "1 blue flag, and the map has none."]
    assert lacks("demolition", red, blue, BombSite((0, 0, 0))) == ["2 bomb sites, and the map has 1."]
    assert lacks("shogun", Settlement((0, 0, 0))) == [
        "6 settlements, and the map has 1.",
        "2 outposts linked to the settlement at (0, 0, 0), and the map has none.",
        "1 camp linked to the settlement at (0, 0, 0), and the map has none.",
    ]
    document, keys = edits.add(document_of(GROUND), *(Settlement((x, 0, 0)) for x in range(6)))
    links = [kind((0, 0, z), settlement=key) for key in keys for z, kind in enumerate((Outpost, Outpost, Camp))]
    assert codes(edits.add(document, *links, red)[0], "shogun") == []


def test_a_sealed_spawn_is_an_error_and_a_door_clears_it():
    def case(name):
        return codes(load_map(CASES / "routes" / f"{name}.map").document)

    assert case("sealed") == [("unreachable", "error")]
    assert case("door-open") == []
    assert case("pit-trap") == [("trap", "warning"), ("unreachable", "note")]
    assert case("ledge-leap") == [("unreachable", "note")]


def test_a_spawn_in_a_solid_or_over_nothing_is_an_error_but_one_on_a_slope_is_not():
    wall = box((0, 0, -5), (0.5, 4, 5))
    for place in ((0.25, 0, 0), (-0.2, 0, 0), (-5, -0.9, 0)):
        (problem,) = find_problems(Compiler(), document_of(GROUND, wall, Spawn(place)))
        assert (problem.code, problem.position, problem.objects) == ("spawn-in-solid", place, (3,))
    assert codes(document_of(GROUND, Spawn((50, 0, 0)))) == [("unreachable", "error")]
    assert codes(document_of(prism([(0, 0), (-10, 10), (-10, 0)]), Spawn((0, 5, -5)))) == []


@each_corpus_level(".map")
def test_maps_that_people_have_played_have_no_errors(path):
    assert [problem for problem in find_problems(Compiler(), compiled(path)[0]) if problem.severity == "error"] == []
