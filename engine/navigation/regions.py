"""Which cells reach which."""

import functools
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csgraph, csr_array

from engine.arrays import Array, Vec, as_vec
from engine.navigation.graph import LINK, WALK, Graph, cell_areas, cell_centres, locate_cells

_NO_LINKS = np.zeros(0, LINK)


def adjacency(sources: Array, targets: Array, size: int) -> csr_array:
    return csr_array((np.ones(len(sources), bool), (sources, targets)), shape=(size, size))


class Regions:
    """Groups of cells that can each get to the others on foot. There are few, so questions about them are quick."""

    def __init__(self, graph: Graph) -> None:
        self._floors, sources, targets = graph.floors, graph.links["source"], graph.links["target"]
        joined = adjacency(sources, targets, len(graph.floors.cells))
        self.count: int
        self.of: Array
        self.count, self.of = csgraph.connected_components(joined, connection="strong")
        self.exits = graph.links[np.flatnonzero(self.of[sources] != self.of[targets])]
        """The links between regions."""

    @functools.cached_property
    def cell_areas(self) -> Array:
        return cell_areas(self._floors)

    @functools.cached_property
    def areas(self) -> Array:
        return np.bincount(self.of, self.cell_areas, self.count)

    def holding(self, cells: Array | list[int]) -> Array:
        """A mask of regions. -1 is in none."""
        chosen = np.asarray(cells, np.int64)
        return np.bincount(self.of[chosen[chosen >= 0]], minlength=self.count) > 0

    def spread(self, regions: Array, flights: Array = _NO_LINKS, backward: bool = False) -> Array:
        """Where a mask of regions leads or, backward, what leads to it."""
        sources, targets = (
            self.of[np.concatenate([self.exits[end], flights[end]])]
            for end in (("target", "source") if backward else ("source", "target"))
        )
        starts, root = np.flatnonzero(regions), self.count
        joined = adjacency(np.append(sources, np.full(len(starts), root)), np.append(targets, starts), root + 1)
        return np.bincount(csgraph.breadth_first_order(joined, root, return_predecessors=False))[:root] > 0

    def walked_from(self, places: Sequence[Vec]) -> Array:
        """A mask of cells."""
        cells = locate_cells(self._floors, np.reshape(places, (-1, 3)), (1.0, 4.0, 1.0))[0]
        return np.asarray(self.spread(self.holding(cells))[self.of])


def heart_of_largest_region(graph: Graph) -> Vec | None:
    """A roomy place near the middle of the largest area that is joined by walking alone."""
    floors, walks = graph.floors, graph.links[graph.links["kind"] == WALK]
    if not len(floors.cells):
        return None
    areas = cell_areas(floors)
    region_of = csgraph.connected_components(adjacency(walks["source"], walks["target"], len(areas)))[1]
    members = np.flatnonzero(region_of == np.bincount(region_of, areas).argmax())
    centres = cell_centres(floors)[members]
    off_centre = np.linalg.norm(centres - np.average(centres, axis=0, weights=areas[members]), axis=1)
    return as_vec(centres[np.argmax(np.sqrt(areas[members]) - off_centre / 2)])
