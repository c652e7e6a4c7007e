"""What has lately happened, and is still to be seen. Each pool is bounded, and drops its oldest."""

from collections import deque
from collections.abc import Iterable

from engine.match.happenings import Happening, Kind

MOST_EFFECTS, MOST_NEWS, MOST_PROJECTILES = 128, 32, 256
_MOST_ENDS = 8192


class Recent:
    """One thread adds, and others read the tuples."""

    def __init__(self) -> None:
        self.effects: tuple[Happening, ...] = ()
        self.news: tuple[Happening, ...] = ()
        self.projectiles: tuple[Happening, ...] = ()
        """The launches of those that have not ended."""
        self._ended: set[int] = set()
        self._ends: deque[int] = deque()

    def add(self, happenings: Iterable[Happening]) -> None:
        for happening in happenings:
            kind = happening.kind
            if kind == Kind.LAUNCH and happening.serial not in self._ended:  # An end may overtake its launch.
                self.projectiles = (*self.projectiles, happening)[-MOST_PROJECTILES:]
            elif kind == Kind.END:
                self._end(happening.serial)
            if kind != Kind.LAUNCH:
                self.effects = (*self.effects, happening)[-MOST_EFFECTS:]
            if not (kind.is_cosmetic or kind in (Kind.LAUNCH, Kind.END)):
                self.news = (*self.news, happening)[-MOST_NEWS:]

    def _end(self, serial: int) -> None:
        self.projectiles = tuple(own for own in self.projectiles if own.serial != serial)
        self._ended.add(serial)
        self._ends.append(serial)
        if len(self._ends) > _MOST_ENDS:
            self._ended.discard(self._ends.popleft())
