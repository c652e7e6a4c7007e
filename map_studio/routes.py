"""What the route and reach tools have asked, and the ghost that runs the answer. It holds no Qt."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from compiler.questions import Journey, Overlay, Ride
from engine.arrays import Array, Vec
from engine.movement.profile import STEP_SECONDS
from engine.movement.state import GROUNDED, QUANTA, Event
from engine.navigation.inputs import MOVES

_MOVE_EVENTS = (Event.LEAP, Event.AIR_STEP, Event.CHI, Event.THROW)
_PAUSE = 0.8


class Ghost(NamedTuple):
    feet: Array
    times: Array
    moves: Array
    """For each place, that in MOVES of the move that is carrying the player."""
    began: float
    grenade: Array | None = None
    """Where it is at each time, or NaN."""

    def row_at(self, now: float) -> int:
        """It runs again and again."""
        return min(
            int(np.searchsorted(self.times, (now - self.began) % (self.times[-1] + _PAUSE))), len(self.times) - 1
        )


def ghost_of_run(states: Array) -> Ghost:
    made = np.select(
        [states["events"] & event > 0 for event in _MOVE_EVENTS[::-1]], range(len(_MOVE_EVENTS), 0, -1), -1
    )
    made[(made < 0) & (states["stance"] == GROUNDED) & (states["fuse"] == 0)] = 0
    latest = np.maximum.accumulate(np.where(made >= 0, np.arange(len(made)), 0))
    grenade = np.where(states["fuse"][:, None] > 0, states["grenade_position"] / QUANTA, np.nan)
    return Ghost(
        states["position"] / QUANTA,
        np.arange(len(states)) * STEP_SECONDS,
        made[latest].clip(0),
        time.monotonic(),
        grenade,
    )


def ghost_of_trail(trail: Sequence[Vec], speed: float) -> Ghost:
    corners = np.array(trail, float)
    reached = np.append(0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1))) / speed
    times = np.union1d(reached, np.arange(0, reached[-1], max(0.02, reached[-1] / 5000)))
    feet = np.column_stack([np.interp(times, reached, column) for column in corners.T])
    return Ghost(feet, times, np.zeros(len(times), int), time.monotonic())


class Routes:
    """`listeners` are called when what is asked, or shown, changes."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[], None]] = []
        self.moves: tuple[str, ...] = MOVES
        self.start: Vec | None = None
        self.journey: Journey | None = None
        self.ride: Ride | None = None
        self.ghost: Ghost | None = None
        self.labels: tuple[tuple[Vec, str], ...] = ()
        self.involved: tuple[int, ...] = ()
        """The objects of the problem that is being shown, besides the one that is selected."""
        self.reach: Overlay | None = None
        self.by_seconds = False
        self._origin: Vec | None = None

    def _notify(self) -> None:
        for listener in self.listeners:
            listener()

    def ask(self, journey: Journey | None, labels: Sequence[tuple[Vec, str]] = ()) -> None:
        if journey is None or journey != self.journey:
            self.start, self.journey, self.ride, self.ghost = None, journey, None, None
        self.labels, self.involved = tuple(labels), ()
        self._notify()

    def click(self, place: Vec) -> None:
        """The first of two clicks is the start."""
        start = self.start
        self.ask(start and Journey(start, place, self.moves))
        self.start = None if start else place

    def show_trail(self, trail: Sequence[Vec], speed: float, involved: tuple[int, ...] = ()) -> None:
        self.ask(None)
        self.involved = involved
        self.ghost = ghost_of_trail(trail, speed) if len(trail) > 1 else None
        self._notify()

    def take(self, ride: Ride) -> None:
        """After an edit the ghost goes on from where it was."""
        began, self.ride = self.ghost and self.ghost.began, ride
        self.ghost = None if ride.states is None else ghost_of_run(ride.states)
        self.ghost = self.ghost and self.ghost._replace(began=began or self.ghost.began)
        self._notify()

    def show_reach(self, shown: bool, origin: Vec | None = None) -> None:
        self._origin = origin or self._origin
        self.reach = Overlay("reach", self._origin, self.moves, self.by_seconds) if shown else None
        self._notify()

    def choose(self, moves: tuple[str, ...], by_seconds: bool) -> None:
        self.moves, self.by_seconds = moves, by_seconds
        self.show_reach(self.reach is not None)
        if self.journey:
            self.ask(Journey(self.journey.start, self.journey.goal, moves), self.labels)

    def forget_map(self) -> None:
        self._origin = None
        self.show_reach(self.reach is not None)
        self.ask(None)
