"""A flag or a scroll: taken by touch, dropped at death, and sent home if it lies too long."""

from engine.arrays import Vec
from engine.collision.probes import probe
from engine.match.arena import Arena, Player, steps_of
from engine.match.tables import DROPPED, TAKEN

_LONGEST_DROP = 100.0
_LIFT = 0.5


class Carried:
    def __init__(self, arena: Arena, index: int) -> None:
        self._arena, self.index = arena, index
        self.carrier: Player | None = None
        self.since = 0
        """The step at which it was taken or dropped."""
        self.go_home()

    @property
    def is_dropped(self) -> bool:
        return bool(self._arena.objectives.rows["state"][self.index] == DROPPED)

    @property
    def is_home(self) -> bool:
        return not (self.carrier or self.is_dropped)

    @property
    def is_forgotten(self) -> bool:
        return self.is_dropped and self._arena.step - self.since >= steps_of(self._arena.rules.flag_return)

    @property
    def place(self) -> Vec:
        return self._arena.feet_of(self.carrier) if self.carrier else self._arena.objectives.place_of(self.index)

    def go_home(self) -> None:
        self.carrier = None
        self._arena.objectives.reset(self.index)

    def give_to(self, player: Player) -> None:
        self.go_home()
        row, self.carrier, self.since = self._arena.objectives.rows[self.index], player, self._arena.step
        row["state"], row["carrier"] = TAKEN, player.slot + 1

    def drop(self) -> bool:
        """Onto whatever is below its carrier. Over nothing, it goes home, and this is False."""
        x, y, z = self.place
        floor = probe(self._arena.level.world, (x, y + _LIFT, z), (0, -_LONGEST_DROP, 0))
        self.go_home()
        if floor["item"] >= 0:
            self._arena.objectives.move(self.index, (x, y + _LIFT - _LONGEST_DROP * float(floor["fraction"]), z))
            self._arena.objectives.rows["state"][self.index], self.since = DROPPED, self._arena.step
        return self.is_dropped
