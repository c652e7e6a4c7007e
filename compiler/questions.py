"""What a mapper may ask about a map, and the answers. The window imports this, so it must stay light."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from engine.arrays import Array, Vec
from engine.navigation.inputs import MOVES
from engine.render.sketch import Colour, Sketch
from library.documents.entries import Change, Key
from library.documents.objects import PinnedRoute


@dataclass(frozen=True)
class Overlay:
    name: Literal["collision", "navigation", "reach"]
    origin: Vec | None = None
    """For reach. By default, the first spawn."""
    moves: tuple[str, ...] = MOVES
    by_seconds: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    sketches: tuple[Sketch, ...] = ()
    legend: tuple[tuple[str, Colour], ...] = ()
    origin: Vec | None = None


@dataclass(frozen=True)
class Heat:
    shown: str
    """A trace, "unused", or "" for the figures alone."""
    travel: bytes
    cubes: bytes
    """The shown trace's."""
    fingerprint: str
    """Of the map that was played."""


@dataclass(frozen=True, eq=False)
class Heatmap(Picture):
    fingerprint: str = ""
    """Of the map as it is now."""
    unused: float = 0.0
    """The share of the floor that players can walk to."""


@dataclass(frozen=True)
class Journey:
    start: Vec
    goal: Vec
    moves: tuple[str, ...] = MOVES
    inputs: str = ""
    """A recorded run's, to be played in place of finding a route."""


@dataclass(frozen=True, eq=False)
class Ride:
    """A journey as the controller made it."""

    summary: str
    states: Array | None = None
    pin: PinnedRoute | None = None
    """What would keep it in the map, if it arrived."""


@dataclass(frozen=True)
class Fairness:
    pass


@dataclass(frozen=True)
class Access:
    """From the best placed of one team's spawns to one objective. Seconds are None where no way was found."""

    team: str
    objective: str
    key: int
    position: Vec
    on_foot: float | None
    with_abilities: float | None
    spawns: tuple[Vec, Vec]
    """The best on foot, and with abilities."""
    routes: int | None
    """How many ways there are on foot that share no opening. None across open ground."""
    chokepoints: tuple[tuple[Vec, float], ...]
    """The fewest openings that every way on foot passes one of, with their widths."""

    @property
    def routes_text(self) -> str:
        if self.routes is None:
            return "open ground"
        return (
            f"{self.routes} ({', '.join(f'{width:g}' for _, width in self.chokepoints)} m)" if self.routes else "none"
        )


@dataclass(frozen=True)
class SightLine:
    keys: tuple[int, int]
    places: tuple[Vec, Vec]
    distance: float


@dataclass(frozen=True)
class Balance:
    access: tuple[Access, ...]
    sight_lines: tuple[SightLine, ...]
    """Between spawns that enemies may use, the shortest first."""


@dataclass(frozen=True)
class Comparison:
    """Files that never change. None is the map as it is now."""

    before: Path | None
    after: Path | None


@dataclass(frozen=True)
class Retimed:
    title: str
    before: float | None
    after: float | None
    journey: Journey

    def __str__(self) -> str:
        before, after = ("no way" if own is None else f"{own:.2f} s" for own in (self.before, self.after))
        return f"{self.title}: {before} → {after}"


@dataclass(frozen=True, eq=False)
class Differences(Picture):
    changes: tuple[Change, ...] = ()
    texts: Mapping[Key, str] = field(default_factory=dict)
    """A line for each of the first changes."""
    boxes: Mapping[object, Array] = field(default_factory=dict)
    """Of the changed objects."""
    collision_differs: bool = False
    retimed: tuple[Retimed, ...] = ()
    routes_timed: int = 0

    @property
    def play_text(self) -> str:
        collision = "differs" if self.collision_differs else "is the same"
        return f"For play: collision {collision}, and {len(self.retimed)} of {self.routes_timed} routes have changed"


Question = Overlay | Heat | Journey | Fairness | Comparison
Answer = Picture | Ride | Balance
