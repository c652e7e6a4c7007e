"""Which cells reach which."""

import functools
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csgraph, csr_array

from engine.arrays import Array, Vec, as_vec, rows_at
from engine.kernels import inline, kernel
from engine.navigation.graph import LINK, WALK, Graph, cell_areas, cell_centres, locate_cells

_NO_LINKS = np.zeros(0, LINK)


def adjacency(sources: Array, targets: Array, size: int) -> csr_array:
    return csr_array((np.ones(len(sources), bool), (sources, targets)), shape=(size, size))


@inline
def _root_of(parents: Array, cell: int) -> int:
    while parents[cell] != cell:
        parents[cell] = cell = parents[parents[cell]]
    return cell


@kernel
def _number_islands(links: Array, parents: Array) -> int:
    """Union-find. A set's root is its first cell, so one pass in order can turn parents into numbers."""
    for link in links:
        if link.kind == WALK and link.source < link.target:
            one, other = _root_of(parents, link.source + 0), _root_of(parents, link.target + 0)
            parents[max(one, other)] = min(one, other)
    count = 0
    for cell in range(len(parents)):
        if parents[cell] == cell:
            parents[cell], count = count, count + 1
        else:
            parents[cell] = parents[parents[cell]]
    return count


def _islands_of(graph: Graph) -> tuple[int, Array]:
    """How many sets of cells walk links join, and the set of each cell. Each walk link has one back."""
    island_of = np.arange(len(graph.floors.cells))
    return _number_islands(graph.links, island_of), island_of


class Regions:
    """Groups of cells that can each get to the others on foot. There are few, so questions about them are quick."""

    def __init__(self, graph: Graph) -> None:
        self._floors, (islands, island_of) = graph.floors, _islands_of(graph)
        links = rows_at(graph.links, graph.airborne)
        joined = adjacency(island_of[links["source"]], island_of[links["target"]], islands)
        count, region_of = csgraph.connected_components(joined, connection="strong")
        self.count: int = count
        self.of: Array = region_of[island_of]
        self.exits = rows_at(links, np.flatnonzero(self.of[links["source"]] != self.of[links["target"]]))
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
    if not len((floors := graph.floors).cells):
        return None
    areas, island_of = cell_areas(floors), _islands_of(graph)[1]
    members = np.flatnonzero(island_of == np.bincount(island_of, areas).argmax())
    centres = cell_centres(floors)[members]
    off_centre = np.linalg.norm(centres - np.average(centres, axis=0, weights=areas[members]), axis=1)
    return as_vec(centres[np.argmax(np.sqrt(areas[members]) - off_centre / 2)])
