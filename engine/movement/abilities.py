"""What Jump and Chi do."""

import math

from engine.arrays import Record, Vec
from engine.collision.nearby import Nearby
from engine.collision.sweep import sweep
from engine.collision.world import World
from engine.geometry.vectors import (
    DOWN,
    UP,
    ZERO,
    add,
    along,
    dot,
    flat,
    flat_length,
    length,
    normalised,
    scale,
)
from engine.kernels import helper, inline
from engine.movement.quanta import aim_of, read, steps_in, write
from engine.movement.room import gather_around
from engine.movement.state import CARRIED, FALLING, GROUNDED, IN_STREAM, LEAPING, QUANTA, Event
from engine.movement.volumes import aim_along_stream
from engine.movement.warp import wall_beside

_LEAP, _HOP, _AIR_STEP = Event.LEAP.value, Event.HOP.value, Event.AIR_STEP.value
_CHI, _WALL_KICK = Event.CHI.value, Event.WALL_KICK.value


@inline
def gravity_on(state: Record, profile: Record) -> float:
    gravity: float = profile.leap_gravity if state.stance == LEAPING else profile.gravity
    return gravity


@helper
def leap(state: Record, wish: Vec, timed: bool, profile: Record) -> None:
    """Leaves the ground. A timed hop keeps the speed of the landing before it."""
    level = flat(read(state.velocity))
    kept = min(state.landing_speed / QUANTA, profile.speed_cap) if timed else 0.0
    if length(wish) > 0.0:
        level = scale(normalised(wish), max(profile.leap_speed * length(wish), kept))
    elif timed:
        level = scale(normalised(level), kept)
    write(state.velocity, along(level, UP, profile.leap_rise_speed))
    state.stance, state.jump_buffer, state.hop_window = LEAPING, 0, 0
    state.events |= (_LEAP | _HOP) if timed else _LEAP


@helper
def _air_step(state: Record, wish: Vec, profile: Record) -> None:
    state.air_step_spent = 1
    state.events |= _AIR_STEP
    if state.stance == IN_STREAM:
        aim_along_stream(state, profile)
        return
    velocity = read(state.velocity)
    level = flat(velocity)
    if length(wish) > 0.0:
        level = scale(normalised(wish), max(flat_length(velocity), profile.run_speed * length(wish)))
    # Adding height rather than setting a speed gives the same rise however early the press comes.
    rise = math.sqrt(max(velocity[1], 0.0) ** 2 + 2 * gravity_on(state, profile) * profile.air_step_height)
    write(state.velocity, along(level, UP, rise))


@helper
def _wall_kick(state: Record, away: Vec, profile: Record) -> None:
    level = flat(read(state.velocity))
    level = along(level, away, profile.wall_kick_speed - dot(level, away))
    write(state.velocity, along(level, UP, math.sqrt(2 * profile.gravity * profile.wall_kick_height)))
    state.stance, state.kick_window, state.chi_spent = FALLING, 0, 1
    state.events |= _WALL_KICK


@helper
def _about_to_land(state: Record, world: World, profile: Record, near: Nearby) -> bool:
    start, velocity, seconds = read(state.position), read(state.velocity), profile.jump_buffer
    if velocity[1] > 0.0:
        return False
    move = scale(along(velocity, DOWN, gravity_on(state, profile) * seconds / 2), seconds)
    gather_around(world, start, add(start, move), ZERO, profile, near)
    landing: bool = sweep(near, start, move).normal[1] >= profile.floor_normal
    return landing


@helper
def press_jump(state: Record, wish: Vec, world: World, profile: Record, near: Nearby) -> None:
    """A fresh press: a wall kick, a leap, an air step, or a hop kept for the landing."""
    away = wall_beside(world, read(state.position), profile, near) if state.kick_window > 0 else ZERO
    if length(away) > 0.0:
        _wall_kick(state, away, profile)
    elif state.stance == GROUNDED:
        leap(state, wish, state.hop_window > 0, profile)
    elif state.air_step_spent or _about_to_land(state, world, profile, near):
        state.jump_buffer = steps_in(profile.jump_buffer) + 2  # The landing's own step, and the one that leaps.
    else:
        _air_step(state, wish, profile)


@helper
def press_chi(state: Record, command: Record, profile: Record) -> None:
    if state.chi_spent or state.chi_cooldown > 0:
        return
    write(state.velocity, scale(aim_of(command), profile.chi_speed))
    if state.stance == IN_STREAM or state.stance == CARRIED:
        state.left_stream = 1
    state.stance, state.chi_spent, state.kick_window = FALLING, 1, 0
    state.chi_cooldown = steps_in(profile.chi_cooldown)
    state.events |= _CHI
