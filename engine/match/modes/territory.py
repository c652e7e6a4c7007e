"""Shogun's settlements, outposts and camps: who holds each, and which are supplied."""

from dataclasses import dataclass

from engine.match.arena import Arena, Player, steps_of
from engine.match.happenings import Kind
from engine.match.modes.mode import TICK_STEPS
from engine.match.setup import NOBODY, TEAMS
from engine.match.tables import AT_REST, CONTESTED, SUPPLIED


@dataclass(eq=False)
class Point:
    index: int
    owner: int
    seconds: float
    claimant: int = NOBODY
    progress: int = 0
    present: frozenset[int] = frozenset()
    """The teams that are in it."""

    def is_held_by(self, team: int) -> bool:
        """Uncontested."""
        return team != NOBODY and self.owner == team and self.present <= {team}


@dataclass(eq=False)
class District:
    court: Point
    outposts: list[Point]
    camp: int

    def is_open_to(self, team: int) -> bool:
        return all(outpost.is_held_by(team) for outpost in self.outposts)

    @property
    def supplied(self) -> int:
        """The team that its camp serves, or NOBODY."""
        return self.court.owner if self.is_open_to(self.court.owner) else NOBODY


class Territory:
    def __init__(self, arena: Arena) -> None:
        self._arena, objectives, self.districts = arena, arena.objectives, list[District]()
        for index in objectives.of_kind("settlement"):
            marker = objectives.markers[index]
            owner, (outposts, camps) = (
                TEAMS.index(marker.team),
                (
                    [own for own in objectives.of_kind(kind) if objectives.markers[own].settlement == marker.position]
                    for kind in ("outpost", "camp")
                ),
            )
            points = [Point(own, owner, arena.rules.outpost_seconds) for own in outposts]
            self.districts.append(District(Point(index, owner, arena.rules.settlement_seconds), points, camps[0]))
        self._show()

    def settlements_of(self, team: int) -> int:
        return sum(district.court.owner == team for district in self.districts)

    def tick(self) -> list[Player]:
        """Returns those who have just claimed a point."""
        claimers = []
        for district in self.districts:
            for point in (*district.outposts, district.court):
                visitors = self._arena.visitors(point.index)
                point.present = frozenset(player.team for player in visitors)
                if len(point.present) != 1:
                    continue
                if (team := visitors[0].team) == point.owner:
                    point.claimant, point.progress = NOBODY, 0
                elif (point is not district.court or district.is_open_to(team)) and self._press(point, visitors[0]):
                    claimers += visitors
        self._show()
        return claimers

    def _press(self, point: Point, player: Player) -> bool:
        """Whether that has claimed it."""
        point.progress = TICK_STEPS + point.progress * (point.claimant == player.team)
        point.claimant = player.team
        if point.progress < steps_of(point.seconds):
            return False
        point.owner, point.claimant, point.progress = NOBODY if point.owner else player.team, NOBODY, 0
        kind = Kind.POINT_CLAIMED if point.owner else Kind.POINT_NEUTRAL
        self._arena.tell(kind, player, detail=player.team, serial=point.index)
        return point.owner != NOBODY

    def _show(self) -> None:
        rows = self._arena.objectives.rows
        for district in self.districts:
            for point in (*district.outposts, district.court):
                state = CONTESTED if point.present - {point.owner} and len(point.present) > 1 else AT_REST
                percentage = 100 * point.progress // steps_of(point.seconds)
                rows[point.index] = state, point.owner, point.claimant, percentage, 0, 0
            rows[district.camp] = SUPPLIED if district.supplied else AT_REST, district.court.owner, 0, 0, 0, 0
