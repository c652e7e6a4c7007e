"""A longer draw is a faster arrow."""

from engine.match.arena import steps_of
from engine.match.combat import Combat, Shot, pierce


def fire(combat: Combat, shot: Shot) -> None:
    rules = combat.arena.rules
    drawn = int(shot.arms["power"]) / steps_of(rules.bow_draw_seconds)
    combat.count(shot.attack)
    combat.launch(shot, rules.bow_slowest + (rules.bow_fastest - rules.bow_slowest) * drawn, pierce)
