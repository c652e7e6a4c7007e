"""Last Ninja: outlive the others, or keep the scroll."""

from engine.match.arena import Player, steps_of
from engine.match.happenings import Kind
from engine.match.modes.carrying import Carried
from engine.match.modes.mode import DRAW, Mode


class LastNinja(Mode):
    goal, minutes = 2, 4.0
    has_rounds = has_one_life = True

    def find_objectives(self) -> None:
        self.scroll = Carried(self.arena, self.arena.objectives.of_kind("scroll")[0])

    def count_death(self, victim: Player, killer: Player | None) -> None:
        pass

    def end_life(self, player: Player) -> None:
        if self.scroll.carrier is player:
            self.arena.tell(Kind.SCROLL_DROPPED, player)
            self.scroll.drop()

    def tick(self) -> int | None:
        arena, scroll, living = self.arena, self.scroll, self.arena.living()
        if len(living) < min(len(arena.players), 2):
            return living[0].side if living else DRAW
        if scroll.carrier:
            held, needed = arena.step - scroll.since, steps_of(arena.rules.scroll_hold)
            arena.objectives.rows["progress"][scroll.index] = min(100 * held // needed, 100)
            return scroll.carrier.side if held >= needed else None
        if scroll.is_forgotten:
            scroll.go_home()
        elif takers := arena.visitors(scroll.index):
            scroll.give_to(takers[0])
            arena.tell(Kind.SCROLL_TAKEN, takers[0])
        return None

    def winner_on_time(self) -> int:
        return self.scroll.carrier.side if self.scroll.carrier else DRAW
