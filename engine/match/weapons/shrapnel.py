"""Shrapnel bursts on contact. Its blast also harms the thrower."""

import functools

import numpy as np

from engine.arrays import Array, as_vec
from engine.collision.probes import probe
from engine.match.combat import Combat, Impact, Shot, pierce

_STAND_OFF = 0.05


def fire(combat: Combat, shot: Shot) -> None:
    combat.count(shot.attack)
    combat.launch(shot, combat.arena.rules.shrapnel_speed, _burst)


@functools.cache
def fragment_ways(count: int) -> Array:
    """Spread evenly round the burst, and no more than 30° off level."""
    rises, turns = (np.arange(count) + 0.5) / count - 0.5, np.arange(count) * np.pi * (3 - 5**0.5)
    return np.column_stack([np.cos(turns) * np.sqrt(1 - rises**2), rises, np.sin(turns) * np.sqrt(1 - rises**2)])


def _burst(combat: Combat, impact: Impact) -> None:
    if not impact.is_contact:
        return
    pierce(combat, impact)
    arena, attack, rules = combat.arena, impact.attack, combat.arena.rules
    centre, (feet, lives) = as_vec(impact.place + np.multiply(impact.normal, _STAND_OFF)), combat.present()
    nearest = combat.nearest_on_axis(centre, feet)
    gaps = np.where(lives > 0, np.linalg.norm(nearest - centre, axis=1) - arena.profile.hull_width / 2, np.inf)
    caught = np.flatnonzero(gaps <= rules.shrapnel_blast)
    for slot in caught[combat.open_between(centre, nearest[caught])].tolist() if len(caught) else ():
        if (victim := arena.players[slot]) is attack.owner or combat.may_strike(attack.owner, victim):
            combat.harm(attack, victim)
    if (gaps <= rules.shrapnel_fragment_range + arena.profile.hull_height).any():
        paths = fragment_ways(rules.shrapnel_fragments) * rules.shrapnel_fragment_range
        for path in paths * probe(arena.level.world, centre, paths)["fraction"][:, None]:
            for _, victim in combat.in_line(attack, centre, path, 0.0, (feet, lives))[:1]:
                combat.harm(attack, victim)
