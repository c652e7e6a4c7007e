"""Has the real controller follow a route."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec, as_vec
from engine.collision.nearby import Nearby, thread_nearby
from engine.collision.world import World
from engine.geometry.vectors import ZERO, add, along, dot, flat, flat_length, length, load, normalised, scale, sub
from engine.kernels import helper, inline, kernel
from engine.movement.controller import Controller
from engine.movement.profile import STEP_SECONDS, STEPS_PER_SECOND
from engine.movement.quanta import read
from engine.movement.state import COMMAND, GROUNDED, QUANTA, STATE, position_of
from engine.movement.step import step
from engine.navigation.graph import LINK, WALK, Floors, locate, locate_cells
from engine.navigation.inputs import ON_FOOT, USES_CHI, USES_WARP
from engine.navigation.legs import STRIDE, legs_of
from engine.navigation.pilot import PILOT, begin_leg, hold, play_link, reach_velocity, stop_at, stopping_speed
from engine.navigation.routes import Router, snap_reach

GOING, ARRIVED, LOST = range(3)

_CLOSE_ENOUGH = 0.04
_EDGE_SPEED = 0.8
_LINE_GAIN = 24.0
_PATIENCE = STEPS_PER_SECOND
_MOST_SLIPS, _LONGEST_SLIP = 2, 5 * STEPS_PER_SECOND
_NO_LINKS = np.zeros(0, LINK)


class Run(NamedTuple):
    """What the controller did, a row to each step."""

    arrived: bool
    states: Array
    """With the start first."""
    commands: Array
    heading_for: Vec
    """The end of the last leg that was begun."""
    slips: int = 0

    @property
    def seconds(self) -> float:
        return len(self.commands) * STEP_SECONDS

    @property
    def feet(self) -> Array:
        return np.asarray(self.states["position"] / QUANTA)


def _follow_once(controller: Controller, router: Router, state: Array, goal: Vec, then: Array) -> Run | None:
    start, floors, pilot = position_of(state), router.graph.floors, np.zeros(1, PILOT)
    links, places, seconds = router.path(start, goal)
    if not len(places):
        return None
    legs = legs_of(floors, np.append(links, then), np.vstack([places, then["end"]]), controller.profile.step_height)
    most = int((3 * (seconds + then["seconds"].sum()) + 10) * STEPS_PER_SECOND)
    states, commands = np.zeros(most + 1, STATE), np.zeros(most + 1, COMMAND)
    states[0] = state[0]
    count = _follow(
        legs, floors, pilot, states, commands, controller.world, controller.profile.record(), thread_nearby()
    )
    leg = int(pilot["leg"][0])
    return Run(leg == len(legs), states[: count + 1], commands[:count], as_vec(legs["place"][min(leg, len(legs) - 1)]))


def follow(controller: Controller, router: Router, start: Vec, goal: Vec, then: Array = _NO_LINKS) -> Run | None:
    """From rest along the router's route, and `then` through any links. None if it has no route.

    A player who slips off the route comes to rest and plans again, as a bot would.
    """
    cell, place = locate_cells(router.graph.floors, start, snap_reach(controller.profile))
    state = controller.place(as_vec(place)) if cell >= 0 else None
    run = None if state is None else _follow_once(controller, router, state, goal, then)
    while run and not run.arrived and not len(then) and run.slips < _MOST_SLIPS:
        idle = np.zeros(_LONGEST_SLIP, COMMAND)
        states = controller.run(run.states[-1:], idle)
        at_rest = np.flatnonzero(
            (states["stance"] == GROUNDED) & ~states["velocity"].any(axis=1) & (states["dead"] == 0)
        )
        if not len(at_rest) or not (again := _follow_once(controller, router, states[at_rest[:1]], goal, then)):
            break
        every_state = np.concatenate([run.states, states[: at_rest[0]], again.states])
        every_command = np.concatenate([run.commands, idle[: at_rest[0] + 1], again.commands])
        run = Run(again.arrived, every_state, every_command, again.heading_for, run.slips + 1)
    return run


def replay(controller: Controller, start: Vec, commands: Array) -> Run | None:
    """From rest. It arrives if the player lives. None if there is no room to start."""
    if (state := controller.place(start)) is None:
        return None
    states = np.concatenate([state, controller.run(state, commands)])
    return Run(not states["dead"][-1], states, commands, start)


@helper
def _off_route(legs: Array, first: int, point: Vec, reach: float) -> float:
    """How far a point is from the legs that begin with one, as far on as `reach` or the next stop."""
    least = 1e30
    for index in range(first, len(legs)):
        start = load(legs[index - 1].place)
        span, offset = flat(sub(load(legs[index].place), start)), flat(sub(point, start))
        share = min(max(dot(offset, span) / max(dot(span, span), 1e-12), 0.0), 1.0)
        least, reach = min(least, length(along(offset, span, -share))), reach - length(span)
        if legs[index].stops or reach < -STRIDE:
            break
    return least


@helper
def _can_stop(legs: Array, leg: int, floors: Floors, state: Record, wanted: Vec, profile: Record) -> bool:
    """Whether, after one step toward a velocity, braking would keep the player on the route and on the floor."""
    velocity = flat(read(state.velocity))
    change, place = sub(wanted, velocity), read(state.position)
    velocity = along(velocity, normalised(change), min(length(change), profile.ground_acceleration * STEP_SECONDS))
    move = scale(velocity, length(velocity) / (2 * profile.ground_acceleration) + STEP_SECONDS)
    if _off_route(legs, leg, add(place, move), length(move)) > max(legs[leg].swing, _off_route(legs, leg, place, 0.0)):
        return False
    aside = scale(normalised((move[2], 0.0, -move[0])), min(0.02, length(move) / 4))
    for sample in range(1, 5):
        ahead = along(along(place, move, 0.27), aside, (1.0, -2.0, 2.0, -2.0)[sample - 1])
        cell, place = locate(floors, ahead, (0.003, profile.step_height * 1.0, 0.003))
        if cell < 0:
            return False
    return True


@helper
def _run_along(legs: Array, floors: Floors, pilot: Record, state: Record, profile: Record, command: Record) -> bool:
    """Writes the next command of a straight run, or says that it is over."""
    index, leg = pilot.leg + 0, legs[pilot.leg]
    offset, speed = flat(sub(load(leg.place), read(state.position))), flat_length(read(state.velocity))
    pilot.steps += 1
    if leg.stops:
        wanted = scale(normalised(offset), stopping_speed(length(offset), profile.ground_acceleration * 1.0))
        if index + 1 < len(legs) and legs[index + 1].link.input.style != ON_FOOT:
            is_over = (
                length(offset) < 0.001 * max(pilot.steps - _PATIENCE // 4, 1)
                and speed < 0.1
                and state.stance == GROUNDED
            )
        else:
            is_over = length(offset) < min(_CLOSE_ENOUGH, leg.swing) and speed < 3 * _EDGE_SPEED
    else:
        way = normalised(flat(sub(load(leg.place), load(legs[index - 1].place))))
        wanted = along(scale(way, profile.run_speed), along(offset, way, -dot(offset, way)), _LINE_GAIN)
        is_over = dot(offset, way) <= speed * STEP_SECONDS / 2
    pace = min(length(wanted), profile.run_speed)
    if state.stance == GROUNDED and not _can_stop(legs, index, floors, state, scale(normalised(wanted), pace), profile):
        pace = min(pace, max(0.7 * speed, _EDGE_SPEED))
        if speed > 1.2 * _EDGE_SPEED and not _can_stop(
            legs, index, floors, state, scale(normalised(wanted), pace), profile
        ):
            pace = 0.0
    reach_velocity(command, state, scale(normalised(wanted), pace), profile)
    return bool(is_over)


@helper
def _step_off(link: Record, pilot: Record, state: Record, profile: Record, command: Record) -> bool:
    """A clear drop. Until the player falls they make for further and further out, since a cell's edge is not exact."""
    start, end = load(link.start), load(link.end)
    is_down = read(state.position)[1] < (start[1] + end[1]) / 2 + 0.1
    further = 0.002 * pilot.steps if state.stance == GROUNDED and not is_down else 0.0
    stop_at(command, state, along(end, normalised(flat(sub(end, start))), further), profile)
    pilot.steps += 1
    return bool(is_down and state.stance == GROUNDED)


@helper
def take_link(link: Record, pilot: Record, state: Record, profile: Record, command: Record) -> bool:
    """Writes the next command of any link but a walk, or says that it is over."""
    if link.input.style == ON_FOOT:
        return _step_off(link, pilot, state, profile, command)
    return play_link(link, pilot, state, profile, command)


@inline
def must_wait(link: Record, state: Record) -> bool:
    """For a cooldown."""
    return bool((link.moves & USES_CHI and state.chi_cooldown > 1) or (link.moves & USES_WARP and state.recharge > 1))


@inline
def is_overdue(link: Record, pilot: Record, profile: Record) -> bool:
    return bool(pilot.steps >= (2 * link.seconds + 2 * STRIDE / min(profile.run_speed, _EDGE_SPEED)) * STEPS_PER_SECOND)


@helper
def steer(legs: Array, floors: Floors, pilot: Record, state: Record, profile: Record, command: Record) -> int:
    """Writes the next command along a route. A pilot begins as zeros."""
    is_over = pilot.leg == 0
    while not state.dead:
        if is_over:
            begin_leg(pilot, pilot.leg + 1)
        if pilot.leg == len(legs):
            return ARRIVED
        link = legs[pilot.leg].link
        if pilot.steps == 0 and must_wait(link, state):
            hold(command, ZERO)
            return GOING
        if link.kind == WALK:
            is_over = _run_along(legs, floors, pilot, state, profile, command)
        else:
            is_over = take_link(link, pilot, state, profile, command)
        if not is_over:
            return LOST if is_overdue(link, pilot, profile) else GOING
        if abs(read(state.position)[1] - legs[pilot.leg].place[1]) > 2 * profile.step_height + STRIDE:
            break
    return LOST


@kernel
def _follow(
    legs: Array,
    floors: Floors,
    pilot: Array,
    states: Array,
    commands: Array,
    world: World,
    profile: Record,
    near: Nearby,
) -> int:
    for count in range(len(commands) - 1):
        if steer(legs, floors, pilot[0], states[count], profile, commands[count]) != GOING:
            return count
        states[count + 1], commands[count + 1] = states[count], commands[count]
        step(states[count + 1], commands[count], world, profile, near)
    return len(commands) - 1
