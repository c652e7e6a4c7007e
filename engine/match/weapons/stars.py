"""Stars are quick, and drop a little."""

from engine.match.combat import Combat, Shot, pierce


def fire(combat: Combat, shot: Shot) -> None:
    combat.count(shot.attack)
    combat.launch(shot, combat.arena.rules.star_speed, pierce)
