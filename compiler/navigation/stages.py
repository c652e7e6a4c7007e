"""The walk graph, a chunk at a time and then joined."""

import threading
from typing import NamedTuple

import numpy as np

from compiler.navigation.cells import find_cells
from compiler.navigation.ledges import follow_ledges, ledge_tries
from compiler.navigation.portals import join_edges, sorted_both_ways
from engine.arrays import Array, Vec, joined, outline_pairs, starts_of
from engine.collision.nearby import new_nearby
from engine.collision.world import World
from engine.geometry.carving import new_carving
from engine.movement.profile import Profile
from engine.navigation.graph import CELL, LINK, Graph, corner_starts_of, floors_of, graph_of

FAR = 1e30


class WalkChunk(NamedTuple):
    """Packed arrays, numbered from this chunk's first cell and corner."""

    cells: bytes
    corners: bytes
    links: bytes
    seam_edges: bytes
    """The corners that begin an edge on the chunk's border."""
    undecided: bytes
    """Ledges that lead out of the chunk or into a volume."""


class _Workspace(threading.local):
    def __init__(self) -> None:
        self.near, self.carving = new_nearby(), new_carving(0)


_workspace = _Workspace()


def walk_margin(profile: Profile) -> float:
    """How far outside a chunk a solid can be and still matter to it."""
    return 1.1 * profile.hull_width + 0.25


def build_walk_chunk(world: World, low: Vec, high: Vec, profile: Profile) -> WalkChunk:
    record = profile.record()
    carving = _workspace.carving._replace(cutters=np.empty(len(world.tree) + 1, _workspace.carving.cutters.dtype))
    floors = floors_of(*find_cells(world, low, high, record, carving))
    on_seam, following = np.zeros(len(floors.corners), bool), outline_pairs(corner_starts_of(floors))[:, 1]
    for axis, border in ((0, low[0]), (0, high[0]), (2, low[2]), (2, high[2])):
        on_border = np.abs(floors.corners[:, axis] - border) < 0.002
        on_seam |= on_border & on_border[following]
    links, ledges = join_edges(floors, np.flatnonzero(~on_seam), profile.step_height)
    drops, undecided = follow_ledges(ledge_tries(ledges), floors, world, low, high, record, _workspace.near)
    arrays = floors.cells, floors.corners, np.flatnonzero(on_seam).astype("<i8"), undecided
    cells, corners, seam_edges, still_to_try = (array.tobytes() for array in arrays)
    return WalkChunk(cells, corners, links.tobytes() + drops.tobytes(), seam_edges, still_to_try)


def _renumbered(parts: list[bytes], dtype: np.dtype, starts: Array, *fields: str) -> Array:
    rows = joined(parts, dtype)
    offsets = np.repeat(starts[:-1], [len(part) // dtype.itemsize for part in parts])
    for values in [rows[field] for field in fields] or [rows]:
        values += offsets
    return rows


def join_walk_chunks(chunks: list[WalkChunk], world: World, profile: Profile) -> Graph:
    cell_starts = starts_of(len(chunk.cells) // CELL.itemsize for chunk in chunks)
    corner_starts = starts_of(len(chunk.corners) // 24 for chunk in chunks)
    cells = _renumbered([chunk.cells for chunk in chunks], CELL, corner_starts, "first", "end")
    floors = floors_of(cells, joined((chunk.corners for chunk in chunks), "<f8", 3))
    seam_edges = _renumbered([chunk.seam_edges for chunk in chunks], np.dtype("<i8"), corner_starts)
    seams, ledges = join_edges(floors, seam_edges, profile.step_height)
    undecided = _renumbered([chunk.undecided for chunk in chunks], LINK, cell_starts, "source", "target")
    tries = np.concatenate([undecided, ledge_tries(ledges)])
    flights, _ = follow_ledges(
        tries, floors, world, (-FAR, -FAR, -FAR), (FAR, FAR, FAR), profile.record(), _workspace.near
    )
    links = [*(chunk.links for chunk in chunks), seams.tobytes(), flights.tobytes()]
    all_links = _renumbered(links, LINK, np.append(cell_starts[:-1], np.zeros(3, np.int32)), "source", "target")
    return graph_of(floors, sorted_both_ways(all_links, len(cells)))
