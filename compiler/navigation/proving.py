"""Finds the links that need an ability, by having the real controller fly between pairs of places.

The pairs are samples, so a link that is found is certain, and one that is not found may still exist.
"""

import functools
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from compiler.navigation.ledges import LEAST_INSET, TAKE_OFF_INSET
from compiler.navigation.manoeuvres import Manoeuvre, manoeuvres_of
from compiler.navigation.take_offs import TakeOffs
from compiler.navigation.trials import IN_SIGHT, LOOK, Trials, links_of, trials_of
from engine.arrays import Array, firsts_of, joined_rows, rows_at
from engine.navigation.graph import FLIGHT, LINK, Graph, locate_cells, with_flights
from engine.navigation.inputs import MOVES, mask_of
from engine.navigation.regions import Regions
from engine.navigation.routes import Router, snap_reach

NO_FLIGHTS = np.zeros(0, LINK)
_LEAST_AREA = 0.05
"""Of a region that is worth looking for a way to."""
_PATCH = 12.0
_NEAR_AIM = 3.0


class _Effort(NamedTuple):
    ranks: tuple[int, ...]
    """Which of its nearest neighbours each site is paired with."""
    heights: int
    pairs: int
    """For each patch of each region."""
    failures: int
    inset: float
    """From the edge. A take-off at the very edge goes furthest, and is hardest to come to."""


_EFFORTS = (
    _Effort((), 0, 3, 2, 0.0),
    _Effort((1, 6), 2, 4, 3, TAKE_OFF_INSET),
    _Effort((1, 3, 8, 24), 3, 12, 8, LEAST_INSET),
)


class Reach(NamedTuple):
    regions: Array
    """A mask."""
    flights: Array


class Prover:
    def __init__(self, graph: Graph, trials: Trials) -> None:
        self.graph, self.trials, self.profile = graph, trials, trials.profile
        self._take_offs = TakeOffs(graph, trials.world, trials.profile, trials.threads)
        self._flights: dict[int, Array] = {}

    @functools.cached_property
    def regions(self) -> Regions:
        return Regions(self.graph)

    def _in_sight(self, pairs: Array, heights: int) -> Array:
        looks = self.trials.run(trials_of(pairs["start"], pairs["aim"] - pairs["start"], LOOK, heights))
        return rows_at(pairs, np.flatnonzero(looks["fate"] == IN_SIGHT))

    def _within_range(self, pairs: Array, manoeuvres: list[Manoeuvre]) -> Array:
        offsets = pairs["aim"] - pairs["start"]
        may_reach = [manoeuvre.may_reach(offsets, self.profile.gravity) for manoeuvre in manoeuvres]
        return rows_at(pairs, np.flatnonzero(np.any(may_reach, axis=0)))

    def _fly(self, pairs: Array, moves: Collection[str], most_failures: int) -> Array:
        """For each pair, the link of the plainest manoeuvre that gets there."""
        region_of, offsets, found = self.regions.of, pairs["aim"] - pairs["start"], [NO_FLIGHTS]
        tries_left = np.full(len(pairs), most_failures)
        for manoeuvre in manoeuvres_of(self.profile, moves):
            tried = np.flatnonzero((tries_left > 0) & manoeuvre.may_reach(offsets, self.profile.gravity))
            if not len(tried):
                continue
            starts = pairs["start"][tried]
            starts = starts if manoeuvre.presses else self._take_offs.with_run_up(starts, offsets[tried])
            outcomes = self.trials.run(
                trials_of(starts, pairs["aim"][tried] - starts, manoeuvre.style, manoeuvre.presses)
            )
            links, wanted = links_of(outcomes, self.graph.floors), pairs["target"][tried]
            is_near = np.linalg.norm((links["end"] - pairs["aim"][tried]) * (1, 2, 1), axis=1) < _NEAR_AIM
            is_there = region_of[links["target"]] == region_of[wanted]
            is_there &= is_near | (region_of[links["source"]] != region_of[wanted])
            is_there = np.where(wanted < 0, links["kind"] > FLIGHT, is_there)
            is_there &= (links["target"] >= 0) & (links["target"] != links["source"])
            is_there &= links["moves"] | mask_of(moves) == mask_of(moves)
            tries_left[tried] = np.where(is_there, 0, tries_left[tried] - bool(manoeuvre.presses))
            found.append(rows_at(links, np.flatnonzero(is_there)))
        return joined_rows(*found)

    def flights(self, moves: Collection[str] = MOVES) -> Array:
        """The climbs and crossings of the whole map, which are what makes routes quick."""
        manoeuvres, take_offs = manoeuvres_of(self.profile, moves), self._take_offs
        if not len(self.graph.rims):
            return NO_FLIGHTS
        if mask_of(moves) not in self._flights:
            across = self._within_range(joined_rows(take_offs.crossings, take_offs.into_volumes), manoeuvres)
            pairs = take_offs.with_room(joined_rows(take_offs.climbs, self._in_sight(across, 1)))
            self._flights[mask_of(moves)] = self._fly(pairs, moves, _EFFORTS[0].failures)
        return self._flights[mask_of(moves)]

    def _pairs_across(
        self, inside: Array, priorities: Array, effort: _Effort, moves: Collection[str], backward: bool
    ) -> Array:
        """The most promising pairs from a mask of regions to those with a priority or, backward, from those."""
        sought = priorities > 0
        manoeuvres, take_offs, region_of = manoeuvres_of(self.profile, moves), self._take_offs, self.regions.of
        near_end, far_end, far_place = ("target", "source", "start") if backward else ("source", "target", "aim")
        if effort.ranks:
            furthest = max(manoeuvre.reach + 2 * manoeuvre.speed for manoeuvre in manoeuvres)
            far, near = take_offs.nearest(priorities[region_of], inside[region_of], effort.ranks, furthest)
            pairs = (
                take_offs.between(far, near, effort.inset) if backward else take_offs.between(near, far, effort.inset)
            )
        else:
            pairs = take_offs.climbs
            pairs = rows_at(
                pairs, np.flatnonzero(inside[region_of[pairs[near_end]]] & sought[region_of[pairs[far_end]]])
            )
        pairs = self._within_range(pairs, manoeuvres)
        strain = np.linalg.norm(pairs["aim"] - pairs["start"], axis=1) + 2 * (pairs["aim"] - pairs["start"])[:, 1].clip(
            0
        )
        pairs = rows_at(pairs, np.argsort(strain, kind="stable"))

        def best(pairs: Array, most: int) -> Array:
            return rows_at(pairs, firsts_of(region_of[pairs[far_end]], pairs[far_place] // _PATCH, most=most))

        if not effort.ranks:
            return best(pairs, effort.pairs)
        volumes = take_offs.into_volumes[(sought if backward else inside)[region_of[take_offs.into_volumes["source"]]]]
        pairs = self._in_sight(best(pairs, 8 * effort.pairs), effort.heights)
        found = [best(pairs, effort.pairs), self._in_sight(volumes, effort.heights)]
        if effort is _EFFORTS[-1] and "warp" in moves:
            found.append(
                best(take_offs.through_openings(priorities[region_of], inside[region_of], backward), effort.pairs)
            )
        return joined_rows(*found)

    def grown(
        self, reach: Reach, moves: Collection[str] = MOVES, backward: bool = False, until: Array | None = None
    ) -> Reach:
        """All that some regions lead to, with flights found at the frontier until it stops or holds all of `until`.

        Backward, it is all that leads to them, and is looked for only from where `until` leads.
        """
        regions, flights, level = self.regions, reach.flights, 0
        inside = regions.spread(reach.regions, flights, backward)
        while level < len(_EFFORTS) and len(self.graph.rims) and (until is None or (until & ~inside).any()):
            priorities = (regions.areas >= _LEAST_AREA) * int(not backward)
            if until is not None:
                priorities = priorities + regions.spread(until & ~inside, flights, not backward) * 2
            pairs = self._pairs_across(inside, priorities * ~inside, _EFFORTS[level], moves, backward)
            found = self._fly(pairs, moves, _EFFORTS[level].failures)
            is_new = ~inside[regions.of[found["source" if backward else "target"]]]
            flights = joined_rows(flights, found[is_new])
            before, inside = inside, regions.spread(inside, flights, backward)
            level = 0 if (inside & ~before).any() else level + 1
        return Reach(inside, flights)

    def _joining(self, ends: Array, flights: Array, moves: Collection[str]) -> Array:
        regions, cells = (
            self.regions,
            locate_cells(self.graph.floors, ends.reshape(-1, 2, 3), snap_reach(self.profile))[0],
        )
        cells = cells[cells.min(axis=1) >= 0]
        for start in np.unique(regions.of[cells[:, 0]]):
            here, goals = np.arange(regions.count) == start, regions.holding(cells[regions.of[cells[:, 0]] == start, 1])
            flights = self.grown(Reach(here, flights), moves, until=goals).flights
        return flights

    def router(self, ends: Array, moves: Collection[str] = MOVES) -> Router:
        """One that has been given every chance to join the two places of each row of (x, y, z, x, y, z).

        On foot, the only flights are runs off edges, and those are looked for only if the graph has no way.
        """
        flights = self.flights(moves) if mask_of(moves) > mask_of(["walk"]) else NO_FLIGHTS
        if not len(flights):
            router = Router(self.graph, self.profile)
            if all(route.reachable for route in router.routes(ends)):
                return router
        return Router(with_flights(self.graph, self._joining(ends, flights, moves)), self.profile)
