"""Turns a link's input into commands, a step at a time. Proving a link and following it both use this."""

import math

import numpy as np

from engine.arrays import Record, Vec
from engine.geometry.vectors import ZERO, along, dot, flat, flat_length, length, load, normalised, scale, sub
from engine.kernels import helper, inline
from engine.movement.abilities import gravity_on
from engine.movement.profile import STEP_SECONDS
from engine.movement.quanta import heading_of, read, yaw_toward
from engine.movement.state import FULL_TILT, GROUNDED, TURN, Event
from engine.navigation.inputs import (
    AIM_PARTS,
    CREEP,
    HIGH_ARC,
    LOW_ARC,
    PRESS_CHI,
    PRESS_JUMP,
    PRESS_WARP,
    STEERED,
    STEERED_WAYS,
)

PILOT = np.dtype([(name, "<i8") for name in ("leg", "steps", "pressed", "events", "let_go")])
"""Progress along a route. All but `leg` count from the start of the leg."""

AIM_INSET = 0.25
"""How far inside the floor's edge a flight aims."""
BRAKING = 0.8
"""The share of the player's acceleration that stopping is planned with."""
_STAND_OFF = AIM_INSET + 0.04
_ANY = 1e9
_CREEP_TILT = 0.25
_PAD, _CARRYING = Event.PAD.value, (Event.PAD | Event.RING | Event.TELEPORT).value


@inline
def begin_leg(pilot: Record, leg: int) -> None:
    pilot.leg, pilot.steps, pilot.pressed, pilot.events, pilot.let_go = leg, 0, 0, 0, 0


@helper
def hold(command: Record, wish: Vec) -> None:
    """Holds a direction, as far as a stick goes."""
    command.forward, command.right, command.buttons = round(min(length(wish), 1.0) * FULL_TILT), 0, 0
    if length(wish) > 0.0:
        command.yaw = yaw_toward(wish)


@helper
def reach_velocity(command: Record, state: Record, wanted: Vec, profile: Record) -> None:
    if state.stance == GROUNDED:
        hold(command, scale(wanted, 1 / profile.run_speed))
    else:
        hold(command, scale(sub(wanted, flat(read(state.velocity))), 1 / (profile.air_acceleration * STEP_SECONDS)))


@helper
def stopping_speed(distance: float, acceleration: float) -> float:
    """The most from which a player can stop within a distance, easing off so that whole steps do not overshoot."""
    easing = 2.5 * BRAKING * acceleration * STEP_SECONDS
    return math.sqrt(2 * BRAKING * acceleration * distance + easing * easing) - easing


@helper
def stop_at(command: Record, state: Record, place: Vec, profile: Record) -> None:
    offset = flat(sub(place, read(state.position)))
    rate = profile.ground_acceleration if state.stance == GROUNDED else profile.air_acceleration
    reach_velocity(command, state, scale(normalised(offset), stopping_speed(length(offset), rate)), profile)


@helper
def _homing_speed(offset: Vec, rise_speed: float, gravity: float, most: float, profile: Record) -> float:
    """Fast enough to arrive in time, and otherwise slow enough to stop. From below, it keeps clear of the edge.

    To need more than `most` is to need another press, which will give more time.
    """
    distance = max(flat_length(offset) - (_STAND_OFF if offset[1] > 0.0 else 0.0), 0.0)
    speed = stopping_speed(distance, profile.air_acceleration * 1.0)
    spare = rise_speed * rise_speed - 2 * gravity * offset[1]
    if spare > 0.0 and rise_speed + math.sqrt(spare) > 0.0:
        seconds = (rise_speed + math.sqrt(spare)) / gravity
        seconds += 2 * math.sqrt(2 * profile.air_step_height / gravity) if distance > most * seconds else 0.0
        speed = max(speed, distance / seconds)
    return speed


@helper
def arc_pitch(distance: float, rise: float, speed: float, gravity: float, high: bool) -> float:
    """Radians, for a throw that passes through a point or, if none can, comes nearest."""
    spare = speed**4 - gravity * (gravity * distance * distance + 2 * rise * speed * speed)
    if spare < 0.0:
        return math.pi / 4 + math.atan2(rise, distance) / 2
    return math.atan2(speed * speed + (math.sqrt(spare) if high else -math.sqrt(spare)), gravity * distance)


@helper
def _throw_pitch(offset: Vec, high: bool, profile: Record) -> float:
    """A low throw lands on the aim. A high one is over it, or as near as it can be, when the fuse ends."""
    distance, rise = flat_length(offset), offset[1] - profile.eye_height
    if not high:
        return arc_pitch(distance, rise + profile.step_height / 2, profile.grenade_speed, profile.gravity, high)
    reach, fall = profile.grenade_speed * profile.grenade_fuse, profile.gravity * profile.grenade_fuse**2 / 2
    over = math.acos(min(max(distance - _STAND_OFF, 0.0) / reach, 1.0))
    return max(over, math.asin(min(max((rise + fall + profile.step_height) / reach, -1.0), 1.0)))


@helper
def _press(press: int, is_last: bool, high: bool, offset: Vec, state: Record, profile: Record, command: Record) -> None:
    toward = normalised(flat(offset))
    if press == PRESS_JUMP and state.stance == GROUNDED:
        speed = _homing_speed(
            offset,
            profile.leap_rise_speed * 1.0,
            profile.leap_gravity * 1.0,
            _ANY if is_last else profile.leap_speed,
            profile,
        )
        hold(command, scale(toward, speed / profile.leap_speed))
    elif press == PRESS_JUMP:
        hold(
            command, scale(toward, _homing_speed(offset, 0.0, profile.gravity * 1.0, _ANY, profile) / profile.run_speed)
        )
    else:
        pitch = _throw_pitch(offset, high, profile)
        if press == PRESS_CHI:
            short = max(flat_length(offset) - (_STAND_OFF if high else 0.0), 0.0)
            pitch = arc_pitch(short, offset[1] + profile.step_height / 2, profile.chi_speed, profile.gravity, high)
        hold(command, ZERO)
        command.yaw, command.pitch = yaw_toward(toward), round(pitch * TURN / (2 * math.pi))
    command.buttons = 4 if press == PRESS_WARP else press


@helper
def _fly(given: Record, aim: Vec, pilot: Record, state: Record, profile: Record, command: Record) -> None:
    """Each press after the first waits until the player is sinking below the aim, so none is spent needlessly."""
    offset, rise_speed = sub(aim, read(state.position)), read(state.velocity)[1]
    left, grounded = np.int64(given.presses) >> 2 * pilot.pressed, state.stance == GROUNDED
    press = left & 3
    pilot.let_go |= pilot.events & _CARRYING or (pilot.steps > 0 and grounded and state.fuse == 0)
    is_due = not grounded and state.fuse == 0 and state.held == 0 and rise_speed <= 0.0 and offset[1] > 0.05
    if pilot.let_go or (grounded and pilot.steps > 0):
        hold(command, ZERO)
    elif press and (pilot.steps == 0 or is_due):
        _press(press, left < 4, given.style == HIGH_ARC, offset, state, profile, command)
        pilot.pressed += 1
    else:
        most = max(flat_length(read(state.velocity)) * 1.01, profile.run_speed) if press else _ANY
        speed = _homing_speed(offset, rise_speed, gravity_on(state, profile), most, profile)
        reach_velocity(command, state, scale(normalised(flat(offset)), speed), profile)


@helper
def _dash(aim: Vec, pilot: Record, state: Record, profile: Record, command: Record) -> None:
    """Runs off an edge."""
    offset, grounded = sub(aim, read(state.position)), state.stance == GROUNDED
    pilot.let_go |= pilot.events & _CARRYING or (pilot.pressed and grounded)
    pilot.pressed |= not grounded
    speed = (
        profile.run_speed
        if grounded
        else _homing_speed(offset, read(state.velocity)[1], profile.gravity * 1.0, _ANY, profile)
    )
    reach_velocity(command, state, scale(normalised(flat(offset)), speed), profile)
    if pilot.let_go:
        hold(command, ZERO)


@helper
def _creep(given: Record, origin: Vec, pilot: Record, state: Record, command: Record) -> None:
    outward, grounded = normalised(flat(load(given.aim))), state.stance == GROUNDED
    is_past = dot(sub(read(state.position), origin), outward) > flat_length(load(given.aim)) / AIM_PARTS
    is_over = is_past and abs(state.footing - state.position[1]) <= 8  # Part of the way up a kerb is not over.
    pilot.let_go |= pilot.events & _CARRYING or not grounded or is_over
    if given.style >= STEERED and pilot.events & _CARRYING == _PAD and not grounded:
        hold(command, heading_of((given.style - STEERED) * TURN / STEERED_WAYS))
    else:
        hold(command, ZERO if pilot.let_go else scale(outward, _CREEP_TILT))


@helper
def play_link(link: Record, pilot: Record, state: Record, profile: Record, command: Record) -> bool:
    """Writes the next command, or says that the link is over: the player has let go and come to rest."""
    given, origin = link.input, load(link.start)
    aim, is_still = along(origin, load(given.aim), 1 / AIM_PARTS), length(read(state.velocity)) < 0.05
    pilot.events |= state.events if pilot.steps else 0
    if given.presses:
        _fly(given, aim, pilot, state, profile, command)
    elif given.style == LOW_ARC:
        _dash(aim, pilot, state, profile, command)
    elif given.style >= CREEP:
        _creep(given, origin, pilot, state, command)
    else:
        stop_at(command, state, aim, profile)
        pilot.let_go = pilot.steps > 1 and (is_still or flat_length(sub(aim, read(state.position))) < 0.01)
    pilot.steps += 1
    return bool(pilot.let_go and is_still and state.stance == GROUNDED and not state.touching)
