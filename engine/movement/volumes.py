"""Pads, rings, teleporters and kill volumes."""

from engine.arrays import Record, Vec
from engine.collision.effects import KILL, LAUNCH, RING, TELEPORT
from engine.collision.nearby import Nearby
from engine.collision.world import World
from engine.geometry.vectors import DOWN, UP, ZERO, along, dot, flat_length, length, load, scale, sub
from engine.kernels import helper, inline
from engine.movement.profile import STEP_SECONDS
from engine.movement.quanta import heading_of, read, write
from engine.movement.room import nearest_room
from engine.movement.state import CARRIED, FALLING, IN_STREAM, QUANTA, TURN, Event

_PAD, _RING, _TELEPORT, _DEATH = Event.PAD.value, Event.RING.value, Event.TELEPORT.value, Event.DEATH.value


@inline
def _throw(start: Vec, target: Vec, seconds: float, gravity: float) -> Vec:
    """The velocity that arrives at a target after so many seconds of free fall."""
    seconds = max(seconds, STEP_SECONDS)
    return along(scale(sub(target, start), 1 / seconds), UP, gravity * seconds / 2)


@helper
def aim_along_stream(state: Record, profile: Record) -> None:
    start, target = read(state.position), read(state.stream_target)
    seconds = length(sub(target, start)) / max(state.stream_speed / QUANTA, 1.0)
    write(state.velocity, _throw(start, target, seconds, profile.gravity))


@inline
def die(state: Record) -> None:
    state.dead, state.fuse = 1, 0
    state.events |= _DEATH
    write(state.velocity, ZERO)


@helper
def _pass_ring(state: Record, ring: Record, profile: Record) -> None:
    """Sends the player on to the neighbour that lies ahead of them. The ring at the end lets go."""
    onward = dot(read(state.velocity), sub(load(ring.target), load(ring.back))) >= 0.0
    following = load(ring.target) if onward else load(ring.back)
    state.air_step_spent = 0
    state.events |= _RING
    state.stance = CARRIED
    if length(sub(following, load(ring.centre))) > 0.0:
        write(state.stream_target, along(following, DOWN, profile.hull_height / 2))
        state.stance, state.stream_speed = IN_STREAM, ring.speed * QUANTA
        aim_along_stream(state, profile)


@helper
def _teleport(state: Record, effect: Record, world: World, profile: Record, near: Nearby) -> None:
    found, feet = nearest_room(world, load(effect.target), profile.hull_height, profile, near)
    if found:
        state.facing = round(effect.yaw % 360.0 / 360.0 * TURN) % TURN
        write(state.position, feet)
        write(state.velocity, scale(heading_of(state.facing * 1.0), flat_length(read(state.velocity))))
        state.stance = FALLING
        state.jumps_in_space += 1
        state.turns += 1
        state.events |= _TELEPORT


@helper
def apply_effect(state: Record, effect: Record, world: World, profile: Record, near: Nearby) -> None:
    if effect.kind == KILL:
        die(state)
    elif effect.kind == LAUNCH:
        write(state.velocity, _throw(read(state.position), load(effect.target), effect.seconds, profile.gravity))
        state.stance, state.air_step_spent, state.chi_spent, state.left_stream = CARRIED, 0, 0, 0
        state.jump_buffer = 0
        state.events |= _PAD
    elif effect.kind == TELEPORT:
        _teleport(state, effect, world, profile, near)
    elif effect.kind == RING and not state.left_stream:
        _pass_ring(state, effect, profile)
