"""What a check is given."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from compiler.navigation.proving import Prover
from engine.arrays import Array, Vec, as_vec
from engine.movement.controller import Controller
from engine.navigation.flights import with_flights
from engine.navigation.graph import Graph, locate_cell
from engine.navigation.regions import leading_to, reached_from
from engine.navigation.routes import snap_reach
from library.documents.map import MapDocument
from library.documents.objects import Spawn


@dataclass(frozen=True)
class Subject:
    document: MapDocument
    controller: Controller
    graph: Graph
    """On foot."""
    prover: Prover
    mode: str | None = None

    def ways_out(self, cells: Array, goals: Array, most_cells: float = math.inf) -> Graph:
        """The graph with the flights from a mask's cells, and from where those lead, until they lead to a goal.

        It stops short of flying from more than `most_cells`.
        """
        graph, tried = self.graph, np.zeros(len(cells), bool)
        while True:
            is_out = leading_to(graph, goals)
            if not (untried := reached_from(graph, np.flatnonzero(cells & ~is_out)) & ~tried).any():
                return graph
            if (tried | untried).sum() > most_cells:
                return graph
            graph, tried = with_flights(graph, self.prover.flights(cells=untried)), tried | untried

    def cell_under(self, place: Vec) -> int:
        """Where feet that were put there come to rest or, in a solid, the nearest. -1 if there is none."""
        landing = self.controller.stand(place, self.controller.profile.hull_height * 2)
        return locate_cell(
            self.graph.floors, as_vec(landing[0] if landing else place), as_vec(snap_reach(self.controller.profile))
        )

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
