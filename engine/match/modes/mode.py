"""What every mode decides. As it stands, it is a free-for-all."""

from collections import Counter

from engine.match.arena import Arena, Player, steps_of
from engine.match.setup import EQUIPMENT, SHIELD, TEAMS
from engine.package.level import Marker

TICK_STEPS = 8
"""Objectives are judged this often, from all that was touched meanwhile."""
DRAW = 0


class Mode:
    goal, minutes = 20, 10.0
    has_rounds = False
    """If so, the score counts rounds. If not, the match is one round."""
    has_one_life = False
    most_players: int | None = None

    def __init__(self, arena: Arena) -> None:
        self.arena, self.scores = arena, Counter[int]()
        self.round, self.ends_at = 0, 0

    def begin_match(self) -> None:
        self.scores.clear()
        self.round = 0

    def begin_round(self) -> None:
        self.round += 1
        self.find_objectives()

    def find_objectives(self) -> None:
        """They are as the map has them: at the start of a round, or because it has changed."""

    def start_clock(self) -> None:
        self.ends_at = self.arena.step + steps_of(60 * (self.arena.setup.minutes or self.minutes))

    def admit(self, player: Player) -> None:
        """Gives a newcomer what they have before their first life."""
        arena = self.arena
        arena.arms["owned"][player.slot] = sum(1 << EQUIPMENT.index(name) for name in set(arena.setup.equipment))
        arena.arms["owned"][player.slot] |= (arena.setup.protection != "none") << SHIELD

    def spawns_for(self, player: Player, spawns: list[Marker]) -> list[Marker]:
        """A match with no teams uses teams' spawns only if there are no others."""
        return [spawn for spawn in spawns if spawn.team == TEAMS[player.team]] or spawns

    def end_life(self, player: Player) -> None:
        """By death, by leaving, or with the round."""

    def count_death(self, victim: Player, killer: Player | None) -> None:
        if killer and killer.side != victim.side:
            self.scores[killer.side] += 1

    def tick(self) -> int | None:
        """The side that has won the round, DRAW, or None while it goes on."""
        return None

    def winner_on_time(self) -> int:
        return self.leader

    @property
    def leader(self) -> int:
        (first, most), (_, next_most) = [*self.scores.most_common(2), (DRAW, 0), (DRAW, 0)][:2]
        return first if most > next_most else DRAW

    @property
    def gauges(self) -> tuple[int, int]:
        """Two figures that the HUD shows, whose meaning is the mode's."""
        return 0, 0


class Duel(Mode):
    goal, most_players = 10, 2
