"""Capture the flag."""

from engine.match.arena import Player
from engine.match.happenings import Kind
from engine.match.modes.carrying import Carried
from engine.match.modes.mode import Mode
from engine.match.setup import TEAMS, rival_of


class CaptureTheFlag(Mode):
    goal = 3

    def find_objectives(self) -> None:
        objectives = self.arena.objectives
        self.flags = {
            TEAMS.index(objectives.markers[index].team): Carried(self.arena, index)
            for index in objectives.of_kind("flag")
        }

    def count_death(self, victim: Player, killer: Player | None) -> None:
        pass

    def end_life(self, player: Player) -> None:
        if (flag := self.flags[team := rival_of(player.team)]).carrier is player:
            self.arena.tell(Kind.FLAG_DROPPED, player, detail=team)
            if not flag.drop():
                self.arena.tell(Kind.FLAG_RETURNED, None, flag.place, detail=team)

    def tick(self) -> None:
        for team, flag in self.flags.items():
            if flag.is_forgotten:
                flag.go_home()
                self.arena.tell(Kind.FLAG_RETURNED, None, flag.place, detail=team)
                continue
            for player in [] if flag.carrier else self.arena.visitors(flag.index):
                if self._touch(player, team):
                    break

    def _touch(self, player: Player, team: int) -> bool:
        """Whether the flag has left the place where it was touched."""
        flag, other = self.flags[team], self.flags[rival_of(team)]
        if player.team != team:
            flag.give_to(player)
            self.arena.tell(Kind.FLAG_TAKEN, player, detail=team)
            return True
        if flag.is_dropped:
            flag.go_home()
            self.arena.tell(Kind.FLAG_RETURNED, player, detail=team)
            return True
        if other.carrier is player:
            other.go_home()
            self.scores[team] += 1
            self.arena.tell(Kind.FLAG_CAPTURED, player, detail=rival_of(team))
        return False
