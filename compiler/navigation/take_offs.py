"""Chooses the pairs of places between which a flight is worth trying."""

import functools

import numpy as np
from scipy.spatial import KDTree

from compiler.navigation.ledges import TAKE_OFF_INSET, cut_ledges, inside_edges
from engine.arrays import Array, firsts_of, joined_rows, rows_at, unit
from engine.collision.effects import KILL, SOLID
from engine.collision.probes import probe
from engine.collision.world import World
from engine.movement.profile import Profile
from engine.navigation.graph import DROP, Graph, locate_cells
from engine.navigation.pilot import AIM_INSET
from engine.navigation.rims import WALL, middles_of, nearest_on, outwards_of

PAIR = np.dtype([("source", "<i8"), ("target", "<i8"), ("start", "<f8", 3), ("aim", "<f8", 3)])
"""The target is -1 where the aim is a pad, a ring or a teleporter."""
_LEAPS_AHEAD = (0.25, 0.7, 1.3, 2.2)
_HEIGHT_WEIGHT, _FACING_WEIGHT = 0.5, 3.0
_STAND_BACK = 3.0
_MOST_SITES = 5000
_OPENING_HEIGHTS = np.array([0.85, 0.62, 0.42, 0.2, 1.05, 1.25])[:, None, None] * (0, 1, 0)
_AROUND = 0.3 * np.array([(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)])
_VOLUME_RANKS = (1, 2, 4, 8, 16, 32)


def _pairs(sources: Array, targets: Array, starts: Array, aims: Array) -> Array:
    pairs = np.empty(len(sources), PAIR)
    pairs["source"], pairs["target"], pairs["start"], pairs["aim"] = sources, targets, starts, aims
    return pairs


def _tree_of(places: Array) -> KDTree:
    return KDTree(places, leafsize=32, balanced_tree=False, compact_nodes=False)


def _nearest(tree: KDTree, queries: Array, ranks: tuple[int, ...], most: float = np.inf) -> tuple[Array, Array]:
    """Indices of queries, each with that of a place in the tree that is one of some ranks in nearness to it."""
    if not tree.n or not len(queries):
        return np.zeros(0, int), np.zeros(0, int)
    found = tree.query(queries, sorted({min(rank, tree.n) for rank in ranks}), distance_upper_bound=most)[1]
    rows, columns = np.nonzero(found < tree.n)
    return rows, found[rows, columns]


class TakeOffs:
    def __init__(self, graph: Graph, world: World, profile: Profile, threads: int) -> None:
        self._graph, self._world, self._profile, self._threads = graph, world, profile, threads
        self._among = np.zeros(0, int), _tree_of(np.zeros((0, 3)))
        """The sites that were last searched, and their tree. A harder effort searches the same ones."""

    def _inside(self, edges: Array, outwards: Array, depth: float) -> tuple[Array, Array]:
        return inside_edges(self._graph.floors, edges, outwards, depth, self._threads)

    def between(self, starts: Array, aims: Array, inset: float = TAKE_OFF_INSET) -> Array:
        """From rims to rims, where they come closest."""
        landings = middles_of(aims)
        for _ in range(2):
            edges = nearest_on(starts, landings)
            landings = nearest_on(aims, edges)
        inside = self._inside(landings, outwards_of(aims), AIM_INSET)[1]
        return _pairs(starts["cell"], aims["cell"], self._inside(edges, outwards_of(starts), inset)[1], inside)

    def with_room(self, pairs: Array) -> Array:
        """Those that do not start on a sliver of floor, which a player would seldom manage to stand on."""
        around = pairs["start"][:, None] + _AROUND
        has_floor = locate_cells(self._graph.floors, around, (0.005, 0.3, 0.005), self._threads)[0] >= 0
        return rows_at(pairs, np.flatnonzero(has_floor.sum(axis=1) >= 2))

    @functools.cached_property
    def climbs(self) -> Array:
        """From the foot of each drop back to its top."""
        drops = self._graph.links_of_kind(DROP, DROP)
        falls = drops["end"].astype(float) - drops["start"]
        outwards = unit(falls * (1, 0, 1))
        quarters = np.rint(np.arctan2(outwards[:, 0], outwards[:, 2]) / (np.pi / 2)) % 4
        keys = drops["start"] // (2, 0.5, 2), quarters, falls[:, 1] // 1
        chosen = firsts_of(*keys, falls[:, 1] < -self._profile.step_height / 2)
        chosen = chosen[falls[chosen, 1] < -self._profile.step_height / 2]
        aims = self._inside(drops["start"][chosen], outwards[chosen], AIM_INSET)[1]
        return _pairs(drops["target"][chosen], drops["source"][chosen], drops["end"][chosen], aims)

    @functools.cached_property
    def crossings(self) -> Array:
        """From each open rim to those that face it, one for each of a few distances."""
        rims = rows_at(self._graph.rims, np.flatnonzero(self._graph.rims["kind"] != WALL))
        middles, outwards = middles_of(rims) * (1, _HEIGHT_WEIGHT, 1), outwards_of(rims)
        facing, found = outwards[:, ::2] * _FACING_WEIGHT, []
        tree = _tree_of(np.hstack([middles, facing]))
        for leaps in _LEAPS_AHEAD:
            ahead = leaps * self._profile.leap_speed * self._profile.leap_seconds
            wanted = np.hstack([middles + outwards * ahead, -facing])
            found.append(np.column_stack(_nearest(tree, wanted, (1,), ahead / 4 + 4)))
        ends = np.concatenate(found)
        ends = ends[firsts_of(ends)]
        pairs = self.between(rows_at(rims, ends[:, 0]), rows_at(rims, ends[:, 1]))
        ways = unit((pairs["aim"] - pairs["start"]) * (1, 0, 1))
        is_across = (
            np.minimum((ways * outwards[ends[:, 0]]).sum(axis=1), -(ways * outwards[ends[:, 1]]).sum(axis=1)) > 0.3
        )
        pairs = rows_at(pairs, np.flatnonzero(is_across))
        return rows_at(pairs, firsts_of(pairs["start"] // (3, 1, 3), pairs["aim"] // (3, 1, 3)))

    @functools.cached_property
    def sites(self) -> Array:
        """The rims and, as rims of no length, places that stand back from walls, for a throw through an opening."""
        rims = self._graph.rims
        back = rows_at(
            rims, np.flatnonzero((rims["kind"] == WALL) & (np.abs(rims["end"] - rims["start"]).max(axis=1) > 1))
        )
        back["cell"], back["start"] = self._inside(middles_of(back), outwards_of(back), _STAND_BACK)
        back["end"] = back["start"]
        return joined_rows(rims, back[back["cell"] >= 0])

    @functools.cached_property
    def _places(self) -> Array:
        return middles_of(self.sites)

    @functools.cached_property
    def into_volumes(self) -> Array:
        """Toward each pad, ring and teleporter, since one may hang in the air."""
        volumes = self._world.convexes[self._world.convexes["effect"] != SOLID]
        volumes = volumes[self._world.effects["kind"][volumes["effect"]] != KILL]
        aims = volumes["box"].mean(axis=1)
        aims[:, 1] = volumes["box"][:, 0, 1] - self._profile.hull_height * 0.45
        which, near = _nearest(_tree_of(self._places if len(aims) else aims), aims, _VOLUME_RANKS)
        rims = self.sites[near]
        return _pairs(
            rims["cell"],
            0 * near - 1,
            self._inside(middles_of(rims), outwards_of(rims), TAKE_OFF_INSET)[1],
            aims[which],
        )

    def with_run_up(self, starts: Array, offsets: Array) -> Array:
        run_up = self._profile.run_speed**2 / (2 * self._profile.ground_acceleration)
        cells, places = self._inside(starts, unit(offsets * (1, 0, 1)), run_up)
        return np.where(cells[:, None] >= 0, places, starts)

    def through_openings(self, sought: Array, among: Array, backward: bool) -> Array:
        """Throws at the windows and low doors in the walls of the `sought` cells, which are found by rays."""
        rims = self._graph.rims
        chosen = np.flatnonzero((sought[rims["cell"]] > 0) & (rims["kind"] == WALL))
        walls = rows_at(rims, chosen[np.argsort(-sought[rims["cell"][chosen]], kind="stable")[:_MOST_SITES]])
        walls = cut_ledges(walls, self._profile.hull_width / 2)[:_MOST_SITES]
        edges, outwards = middles_of(walls), outwards_of(walls)
        eyes = edges + _OPENING_HEIGHTS * self._profile.hull_height
        heights, found = np.nonzero(probe(self._world, eyes, outwards * _STAND_BACK)["item"] < 0)
        edges, outwards, aims = (
            edges[found],
            outwards[found],
            eyes[heights, found] + outwards[found] * self._profile.hull_width,
        )
        beyond, there = locate_cells(
            self._graph.floors, edges + outwards * _STAND_BACK, (1.0, self._profile.hull_height, 1.0)
        )
        here, cells = self._inside(edges, outwards, _STAND_BACK / 3)[1], walls["cell"][found]
        sources, targets, starts = (cells, beyond, here) if backward else (beyond, cells, there)
        pairs = _pairs(sources, targets, starts, self._past_openings(starts, aims))
        return rows_at(pairs, np.flatnonzero((beyond >= 0) & among[beyond]))

    def _past_openings(self, starts: Array, openings: Array) -> Array:
        """The aims, level with the starts, for which low throws pass through the openings."""
        profile, flats = self._profile, (openings - starts) * (1, 0, 1)
        distances, sag = np.linalg.norm(flats, axis=1).clip(0.1), profile.gravity / (2 * profile.grenade_speed**2)
        slopes = (openings[:, 1] - starts[:, 1] - profile.eye_height) / distances + sag * distances
        fall = max(profile.eye_height - profile.step_height / 2, 0)  # A throw passes half a step over its aim.
        return np.asarray(starts + unit(flats) * ((slopes + np.sqrt(slopes**2 + 4 * sag * fall)) / (2 * sag))[:, None])

    def nearest(self, sought: Array, among: Array, ranks: tuple[int, ...], most: float) -> tuple[Array, Array]:
        """Pairs of sites: those of the `sought` cells, and the nearest to each `among` some others.

        `sought` gives each cell's priority. A large map has too many sites to try, and they are thinned evenly.
        """
        priorities = sought[self.sites["cell"]]
        ours, theirs = np.flatnonzero(priorities), np.flatnonzero(among[self.sites["cell"]])
        if len(ours) > _MOST_SITES:
            is_open = self.sites["kind"][ours] != WALL
            luck = np.abs(self._places[ours] @ (12.9898, 37.719, 78.233)) % 1
            ours = np.sort(ours[np.argsort(luck - 4 * priorities[ours] - 2 * is_open)[:_MOST_SITES]])
        if not np.array_equal(theirs, self._among[0]):
            self._among = theirs, _tree_of(rows_at(self._places, theirs))
        which, near = _nearest(self._among[1], self._places[ours], ranks, most)
        return rows_at(self.sites, ours[which]), rows_at(self.sites, theirs[near])
