"""The shadow grenade, the warp at the end of its fuse, and the wall beside which it may leave a player."""

from engine.arrays import Record, Vec
from engine.collision.nearby import Nearby, gather
from engine.collision.sweep import clearance, sweep
from engine.collision.world import World
from engine.geometry.vectors import DOWN, UP, ZERO, add, along, flat, highest, length, lowest, normalised, scale
from engine.kernels import helper
from engine.movement.profile import STEP_SECONDS
from engine.movement.quanta import aim_of, read, steps_in, write
from engine.movement.room import gather_around, nearest_room, rounded_clear
from engine.movement.state import FALLING, GROUNDED, Event

_THROW, _WARP = Event.THROW.value, Event.WARP.value


@helper
def wall_beside(world: World, position: Vec, profile: Record, near: Nearby) -> Vec:
    """The level direction away from a wall within kicking reach, or zero."""
    reach = profile.wall_kick_reach
    gather_around(world, position, position, (reach, 0.0, reach), profile, near)
    gap, normal = clearance(near, position, profile.floor_normal)
    return normalised(flat(normal)) if gap <= reach else ZERO


@helper
def throw_grenade(state: Record, command: Record, profile: Record) -> None:
    # The grenade starts inside the hull whatever the eye height, so it never starts beyond a ceiling.
    height = min(profile.eye_height, profile.hull_height - profile.grenade_radius)
    write(state.grenade_position, along(read(state.position), UP, height))
    write(state.grenade_velocity, scale(aim_of(command), profile.grenade_speed))
    state.fuse, state.recharge = max(steps_in(profile.grenade_fuse), 1), steps_in(profile.grenade_recharge)
    state.events |= _THROW


@helper
def _fly_grenade(state: Record, world: World, profile: Record, near: Nearby) -> None:
    velocity, radius = read(state.grenade_velocity), profile.grenade_radius
    if length(velocity) == 0.0:
        return
    fall = profile.gravity * STEP_SECONDS
    start = along(read(state.grenade_position), DOWN, radius)
    move = scale(along(velocity, DOWN, fall / 2), STEP_SECONDS)
    gather(world, lowest(start, add(start, move)), highest(start, add(start, move)), radius, 2 * radius, near)
    fraction = sweep(near, start, move).fraction
    clear, end = rounded_clear(near, along(start, move, fraction))
    if clear:
        write(state.grenade_position, along(end, UP, radius))
    write(state.grenade_velocity, along(velocity, DOWN, fall) if fraction == 1.0 else ZERO)
    if fraction == 1.0 and length(read(state.grenade_velocity)) == 0.0:
        state.grenade_velocity[1] = -1  # The top of a throw straight up is not a stop.


@helper
def burn_fuse(state: Record, world: World, profile: Record, near: Nearby) -> None:
    """Flies the grenade for one step, and warps to it when the fuse ends."""
    _fly_grenade(state, world, profile, near)
    state.fuse -= 1
    if state.fuse > 0:
        return
    found, feet = nearest_room(world, read(state.grenade_position), profile.hull_height, profile, near)
    write(state.grenade_position, ZERO)
    write(state.grenade_velocity, ZERO)
    if not found:
        return
    write(state.position, feet)
    if state.stance == GROUNDED:
        state.stance = FALLING
    state.air_step_spent = 0
    state.jumps_in_space += 1
    state.events |= _WARP
    if length(wall_beside(world, feet, profile, near)) > 0.0:
        state.chi_spent, state.kick_window = 0, steps_in(profile.wall_kick_window)
