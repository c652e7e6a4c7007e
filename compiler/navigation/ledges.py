"""Finds where walking off an unjoined edge leads: down, over a kerb, or through a pad, rings or a teleporter.

A wall and a clear fall are settled by the controller's own sweeps. Everything else is played out step by step.
"""

import math
from typing import NamedTuple

import numpy as np

from compiler.navigation.portals import write_link
from engine.arrays import Array, Record, Vec, ranges
from engine.collision.effects import KILL, SOLID
from engine.collision.nearby import SKIN, Nearby
from engine.collision.sweep import fits, sweep, touched_effect
from engine.collision.world import World
from engine.geometry.vectors import DOWN, UP, along, boxes_touch, cross, dot, flat_length, load, normalised, scale, sub
from engine.kernels import helper, kernel
from engine.movement.profile import STEP_SECONDS, STEPS_PER_SECOND
from engine.movement.quanta import read, write, yaw_toward
from engine.movement.room import gather_around, rounded_clear
from engine.movement.slide import ground_below
from engine.movement.state import COMMAND, FULL_TILT, GROUNDED, QUANTA, STATE, TURN, Event
from engine.movement.step import step
from engine.navigation.graph import DROP, LINK, PAD, RING, TELEPORT, Floors, locate

_SHORT_LEDGE = 0.25
_SPACING = 6.0
"""Between tries along one ledge."""
_PAST_EDGE = 0.04
_CREEP = FULL_TILT // 4
_LONGEST_APPROACH = STEPS_PER_SECOND // 2
_LONGEST_FLIGHT = 120 * STEPS_PER_SECOND
_LONGEST_SLIDE = 6 * STEPS_PER_SECOND
LANDING_REACH = (0.1, 0.7, 0.1)
_STEERING_TRIES = 8
_STEERED_SIDES = 4
_SHORT_THROW = 4.0
_PAD, _RING, _TELEPORT = Event.PAD.value, Event.RING.value, Event.TELEPORT.value

_NOWHERE, _LANDED, _UNSURE, _LEFT_CHUNK, _FELL_BACK = range(5)


class Trial(NamedTuple):
    state: Array
    blank: Array
    command: Array
    pad: Array
    """The latest pad to have thrown the player, as the state's `touching`."""
    steered: Array


def new_trial(world: World) -> Trial:
    states = np.zeros(1, STATE), np.zeros(1, STATE)
    return Trial(*states, np.zeros(1, COMMAND), np.zeros(1, np.int64), np.zeros(len(world.effects) + 1, np.int64))


def ledge_tries(ledges: Array, spacing: float = _SPACING) -> Array:
    """Ledges cut into equal pieces, each to be tried at its middle."""
    spans = ledges["end"] - ledges["start"]
    counts = np.ceil(np.linalg.norm(spans, axis=1) / spacing).astype(np.int64)
    tries, pieces = np.repeat(ledges, counts), np.repeat(spans / counts[:, None], counts, axis=0)
    tries["start"] += pieces * ranges(np.zeros_like(counts), counts)[:, None]
    tries["end"] = tries["start"] + pieces
    return tries


def follow_ledges(
    tries: Array, floors: Floors, world: World, low: Vec, high: Vec, profile: Record, near: Nearby
) -> tuple[Array, Array]:
    """The links that tries lead to, and the tries that need more of the world than lies between `low` and `high`."""
    trial = new_trial(world)

    def follow(chosen: Array) -> tuple[Array, Array]:
        links, undecided = (
            np.empty(len(chosen) + _STEERING_TRIES * _STEERED_SIDES * len(world.effects), LINK),
            np.zeros(len(chosen), bool),
        )
        return links[: _follow(chosen, floors, world, low, high, profile, near, trial, links, undecided)], chosen[
            undecided
        ]

    # Most ledges are the short chords of rounded corners. One beside a longer ledge that drops adds nothing.
    is_short = np.abs(tries["end"] - tries["start"]).max(axis=1, initial=0) < _SHORT_LEDGE
    (links, undecided), short = follow(tries[~is_short]), tries[is_short]
    dropping = tries[~is_short & np.isin(tries["source"], links["source"][links["kind"] == DROP])]
    covered = np.concatenate([_places(dropping["start"]), _places(dropping["end"])])
    more_links, more_undecided = follow(short[~np.isin(_places(short["start"]), covered)])
    return np.concatenate([links, more_links]), np.concatenate([undecided, more_undecided])


def _places(points: Array) -> Array:
    """A number for each point's cube of space."""
    numbers: Array = np.floor(points / (1.5, 0.5, 1.5)).astype(np.int64) @ np.array([1, 1 << 20, 1 << 40])
    return numbers


@helper
def _look_over(world: World, edge: Vec, outward: Vec, profile: Record, near: Nearby) -> tuple[int, Vec]:
    """Settles the plain cases."""
    past, radius = along(edge, outward, _PAST_EDGE), profile.hull_radius
    raised, ahead = along(past, UP, profile.step_height), scale(outward, radius)
    gather_around(world, past, along(raised, outward, radius), (SKIN, SKIN, SKIN), profile, near)
    if not fits(near, past):
        if not fits(near, raised):
            return _NOWHERE, past
        over = along(raised, ahead, sweep(near, raised, ahead).fraction)
        kerb, _ = ground_below(near, over, profile.step_height, profile.floor_normal)
        return (_UNSURE if kerb else _NOWHERE), past
    depth = past[1] - world.tree[0].low[1] + profile.hull_height
    gather_around(world, past, along(past, DOWN, depth), (SKIN, SKIN, SKIN), profile, near)
    hit = sweep(near, past, scale(DOWN, depth))
    fall = depth * hit.fraction
    effect = touched_effect(near, past, scale(DOWN, fall), np.int64(SOLID))  # type: ignore[arg-type]
    if effect != SOLID:
        return (_NOWHERE if world.effects[effect].kind == KILL else _UNSURE), past
    if hit.fraction == 1.0:
        return _NOWHERE, past
    return (_LANDED if hit.normal[1] >= profile.floor_normal else _UNSURE), along(past, DOWN, fall)


@helper
def stand_at(world: World, edge: Vec, outward: Vec, profile: Record, near: Nearby, trial: Trial) -> bool:
    """Puts the trial's player just inside an edge. A smooth cell may lie a little under the true floor."""
    above = along(along(edge, outward, -2 * SKIN), UP, profile.step_height)
    gather_around(world, above, along(above, DOWN, 2 * profile.step_height), (0.01, 0.01, 0.01), profile, near)
    start = along(above, DOWN, profile.step_height)
    if not fits(near, start) and fits(near, above):
        start = ground_below(near, above, profile.step_height, profile.floor_normal)[1]
    clear, start = rounded_clear(near, start)
    trial.state[0] = trial.blank[0]
    state = trial.state[0]
    write(state.position, start)
    state.stance, state.footing = GROUNDED, start[1] * QUANTA
    return clear


@helper
def _play(
    world: World, outward: Vec, steer: int, low: Vec, high: Vec, profile: Record, near: Nearby, trial: Trial
) -> tuple[int, int, float]:
    """Creeps off the edge, and then lets go, or after a pad holds the direction `steer` if it is not negative.

    Returns the outcome, the kind of link and the seconds taken.
    """
    state, command, kind = trial.state[0], trial.command[0], DROP
    start, bounded, trial.pad[0] = read(state.position), high[0] < 1e29, 0
    command.forward, command.yaw = _CREEP, yaw_toward(outward)
    for steps in range(1, _LONGEST_FLIGHT):
        footing = state.footing
        step(state, command, world, profile, near)
        position = read(state.position)
        if not boxes_touch(position, position, low, high) or (bounded and state.touching):
            return _LEFT_CHUNK, kind, 0.0
        if state.events & _PAD:
            if state.touching == trial.pad[0]:
                return _FELL_BACK, kind, 0.0
            kind, trial.pad[0] = max(kind, PAD), state.touching
            command.forward, command.yaw = (FULL_TILT, steer * TURN // _STEERING_TRIES) if steer >= 0 else (0, 0)
        elif state.events & (_RING | _TELEPORT):
            kind, command.forward = max(kind, TELEPORT if state.events & _TELEPORT else RING), 0
        elif kind == DROP and state.stance != GROUNDED:
            command.forward = 0
        if state.dead or (kind == DROP and steps > (_LONGEST_APPROACH if command.forward else _LONGEST_SLIDE)):
            break
        on_floor = state.stance == GROUNDED and (
            abs(state.footing - state.position[1]) <= 8 or footing != state.footing
        )
        away = kind != DROP or command.forward == 0 or dot(sub(position, start), outward) > 2 * _PAST_EDGE
        if on_floor and away and not state.touching:
            return _LANDED, kind, steps * STEP_SECONDS
    return _NOWHERE, kind, 0.0


@helper
def _wants_steering(outcome: int, kind: int, distance: float, trial: Trial) -> bool:
    """A pad that throws straight up expects the player to steer off it. A few of its many sides are enough to try."""
    if kind != PAD or (outcome == _LANDED and distance > _SHORT_THROW):
        return False
    trial.steered[trial.pad[0]] += 1
    enough: bool = trial.steered[trial.pad[0]] <= _STEERED_SIDES
    return enough


@kernel
def _follow(
    tries: Array,
    floors: Floors,
    world: World,
    low: Vec,
    high: Vec,
    profile: Record,
    near: Nearby,
    trial: Trial,
    links: Array,
    undecided: Array,
) -> int:
    count = 0
    for index in range(len(tries)):
        source, span = tries[index].source + 0, sub(load(tries[index].end), load(tries[index].start))
        edge, outward = along(load(tries[index].start), span, 0.5), normalised(cross(span, UP))
        look, landing = _look_over(world, edge, outward, profile, near)
        outcome, kind, seconds = look, DROP, math.sqrt(2 * max(edge[1] - landing[1], 0.0) / profile.gravity)
        for steer in range(-1, _STEERING_TRIES):
            if look == _UNSURE and stand_at(world, edge, outward, profile, near, trial):
                outcome, kind, seconds = _play(world, outward, steer, low, high, profile, near, trial)
                landing = read(trial.state[0].position)
            if outcome == _LANDED and not boxes_touch(landing, landing, low, high):
                outcome = _LEFT_CHUNK
            undecided[index] = outcome == _LEFT_CHUNK
            target = locate(floors, landing, LANDING_REACH)[0] if outcome == _LANDED else -1
            if target >= 0 and target != source:
                count = write_link(links, count, source, target, edge, landing)
                links[count - 1].kind, links[count - 1].seconds = kind, seconds
            if steer < 0 and not _wants_steering(outcome, kind, flat_length(sub(landing, edge)), trial):
                break
    return count
