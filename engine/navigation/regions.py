"""Which cells reach which."""

import numpy as np
from scipy.sparse import csgraph, csr_array

from engine.arrays import Array, Vec, as_vec, fan_triangles, triangle_normals
from engine.navigation.graph import WALK, Floors, Graph, corner_starts_of


def _adjacency(graph: Graph, links: Array) -> csr_array:
    size = len(graph.floors.cells)
    return csr_array((np.ones(len(links), bool), (links["source"], links["target"])), shape=(size, size))


def regions_of(graph: Graph) -> Array:
    """A number for each cell, which it shares with those that it can get to and back from."""
    return np.asarray(csgraph.connected_components(_adjacency(graph, graph.links), connection="strong")[1])


def reach_between(graph: Graph, cells: Array) -> Array:
    """A square table: whether the cell of each row leads to the cell of each column."""
    count = (region_of := regions_of(graph)).max() + 1
    sources, targets = region_of[graph.links["source"]], region_of[graph.links["target"]]
    regions = csr_array((np.ones(len(sources), bool), (sources, targets)), shape=(count, count))
    table = np.zeros((len(cells), len(cells)), bool)
    for region in np.unique(region_of[cells]):
        reached = csgraph.breadth_first_order(regions, region, return_predecessors=False)
        table[region_of[cells] == region] = np.isin(region_of[cells], reached)
    return table


def cell_centres(floors: Floors) -> Array:
    corner_counts = floors.cells["end"] - floors.cells["first"]
    centres: Array = np.add.reduceat(floors.corners, floors.cells["first"]) / corner_counts[:, None]
    return centres


def cell_areas(floors: Floors) -> Array:
    triangles, cell_of = fan_triangles(corner_starts_of(floors))
    return np.bincount(cell_of, triangle_normals(floors.corners[triangles])[:, 1] / 2)


def heart_of_largest_region(graph: Graph) -> Vec | None:
    """A roomy place near the middle of the largest area that is joined by walking alone."""
    floors = graph.floors
    if not len(floors.cells):
        return None
    areas = cell_areas(floors)
    region_of = csgraph.connected_components(_adjacency(graph, graph.links[graph.links["kind"] == WALK]))[1]
    members = np.flatnonzero(region_of == np.bincount(region_of, areas).argmax())
    centres = cell_centres(floors)[members]
    off_centre = np.linalg.norm(centres - np.average(centres, axis=0, weights=areas[members]), axis=1)
    return as_vec(centres[np.argmax(np.sqrt(areas[members]) - off_centre / 2)])


def _spread(adjacency: csr_array, cells: Array) -> Array:
    reached = np.zeros(adjacency.shape[0], bool)
    for cell in cells.tolist():
        if not reached[cell]:
            reached[csgraph.breadth_first_order(adjacency, cell, return_predecessors=False)] = True
    return reached


def reached_from(graph: Graph, cells: Array) -> Array:
    """Which cells any of the given ones lead to."""
    return _spread(_adjacency(graph, graph.links), cells)


def leading_to(graph: Graph, cells: Array) -> Array:
    """Which cells lead to any of the given ones."""
    return _spread(_adjacency(graph, graph.links).T.tocsr(), cells)
