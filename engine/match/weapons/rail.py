"""The rail strikes at once, the first hull or cover in its line."""

import numpy as np

from engine.arrays import as_vec
from engine.collision.probes import probe
from engine.match.combat import Combat, Shot
from engine.match.happenings import Kind, in_parts


def fire(combat: Combat, shot: Shot) -> None:
    arena, attack = combat.arena, shot.attack
    if (shown := arena.history.seen_by(shot.order, arena.step, len(arena.vitals))) is None:
        return
    combat.count(attack)
    beam = np.multiply(shot.aim, arena.rules.rail_range)
    share, victim = next(iter(combat.in_line(attack, shot.eye, beam, 0.0, shown)), (1.0, None))
    cover = probe(arena.level.world, shot.eye, beam * share)
    end = as_vec(shot.eye + beam * share * cover["fraction"])
    arena.tell(Kind.BEAM, attack.owner, shot.eye, vector=in_parts(end), ticket=attack.ticket)
    if victim and cover["item"] < 0:
        combat.harm(attack, victim)
