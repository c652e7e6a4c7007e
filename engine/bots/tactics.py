"""Where each mode wants a bot to go."""

import math
from collections import Counter
from typing import NamedTuple

from engine.arrays import Vec
from engine.match.arena import Player
from engine.match.match import Match
from engine.match.modes.demolition import Demolition
from engine.match.modes.flags import CaptureTheFlag
from engine.match.modes.scroll import LastNinja
from engine.match.modes.shogun import WARES, Shogun
from engine.match.modes.territory import Point
from engine.match.setup import rival_of

_SQUAD = 4
_TOUCH, _GUARD = 0.3, 7.0
_WELL_INSIDE = 0.7
_SHARED_POINT_METRES = 350.0
"""A squad goes this much further for a point that no other squad of its team has chosen."""


class Errand(NamedTuple):
    place: Vec
    radius: float = _TOUCH
    is_pressing: bool = True
    uses: bool = False


class Tactics:
    def __init__(self, match: Match) -> None:
        self._match, self._arena = match, match.arena
        self._commitments: dict[tuple[int, int], Point] = {}

    def errand_of(self, player: Player) -> Errand | None:
        """None leaves it free to roam and to hunt."""
        match mode := self._match.mode:
            case CaptureTheFlag():
                return self._for_flags(mode, player)
            case Demolition():
                return self._for_bomb(mode, player)
            case LastNinja() if mode.scroll.carrier is not player:
                return Errand(mode.scroll.place, is_pressing=False)
            case Shogun():
                return self._for_shogun(mode, player)
        return None

    def _rank(self, player: Player) -> int:
        """Its place among the bots of its team."""
        return sum(
            own.is_bot and own.team == player.team and own.slot < player.slot for own in self._arena.players.values()
        )

    def _for_flags(self, mode: CaptureTheFlag, player: Player) -> Errand:
        own, other = mode.flags[player.team], mode.flags[rival_of(player.team)]
        home, defends = self._arena.objectives.markers[own.index].position, self._rank(player) % 4 == 3
        here = self._arena.feet_of(player)
        if other.carrier is player:
            is_alone = len(self._arena.living(player.team)) == 1
            return Errand(own.place if own.is_dropped or (is_alone and not own.is_home) else home)
        if not own.is_home and (defends or other.carrier or math.dist(here, own.place) < math.dist(here, other.place)):
            return Errand(own.place, is_pressing=own.is_dropped)
        if other.carrier:
            return Errand(other.place, _GUARD, False)
        return Errand(home, _GUARD, False) if defends else Errand(other.place)

    def _for_bomb(self, mode: Demolition, player: Player) -> Errand:
        objectives, attacks = self._arena.objectives, player.team == mode.attackers
        if mode.bomb is not None:
            place, reach = objectives.place_of(mode.bomb), self._arena.rules.bomb_defuse_reach
            return Errand(place, _GUARD, False) if attacks else Errand(place, reach * _WELL_INSIDE, uses=True)
        site = mode.sites[(mode.round // 2 + self._arena.setup.seed if attacks else self._rank(player)) % 2]
        radius = float(objectives.spots["radius"][site])
        return Errand(objectives.place_of(site), radius * (_WELL_INSIDE if attacks else 1.5), attacks, attacks)

    def _for_shogun(self, mode: Shogun, player: Player) -> Errand | None:
        team, objectives = player.team, self._arena.objectives
        points = [own for district in mode.territory.districts for own in district.outposts if own.owner != team] + [
            district.court
            for district in mode.territory.districts
            if district.court.owner != team and all(own.owner == team for own in district.outposts)
        ]
        if self._commitments.get(squad := (team, self._rank(player) // _SQUAD)) not in points:
            self._commitments.pop(squad, None)
            if not points:
                return None
            here, taken = (
                self._arena.feet_of(player),
                Counter(own for key, own in self._commitments.items() if key[0] == team),
            )
            self._commitments[squad] = min(
                points,
                key=lambda own: math.dist(here, objectives.place_of(own.index)) + _SHARED_POINT_METRES * taken[own],
            )
        index = self._commitments[squad].index
        return Errand(objectives.place_of(index), float(objectives.spots["radius"][index]) * _WELL_INSIDE)

    def shop(self, player: Player) -> None:
        if self._arena.vitals["may_buy"][player.slot]:
            self._match.buy(player, self._arena.random.choice(WARES))
