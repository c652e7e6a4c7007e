"""Counts what happens in a match, and where."""

from collections import Counter

import numpy as np

from engine.arrays import Array
from engine.match.arena import PLAYING, Arena, steps_of
from engine.match.happenings import Happening, Kind
from engine.match.outcomes import GRAIN, TRACES, Outcomes, Trace, counted
from engine.match.setup import BLUE, TEAMS
from engine.match.tables import PARTS
from engine.movement.profile import STEP_SECONDS

SPAWN_KILL_SECONDS = 3.0
"""A kill is a spawn kill if it comes this soon after any protection has ended."""
_SAMPLE_STEPS = 16
_MOST_LOOSE = 4096


class Tally:
    """It starts again when the map changes how it plays."""

    def __init__(self, arena: Arena) -> None:
        self._arena, self.fingerprint, self._began = arena, arena.level.gameplay_fingerprint, arena.step
        self._counts, self._rounds, self._players = Counter[Kind | str](), Counter[str](), 0
        self._first_contacts: list[float] = []
        self._round_began: int | None = None
        self._spawned: dict[int, int] = {}
        self._loose: dict[Trace, list[Array]] = {trace: [] for trace in TRACES}
        self._cubes = {trace: np.zeros((0, 4), "<i4") for trace in TRACES}

    def _mark(self, trace: Trace, places: Array) -> None:
        self._loose[trace].append(places)
        if len(self._loose[trace]) >= _MOST_LOOSE // max(len(places), 1):
            self._gather(trace)

    def _gather(self, trace: Trace) -> None:
        places = np.rint(np.concatenate([np.zeros((0, 3)), *self._loose[trace]]) / (PARTS * GRAIN))
        self._loose[trace] = []
        fresh, kept = np.column_stack([places, np.ones(len(places))]).astype("<i4"), self._cubes[trace]
        self._cubes[trace] = np.concatenate([kept, fresh])
        if len(kept).bit_length() < len(self._cubes[trace]).bit_length() > 18:  # Seldom, since it takes several steps.
            self._cubes[trace] = counted(self._cubes[trace])

    def observe(self, happenings: list[Happening]) -> None:
        """After each step."""
        arena = self._arena
        if arena.step % _SAMPLE_STEPS == 0 and arena.phase == PLAYING:
            self._players = max(self._players, len(arena.players))
            self._mark("travel", arena.bodies["position"][arena.bodies["looks"] > 0])
        for happening in happenings:
            if happening.kind != Kind.MOVE:
                self._note(happening)

    def _note(self, happening: Happening) -> None:
        arena, kind = self._arena, happening.kind
        is_between_two = happening.actor not in (0, happening.target)
        self._counts[kind] += kind != Kind.KILL or is_between_two
        if kind == Kind.SPAWN:
            self._spawned[happening.actor] = happening.step
        elif kind == Kind.ROUND_START:
            self._round_began = happening.step
        elif kind == Kind.ROUND_END:
            self._rounds["won" if happening.detail > BLUE else TEAMS[happening.detail] or "draw"] += 1
        elif kind == Kind.HIT and is_between_two and self._round_began is not None:
            self._first_contacts.append(round((happening.step - self._round_began) * STEP_SECONDS, 2))
            self._round_began = None
        elif kind == Kind.STUCK:
            self._mark("stuck", np.array([happening.place]))
        elif kind == Kind.KILL:
            self._mark("deaths", np.array([happening.place]))
            if is_between_two:
                self._mark("kills", np.array([happening.vector]))
                lived = happening.step - self._spawned.get(happening.target, -(2**31))
                self._counts["spawn"] += lived <= steps_of(arena.rules.spawn_protection + SPAWN_KILL_SECONDS)

    def outcomes(self) -> Outcomes:
        for trace in TRACES:
            self._gather(trace)
        counts = self._counts
        return Outcomes(
            self.fingerprint,
            self._arena.setup.mode,
            1,
            (self._arena.step - self._began) * STEP_SECONDS,
            self._players,
            dict(self._rounds),
            counts[Kind.MATCH_END],
            tuple(self._first_contacts),
            counts[Kind.KILL],
            counts["spawn"],
            counts[Kind.FLAG_CAPTURED] + counts[Kind.POINT_CLAIMED],
            counts[Kind.STUCK],
            {trace: counted(self._cubes[trace]).tobytes() for trace in TRACES},
        )
