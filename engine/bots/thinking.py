"""Makes each bot's order for a step."""

import math

from engine.arrays import Array, Record
from engine.bots.brain import ARRIVED, STUCK, Knack, roll
from engine.bots.fighting import LOOK_STEPS, Players, at_ease, fight, look, suits, turn_to, wrapped
from engine.bots.walking import Paths, begin_errand, find_footing, glide, has_floor, play_on, run_toward, walk
from engine.collision.nearby import Nearby
from engine.collision.world import World
from engine.geometry.vectors import UP, along, cross, flat, flat_length, length, load, normalised, scale, store, sub
from engine.kernels import helper, kernel
from engine.match.setup import MELEE
from engine.match.tables import GIVE_UP, USE
from engine.movement.quanta import read
from engine.movement.state import GROUNDED, TURN

_RADIANS = 2 * math.pi / TURN
_DUEL_RANGE, _CLOSE_RANGE = 22.0, 6.0


@helper
def _begin_life(brain: Record, state: Record, arms: Record) -> None:
    brain.life, brain.field, brain.link, brain.target, brain.cell = arms.life, -1, -1, -1, -1
    brain.status, brain.still_for, brain.detour_for, brain.gives_up, brain.settling = ARRIVED, 0, 0, 0, 0
    brain.favourite, brain.weapon = int(roll(brain) * MELEE), arms.weapon
    brain.yaw, brain.pitch, brain.sidestep = wrapped(state.facing * _RADIANS), 0.0, 1.0
    store(brain.corner, read(state.position))
    begin_errand(brain)


@helper
def _circle(brain: Record, paths: Paths, players: Players, profile: Record, order: Record) -> None:
    """Steps round the target, closes with it, and keeps to the floor and to any place that it must hold."""
    state, graph = players.states[brain.slot], paths.graph
    here = read(state.position)
    offset = flat(sub(read(players.states[brain.target].position), here))
    closing = 3.0 if brain.weapon == MELEE else 0.5 if length(offset) > _CLOSE_RANGE else -0.2
    way = normalised(along(scale(cross(normalised(offset), UP), brain.sidestep), normalised(offset), closing))
    ahead = along(here, way, 1.2)
    strays = brain.status == ARRIVED and brain.is_pressing and flat_length(sub(ahead, load(brain.goal))) > brain.radius
    if strays or not has_floor(graph, ahead, 1.0) or not has_floor(graph, along(here, way, 0.5), 0.7):
        brain.sidestep = -brain.sidestep
    else:
        brain.sidestep = -brain.sidestep if roll(brain) < 0.008 else brain.sidestep
        run_toward(graph, state, way, profile.run_speed * 1.0, profile, order)
    store(brain.corner, here)


@helper
def _move(brain: Record, paths: Paths, players: Players, profile: Record, rules: Record, order: Record) -> None:
    state = players.states[brain.slot]
    if state.stance != GROUNDED:
        glide(brain, state, profile, order)
        return
    find_footing(brain, paths, state, profile)
    gap = length(sub(read(players.states[brain.target].position), read(state.position))) if brain.target >= 0 else 1e9
    is_in_range = gap < _DUEL_RANGE and (suits(brain.weapon + 0, gap, rules) or gap < _CLOSE_RANGE)
    if brain.status == ARRIVED and brain.uses:
        order.buttons = USE
    elif is_in_range and (brain.status == ARRIVED or not brain.is_pressing):
        _circle(brain, paths, players, profile, order)
        begin_errand(brain)
    elif brain.status != ARRIVED:
        walk(brain, paths, state, profile, order)
        return
    brain.still_for = 0


@helper
def _face_aim(brain: Record, order: Record) -> None:
    """Holds the same direction as before, while looking along the bot's aim."""
    aside, tilt = order.yaw * _RADIANS - brain.yaw, order.forward
    order.forward, order.right = round(tilt * math.cos(aside)), round(-tilt * math.sin(aside))
    order.yaw, order.pitch = round(brain.yaw / _RADIANS) % TURN, round(brain.pitch / _RADIANS)


@kernel
def think(
    brains: Array,
    orders: Array,
    players: Players,
    paths: Paths,
    step: int,
    is_playing: bool,
    knack: Knack,
    world: World,
    profile: Record,
    rules: Record,
    near: Nearby,
) -> None:
    for index in range(len(brains)):
        brain, order = brains[index], orders[index]
        state, arms = players.states[brain.slot], players.arms[brain.slot]
        order.forward, order.right, order.buttons, order.life, order.seen = 0, 0, 0, arms.life, step
        if not arms.life or brain.status == STUCK:
            continue
        if brain.life != arms.life:
            _begin_life(brain, state, arms)
        if brain.target >= 0 and (players.arms[brain.target].life != brain.target_life or not is_playing):
            brain.target = -1
        if (step + index) % LOOK_STEPS == 0 and is_playing:
            look(brain, players, step, knack, world, profile, rules, near, paths.corridor[:0])
        if brain.link < 0:
            _move(brain, paths, players, profile, rules, order)
        if brain.link >= 0:
            play_on(brain, paths.graph, state, profile, order)
        if brain.link >= 0 or brain.settling:  # These need the very commands that proved the link.
            brain.yaw, brain.pitch = wrapped(order.yaw * _RADIANS), 0.0
            continue
        if brain.target >= 0:
            order.buttons |= fight(brain, players, knack, profile, rules)
        else:
            turn_to(brain, order.yaw * _RADIANS if order.forward else brain.yaw + 0.004, 0.0, knack)
            order.buttons |= at_ease(arms)
        order.buttons |= GIVE_UP * brain.gives_up
        _face_aim(brain, order)
