"""Shogun: tickets, supply, gold and the shop."""

import math

from engine.match.arena import PLAYING, Arena, Player, steps_of
from engine.match.happenings import Kind
from engine.match.modes.mode import DRAW, TICK_STEPS, Mode
from engine.match.modes.territory import Territory
from engine.match.setup import BLUE, BOW, GEAR, MELEE, NET, RED, SHADOW, SHIELD, SHRAPNEL, STARS, rival_of
from engine.package.level import Marker
from engine.package.rules import Rules

WARES = (BOW, SHRAPNEL, NET, SHADOW, SHIELD)
_ISSUED = 1 << STARS | 1 << MELEE


def price_of(gear: int, rules: Rules) -> int:
    return int(getattr(rules, f"price_{GEAR[gear]}"))


class Shogun(Mode):
    goal, minutes = 2, 20.0
    has_rounds = True

    def __init__(self, arena: Arena) -> None:
        super().__init__(arena)
        self.rallies: dict[Player, tuple[float, float, float]] = {}
        """A player comes back at the supplied camp that is nearest to theirs."""

    def begin_match(self) -> None:
        super().begin_match()
        self.arena.vitals["gold"] = self.arena.rules.gold_start

    def begin_round(self) -> None:
        super().begin_round()
        self.tickets, self._played = dict.fromkeys((RED, BLUE), self.arena.rules.tickets), 0
        self.rallies.clear()

    def find_objectives(self) -> None:
        self.territory = Territory(self.arena)

    @property
    def gauges(self) -> tuple[int, int]:
        return self.tickets[RED], self.tickets[BLUE]

    def admit(self, player: Player) -> None:
        self.arena.vitals["gold"][player.slot], self.arena.arms["owned"][player.slot] = (
            self.arena.rules.gold_start,
            _ISSUED,
        )

    def camps_of(self, team: int) -> list[int]:
        return [district.camp for district in self.territory.districts if district.supplied == team]

    def spawns_for(self, player: Player, spawns: list[Marker]) -> list[Marker]:
        camps = [self.arena.objectives.markers[index] for index in self.camps_of(player.team)]
        if camps and (rally := self.rallies.pop(player, None)):
            return [min(camps, key=lambda camp: math.dist(camp.position, rally))]
        return camps or super().spawns_for(player, spawns)

    def end_life(self, player: Player) -> None:
        self.arena.arms["owned"][player.slot], self.rallies[player] = _ISSUED, self.arena.feet_of(player)

    def count_death(self, victim: Player, killer: Player | None) -> None:
        self.tickets[victim.team] = max(self.tickets[victim.team] - 1, 0)

    def _shoppers(self) -> set[Player]:
        """Those who are in a buy zone of their own."""
        supplied = ((district.camp, district.supplied) for district in self.territory.districts)
        return {own for camp, team in supplied for own in self.arena.visitors(camp) if own.team == team}

    def open_shops(self) -> None:
        self.arena.vitals["may_buy"] = self.arena.arms["life"] == 0
        for player in self._shoppers():
            self.arena.vitals["may_buy"][player.slot] = 1

    def buy(self, player: Player, gear: int) -> bool:
        arena = self.arena
        vitals, arms, is_alive = arena.vitals[player.slot], arena.arms[player.slot], arena.is_alive(player)
        if gear not in WARES or arena.phase > PLAYING or (is_alive and player not in self._shoppers()):
            return False
        is_owned = vitals["shield"] if gear == SHIELD and is_alive else arms["owned"] >> gear & 1
        if is_owned or vitals["gold"] < price_of(gear, arena.rules):
            return False
        vitals["gold"] -= price_of(gear, arena.rules)
        arms["owned"] |= 1 << gear
        vitals["shield"] |= gear == SHIELD and is_alive
        arena.tell(Kind.PURCHASE, player, detail=gear)
        return True

    def _pay(self, player: Player, gold: int) -> None:
        vitals = self.arena.vitals[player.slot]
        vitals["gold"] = max(min(vitals["gold"] + gold, self.arena.rules.gold_most), vitals["gold"])

    def _drain_and_pay(self) -> None:
        rules, held = self.arena.rules, {team: self.territory.settlements_of(team) for team in self.tickets}
        for team, tickets in self.tickets.items():
            self.tickets[team] = max(tickets - rules.drain_tickets * max(held[rival_of(team)] - held[team], 0), 0)
        afield = set(self.arena.living()) - self._shoppers()
        for player in self.arena.players.values():
            self._pay(player, rules.gold_afield * (player in afield) + rules.gold_per_settlement * held[player.team])

    def tick(self) -> int | None:
        for player in self.territory.tick():
            self._pay(player, self.arena.rules.gold_per_capture)
        self._played += TICK_STEPS
        if self._played >= (period := steps_of(self.arena.rules.drain_period)):
            self._played -= period
            self._drain_and_pay()
        return None if all(self.tickets.values()) else self.winner_on_time()

    def winner_on_time(self) -> int:
        return DRAW if self.tickets[RED] == self.tickets[BLUE] else max(self.tickets, key=self.tickets.__getitem__)
