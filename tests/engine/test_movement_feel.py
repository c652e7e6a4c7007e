"""No snags, no tunnelling, and never inside a solid."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial import cKDTree

from engine.collision.outlines import solid_triangles
from engine.match.spawns import start_points
from engine.movement.controller import Controller
from engine.movement.profile import Profile
from engine.movement.state import CARRIED, COMMAND, GROUNDED, JUMP, QUANTA, TURN, Event
from map_studio.edits import box
from tests.support import (
    FLOOR,
    Run,
    as_triangles,
    compiled,
    controller_of,
    document_of,
    each_corpus_level,
    hold,
    prism,
    rotation,
    turned,
)

HERE = (0, 0, 0)
yaws = st.floats(0, 360)


def scene(brushes, yaw, mesh):
    brushes = [turned(brush, yaw) for brush in brushes]
    return document_of(*([as_triangles(*brushes)] if mesh else brushes))


def assert_unbroken_run(run):
    assert (run.states["stance"] == GROUNDED).all()
    strides = np.linalg.norm(np.diff(run.positions[20:, ::2], axis=0), axis=1) * 128
    assert strides.min() > 9.7
    assert run.speeds[20:].min() > 9.99


@given(yaws, st.floats(-60, 60), st.booleans())
def test_a_floor_of_many_brushes_has_no_seams(yaw, slant, mesh):
    tiles = [box((x, -1, z), (x + 2, 0, z + 2)) for x in range(-14, 14, 2) for z in range(-16, 2, 2)]
    assert_unbroken_run(Run(scene(tiles, yaw, mesh), HERE, hold(190, forward=1, yaw=yaw + slant)))


@pytest.mark.parametrize("mesh", [False, True])
@pytest.mark.parametrize("yaw", [0, 1, 37.3, 200.9])
def test_a_wall_of_many_brushes_has_no_seams(yaw, mesh):
    panels = [box((0.41, y, z), (1, y + 1, z + 1)) for z in range(-30, 2) for y in range(3)]
    controller = controller_of(scene([FLOOR, *panels], yaw, mesh))
    for lean in np.geomspace(0.01, 40, 200):  # A seam snags only when a step ends within a millimetre of it.
        positions = controller.run(controller.place(HERE), hold(320, forward=1, yaw=yaw - lean))["position"] / QUANTA
        speeds = -np.diff((positions @ rotation(yaw))[80:, 2]) * 128
        assert np.abs(speeds - 10 * np.cos(np.radians(lean))).max() < 0.1


@given(yaws, st.floats(5, 45.5), st.floats(-35, 35), st.booleans())
def test_ramps_cost_no_speed_up_over_the_top_or_down(yaw, degrees, slant, mesh):
    top = 4 * np.tan(np.radians(degrees))
    ramps = [
        prism([(-3, 0), (-7, top), (-7, 0)]),
        box((-20, 0, -9), (20, top, -7)),
        prism([(-9, 0), (-9, top), (-13, 0)]),
    ]
    run = Run(scene([FLOOR, *ramps], yaw, mesh), HERE, hold(250, forward=1, yaw=yaw + slant))
    assert run.rise == approx(top, abs=0.01)
    assert_unbroken_run(run)


def stairs(rise, tread):
    return [FLOOR, *(box((-20, step * rise, -40), (20, (step + 1) * rise, -3 - step * tread)) for step in range(12))]


@given(yaws, st.floats(0.05, 0.6), st.floats(0.2, 1), st.floats(-35, 35), st.booleans())
def test_stairs_cost_no_speed_up_or_down(yaw, rise, tread, slant, mesh):
    document = scene(stairs(rise, tread), yaw, mesh)
    up = Run(document, HERE, hold(280, forward=1, yaw=yaw + slant))
    assert up.rise == approx(12 * rise, abs=0.01)
    assert_unbroken_run(up)
    assert_unbroken_run(Run(document, up.positions[-1], hold(280, forward=1, yaw=yaw + slant + 180)))


def test_leaping_up_stairs_costs_no_speed():
    run = Run(document_of(*stairs(0.25, 0.5)), (0, 0, 4), hold(250, forward=1, buttons=JUMP))
    assert run.speeds.min() > 13.9
    assert run.positions[-1, 1] >= 3


def test_a_sill_under_a_low_lintel_is_stepped_over():
    doorway = [FLOOR, box((-9, 0, -4), (9, 0.25, -3)), box((-9, 2.1, -4), (9, 5, -3))]
    assert_unbroken_run(Run(document_of(*doorway), HERE, hold(128, forward=1)))


def test_a_kerb_with_a_steep_face_is_a_step_but_a_tall_one_is_a_wall():
    def kerb(height):
        return document_of(FLOOR, prism([(-3, 0), (-3 - height / 2, height), (-30, height), (-30, 0)]))

    assert_unbroken_run(Run(kerb(0.5), HERE, hold(128, forward=1)))
    assert Run(kerb(0.8), HERE, hold(256, forward=1)).rise < 0.01


def test_a_player_wedged_between_steep_slopes_can_leap_out():
    gully = [prism([(0, 0), (-3, 9), (-3, 0)]), prism([(0, 0), (3, 0), (3, 9)])]
    run = Run(document_of(*gully), (0, 6, 0), hold(128), hold(128, buttons=JUMP))
    assert run.positions[128:, 1].max() - run.positions[127, 1] == approx(1.8, abs=0.05)


@given(yaws, st.floats(50, 50_000), st.floats(-80, 80), st.booleans())
def test_nothing_passes_a_thin_wall_at_any_speed(yaw, speed, slant, mesh):
    controller = Run(scene([box((-9000, -9000, -5.01), (9000, 9000, -5))], yaw, mesh), HERE, hold(1)).controller
    state = controller.place(HERE)
    state["stance"], state["velocity"] = CARRIED, np.rint(rotation(yaw + slant) @ (0, 0, -speed) * QUANTA)
    positions = controller.run(state, hold(16))["position"] / QUANTA
    assert (positions @ rotation(yaw))[:, 2].min() > -4.61


def random_commands(random, steps):
    """Each choice is held for a while, as a player holds it."""
    commands = np.zeros(steps // 16, COMMAND)
    commands["forward"], commands["right"] = (
        random.choice([127, 127, 127, 0, -127], len(commands)),
        random.choice([0, 0, 127, -127], len(commands)),
    )
    commands["yaw"] = np.cumsum(random.normal(0, TURN / 10, len(commands))).astype(int) % TURN
    commands["pitch"] = random.integers(-TURN // 4, TURN // 4, len(commands))
    commands["buttons"] = (random.random((len(commands), 3)) < (0.3, 0.1, 0.1)) @ (1, 2, 4)
    return np.repeat(commands, 16)


def crossings(starts, ends, triangles):
    """How many segments pass through a triangle. This is independent of the engine's own collision."""
    a, first, second = triangles[:, 0], triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    radii = np.linalg.norm(triangles - triangles.mean(axis=1, keepdims=True), axis=2).max(axis=1)
    near = cKDTree(starts).query_ball_point(triangles.mean(axis=1), radii + np.linalg.norm(ends - starts, axis=1).max())
    triangle, segment = (
        np.repeat(np.arange(len(near)), [len(found) for found in near]),
        np.concatenate(near).astype(int),
    )
    move, offset = (ends - starts)[segment], starts[segment] - a[triangle]
    across, turn = np.cross(move, second[triangle]), np.cross(offset, first[triangle])
    with np.errstate(divide="ignore", invalid="ignore"):
        u, v, t = (
            (x * y).sum(axis=1) / (first[triangle] * across).sum(axis=1)
            for x, y in ((offset, across), (move, turn), (second[triangle], turn))
        )
        return int(((u > 0) & (v > 0) & (u + v < 1) & (t >= 0) & (t <= 1)).sum())


@each_corpus_level(".map", ".obj")
def test_random_input_in_a_real_map_never_enters_a_solid_or_sticks(path):
    level = compiled(path)[1]
    controller, random, triangles = (
        Controller(level.world, level.profile),
        np.random.default_rng(7),
        solid_triangles(level.world),
    )
    for spawn in (start_points(level) * 6)[:6]:
        start = controller.place(spawn.position, spawn.yaw)
        commands = random_commands(random, 2048)
        states = controller.run(start, commands)
        assert states.tobytes() == controller.run(start, commands).tobytes()
        feet = states["position"] / QUANTA
        assert min(controller.gap_at(place) for place in feet[::4]) > 0

        walked = np.flatnonzero(np.diff(states["jumps_in_space"]) == 0)
        middles = feet + np.array([0, 0.9, 0])
        assert crossings(middles[walked], middles[walked + 1], triangles) == 0
        spokes = np.array([rotation(yaw) @ (0.37, 0.885, 0) for yaw in range(0, 360, 45)])
        resting = middles[::16, None]
        assert crossings((resting - spokes).reshape(-1, 3), (resting + spokes).reshape(-1, 3), triangles) == 0

        for state in states[states["dead"] == 0][::256]:
            escapes = [
                controller.run(np.array([state]), hold(48, forward=1, yaw=yaw, buttons=JUMP))[-1]
                for yaw in range(0, 360, 90)
            ]
            assert max(np.linalg.norm(end["position"] - state["position"]) for end in escapes) / QUANTA > 0.05


@pytest.mark.parametrize("width", [0.3, 1.6])
def test_another_games_hull_is_obeyed(width):
    document = document_of(FLOOR, box((-9, 0, -6), (9, 9, -5)), profile=Profile(hull_width=width))
    run = Run(document, HERE, hold(128, forward=1))
    assert run.positions[-1, 2] == approx(-5 + width / 2, abs=0.005)
    assert run.when(Event.DEATH) == []
