"""A shadow frag: arriving from a warp inside an enemy."""

import numpy as np

from engine.arrays import Vec, as_vec
from engine.match.combat import Attack, Combat


def arrive(combat: Combat, attack: Attack, place: Vec) -> None:
    arena, profile, (feet, lives) = combat.arena, combat.arena.profile, combat.present()
    arena.vitals["protected_until"][attack.owner.slot] = 0
    offsets, chest = feet - place, as_vec(np.add(place, (0, profile.hull_height / 2, 0)))
    overlaps = (np.hypot(offsets[:, 0], offsets[:, 2]) < profile.hull_width) & (
        abs(offsets[:, 1]) < profile.hull_height
    )
    for slot in np.flatnonzero(overlaps & (lives > 0)).tolist():
        victim = arena.players[slot]
        is_open = combat.open_between(chest, combat.nearest_on_axis(chest, feet[slot]))[0]
        if is_open and combat.are_enemies(attack.owner, victim):
            combat.harm(attack, victim)
