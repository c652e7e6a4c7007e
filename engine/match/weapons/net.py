"""A net slows whom it catches, and harms nobody."""

from engine.match.arena import steps_of
from engine.match.combat import Combat, Impact, Shot
from engine.match.happenings import Kind
from engine.movement.state import QUANTA


def fire(combat: Combat, shot: Shot) -> None:
    combat.launch(shot, combat.arena.rules.net_speed, _snare)


def _snare(combat: Combat, impact: Impact) -> None:
    arena, attack, victim = combat.arena, impact.attack, impact.victim
    if victim and combat.is_vulnerable(attack, victim) and not (state := arena.states[victim.slot])["snared"]:
        state["snared"], state["snared_pace"] = steps_of(arena.rules.net_seconds), round(arena.rules.net_pace * QUANTA)
        arena.tell(Kind.SNARE, attack.owner, arena.feet_of(victim), target=victim.occupant, ticket=attack.ticket)
