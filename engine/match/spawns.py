"""Where players start."""

import math

import numpy as np

from engine.arrays import Array
from engine.errors import StudioError
from engine.match.arena import Arena, Player
from engine.movement.state import GROUNDED, QUANTA
from engine.package.level import Level, Marker

_ROUND_A_CAMP = 20


def start_points(level: Level) -> list[Marker]:
    """The level's spawns or, if it has none, a stand-in on its largest walkable region."""
    if level.spawns:
        return level.spawns
    from engine.navigation.regions import heart_of_largest_region  # scipy is slow to import, and seldom needed.

    return [Marker("spawn", heart_of_largest_region(level.graph) or (0.0, 0.0, 0.0))]


class Spawns:
    """The states that a new life may begin in, found once for a level."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        camps = [marker for marker in arena.objectives.markers if marker.kind == "camp"]
        self._states = {marker: self._at(marker) for marker in (*start_points(arena.level), *camps)}
        self.markers = [marker for marker, states in self._states.items() if states and marker.kind == "spawn"]
        if not self.markers:
            raise StudioError("every spawn is inside a solid, so there is nowhere to start")

    def _at(self, marker: Marker) -> list[Array]:
        controller, (x, y, z), reach = self._arena.controller, marker.position, (marker.radius or 0) / 2
        turns = np.arange(_ROUND_A_CAMP * bool(reach)) * 2 * math.pi / _ROUND_A_CAMP
        around = [
            controller.place((x + reach * math.cos(turn), y, z + reach * math.sin(turn)), marker.yaw) for turn in turns
        ]
        standing = [state for state in around if state is not None and state["stance"][0] == GROUNDED]
        return standing or [state for state in [controller.place(marker.position, marker.yaw)] if state is not None]

    def choose(self, player: Player, markers: list[Marker]) -> Array:
        """At random, from the half that is furthest from enemies, and not on top of a friend if that can be helped."""
        arena = self._arena
        states = [own for marker in markers for own in self._states[marker]] or self._states[self.markers[0]]
        if not (others := [own for own in arena.living() if own is not player]):
            return states[0 if len(arena.players) == 1 and not player.deaths else arena.random.randrange(len(states))]
        places = np.array([state["position"][0] for state in states]) / QUANTA
        gaps = np.linalg.norm(places[:, None] - arena.states["position"][[own.slot for own in others]] / QUANTA, axis=2)
        safety = gaps[:, [own.side != player.side for own in others]].min(axis=1, initial=1e6)
        is_free = gaps.min(axis=1) >= arena.profile.hull_width
        order = np.argsort(-safety * is_free, kind="stable")[: is_free.sum() or None]
        chosen: Array = states[order[arena.random.randrange(min((len(states) + 1) // 2, len(order)))]]
        return chosen
