"""What a check is given, and what it reports."""

import functools
from dataclasses import dataclass
from typing import Literal

import msgspec

from engine.arrays import Vec, as_vec
from engine.movement.controller import Controller
from engine.navigation.graph import Graph, locate_cell
from engine.navigation.routes import snap_reach
from library.documents.map import MapDocument
from library.documents.objects import Spawn

Severity = Literal["error", "warning", "note"]


class Problem(msgspec.Struct, frozen=True):
    code: str
    severity: Severity
    message: str
    position: Vec | None = None
    objects: tuple[int, ...] = ()


@dataclass(frozen=True)
class Subject:
    document: MapDocument
    controller: Controller
    graph: Graph

    @functools.cached_property
    def spawns(self) -> dict[int, Spawn]:
        return dict(self.document.of_kind(Spawn))

    @functools.cached_property
    def landings(self) -> dict[int, tuple[Vec, bool] | None]:
        """For each spawn, where a player comes to rest and whether on a floor, or None if it is in a solid."""
        return {key: self.controller.stand(spawn.position, 1000.0) for key, spawn in self.spawns.items()}

    @functools.cached_property
    def spawn_cells(self) -> dict[int, int]:
        """The cell of each spawn that is not in a solid, or -1 if it has none."""
        reach = as_vec(snap_reach(self.controller.profile))
        return {
            key: locate_cell(self.graph.floors, landing[0], reach) for key, landing in self.landings.items() if landing
        }


def place_name(position: Vec) -> str:
    return "({:g}, {:g}, {:g})".format(*(round(value, 1) + 0.0 for value in position))
