"""Picks a target, aims at it as well as the bot's knack allows, and works each weapon."""

import math
from typing import NamedTuple

from engine.arrays import Array, Record, Vec
from engine.bots.brain import Knack, roll
from engine.collision.nearby import Nearby
from engine.collision.probes import Hull, trace
from engine.collision.world import World
from engine.geometry.vectors import UP, along, dot, flat, flat_length, length, sub
from engine.kernels import helper, inline
from engine.match.arms import owns
from engine.match.setup import BOW, MELEE, NET, RAIL, SHADOW, SHRAPNEL, STARS
from engine.match.tables import CANCEL, CAST, CHOICE_SHIFT, FIRE, RELEASE, RELOAD, SWING
from engine.movement.profile import STEP_SECONDS
from engine.movement.quanta import read, steps_in
from engine.movement.state import GROUNDED, WARP
from engine.navigation.pilot import arc_pitch

LOOK_STEPS = 16
_SIGHT, _EARSHOT = 90.0, 12.0
_ON_TARGET = 0.05


class Players(NamedTuple):
    states: Array
    arms: Array
    vitals: Array


@inline
def wrapped(angle: float) -> float:
    return (angle + math.pi) % (2 * math.pi) - math.pi


@helper
def _noticed(brain: Record, players: Players, step: int) -> int:
    """A near enemy, ahead or within earshot, or -1. Luck has a say, so that one behind a wall hides no other."""
    here, team = read(players.states[brain.slot].position), players.vitals[brain.slot].team
    facing, best, found = (-math.sin(brain.yaw), 0.0, -math.cos(brain.yaw)), 1e30, -1
    for slot in range(len(players.arms)):
        vitals = players.vitals[slot]
        if slot == brain.slot or not players.arms[slot].life or (team and vitals.team == team):
            continue
        offset = sub(read(players.states[slot].position), here)
        gap, is_behind = length(offset), dot(offset, facing) < 0.0
        if gap > _SIGHT or vitals.protected_until > step or (is_behind and gap > _EARSHOT and roll(brain) < 0.8):
            continue
        score = (gap + 5.0) * (0.3 + roll(brain))
        if score < best:
            best, found = score, slot
    return found


@helper
def suits(weapon: int, gap: float, rules: Record) -> bool:
    if weapon == STARS:
        return bool(gap < 0.8 * rules.star_speed)
    if weapon == SHRAPNEL:
        return bool(1.5 * rules.shrapnel_blast < gap < 0.8 * rules.shrapnel_speed**2 / rules.shrapnel_gravity)
    return bool(weapon != MELEE or gap < rules.melee_reach)


@helper
def _weapon_for(brain: Record, arms: Record, gap: float, rules: Record) -> int:
    for turn in range(MELEE):
        weapon: int = (brain.favourite + turn) % MELEE
        if owns(arms, weapon) and suits(weapon, gap, rules):
            return weapon
    return int(arms.weapon)


@helper
def look(
    brain: Record,
    players: Players,
    step: int,
    knack: Knack,
    world: World,
    profile: Record,
    rules: Record,
    near: Nearby,
    none: Array,
) -> None:
    """One line of sight: to the target or, now and then, to whoever else is noticed."""
    other = brain.target if brain.target >= 0 and roll(brain) < 0.8 else _noticed(brain, players, step)
    if other < 0:
        return
    eye = along(read(players.states[brain.slot].position), UP, profile.eye_height)
    line = sub(along(read(players.states[other].position), UP, 0.65 * profile.hull_height), eye)
    if length(line) > _SIGHT or trace(world, eye, line, Hull(0.0, 0.0), none, step * 0, near).item >= 0:
        brain.target = -1 if other == brain.target else brain.target
        return
    if other != brain.target:
        brain.target, brain.target_life, brain.sighted_for = other, players.arms[other].life, 0
    brain.yaw_error, brain.pitch_error = (2 * roll(brain) - 1) * knack.error, (roll(brain) - 0.5) * knack.error
    if not players.arms[brain.slot].draw:
        brain.weapon = _weapon_for(brain, players.arms[brain.slot], length(line), rules)


@helper
def _ballistics(weapon: int, profile: Record, rules: Record) -> tuple[float, float]:
    """Speed and gravity."""
    if weapon == BOW:
        return rules.bow_fastest, rules.bow_gravity
    if weapon == STARS:
        return rules.star_speed, rules.star_gravity
    if weapon == SHRAPNEL:
        return rules.shrapnel_speed, rules.shrapnel_gravity
    if weapon == NET:
        return rules.net_speed, rules.net_gravity
    return (profile.grenade_speed, profile.gravity) if weapon == SHADOW else (1e4, 1.0)


@helper
def turn_to(brain: Record, yaw: float, pitch: float, knack: Knack) -> bool:
    """Whether it has got there."""
    most, across, up = knack.turning * STEP_SECONDS, wrapped(yaw - brain.yaw), pitch - brain.pitch
    brain.yaw, brain.pitch = wrapped(brain.yaw + min(max(across, -most), most)), brain.pitch + min(max(up, -most), most)
    return bool(abs(across) < _ON_TARGET and abs(up) < _ON_TARGET)


@helper
def _aim(brain: Record, weapon: int, offset: Vec, target: Record, knack: Knack, profile: Record, rules: Record) -> bool:
    """What bursts or stops is thrown at the feet."""
    speed, gravity = _ballistics(weapon, profile, rules)
    height = 0.1 if weapon == SHRAPNEL or weapon == SHADOW else 0.6 * profile.hull_height
    lead = profile.grenade_fuse / 2 if weapon == SHADOW else length(offset) / speed - knack.lag
    line = along(along(offset, UP, height - profile.eye_height), flat(read(target.velocity)), lead)
    pitch = arc_pitch(max(flat_length(line), 0.01), line[1], speed, gravity, height < 0.0)
    return turn_to(brain, math.atan2(-line[0], -line[2]) + brain.yaw_error, pitch + brain.pitch_error, knack)


@helper
def _tool_for(brain: Record, players: Players, gap: float, profile: Record, rules: Record) -> int:
    """The weapon, or for a moment now and then the net or the shadow grenade."""
    arms, state, target = players.arms[brain.slot], players.states[brain.slot], players.states[brain.target]
    moment = (brain.sighted_for // 64 + brain.target_life) % 6
    if owns(arms, MELEE) and gap < rules.melee_reach:
        return MELEE
    if moment == 0 and owns(arms, NET) and not (arms.net_recharge or arms.draw) and gap < rules.net_speed / 2:
        return NET
    is_near = gap < profile.grenade_speed / 2 and target.stance == GROUNDED and not brain.is_pressing
    return SHADOW if moment == 3 and is_near and owns(arms, SHADOW) and not state.recharge else int(brain.weapon)


@helper
def fight(brain: Record, players: Players, knack: Knack, profile: Record, rules: Record) -> int:
    """Turns toward the target, and returns the buttons."""
    arms, target = players.arms[brain.slot], players.states[brain.target]
    offset = sub(read(target.position), read(players.states[brain.slot].position))
    brain.sighted_for += 1
    tool = _tool_for(brain, players, length(offset), profile, rules)
    is_ready = _aim(brain, tool, offset, target, knack, profile, rules) and brain.sighted_for > steps_in(knack.reaction)
    buttons: int = (brain.weapon + 1) << CHOICE_SHIFT
    if tool == BOW:
        return buttons | (RELEASE if is_ready and arms.draw >= steps_in(rules.bow_draw_seconds) else FIRE)
    if not (is_ready and suits(tool, length(offset), rules)):
        return buttons
    return buttons | (FIRE if RAIL <= tool < MELEE else SWING if tool == MELEE else CAST if tool == NET else WARP)


@inline
def at_ease(arms: Record) -> int:
    """The buttons of a bot with no target."""
    return int(CANCEL * (arms.draw > 0) | RELOAD * (arms.thrown > 0))
