"""A match with its bots, its tally and its recording. It knows no clock and no network."""

import hashlib
from collections.abc import Mapping

import numpy as np

from engine import limits
from engine.arrays import joined
from engine.bots.bots import Bots
from engine.bots.guide import Guide
from engine.match.happenings import Happening
from engine.match.match import Match
from engine.match.outcomes import Outcomes
from engine.match.setup import Setup
from engine.match.tables import ORDER
from engine.match.tally import Tally
from engine.net.messages import Entrant, Roster
from engine.net.scenes import encode_moment
from engine.package.level import Level
from engine.recording.recorder import STEPS_PER_MOMENT, Recorder

_NO_SLOTS: list[int] = []


class Game:
    def __init__(self, level: Level, setup: Setup, guide: Guide | None = None, capacity: int = limits.PLAYERS) -> None:
        self.match = Match(level, setup, capacity)
        self.arena, self.stage = self.match.arena, 0
        self.bots, self._tally = Bots(self.match, guide), Tally(self.arena)
        self._recorder: Recorder | None = None
        self.round_trips: Mapping[int, int] = {}
        """Milliseconds, by occupant."""

    def record(self, recorder: Recorder, package: bytes) -> None:
        self._recorder = recorder
        recorder.add_package(self.stage, package)

    def swap(self, level: Level, package: bytes, stage: int) -> None:
        self.match.swap(level)
        self.stage = stage
        if self._tally.fingerprint != level.gameplay_fingerprint:
            self._tally = Tally(self.arena)
        if self._recorder:
            self._recorder.add_package(stage, package)

    def step(self, slots: list[int] = _NO_SLOTS, orders: bytes = b"") -> list[Happening]:
        """With the orders of the people who are playing."""
        bots, arena = self.bots, self.arena
        bots.think()
        if slots:
            self.match.step(np.append(bots.slots, slots), joined([bots.orders.tobytes(), orders], ORDER))
        else:
            self.match.step(bots.slots, bots.orders)
        happenings, arena.happenings = arena.happenings, []
        self._tally.observe(happenings)
        if self._recorder:
            self._recorder.happenings += happenings
            if arena.step % STEPS_PER_MOMENT == 0:
                self._recorder.add_moment(arena.step, encode_moment(self.match, self.stage), self.roster)
        return happenings

    def roster(self) -> Roster:
        scores, trips = self.match.mode.scores, self.round_trips
        entrants = (
            Entrant(
                own.slot,
                own.occupant,
                own.name,
                own.team,
                scores[own.side],
                own.kills,
                own.deaths,
                own.attacks,
                own.hits,
                None if own.is_bot else trips.get(own.occupant, 0),
            )
            for own in self.arena.players.values()
        )
        return Roster(tuple(entrants), self.match.goal, self.bots.are_waiting)

    def state_hash(self) -> str:
        arena = self.arena
        tables = arena.states, arena.arms, arena.vitals, arena.objectives.rows, arena.projectiles.rows["serial"]
        return hashlib.sha256(b"".join(own.tobytes() for own in tables) + repr(self.roster()).encode()).hexdigest()

    def close(self) -> tuple[Outcomes, str]:
        """What it told of the map, and why any recording failed."""
        self.bots.close()
        if self._recorder:
            self._recorder.close(self.roster())
        return self._tally.outcomes(), self._recorder.failure if self._recorder else ""
