"""The walk graph, a chunk at a time and then joined."""

import threading
from typing import NamedTuple

import numpy as np

from compiler.navigation.cells import find_cells
from compiler.navigation.ledges import landed, look_over, played_links
from compiler.navigation.portals import join_edges, merged, sorted_both_ways
from compiler.navigation.trials import Trials
from engine.arrays import Array, Vec, joined, joined_rows, outline_pairs, rows_at, starts_of
from engine.collision.world import World
from engine.geometry.boxtree import NODE, build_tree, grafted
from engine.geometry.carving import new_carving
from engine.movement.profile import Profile
from engine.navigation.graph import CELL, LINK, Floors, Graph, corner_starts_of, floors_of, graph_of
from engine.navigation.rims import RIM


class WalkChunk(NamedTuple):
    """Packed arrays, numbered from this chunk's first cell and corner."""

    cells: bytes
    corners: bytes
    links: bytes
    rims: bytes
    seam_edges: bytes
    """The corners that begin an edge on the chunk's border."""
    leaving: bytes
    """Drops that land near the border, and have no target yet."""
    tree: bytes

    def floors(self) -> Floors:
        return Floors(joined([self.cells], CELL), joined([self.corners], "<f8", 3), joined([self.tree], NODE))


class _Workspace(threading.local):
    def __init__(self) -> None:
        self.carving = new_carving(0)


_workspace = _Workspace()


def walk_margin(profile: Profile) -> float:
    """How far outside a chunk a solid can be and still matter to it."""
    return 1.1 * profile.hull_width + 0.25


def build_walk_chunk(world: World, low: Vec, high: Vec, profile: Profile) -> WalkChunk:
    carving = _workspace.carving._replace(cutters=np.empty(len(world.tree) + 1, _workspace.carving.cutters.dtype))
    floors = floors_of(*find_cells(world, low, high, profile.record(), carving))
    on_seam, following = np.zeros(len(floors.corners), bool), outline_pairs(corner_starts_of(floors))[:, 1]
    for axis, border in ((0, low[0]), (0, high[0]), (2, low[2]), (2, high[2])):
        on_border = np.abs(floors.corners[:, axis] - border) < 0.002
        on_seam |= on_border & on_border[following]
    links, ledges = join_edges(floors, np.flatnonzero(~on_seam), profile.step_height)
    rims, drops = look_over(ledges, world, profile)
    is_inside = np.minimum(drops["end"] - low, high - drops["end"]).min(axis=1) > 0.2
    links = joined_rows(links, landed(rows_at(drops, np.flatnonzero(is_inside)), floors))
    links = sorted_both_ways(links, len(floors.cells))
    arrays = (
        floors.cells,
        floors.corners,
        links,
        rims,
        np.flatnonzero(on_seam).astype("<i8"),
        drops[~is_inside],
        floors.tree,
    )
    return WalkChunk(*(array.tobytes() for array in arrays))


def _renumbered(parts: list[bytes], dtype: np.dtype, starts: Array, *fields: str) -> Array:
    rows = joined(parts, dtype)
    offsets = np.repeat(starts[:-1], [len(part) // dtype.itemsize for part in parts])
    for values in [rows[field] for field in fields] or [rows]:
        values += offsets
    return rows


def join_walk_chunks(chunks: list[WalkChunk], trials: Trials) -> Graph:
    cell_starts = starts_of(len(chunk.cells) // CELL.itemsize for chunk in chunks)
    corner_starts = starts_of(len(chunk.corners) // 24 for chunk in chunks)
    cells = _renumbered([chunk.cells for chunk in chunks], CELL, corner_starts, "first", "end")
    trees = [chunk.tree for chunk in chunks if chunk.tree]
    roots, counts = joined([tree[: NODE.itemsize] for tree in trees], NODE), np.diff(np.unique(cell_starts))
    branches = joined([tree for tree in trees if len(tree) > NODE.itemsize], NODE)
    tree = grafted(build_tree(np.stack([roots["low"], roots["high"]], axis=1)), branches, counts)
    floors = Floors(cells, joined((chunk.corners for chunk in chunks), "<f8", 3), tree)
    seam_edges = _renumbered([chunk.seam_edges for chunk in chunks], np.dtype("<i8"), corner_starts)
    seams, ledges = join_edges(floors, seam_edges, trials.profile.step_height)
    seam_rims, drops = look_over(ledges, trials.world, trials.profile)
    rims = joined_rows(_renumbered([chunk.rims for chunk in chunks], RIM, cell_starts, "cell"), seam_rims)
    drops = joined_rows(_renumbered([chunk.leaving for chunk in chunks], LINK, cell_starts, "source"), drops)
    across = joined_rows(seams, landed(drops, floors), played_links(rims, floors, trials))
    links = merged([chunk.links for chunk in chunks], cell_starts, sorted_both_ways(across, len(cells)))
    return graph_of(floors, links, rims)
