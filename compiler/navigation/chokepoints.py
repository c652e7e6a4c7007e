"""The fewest openings that part two places: a minimum cut of the region graph.

A line drawn across the floor from wall to wall is one opening. Each end of a link that touches the floor's edge costs
half of one, and width costs a little, so the cheapest cut crosses the fewest openings, and of those the narrowest.
"""

import math

import networkx as nx
import numpy as np
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree

from engine.arrays import Array, Vec, as_vec, rows_at, unit
from engine.collision.probes import probe
from engine.collision.world import World
from engine.movement.profile import Profile
from engine.navigation.graph import DROP, WALK, Graph, locate_cells
from engine.navigation.regions import adjacency
from engine.navigation.rims import nearest_on

_OPEN_WIDTH = 16.0
"""Anything wider is open ground, and no opening."""
_OPENING_COST = 16.0
_DROP_WIDTH = 6.0
_ROOM = 6.0
"""Around a spawn or an objective. A ring round it, on open floor, must not be taken for an opening."""
_PARTS = 100


class Chokepoints:
    def __init__(self, graph: Graph, cells: Array, world: World, profile: Profile) -> None:
        """Only the links of a mask of cells are looked at."""
        self._world, self._profile = world, profile
        links = rows_at(graph.links, np.flatnonzero(cells[graph.links["source"]]))
        is_walk, spans = links["kind"] == WALK, (links["end"] - links["start"]) * (1.0, 0, 1)
        widths = np.where(is_walk, np.linalg.norm(spans, axis=1), np.where(links["kind"] == DROP, _DROP_WIDTH, 1.0))
        is_wide = widths > _OPEN_WIDTH
        self._region_of = csgraph.connected_components(
            adjacency(links["source"][is_wide], links["target"][is_wide], len(cells))
        )[1]
        kept = np.flatnonzero(self._region_of[links["source"]] != self._region_of[links["target"]])
        self._links, self._widths, ways = rows_at(links, kept), widths[kept], unit(spans[kept])
        ends = np.stack([self._links["start"] - ways * 0.06, self._links["end"] + ways * 0.06])
        beside = ends[:, None] + np.array([0.04, -0.04])[:, None, None] * ways[:, ::-1] * (1, 0, -1)
        at_edge = (
            (locate_cells(graph.floors, beside, (0.005, profile.step_height, 0.005))[0] < 0).any(axis=1).sum(axis=0)
        )
        self._is_inner = is_walk[kept] & (at_edge < 2)
        costs = self._widths + _OPENING_COST * np.where(is_walk[kept], at_edge / 2, 1)
        self._ends = self._region_of[self._links["source"]], self._region_of[self._links["target"]]
        summed = csr_array((np.ceil(costs * _PARTS).astype(int), self._ends)).tocoo() if len(kept) else None
        self._regions: nx.DiGraph[int | str] = nx.DiGraph()
        if summed is not None:
            self._regions.add_weighted_edges_from(
                zip(summed.row.tolist(), summed.col.tolist(), summed.data.tolist()), "capacity"
            )

    def _measured(self, start: Array, end: Array) -> tuple[Vec, float]:
        """The middle and the width of the opening whose floor lies across between two places."""
        across, span = unit((end - start) * (1, 0, 1)), math.dist(start, end) + self._profile.hull_width
        stations = (start + end) / 2 + np.linspace(-1, 1, 21)[:, None] * across[::-1] * (1, 0, -1)
        sides = probe(
            self._world,
            stations + (0, self._profile.hull_height / 2, 0),
            across * span * np.array([1, -1])[:, None, None],
        )
        rooms = np.where((sides["fraction"] > 0).all(axis=0), sides["fraction"].sum(axis=0) * span, np.inf)
        if (rooms > span).all() or rooms.min() < span - 2 * self._profile.hull_width:
            return as_vec(stations[10].round(2)), round(span, 1)
        return as_vec(stations[rooms < rooms.min() + 0.01].mean(axis=0).round(2)), round(float(rooms.min()), 1)

    def _openings(self, cut: Array) -> list[tuple[Vec, float]]:
        """Links that touch are one opening, and so are drops along one ledge, and the sides of one pad."""
        links = self._links[cut]
        is_walk = links["kind"] == WALK
        points = np.concatenate([links["start"], np.where(is_walk[:, None], links["end"], links["start"])]) * (
            1,
            0.3,
            1,
        )
        near = KDTree(points).query_ball_point(points, np.tile(np.where(is_walk, 0.3, _DROP_WIDTH + 0.5), 2))
        pairs = np.array([(index, other) for index, others in enumerate(near) for other in others]) % len(links)
        count, opening_of = csgraph.connected_components(adjacency(pairs[:, 0], pairs[:, 1], len(links)))
        found = []
        for members in (np.flatnonzero(opening_of == own) for own in range(count)):
            own = points[np.append(members, members + len(links))] / (1, 0.3, 1)
            furthest = np.unravel_index(np.linalg.norm(own[:, None] - own, axis=2).argmax(), (len(own),) * 2)
            found.append(self._measured(*own[list(furthest)]))
        return found

    def _room(self, place: Array | Vec, cell: int) -> set[int]:
        """The regions near a place that no doorway parts from it."""
        nearest = nearest_on(self._links, np.array(place)[None])
        inner = self._is_inner & (np.linalg.norm(nearest - place, axis=1) < _ROOM)
        joined = adjacency(self._ends[0][inner], self._ends[1][inner], self._region_of.max() + 1)
        return set(csgraph.breadth_first_order(joined, self._region_of[cell], return_predecessors=False).tolist())

    def between(self, starts: Array, start_cells: Array, goal: Vec, goal_cell: int) -> list[tuple[Vec, float]] | None:
        """The places and widths of the openings between some starts and a goal. None if there is open ground."""
        sources = set().union(*(self._room(place, cell) for place, cell in zip(starts, start_cells) if cell >= 0))
        if sources & (sinks := self._room(goal, goal_cell)):
            return None
        self._regions.add_edges_from([*(("start", own) for own in sources), *((own, "goal") for own in sinks)])
        _, (near, _) = nx.minimum_cut(self._regions, "start", "goal", flow_func=nx.flow.boykov_kolmogorov)
        self._regions.remove_nodes_from(("start", "goal"))
        is_near = np.bincount([own for own in near if own != "start"], minlength=len(self._region_of)) > 0
        openings = self._openings(cut) if (cut := is_near[self._ends[0]] & ~is_near[self._ends[1]]).any() else []
        return None if any(width > _OPEN_WIDTH for _, width in openings) else openings
