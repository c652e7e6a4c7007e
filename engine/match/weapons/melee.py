"""A swing strikes the nearest hull along the aim that no cover hides."""

import numpy as np

from engine.match.combat import Combat, Shot
from engine.match.happenings import Kind


def fire(combat: Combat, shot: Shot) -> None:
    arena, attack, rules = combat.arena, shot.attack, combat.arena.rules
    if (shown := arena.history.seen_by(shot.order, arena.step, len(arena.vitals))) is None:
        return
    combat.count(attack)
    arena.tell(Kind.SWING, attack.owner, ticket=attack.ticket)
    stroke = np.multiply(shot.aim, max(rules.melee_reach - rules.melee_girth, 0.0))
    for _, victim in combat.in_line(attack, shot.eye, stroke, rules.melee_girth, shown):
        if combat.open_between(shot.eye, combat.nearest_on_axis(shot.eye, shown[0][victim.slot]))[0]:
            combat.harm(attack, victim)
            return
