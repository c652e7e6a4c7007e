"""What bots know of a level before a match: its graph, and the way from anywhere to each of some landmarks."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec, as_vec, rows_at
from engine.bots.fields import WAY, Searcher, inlets_of
from engine.match.objectives import objective_markers
from engine.match.setup import Setup
from engine.match.spawns import start_points
from engine.navigation.graph import LINK, Graph, cell_centres, locate_cells, with_flights
from engine.navigation.inputs import USES_WARP
from engine.package.level import Level

NO_FLIGHTS = np.zeros(0, LINK)
_MOST_HAUNTS, _FEWEST_HAUNTS, _HAUNT_CELLS = 24, 8, 4_000_000
"""Each haunt costs a search of the whole graph, so a large one has fewer."""
_CANDIDATES = 600
_ROOMY = 0.5
_MOST_THREADS = 4


class Landmark(NamedTuple):
    cell: int
    place: Vec


class Guide:
    """One `Bots` at a time may use it."""

    def __init__(self, level: Level, setup: Setup, flights: Array = NO_FLIGHTS, graph: Graph | None = None) -> None:
        """`graph` is for a level that came without its own."""
        if setup.mode == "shogun" or "shadow" not in setup.equipment:
            flights = rows_at(flights, np.flatnonzero(flights["moves"] & USES_WARP == 0))
        graph = graph or level.graph
        self.level, self.graph = level, with_flights(graph, flights) if len(flights) else graph
        self.inlets, self._reach = inlets_of(self.graph), as_vec(np.multiply((1, 2, 1), level.profile.hull_height))
        places = [own.position for own in objective_markers(level, setup) if own.kind != "camp"][: 2 * _MOST_HAUNTS]
        found = filter(None, map(self.landmark_at, [*places, *self._haunts()]))
        self.landmarks = list({landmark.cell: landmark for landmark in found}.values())
        self.ways = np.zeros((len(self.landmarks) + setup.bots + 1, len(self.graph.floors.cells)), WAY)
        """A field for each landmark, and then room for those of passing goals."""
        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(self._search, (range(first, len(self.landmarks), threads) for first in range(threads))))

    def new_searcher(self) -> Searcher:
        return Searcher(self.graph, self.inlets, self.level.profile.record())

    def _search(self, fields: range) -> None:
        searcher = self.new_searcher()
        for field in fields:
            searcher.begin(self.ways[field], *self.landmarks[field])
            searcher.go_on()

    def landmark_at(self, place: Vec) -> Landmark | None:
        cell, on_floor = locate_cells(self.graph.floors, place, self._reach)
        return Landmark(int(cell), as_vec(on_floor)) if cell >= 0 else None

    def nearest(self, place: Vec) -> int:
        return min(range(len(self.landmarks)), key=lambda index: math.dist(self.landmarks[index].place, place))

    def _haunts(self) -> list[Vec]:
        """Places that are far apart, and from which a player can get back to where they spawned."""
        from engine.navigation.regions import Regions  # Slow to import.

        if not len(self.graph.floors.cells):
            return []
        spawns = [spawn.position for spawn in start_points(self.level)]
        regions, cells = Regions(self.graph), locate_cells(self.graph.floors, spawns, self._reach)[0]
        homes = regions.holding(cells)
        is_home = (regions.spread(homes) & regions.spread(homes, backward=True))[regions.of]
        weights = regions.cell_areas * (is_home & (regions.cell_areas > _ROOMY))
        if not weights.any():
            return spawns[:_MOST_HAUNTS]
        chosen = np.random.default_rng(0).choice(len(weights), _CANDIDATES, p=weights / weights.sum())
        candidates = cell_centres(self.graph.floors)[chosen]
        to_spawns = np.linalg.norm(candidates[:, None] - spawns, axis=2).min(axis=1)
        candidates = candidates[to_spawns <= np.quantile(to_spawns, 0.85)]  # The far corners are nobody's haunt.
        haunts, gaps = [], np.full(len(candidates), np.inf)
        for _ in range(np.clip(_HAUNT_CELLS // len(weights), _FEWEST_HAUNTS, _MOST_HAUNTS)):
            haunts.append(as_vec(candidates[gaps.argmax()]))
            gaps = np.minimum(gaps, np.linalg.norm((candidates - haunts[-1]) * (1, 3, 1), axis=1))
        return haunts
