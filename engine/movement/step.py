"""The movement step: one command, 1/128 s. It reads nothing but its arguments, and changes only the state."""

from engine.arrays import Record, Vec
from engine.collision.effects import LAUNCH, SOLID
from engine.collision.nearby import SKIN, Nearby
from engine.collision.sweep import touched_effect
from engine.collision.world import World
from engine.geometry.vectors import UP, add, along, cross, flat, flat_length, length, scale, sub
from engine.kernels import helper, inline
from engine.movement.abilities import gravity_on, leap, press_chi, press_jump
from engine.movement.profile import STEP_SECONDS
from engine.movement.quanta import heading_of, read, steps_in, write
from engine.movement.room import gather_around, rounded_clear
from engine.movement.slide import NO_OBSTACLE, Slide, ground_below, slide, step_over
from engine.movement.state import CARRIED, CHI, FALLING, FULL_TILT, GROUNDED, IN_STREAM, JUMP, QUANTA, WARP, Event
from engine.movement.volumes import apply_effect, die
from engine.movement.warp import burn_fuse, throw_grenade

VOID_DEPTH = 64.0
"""Falling this far below everything is death."""

_LAND = Event.LAND.value


@inline
def _wish_of(command: Record) -> Vec:
    """The direction that is held, no longer than 1."""
    heading = heading_of(command.yaw * 1.0)
    wish = along(scale(heading, command.forward / FULL_TILT), cross(heading, UP), command.right / FULL_TILT)
    return scale(wish, 1 / max(length(wish), 1.0))


@inline
def _no_faster(level: Vec, speed: float) -> Vec:
    return scale(level, speed / length(level)) if length(level) > speed else level


@helper
def _steered(state: Record, wish: Vec, profile: Record) -> Vec:
    """The level velocity after one step of running or of steering in the air."""
    level = flat(read(state.velocity))
    speed = length(level)
    if state.stance == GROUNDED:
        target = max(profile.run_speed, speed - profile.overspeed_drag * STEP_SECONDS)
        change = _no_faster(sub(scale(wish, target), level), profile.ground_acceleration * STEP_SECONDS)
        return _no_faster(add(level, change), profile.speed_cap)
    if state.stance == CARRIED or state.stance == IN_STREAM:
        return _no_faster(
            along(level, wish, profile.carried_acceleration * STEP_SECONDS), max(speed, profile.run_speed)
        )
    level = along(level, wish, profile.air_acceleration * STEP_SECONDS)
    return _no_faster(level, min(max(speed, profile.run_speed * length(wish)), profile.speed_cap))


@helper
def _travel(state: Record, move: Vec, velocity: Vec, world: World, profile: Record, near: Nearby) -> Slide:
    """Slides, and steps over what blocks the way if there is ground to step from."""
    start, grounded = read(state.position), state.stance == GROUNDED
    reach = length(move) + 4 * SKIN
    climb = reach / profile.floor_normal + (profile.step_height if grounded else 0.0)
    gather_around(world, start, start, (reach, climb, reach), profile, near)
    moved = slide(near, start, move, velocity, profile.floor_normal, grounded)
    if moved.obstacle_top == NO_OBSTACLE or flat_length(move) == 0.0:
        return moved
    reach += profile.hull_radius
    gather_around(world, start, start, (reach, climb + profile.step_height, reach), profile, near)
    if grounded:
        return step_over(near, start, move, velocity, moved, state.footing / QUANTA, profile)
    has_ground, ground = ground_below(near, start, profile.step_height, profile.floor_normal)
    if has_ground:
        stepped = step_over(near, start, move, velocity, moved, ground[1], profile)
        if stepped.obstacle_top == NO_OBSTACLE:
            return Slide(stepped.position, stepped.velocity, NO_OBSTACLE, velocity[1] < 0.0)
    return moved


@helper
def _land(state: Record, velocity: Vec, profile: Record) -> None:
    state.stance, state.air_step_spent, state.chi_spent, state.left_stream = GROUNDED, 0, 0, 0
    state.landing_speed, state.hop_window = flat_length(velocity) * QUANTA, steps_in(profile.hop_window) + 1
    state.events |= _LAND


@helper
def _move(state: Record, wish: Vec, world: World, profile: Record, near: Nearby) -> None:
    velocity, grounded = _steered(state, wish, profile), state.stance == GROUNDED
    move = scale(velocity, STEP_SECONDS * (state.snared_pace / QUANTA if state.snared else 1.0))
    if not grounded:
        before = read(state.velocity)[1]
        after = max(before - gravity_on(state, profile) * STEP_SECONDS, min(-profile.fall_speed_cap, before))
        velocity, move = along(velocity, UP, after), along(move, UP, (before + after) / 2 * STEP_SECONDS)
    position, velocity, _, supported = _travel(state, move, velocity, world, profile, near)
    if grounded:
        velocity = flat(velocity)
        if not supported:
            depth = max(profile.step_height, length(move) / profile.floor_normal) + 2 * SKIN
            on_floor, ground = ground_below(near, position, depth, profile.floor_normal)
            if on_floor:
                position, state.footing = ground, ground[1] * QUANTA
            else:
                state.stance = FALLING
    elif supported:
        _land(state, velocity, profile)
        velocity, state.footing = flat(velocity), position[1] * QUANTA
    clear, position = rounded_clear(near, position)
    if clear:  # Otherwise the hull stays where it was, which is how it is never inside a solid.
        write(state.position, position)
    write(state.velocity, velocity if clear else scale(velocity, 0.5))


@helper
def _touch_volumes(state: Record, start: Vec, world: World, profile: Record, near: Nearby) -> None:
    """A volume acts as the hull enters it. A pad also acts on a player who comes to stand in it."""
    position, inside = read(state.position), state.touching - 1
    effect = touched_effect(near, start, sub(position, start), inside)
    state.touching = effect + 1
    if effect != SOLID and (effect != inside or (state.stance == GROUNDED and world.effects[effect].kind == LAUNCH)):
        apply_effect(state, world.effects[effect], world, profile, near)
    elif position[1] < (world.tree[0].low[1] if len(world.tree) else 0.0) - VOID_DEPTH:
        die(state)


@inline
def _count_down(state: Record) -> None:
    state.jump_buffer, state.hop_window = max(state.jump_buffer - 1, 0), max(state.hop_window - 1, 0)
    state.chi_cooldown, state.recharge = max(state.chi_cooldown - 1, 0), max(state.recharge - 1, 0)
    state.kick_window, state.snared = max(state.kick_window - 1, 0), max(state.snared - 1, 0)


@helper
def step(state: Record, command: Record, world: World, profile: Record, near: Nearby) -> None:
    pressed = command.buttons & ~state.held
    state.held, state.events = command.buttons, 0
    if state.dead:
        return
    _count_down(state)
    wish = _wish_of(command)
    if pressed & JUMP:
        press_jump(state, wish, world, profile, near)
    elif state.stance == GROUNDED and (state.jump_buffer > 0 or command.buttons & JUMP):
        leap(state, wish, state.jump_buffer > 0, profile)
    if pressed & CHI:
        press_chi(state, command, profile)
    if pressed & WARP and state.recharge == 0 and state.fuse == 0:
        throw_grenade(state, command, profile)
    start = read(state.position)
    _move(state, wish, world, profile, near)
    _touch_volumes(state, start, world, profile, near)
    if state.fuse > 0:
        burn_fuse(state, world, profile, near)
