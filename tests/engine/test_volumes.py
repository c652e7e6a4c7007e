import numpy as np
import pytest
from pytest import approx

from engine.movement.state import CARRIED, CHI, JUMP, TURN, Event
from library.documents.objects import Brush, Kill, Launch, Rings, Teleport
from map_studio.edits import box
from tests.support import FLOOR, Run, document_of, hold


def volume(low, high, effect):
    return Brush(box(low, high).faces, solid=False, effect=effect)


@pytest.mark.parametrize("start", [(0, 0, 0), (0.9, 0, 0.9), (-0.5, 6, 0)])
def test_a_pad_lands_a_player_on_its_target_from_anywhere_on_it_and_may_exceed_the_cap(start):
    pad = volume((-1, 0, -1), (1, 0.2, 1), Launch((80, 0, -10), 2))
    run = Run(document_of(FLOOR, pad), start, hold(400))
    assert run.positions[run.when(Event.LAND)[-1]] == approx([80, 0, -10], abs=0.4)
    assert run.speeds.max() > 39


CHAIN = ((0, 20, 0), (0, 24, -40), (10, 24, -80), (10, 20, -120))
SKYWAY = document_of(FLOOR, Rings(CHAIN, radius=2, speed=45))


@pytest.mark.parametrize("direction", [1, -1])
def test_rings_carry_a_player_either_way_without_teleporting_and_the_last_lets_go(direction):
    first, last = CHAIN[::direction][0], CHAIN[::direction][-1]
    run = Run(SKYWAY, np.add(first, (0, -0.9, 3 * direction)), hold(420), velocity=(0, 0, -14 * direction))
    rings = run.when(Event.RING)
    assert len(rings) == 4
    assert run.positions[rings[-1]] == approx(last, abs=3.5)
    assert run.states["stance"][rings[-1]] == CARRIED
    assert np.linalg.norm(np.diff(run.positions, axis=0), axis=1).max() < 0.5


def test_an_air_step_keeps_a_straying_player_in_the_stream():
    entry = (0, 19.1, 3), hold(20), hold(70, right=1), hold(1, right=1)
    strayed = Run(document_of(FLOOR, Rings(((0, 20, 0), (0, 20, -80)), 1, 45)), *entry, hold(200), velocity=(0, 0, -14))
    saved = Run(
        document_of(FLOOR, Rings(((0, 20, 0), (0, 20, -80)), 1, 45)),
        *entry,
        hold(1, buttons=JUMP),
        hold(200),
        velocity=(0, 0, -14),
    )
    assert (len(strayed.when(Event.RING)), len(saved.when(Event.RING))) == (1, 2)


def test_chi_breaks_out_of_the_stream():
    run = Run(SKYWAY, (0, 19.1, 3), hold(100), hold(300, buttons=CHI), velocity=(0, 0, -14))
    assert len(run.when(Event.RING)) == 1
    assert run.speeds[101] == approx(24, abs=0.01)


def test_a_teleporter_turns_the_player_and_their_speed():
    gate = volume((-1, 0, -4), (1, 3, -3), Teleport((50, 0, 50), 90))
    run = Run(document_of(FLOOR, gate), (0, 0, 0), hold(60, forward=1))
    (moment,) = run.when(Event.TELEPORT)
    assert run.positions[moment] == approx([50, 0, 50], abs=0.01)
    assert run.velocities[moment] == approx([-10, 0, 0], abs=0.01)
    assert run.states["facing"][moment] == TURN // 4


def test_a_thin_kill_volume_kills_at_any_speed():
    sheet = volume((-9, 20, -9), (9, 20.01, 9), Kill())
    assert Run(document_of(FLOOR, sheet), (0, 47, 0), hold(10), velocity=(0, -2000, 0)).when(Event.DEATH) == [1]


def test_falling_out_of_the_map_kills():
    run = Run(document_of(FLOOR), (300, 0, 0), hold(400))
    assert run.positions[run.when(Event.DEATH)[0], 1] == approx(-65, abs=0.6)
