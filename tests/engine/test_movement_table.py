"""Each figure in the game's movement table, shown by scripted input."""

import numpy as np
import pytest
from pytest import approx

from engine.movement.profile import Profile
from engine.movement.state import CHI, GROUNDED, JUMP, QUANTA, WARP, Event
from map_studio.edits import box
from tests.support import FLOOR, Run, as_triangles, document_of, hold, prism, rotation, turned

OPEN = document_of(FLOOR)
HERE = (0, 0, 0)
SECOND = 128


def test_a_run_covers_ten_units_a_second_straight_or_diagonally():
    for right in (0, 1):
        run = Run(OPEN, HERE, hold(2 * SECOND, forward=1, right=right))
        assert np.linalg.norm(run.positions[-1] - run.positions[-1 - SECOND]) == approx(10, abs=0.02)


def test_forward_follows_yaw_and_right_is_to_its_right():
    assert Run(OPEN, HERE, hold(64, forward=1, yaw=90)).velocities[-1] == approx([-10, 0, 0], abs=0.01)
    assert Run(OPEN, HERE, hold(64, right=1)).velocities[-1] == approx([10, 0, 0], abs=0.01)


def test_gravity_is_28():
    assert Run(OPEN, (0, 50, 0), hold(SECOND)).positions[-1, 1] == approx(50 - 14, abs=0.01)


@pytest.mark.parametrize(
    ("height", "speed", "seconds"), [(1.8, 14, 0.72), (1.8, 14, 1.5), (4, 14, 0.72), (1.8, 22, 0.72)]
)
def test_a_leaps_height_reach_and_air_time_are_each_as_set(height, speed, seconds):
    profile = (
        Profile()
        if (height, speed, seconds) == (1.8, 14, 0.72)
        else Profile(leap_height=height, leap_speed=speed, leap_seconds=seconds)
    )
    run = Run(document_of(FLOOR, profile=profile), HERE, hold(1, forward=1, buttons=JUMP), hold(300, forward=1))
    (landing,) = run.when(Event.LAND)
    assert run.rise == approx(height, abs=0.005)
    assert (landing + 1) / SECOND == approx(seconds, abs=1.01 / SECOND)
    assert -run.positions[landing, 2] == approx(speed * seconds, abs=1.01 * speed / SECOND)


def test_holding_jump_chains_leaps_and_never_air_steps():
    run = Run(OPEN, HERE, hold(3 * SECOND, forward=1, buttons=JUMP))
    assert len(run.when(Event.LEAP)) == 5
    assert run.when(Event.AIR_STEP) == []
    assert run.rise == approx(1.8, abs=0.005)


@pytest.mark.parametrize("wait", [5, 25, 45])
def test_an_air_step_rises_a_further_one_and_a_half_once_a_flight(wait):
    press = hold(1, buttons=JUMP)
    run = Run(OPEN, HERE, press, hold(wait), press, hold(20), press, hold(200))
    assert run.rise == approx(3.3, abs=0.01)
    assert len(run.when(Event.AIR_STEP)) == 1


def test_an_air_step_redirects_the_flight():
    run = Run(OPEN, HERE, hold(1, forward=1, buttons=JUMP), hold(30), hold(1, right=1, buttons=JUMP))
    assert run.velocities[-1, ::2] == approx([14, 0], abs=0.01)


@pytest.mark.parametrize(("offset", "speed"), [(-12, 22), (-3, 22), (1, 22), (12, 22), (16, 14)])
def test_a_fresh_press_within_a_tenth_of_a_second_of_landing_keeps_momentum(offset, speed):
    (landing,) = Run(OPEN, (0, 3, 0), hold(100), velocity=(0, 0, -22)).when(Event.LAND)
    run = Run(
        OPEN,
        (0, 3, 0),
        hold(landing + offset, forward=1),
        hold(1, forward=1, buttons=JUMP),
        hold(30, forward=1),
        velocity=(0, 0, -22),
    )
    (leap,) = run.when(Event.LEAP)
    assert run.speeds[leap] == approx(speed, abs=0.02)
    assert run.when(Event.AIR_STEP) == []


def test_a_press_well_before_landing_is_not_kept():
    press = hold(1, buttons=JUMP)
    landing = Run(OPEN, (0, 3, 0), press, hold(200)).when(Event.LAND)[0]
    assert Run(OPEN, (0, 3, 0), press, hold(landing - 17), press, hold(60)).when(Event.LEAP) == []


def test_speed_over_the_ground_is_capped_at_30():
    assert Run(OPEN, (0, 5, 0), hold(100, forward=1), velocity=(0, 0, -60)).speeds.max() == approx(30, abs=0.01)


def test_chi_replaces_the_velocity_with_24_along_the_aim():
    run = Run(OPEN, HERE, hold(40, right=1), hold(1, pitch=30, buttons=CHI))
    assert run.velocities[-1] == approx([0, 12 - 28 / SECOND, -24 * np.cos(np.radians(30))], abs=0.01)
    assert Run(OPEN, HERE, hold(200, pitch=90, buttons=CHI)).rise == approx(24**2 / 56, abs=0.01)


def test_chi_waits_for_its_cooldown_and_for_a_landing():
    taps = np.tile(np.concatenate([hold(1, buttons=CHI), hold(1)]), 300)
    assert Run(OPEN, HERE, taps).when(Event.CHI) == [0, 192, 384, 576]
    assert Run(OPEN, (0, 900, 0), taps).when(Event.CHI) == [0]


def test_the_grenade_flies_at_28_for_nine_tenths_of_a_second_and_recharges_in_six():
    run = Run(OPEN, HERE, hold(40, right=1), np.tile(np.concatenate([hold(1, pitch=45, buttons=WARP), hold(1)]), 400))
    throws, warp = run.when(Event.THROW), run.when(Event.WARP)[0]
    assert throws == [40, 40 + 6 * SECOND]
    assert (warp - 39) / SECOND == approx(0.9, abs=0.5 / SECOND)
    along = 28 * np.sqrt(0.5) * 0.9
    assert run.positions[warp] - run.positions[39] == approx([0, 1.6 + along - 14 * 0.81, -along], abs=0.05)


def test_a_warp_keeps_momentum_and_gives_the_air_step_back():
    run = Run(OPEN, (0, 100, 0), hold(1, buttons=WARP | JUMP), hold(130), hold(1, buttons=JUMP), velocity=(5, 0, 0))
    (warp,) = run.when(Event.WARP)
    assert run.velocities[warp] == approx(run.velocities[warp - 1], abs=0.25)
    assert run.when(Event.AIR_STEP) == [0, 131]


@pytest.mark.parametrize("shape", [lambda *brushes: brushes, lambda *brushes: [as_triangles(*brushes)]])
@pytest.mark.parametrize("yaw", [0, 17, 45, 200])
def test_a_warp_ends_beside_a_thin_wall_on_the_near_side(shape, yaw):
    wall = turned(box((-30, 0, -6.01), (30, 30, -6)), yaw)
    run = Run(document_of(*shape(FLOOR, wall)), HERE, hold(120, yaw=yaw, pitch=30, buttons=WARP))
    arrival = run.positions[run.when(Event.WARP)[0]] @ rotation(yaw)
    assert arrival[::2] == approx([0, -5.6], abs=0.02)


def test_a_warp_under_a_ceiling_hangs_the_hull_below_it():
    run = Run(document_of(FLOOR, box((-9, 6, -9), (9, 6.1, 9))), HERE, hold(120, pitch=90, buttons=WARP))
    assert run.positions[run.when(Event.WARP)[0]] == approx([0, 4.2, 0], abs=0.02)


def test_a_warp_does_nothing_where_the_hull_fits_nowhere_near():
    slot = [box((-30, 0, -60), (30, 1.3, -1)), box((-30, 1.9, -60), (30, 2, -1))]
    run = Run(document_of(FLOOR, *slot), HERE, hold(200, buttons=WARP))
    assert run.when(Event.WARP) == []
    assert run.positions[-1] == approx(HERE, abs=0.01)


WALLED = document_of(FLOOR, box((-30, 0, -7), (30, 90, -6)))
TO_THE_WALL = hold(115, pitch=70, buttons=WARP)


@pytest.mark.parametrize(("wait", "kicks"), [(0, True), (42, True), (46, False)])
def test_jump_kicks_off_a_wall_for_35_hundredths_after_a_warp(wait, kicks):
    run = Run(WALLED, HERE, TO_THE_WALL, hold(wait), hold(1, buttons=JUMP))
    assert bool(run.when(Event.WALL_KICK)) == kicks
    assert bool(run.velocities[-1, 1] > 5 and run.velocities[-1, 2] > 5) == kicks


def test_there_is_no_kick_after_leaving_the_wall():
    assert Run(WALLED, HERE, TO_THE_WALL, hold(35, forward=-1), hold(1, buttons=JUMP)).when(Event.WALL_KICK) == []


def test_the_kick_and_the_refreshed_chi_are_one_launch_and_the_air_step_remains():
    walled = document_of(*WALLED.objects.values(), profile=Profile(chi_cooldown=0.1))
    flight = hold(1, pitch=90, buttons=CHI), hold(115, pitch=45, buttons=WARP)
    jump, chi, pause = hold(1, buttons=JUMP), hold(1, pitch=90, buttons=CHI), hold(2)
    kick_first, chi_first = (
        Run(walled, HERE, *flight, jump, pause, chi, pause, jump),
        Run(walled, HERE, *flight, chi, pause, jump),
    )
    assert [len(kick_first.when(event)) for event in (Event.WALL_KICK, Event.CHI, Event.AIR_STEP)] == [1, 1, 1]
    assert [len(chi_first.when(event)) for event in (Event.WALL_KICK, Event.CHI, Event.AIR_STEP)] == [0, 2, 1]


@pytest.mark.parametrize(("height", "climbs"), [(0.6, True), (0.61, False)])
def test_a_step_is_six_tenths(height, climbs):
    run = Run(document_of(FLOOR, box((-9, 0, -30), (9, height, -2))), HERE, hold(SECOND, forward=1))
    assert run.positions[-1, 1] == approx(height * climbs, abs=0.005)


@pytest.mark.parametrize(("degrees", "climbs"), [(45.9, True), (46.1, False)])
def test_the_steepest_walkable_slope_is_46_degrees(degrees, climbs):
    ramp = prism([(-2, 0), (-32, 30 * np.tan(np.radians(degrees))), (-32, 0)])
    assert (Run(document_of(FLOOR, ramp), HERE, hold(2 * SECOND, forward=1)).rise > 0.7) == climbs


@pytest.mark.parametrize(("height", "passes"), [(1.81, True), (1.79, False)])
def test_the_hull_is_1_8_tall(height, passes):
    run = Run(document_of(FLOOR, box((-9, height, -3), (9, 9, -2))), HERE, hold(SECOND, forward=1))
    assert (run.positions[-1, 2] < -4) == passes


@pytest.mark.parametrize("mesh", [False, True])
@pytest.mark.parametrize(("width", "passes"), [(1.0, True), (0.81, True), (0.79, False)])
def test_the_hull_is_eight_tenths_across_at_any_angle(width, passes, mesh):
    for yaw in np.arange(0, 360, 7.3):
        jambs = [turned(box((side * width / 2, 0, -3.5), (side * 9, 4, -3)), yaw) for side in (-1, 1)]
        run = Run(
            document_of(*([as_triangles(FLOOR, *jambs)] if mesh else [FLOOR, *jambs])),
            HERE,
            hold(SECOND, forward=1, yaw=yaw),
        )
        assert ((run.positions[-1] @ rotation(yaw))[2] < -5) == passes
        assert width < 1 or run.speeds[20:].min() > 9.99


def test_the_hull_stands_firm_on_the_edge_of_a_ledge():
    ledge = document_of(box((-9, -1, -9), (0, 0, 9)))
    run = Run(ledge, (0.39, 0, 0), hold(SECOND))
    assert run.states["stance"][-1] == GROUNDED
    assert run.states["position"][-1] / QUANTA == approx([0.39, 0, 0], abs=0.003)
    assert Run(ledge, (0.41, 0, 0), hold(SECOND)).positions[-1, 1] < -5
