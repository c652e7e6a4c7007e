"""Demolition. Any attacker may plant, by holding Use in a site. The teams change parts each round."""

from engine.match.arena import Player, steps_of
from engine.match.happenings import Kind
from engine.match.modes.mode import TICK_STEPS, Mode
from engine.match.setup import BLUE, RED, rival_of
from engine.match.tables import PLANTED, USE


class Demolition(Mode):
    goal, minutes = 3, 1.5
    has_rounds = has_one_life = True

    def find_objectives(self) -> None:
        self.sites, self.attackers = self.arena.objectives.of_kind("bombsite"), RED if self.round % 2 else BLUE
        self.bomb: int | None = None
        self._work: dict[int, tuple[Player, int]] = {}

    @property
    def gauges(self) -> tuple[int, int]:
        return self.attackers, 0

    def count_death(self, victim: Player, killer: Player | None) -> None:
        pass

    def _finisher(self, site: int, team: int, seconds: float) -> Player | None:
        """The player who has now held Use there for long enough, unbroken."""
        arena, row = self.arena, self.arena.objectives.rows[site]
        users = [own for own in arena.visitors(site) if own.team == team and arena.arms["held"][own.slot] & USE]
        worker, done = self._work.pop(site, (None, 0))
        if worker is None or worker not in users:
            worker, done = users[0] if users else None, 0
        if worker:
            self._work[site] = worker, (done := done + TICK_STEPS)
        row["claimant"], row["progress"] = team * bool(worker), min(100 * done // steps_of(seconds), 100)
        return worker if done >= steps_of(seconds) else None

    def _plant(self, site: int, planter: Player) -> None:
        arena, objectives = self.arena, self.arena.objectives
        for own in self.sites:
            objectives.reset(own)
        objectives.move(site, arena.feet_of(planter))
        objectives.rows["state"][site], objectives.spots["radius"][site] = PLANTED, arena.rules.bomb_defuse_reach
        self.bomb, self._work, self.ends_at = site, {}, arena.step + steps_of(arena.rules.bomb_fuse)
        arena.tell(Kind.BOMB_PLANTED, planter, serial=site)

    def _is_wiped_out(self, team: int) -> bool:
        return any(own.team == team for own in self.arena.players.values()) and not self.arena.living(team)

    def tick(self) -> int | None:
        arena, defenders = self.arena, rival_of(self.attackers)
        if self.bomb is not None and (defuser := self._finisher(self.bomb, defenders, arena.rules.bomb_defuse)):
            arena.tell(Kind.BOMB_DEFUSED, defuser, serial=self.bomb)
            return defenders
        for site in self.sites:
            if self.bomb is None and (planter := self._finisher(site, self.attackers, arena.rules.bomb_plant)):
                self._plant(site, planter)
        if self.bomb is None and self._is_wiped_out(self.attackers):
            return defenders
        return self.attackers if self._is_wiped_out(defenders) else None

    def winner_on_time(self) -> int:
        if self.bomb is None:
            return rival_of(self.attackers)
        self.arena.tell(Kind.BOMB_BURST, None, self.arena.objectives.place_of(self.bomb), serial=self.bomb)
        return self.attackers
