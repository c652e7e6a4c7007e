"""Follows a field: straight for the next corner, with a leap where there is room, and through links as proven."""

import math
from typing import NamedTuple

from engine.arrays import Array, Record, Vec
from engine.bots.brain import ARRIVED, NO_WAY, STUCK, TRAVELLING, roll
from engine.bots.fields import AT_GOAL, UNKNOWN
from engine.geometry.vectors import ZERO, along, flat, flat_length, length, load, normalised, scale, set_row, store, sub
from engine.kernels import helper, inline
from engine.movement.profile import STEP_SECONDS, STEPS_PER_SECOND
from engine.movement.quanta import read
from engine.movement.state import CARRIED, JUMP
from engine.navigation.following import is_overdue, must_wait, take_link
from engine.navigation.graph import FLIGHT, WALK, Graph, locate
from engine.navigation.inputs import ON_FOOT
from engine.navigation.pilot import begin_leg, hold, reach_velocity, stop_at, stopping_speed
from engine.navigation.routes import next_corner, roomy_ends

LOOKAHEAD = 32
STUCK_SECONDS, FRUITLESS_SECONDS = 5, 30
"""A bot is stuck if it stays within `_PROGRESS` of one place, or gets no nearer to its goal, for so long."""
_PROGRESS = 1.0
_ELBOW_ROOM = 0.4
_CAREFUL_SPEED = 2.5
_DETOUR_AFTER, _DETOUR_STEPS = STEPS_PER_SECOND, STEPS_PER_SECOND // 4


class Paths(NamedTuple):
    graph: Graph
    ways: Array
    corridor: Array
    sides: Array


@helper
def has_floor(graph: Graph, place: Vec, rise: float) -> bool:
    return locate(graph.floors, place, (0.03, rise, 0.03))[0] >= 0


@helper
def _look_ahead(brain: Record, paths: Paths, here: Vec) -> tuple[Vec, bool, int]:
    """The next corner, whether to stop at it, and the link that begins there, or -1."""
    graph, ways, cell, count = paths.graph, paths.ways[brain.field], brain.cell + 0, 0
    end, leaving = load(brain.goal), -1
    while ways[cell].link != AT_GOAL:
        index = graph.link_starts[cell] + ways[cell].link - 1
        link = graph.links[index]
        if link.kind != WALK:
            end, leaving = load(link.start), index
            break
        left, right = roomy_ends(link, _ELBOW_ROOM)
        if count == LOOKAHEAD:
            end = along(left, sub(right, left), 0.5)
            break
        paths.corridor[count], cell = index, link.target + 0
        set_row(paths.sides, 2 * count, left)
        set_row(paths.sides, 2 * count + 1, right)
        count += 1
    corner_at, corner = next_corner(graph.links, paths.corridor[:count], paths.sides, count * 0, here, end)
    while corner_at < count and flat_length(sub(corner, here)) < 0.04:
        corner_at, corner = next_corner(graph.links, paths.corridor[:count], paths.sides, corner_at + 1, here, end)
    stops = corner_at == count and (leaving >= 0 or ways[cell].link == AT_GOAL)
    return corner, stops, leaving if stops else -1


@helper
def run_toward(graph: Graph, state: Record, way: Vec, pace: float, profile: Record, command: Record) -> None:
    """Slowly, if braking would take the bot off the floor."""
    here, velocity = read(state.position), flat(read(state.velocity))
    braking = length(velocity) / (2 * profile.ground_acceleration) + 3 * STEP_SECONDS
    if not has_floor(graph, along(here, velocity, braking), profile.step_height + length(velocity) * braking):
        pace = min(pace, _CAREFUL_SPEED)
    reach_velocity(command, state, scale(way, pace), profile)


@helper
def _is_set_for(brain: Record, link: Record, state: Record) -> bool:
    """A played link starts from rest on its very spot, or as near as the bot can get."""
    gap, speed = flat_length(sub(load(link.start), read(state.position))), flat_length(read(state.velocity))
    brain.settling = brain.settling + 1 if gap < 0.3 else 0
    if link.input.style == ON_FOOT:
        return bool(gap < 0.1 or brain.settling > 16)
    return bool(gap < 0.002 * max(brain.settling - 24, 1) and speed < 0.1)


@helper
def _head_on(brain: Record, paths: Paths, state: Record, profile: Record, command: Record) -> None:
    graph, here = paths.graph, read(state.position)
    corner, stops, leaving = _look_ahead(brain, paths, here)
    store(brain.corner, corner)
    way, gap = normalised(flat(sub(corner, here))), flat_length(sub(corner, here))
    if leaving >= 0 and _is_set_for(brain, graph.links[leaving], state):
        brain.link, brain.settling = leaving, 0
        begin_leg(brain.pilot, 0)
        return
    pace = (
        min(stopping_speed(gap, profile.ground_acceleration * 1.0), profile.run_speed) if stops else profile.run_speed
    )
    run_toward(graph, state, way, pace, profile, command)
    reach = profile.leap_speed * profile.leap_seconds
    may_leap = gap > 1.25 * reach and not (state.held or state.snared) and command.forward > 120
    if may_leap and has_floor(graph, along(here, way, reach), profile.leap_height * 0.7):
        command.buttons = JUMP


@inline
def begin_errand(brain: Record) -> None:
    brain.best_tenths, brain.fruitless_for = 1 << 30, 0


@helper
def _watch_progress(brain: Record, paths: Paths, here: Vec, profile: Record) -> None:
    brain.still_for += 1
    if length(sub(here, load(brain.anchor))) > _PROGRESS:
        store(brain.anchor, here)
        brain.still_for = 0
    brain.fruitless_for += brain.status == TRAVELLING
    if (
        brain.status == TRAVELLING
        and brain.cell >= 0
        and paths.ways[brain.field, brain.cell].tenths < brain.best_tenths
    ):
        brain.best_tenths, brain.fruitless_for = paths.ways[brain.field, brain.cell].tenths, 0
    if (
        brain.still_for >= STUCK_SECONDS * STEPS_PER_SECOND
        or brain.fruitless_for >= FRUITLESS_SECONDS * STEPS_PER_SECOND
    ):
        brain.status = STUCK
    elif brain.still_for % _DETOUR_AFTER == _DETOUR_AFTER - 1 and not brain.settling:
        for _ in range(6):
            turn = 2 * math.pi * roll(brain)
            store(brain.detour, along(here, (math.cos(turn), 0.0, math.sin(turn)), 0.3 + roll(brain)))
            if has_floor(paths.graph, load(brain.detour), profile.step_height * 1.0) or brain.cell < 0:
                brain.detour_for = _DETOUR_STEPS
                break


@helper
def play_on(brain: Record, graph: Graph, state: Record, profile: Record, command: Record) -> None:
    """The next command of the link that is being played."""
    link = graph.links[brain.link]
    if brain.pilot.steps == 0 and must_wait(link, state):
        return
    brain.still_for, brain.fruitless_for = 0, brain.fruitless_for + (link.kind <= FLIGHT)
    if take_link(link, brain.pilot, state, profile, command) or is_overdue(link, brain.pilot, profile):
        brain.link = -1
        store(brain.corner, load(link.end))


@helper
def find_footing(brain: Record, paths: Paths, state: Record, profile: Record) -> None:
    """Sets the cell and the status of a bot that is on the ground."""
    here = read(state.position)
    brain.cell = locate(paths.graph.floors, here, (0.01, 0.1, 0.01))[0]
    if brain.cell < 0 or (brain.field >= 0 and paths.ways[brain.field, brain.cell].link == UNKNOWN):
        reach = profile.hull_width * 1.0
        brain.cell = locate(paths.graph.floors, here, (reach, profile.step_height * 1.0, reach))[0]
    offset = sub(load(brain.goal), here)
    if brain.field < 0 or (flat_length(offset) <= brain.radius and abs(offset[1]) < max(brain.radius / 3, 1.0)):
        brain.status = ARRIVED
    else:
        brain.status = NO_WAY if brain.cell < 0 or paths.ways[brain.field, brain.cell].link == UNKNOWN else TRAVELLING


@helper
def walk(brain: Record, paths: Paths, state: Record, profile: Record, command: Record) -> None:
    """For a bot that is on the ground, and has not arrived."""
    here = read(state.position)
    if brain.detour_for:
        brain.detour_for -= 1
        store(brain.corner, load(brain.detour))
        stop_at(command, state, load(brain.detour), profile)
    elif brain.status == TRAVELLING:
        _head_on(brain, paths, state, profile, command)
    _watch_progress(brain, paths, here, profile)


@helper
def glide(brain: Record, state: Record, profile: Record, command: Record) -> None:
    """In the air, and in no link: it makes for where it was going, unless a pad or a ring has it."""
    if state.stance >= CARRIED:
        hold(command, ZERO)
    else:
        stop_at(command, state, load(brain.corner), profile)
