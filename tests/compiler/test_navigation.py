import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.sparse import csgraph

from compiler.pipeline import Compiler
from engine.movement.controller import Controller
from engine.movement.profile import Profile
from engine.movement.state import GROUNDED, QUANTA, position_of
from engine.navigation.graph import WALK, cell_centres, locate_cells
from engine.navigation.inputs import MOVES
from engine.navigation.regions import Regions, adjacency
from library.documents.objects import (
    Brush,
    Kill,
    Launch,
    Rings,
    Teleport,
)
from library.project.map_files import load_map
from map_studio.edits import box
from studio.starter.moonspire import moonspire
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
    route,
    turned,
    volume,
)

EXPECTED = json.loads((CASES / "routes" / "expected.json").read_text())
shifts = st.tuples(*[st.floats(-3000, 3000)] * 3)
GROUND = box((-20, -1, -20), (20, 0, 20))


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
    assert (straight.length, straight.seconds) == approx((40, 4), rel=0.01)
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
            locate_cells(level.graph.floors, position_of(state), (0.05, 0.45, 0.05))[0] >= 0 for state in resting[::8]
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


def test_a_volume_that_is_flush_with_the_floor_cuts_nothing():
    assert route(document_of(GROUND, volume((-1, -1, -30), (1, 0, 30), Kill())), (-10, 0, 0), (10, 0, 0)).reachable


def test_regions_are_the_strongly_connected_cells():
    graph = Compiler().graph(moonspire())
    joined = adjacency(graph.links["source"], graph.links["target"], len(graph.floors.cells))
    count, expected = csgraph.connected_components(joined, connection="strong")
    regions = Regions(graph)
    assert regions.count == count == len(set(zip(regions.of, expected)))
