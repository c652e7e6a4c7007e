import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from compiler.checks.all import find_problems
from compiler.navigation.proving import Reach
from compiler.overlays import least_moves, prover_of
from compiler.pipeline import Compiler
from engine.movement.controller import Controller
from engine.movement.profile import Profile
from engine.movement.state import GROUNDED, Event, position_of
from engine.navigation.following import follow
from engine.navigation.graph import WALK, cell_centres, locate_cells, with_flights
from engine.navigation.inputs import MOVES
from engine.navigation.routes import Router, snap_reach
from library.documents.objects import Brush, Kill, Launch, Spawn, Teleport
from map_studio import edits
from map_studio.edits import box
from tests.support import (
    compiled,
    corpus_levels,
    document_of,
    each_corpus_level,
    needs_corpus,
    rotation,
    route,
    turned,
    volume,
)
from tests.yard import dojo

GROUND = box((-20, -1, -20), (20, 0, 20))


def least_move(document, start, goal):
    return next(
        (move for count, move in enumerate(MOVES, 1) if route(document, start, goal, MOVES[:count]).reachable), None
    )


@pytest.mark.parametrize(
    ("height", "profile", "least"),
    [
        (1.75, {}, "leap"),
        (1.85, {}, "air-step"),
        (1.5, {"leap_height": 0.5, "air_step_height": 0.2}, "chi"),
        (3.2, {}, "air-step"),
        (3.4, {}, "chi"),
        (13, {}, "chi"),
        (14, {}, "warp"),
        (29, {}, "warp"),
        (45, {}, None),
    ],
)
def test_a_floating_platform_needs_the_move_that_the_profile_says(height, profile, least):
    document = document_of(GROUND, box((-2, height - 0.2, -2), (2, height, 2)), profile=Profile(**profile))
    assert least_move(document, (9, 0, 0), (0, height, 0)) == least


@pytest.mark.parametrize(
    ("gap", "least"),
    [(10.5, "leap"), (11.2, "air-step"), (19, "air-step"), (21, "chi"), (37, "chi"), (50, "warp"), (150, None)],
)
@settings(max_examples=6)
@given(yaw=st.floats(0, 360), side=st.floats(-9, 9))
def test_a_small_island_is_found_across_any_gap_that_a_move_clears(gap, least, yaw, side):
    """A leap covers 14 m/s for 0.72 s, and the hull stands 0.4 m past each edge."""
    parts = box((-9, -1, -10), (0, 0, 10)), box((gap, -1, side - 1), (gap + 2, 0, side + 1))
    document = document_of(*(turned(brush, yaw, (0, 0, 0)) for brush in parts))
    assert least_move(document, *(rotation(yaw) @ end for end in ((-5, 0, 0), (gap + 1, 0, side)))) == least


def test_a_wall_kick_climbs_what_a_warp_and_an_air_step_cannot():
    cliff, moves = document_of(GROUND, box((0, 0, -20), (20, 18, 20))), ("walk", "air-step", "warp")
    assert "wall-kick" in route(cliff, (-5, 0, 0), (9, 18, 0), moves).uses
    assert not route(
        cliff.with_settings(profile=Profile(wall_kick_height=0.01)), (-5, 0, 0), (9, 18, 0), moves
    ).reachable


def test_a_warp_gets_through_a_window_that_the_hull_does_not():
    wall = [box((0, low, -30), (0.5, high, 30)) for low, high in ((0, 1), (1.7, 60))]
    assert least_move(document_of(box((-9, -1, -5), (9, 0, 5)), *wall), (-5, 0, 0), (5, 0, 0)) == "warp"


def test_a_teleporter_that_hangs_in_the_air_is_leapt_into():
    document = document_of(
        GROUND, box((200, -1, 0), (210, 0, 9)), volume((19, 2.5, 0), (21, 4, 2), Teleport((205, 0, 5)))
    )
    assert least_move(document, (0, 0, 0), (205, 0, 5)) == "leap"


def test_a_route_waits_for_a_cooldown():
    cliffs = document_of(GROUND, box((0, 0, -20), (20, 12.5, 20)), box((4, 0, -20), (20, 25, 20)))
    found = route(cliffs, (-1, 0, 0), (9, 25, 0), ("warp",))
    assert found.moves == ["walk", "warp"] and 6.9 < found.seconds < 9
    run = follow(
        Controller(Compiler().layout(cliffs).world, Profile()),
        Compiler().prover(cliffs).router(np.array([-1, 0, 0, 9, 25, 0]), ["warp"]),
        (-1, 0, 0),
        (9, 25, 0),
    )
    assert (
        run.arrived
        and run.seconds == approx(found.seconds, rel=0.1)
        and np.count_nonzero(run.states["events"] & Event.WARP) == 2
    )


def test_reach_gives_each_floor_its_least_move_and_its_time():
    heights = (0.5, 1.5, 3, 8, 20, 90)
    towers = [box((x * 60, 0, 0), (x * 60 + 4, height, 4)) for x, height in enumerate(heights)]
    prover = Compiler().prover(document_of(box((-9, -1, -9), (330, 0, 9)), *towers))
    cells = locate_cells(
        prover.graph.floors, [(-5, 0, 0), *((x * 60 + 2, y, 2) for x, y in enumerate(heights))], (0, 0.1, 0)
    )[0]
    assert least_moves(prover, cells[0], MOVES)[0][cells].tolist() == [0, 0, 1, 2, 3, 4, -1]
    assert least_moves(prover, cells[0], ("walk", "chi"))[0][cells].tolist() == [0, 0, 3, 3, 3, -1, -1]
    seconds = Router(with_flights(prover.graph, prover.flights()), prover.profile).arrivals((-5, 0, 0))[0][cells]
    assert seconds[[0, 1, 2, 6]] == approx([0, 0.46, 7, np.inf], abs=0.5)


@each_corpus_level(".map")
def test_a_link_is_played_again_from_its_input_to_where_it_ends(path):
    level = compiled(path)[1]
    controller, prover = Controller(level.world, level.profile), prover_of(level)
    router, played = Router(level.graph, level.profile), level.graph.links[level.graph.links["input"]["style"] > 0]
    links = np.concatenate([own[:: len(own) // 40 + 1] for own in (prover.flights(), played)])
    runs = [follow(controller, router, link["start"], link["start"], link[None]) for link in links]
    is_same = [
        run.arrived and position_of(run.states[-1]) == approx(link["end"], abs=0.1) for run, link in zip(runs, links)
    ]
    assert len(links) > 30 and np.mean(is_same) > 0.95 and WALK not in links["kind"]
    for run in runs[:5]:  # The commands alone do the same.
        assert controller.run(run.states[:1], run.commands).tobytes() == run.states[1:].tobytes()


@needs_corpus
def test_the_controller_follows_99_in_100_random_routes_on_real_maps():
    followed, random, paths = [], np.random.default_rng(7), corpus_levels(".map")
    for level in (compiled(path)[1] for path in paths):
        controller, prover, centres = (
            Controller(level.world, level.profile),
            prover_of(level),
            cell_centres(level.graph.floors),
        )
        spawns = locate_cells(
            level.graph.floors, [spawn.position for spawn in level.spawns], snap_reach(level.profile)
        )[0]
        for moves in (MOVES[:1], MOVES):
            reach = prover.grown(Reach(prover.regions.holding(spawns), prover.flights(moves)), moves)
            router = Router(with_flights(level.graph, reach.flights), level.profile)
            areas, wanted = (
                prover.regions.cell_areas * reach.regions[prover.regions.of],
                len(followed) + 550 // len(paths),
            )
            while len(followed) < wanted:
                start, goal = centres[random.choice(len(areas), 2, p=areas / areas.sum())]
                if run := follow(controller, router, start, goal):
                    is_there = (
                        position_of(run.states[-1]) == approx(goal, abs=0.5) and run.states[-1]["stance"] == GROUNDED
                    )
                    followed.append((run.arrived and is_there, run.arrived and not run.slips))
    assert len(followed) >= 1000 and (np.mean(followed, axis=0) >= 0.99).all()


places = st.tuples(st.integers(-44, 44), st.integers(-2, 12), st.integers(-32, 32)).map(lambda own: np.array(own) / 2)
sizes = st.tuples(*[st.integers(1, 12)] * 3).map(lambda own: np.array(own) / 2)
effects = st.sampled_from([None, None, None, Kill(), Launch((0, 6, 0), 1.2), Teleport((21, 3, 0))])
changes = st.tuples(st.sampled_from(["add", "move", "delete", "undo"]), places, sizes, effects, st.integers(0, 999))


def everything(compiler, document):
    prover = compiler.prover(document)
    graph = prover.graph
    tables = (
        graph.floors.cells,
        graph.floors.corners,
        graph.links,
        graph.rims,
        prover.flights(),
        prover.flights(["leap"]),
    )
    return [table.tobytes() for table in tables], find_problems(compiler, document)


@settings(max_examples=12)
@given(st.lists(changes, min_size=1, max_size=4))
def test_an_incremental_rebuild_equals_a_clean_one(steps):
    compiler, versions = Compiler(), [dojo()]
    everything(compiler, versions[0])
    for kind, place, size, effect, choice in steps:
        document, keys = versions[-1], [key for key, _ in versions[-1].of_kind(Brush)]
        if kind == "add":
            document = edits.add(document, volume(place, place + size, effect) if effect else box(place, place + size))[
                0
            ]
        elif kind == "undo":
            document = versions[choice % len(versions)]
        else:
            chosen = [keys[choice % len(keys)]]
            document = (
                edits.move(document, chosen, tuple(place / 4)) if kind == "move" else edits.delete(document, chosen)
            )
        versions.append(document)
        assert everything(compiler, document) == everything(Compiler(threads=1), document)


def test_an_edit_has_only_the_flights_that_pass_it_played_again():
    steps = [box((x, 0, 0), (x + 3, 1.5, 3)) for x in range(0, 600, 12)]
    compiler, document = Compiler(), document_of(box((-9, -1, -9), (609, 0, 9)), *steps, Spawn((0, 0, -5)))
    compiler.prover(document).flights()
    at_first = compiler.trials(document).played
    compiler.prover(document := edits.add(document, box((300, 1.5, 0), (301, 4, 1)))[0]).flights()
    assert 0 < compiler.trials(document).played - at_first < at_first / 5


@pytest.mark.parametrize(
    ("gap", "fall", "least"), [(1, 1, "walk"), (3, 1, "walk"), (4, 1, "leap"), (7, 6, "walk"), (8, 6, "leap")]
)
def test_running_off_an_edge_is_walking(gap, fall, least):
    """A fall of 1 m lasts 0.27 s, and one of 6 m 0.65 s."""
    document = document_of(box((-9, -1, -5), (0, 0, 5)), box((gap, -fall - 1, -5), (gap + 9, -fall, 5)))
    assert least_move(document, (-5, 0, 0), (gap + 5, -fall, 0)) == least


@pytest.mark.parametrize(("width", "sill", "top"), [(2, 0, 1.6), (1, 1.1, 2.1), (2, 1, 2.5), (0.6, 0.5, 1)])
@settings(max_examples=3)
@given(yaw=st.floats(0, 360), side=st.floats(-7, 7))
def test_a_warp_is_found_both_ways_through_any_opening_in_a_long_wall(width, sill, top, yaw, side):
    ends = (-30, side - width / 2), (side + width / 2, 30)
    wall = [box((0, -1, low), (0.5, 60, high)) for low, high in ends] + [
        box((0, low, -30), (0.5, high, 30)) for low, high in ((-1, sill), (top, 60))
    ]
    document = document_of(*(turned(brush, yaw) for brush in (box((-12, -1, -10), (12, 0, 10)), *wall)))
    here, there = (rotation(yaw) @ (x, 0, 0) for x in (-9, 9))
    assert route(document, here, there, MOVES).reachable and route(document, there, here, MOVES).reachable
