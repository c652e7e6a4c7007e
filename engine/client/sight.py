"""All that a frame and its HUD show of a match, live or recorded."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.client.interpolation import Blend
from engine.client.recent import Recent
from engine.match.happenings import Happening
from engine.match.objectives import objective_markers
from engine.match.setup import Setup
from engine.match.tables import ALIVE, PARTS, SUPPLIED, TAKEN, TEAM_SHIFT
from engine.movement.profile import STEP_SECONDS
from engine.movement.state import QUANTA
from engine.net.messages import Entrant, Roster
from engine.package.level import Level, Marker


class Own(NamedTuple):
    """The local player, as predicted."""

    slot: int
    state: Array
    arms: Array
    vitals: Array


class Goal(NamedTuple):
    marker: Marker
    place: Vec
    state: int
    owner: int
    claimant: int
    progress: int
    carrier: int
    """A slot, or -1."""


@dataclass(frozen=True, eq=False)
class Sight:
    level: Level
    setup: Setup
    roster: Roster
    blend: Blend
    recent: Recent
    step: float
    """For projectiles and effects, which are drawn in the present."""
    own: Own | None = None

    @functools.cached_property
    def feet(self) -> Array:
        feet = self.blend.feet
        if self.own and self.own.slot < len(feet):
            feet[self.own.slot] = self.own.state["position"][0] / QUANTA
        return feet

    @functools.cached_property
    def living(self) -> list[int]:
        return list(np.flatnonzero(self.blend.before.bodies["looks"] & ALIVE).tolist())

    def team_of(self, slot: int) -> int:
        return int(self.blend.before.bodies["looks"][slot]) >> TEAM_SHIFT & 3

    @property
    def team(self) -> int:
        return int(self.own.vitals["team"][0]) if self.own else 0

    @property
    def occupant(self) -> int:
        return int(self.own.vitals["occupant"][0]) if self.own else -1

    @functools.cached_property
    def entrants(self) -> dict[int, Entrant]:
        """By occupant."""
        return {own.occupant: own for own in self.roster.entrants}

    def name_of(self, occupant: int) -> str:
        return self.entrants[occupant].name if occupant in self.entrants else "Somebody"

    def age_of(self, happening: Happening) -> float:
        return max(self.step - happening.step, 0.0) * STEP_SECONDS

    @functools.cached_property
    def goals(self) -> list[Goal]:
        goals = []
        for marker, row in zip(objective_markers(self.level, self.setup), self.blend.after.objectives.tolist()):
            *facts, carrier, moved = row
            carrier = carrier - 1 if carrier - 1 in self.living else -1
            place = self.feet[carrier] if carrier >= 0 else marker.position + moved / PARTS
            goals.append(Goal(marker, as_vec(place), *facts, carrier))  # type: ignore[call-arg]
        return goals

    def _is_friend(self, slot: int) -> bool:
        """Whoever watches a recording has no enemies."""
        return self.own is None or slot == self.own.slot or 0 < self.team == self.team_of(slot)

    def charted_slots(self) -> list[int]:
        return [slot for slot in self.living if self._is_friend(slot)]

    def charted_goals(self) -> list[Goal]:
        """Those that a map may show: none that would give an enemy away, and of camps only the supplied ones."""

        def is_shown(goal: Goal) -> bool:
            if goal.marker.kind == "camp":
                return goal.state == SUPPLIED and self.team in (0, goal.owner)
            return goal.state != TAKEN or (goal.carrier >= 0 and self._is_friend(goal.carrier))

        return list(filter(is_shown, self.goals))
