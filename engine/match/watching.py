"""Looks over the players after they have moved."""

import numpy as np

from engine.arrays import Array, Record
from engine.geometry.vectors import flat_length, load, sub
from engine.kernels import helper, kernel
from engine.match.tables import (
    AIRBORNE,
    ALIVE,
    ARMORED,
    ATTACKED,
    AURA,
    BODY_TURN,
    CAST_NET,
    DRAWING,
    FLIPPED,
    GAVE_UP,
    PARTS,
    PROTECTED,
    SHIELDED,
    SNARED,
    SWUNG,
    TEAM_SHIFT,
    WEAPON_SHIFT,
)
from engine.movement.quanta import read
from engine.movement.state import GROUNDED, TURN

SPOT = np.dtype([("position", "<f8", 3), ("radius", "<f8"), ("height", "<f8")])
"""An upright cylinder that reaches `height` above and below its position."""
_TOLD_ACTIONS = ATTACKED | SWUNG | CAST_NET | GAVE_UP


@helper
def _looks_of(state: Record, arms: Record, vitals: Record, step: int, rules: Record) -> int:
    looks: int = ALIVE | vitals.team << TEAM_SHIFT | arms.weapon << WEAPON_SHIFT
    looks |= AIRBORNE * (state.stance != GROUNDED) | FLIPPED * state.air_step_spent | DRAWING * (arms.draw > 0)
    looks |= SHIELDED * vitals.shield | ARMORED * vitals.armor | PROTECTED * (vitals.protected_until > step)
    return int(looks | SNARED * (state.snared > 0) | AURA * (vitals.streak >= rules.aura_kills))


@kernel
def watch(
    step: int,
    slots: Array,
    orders: Array,
    states_after: Array,
    arms_after: Array,
    states: Array,
    arms: Array,
    vitals: Array,
    aims: Array,
    rules: Record,
    bodies: Array,
    lives: Array,
    spots: Array,
    touches: Array,
    notable: Array,
) -> int:
    """Fills in the bodies, marks the spots that they are in, and lists the orders that did something. Counts those."""
    count = 0
    for index in range(len(slots)):
        aims[slots[index], 0], aims[slots[index], 1] = orders[index].yaw, orders[index].pitch
        if states_after[index].events or arms_after[index].actions & _TOLD_ACTIONS:
            notable[count] = index
            count += 1
    for slot in range(len(bodies)):
        body, feet, is_alive = bodies[slot], read(states[slot].position), arms[slot].life > 0
        lives[slot], body.cuts = arms[slot].life, states[slot].jumps_in_space % 64
        body.looks = _looks_of(states[slot], arms[slot], vitals[slot], step, rules) * is_alive
        body.yaw = ((aims[slot, 0] + BODY_TURN // 2 + TURN // 2) % TURN - TURN // 2) // BODY_TURN * is_alive
        body.pitch = (aims[slot, 1] + BODY_TURN // 2) // BODY_TURN * is_alive
        for axis in range(3):
            body.position[axis] = np.rint(feet[axis] * PARTS) * is_alive
        for index in range(len(spots) * is_alive):
            offset = sub(feet, load(spots[index].position))
            if abs(offset[1]) <= spots[index].height and flat_length(offset) <= spots[index].radius:
                touches[index, slot] = True
    return count
