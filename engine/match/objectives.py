"""The places that a match is played for, and who has been in each."""

import numpy as np

from engine.arrays import Vec, as_vec
from engine.match.happenings import in_parts
from engine.match.setup import TEAMS, Setup
from engine.match.tables import OBJECTIVE
from engine.match.watching import SPOT
from engine.package.level import Level, Marker

_KINDS = {
    "ctf": ("flag",),
    "demolition": ("bombsite",),
    "scroll": ("scroll",),
    "shogun": ("settlement", "outpost", "camp"),
}
_MOST_ARMOR = 128
_USUAL_RADIUS = 4.0


def objective_markers(level: Level, setup: Setup) -> list[Marker]:
    """In the order of a scene's rows. A flag with no team is no part of the game."""
    wanted = [
        own for own in level.markers if own.kind in _KINDS.get(setup.mode, ()) and (own.team or own.kind != "flag")
    ]
    has_armor = "armor" in setup.equipment and setup.mode != "shogun"
    return wanted + [own for own in level.markers if own.kind == "armor"][: _MOST_ARMOR * has_armor]


class Objectives:
    def __init__(self, level: Level, setup: Setup, capacity: int) -> None:
        self.markers, self._level = objective_markers(level, setup), level
        self.rows, self.spots = np.zeros(len(self.markers), OBJECTIVE), np.zeros(len(self.markers), SPOT)
        self.touches = np.zeros((len(self.markers), capacity), bool)
        self.visitors: dict[int, list[int]] = {}
        """For each objective that has any, the slots that were in it between the last two ticks."""
        for index in range(len(self.markers)):
            self.reset(index)

    def of_kind(self, kind: str) -> list[int]:
        return [index for index, marker in enumerate(self.markers) if marker.kind == kind]

    def reset(self, index: int) -> None:
        marker, hull = self.markers[index], self._level.profile.hull_height
        self.rows[index] = 0, TEAMS.index(marker.team), 0, 0, 0, (0, 0, 0)
        is_pickup = marker.kind in ("flag", "scroll", "armor")
        radius = self._level.rules.pickup_reach if is_pickup else marker.radius or _USUAL_RADIUS
        self.spots[index] = marker.position, radius, hull if is_pickup else max(hull, radius / 2)
        self.touches[index] = False

    def move(self, index: int, place: Vec) -> None:
        self.spots[index]["position"], self.touches[index] = place, False
        self.rows[index]["moved"] = in_parts(as_vec(np.subtract(place, self.markers[index].position)))

    def place_of(self, index: int) -> Vec:
        return as_vec(self.spots[index]["position"])

    def count_visitors(self) -> None:
        self.visitors = {}
        indices, slots = self.touches.nonzero()
        for index, slot in zip(indices.tolist(), slots.tolist()):
            self.visitors.setdefault(index, []).append(slot)
        self.touches.fill(False)
