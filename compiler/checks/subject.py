"""What a check is given."""

import functools
from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import ArrayLike

from compiler.checks.survey import Finding, Survey, run_surveys
from compiler.navigation.proving import NO_FLIGHTS, Prover, Reach
from compiler.pipeline import Compiler
from engine.arrays import Array, Vec, as_vec
from engine.collision.probes import Hull, probe
from engine.movement.controller import Controller
from engine.navigation.graph import locate_cells, with_flights
from engine.navigation.inputs import MOVES
from engine.navigation.regions import heart_of_largest_region
from engine.navigation.routes import Router, snap_reach
from library.documents.map import MapDocument
from library.documents.objects import Armor, Camp, Objective, Spawn

_DETOUR = 6.0


class Subject:
    """Whatever several checks need is worked out once, when the first asks."""

    def __init__(
        self,
        compiler: Compiler,
        document: MapDocument,
        modes: tuple[str, ...],
        surveys: tuple[Survey, ...],
        prover: Prover | None = None,
    ) -> None:
        self._compiler, self._surveys = compiler, surveys
        self.document, self.modes, self.profile = document, modes, document.settings.profile
        self.prover, self.layout = prover or compiler.prover(document), compiler.layout(document)
        self.graph, self.regions, self.world = self.prover.graph, self.prover.regions, self.layout.world
        self.controller = Controller(self.world, self.profile)
        self.hull = Hull(self.profile.hull_width / 2, self.profile.hull_height)
        self.spawns = dict(document.of_kind(Spawn))
        self.settled: Collection[int] = ()
        """Pinned routes that have been checked already."""

    def report_progress(self, done: int, total: int) -> None:
        """A long check calls this, which is also where it may be cancelled."""
        self._compiler.progress("checks", done, total)

    def cell_under(self, place: Vec) -> int:
        """Where feet that were put there come to rest or, in a solid, the nearest. -1 if there is none."""
        landing = self.controller.stand(place, self.profile.hull_height * 2)
        return int(locate_cells(self.graph.floors, landing[0] if landing else place, snap_reach(self.profile))[0])

    def cells_at(self, places: ArrayLike, reach: Vec = (0.1, 0.7, 0.1)) -> Array:
        return locate_cells(self.graph.floors, places, reach)[0]

    def owners_met(self, starts: ArrayLike, moves: ArrayLike, hull: Hull | None = None) -> Array:
        """The id of the first object that each move of a hull meets, or 0."""
        return np.asarray(np.append(self.layout.owners, 0)[probe(self.world, starts, moves, hull or self.hull)["item"]])

    @functools.cached_property
    def landings(self) -> dict[int, tuple[Vec, bool] | None]:
        """For each spawn, where a player comes to rest and whether on a floor, or None if it is in a solid."""
        return {key: self.controller.stand(spawn.position, 1000.0) for key, spawn in self.spawns.items()}

    @functools.cached_property
    def spawn_cells(self) -> dict[int, int]:
        """The cell of each spawn that has one."""
        places = {key: landing[0] for key, landing in self.landings.items() if landing}
        cells = locate_cells(self.graph.floors, np.reshape([*places.values()], (-1, 3)), snap_reach(self.profile))[0]
        return {key: cell for key, cell in zip(places, cells.tolist()) if cell >= 0}

    @functools.cached_property
    def goals(self) -> dict[int, Objective | Armor]:
        return {key: item for key, item in self.document.objects.items() if isinstance(item, Objective | Armor)}

    @functools.cached_property
    def goal_cells(self) -> dict[int, int]:
        return {key: self.cell_under(item.position) for key, item in self.goals.items()}

    @functools.cached_property
    def starts(self) -> list[tuple[Vec, int]]:
        """The places where players begin, with their cells. Those of the largest group come first."""
        found = [(self.landings[key][0], cell) for key, cell in self.spawn_cells.items()]  # type: ignore[index]
        camps = (item.position for item in self.goals.values() if isinstance(item, Camp))
        if not found and (place := next(camps, None) or heart_of_largest_region(self.graph)):
            found = [(place, cell) for cell in [self.cell_under(place)] if cell >= 0]
        own = self.regions.of[[cell for _, cell in found]]

        @functools.cache
        def rank(region: int) -> tuple[float, ...]:
            leading = self.regions.spread(np.arange(self.regions.count) == region, backward=True)
            return -(own == region).sum(), -leading[own].sum(), -self.regions.areas[region]

        return sorted(found, key=lambda start: rank(self.regions.of[start[1]]))

    def _both_ways(self, home: Array, flights: Array, moves: tuple[str, ...] = MOVES) -> tuple[Array, Reach]:
        wanted = self.regions.holding([*self.spawn_cells.values(), *self.goal_cells.values()])
        there = self.prover.grown(Reach(home, flights), moves, until=wanted)
        back = self.prover.grown(Reach(home, there.flights), moves, backward=True, until=wanted)
        return self.regions.spread(home, back.flights), back

    @functools.cached_property
    def _home_and_ways(self) -> tuple[Array, Array, Reach]:
        own = self.regions.of[[cell for _, cell in self.starts]]
        home = np.isin(np.arange(self.regions.count), own[:1])
        there, back = self._both_ways(home, NO_FLIGHTS)
        if len(beyond := own[there[own] & ~back.regions[own]]) > (there[own] & back.regions[own]).sum():
            home = np.arange(self.regions.count) == beyond[0]  # The first was only a room that is left once.
            there, back = self._both_ways(home, back.flights)
        return home, there, back

    @property
    def home(self) -> Array:
        """As a mask, the region of the largest group of spawns."""
        return self._home_and_ways[0]

    @functools.cached_property
    def _walks(self) -> tuple[Array, Reach]:
        return self._both_ways(self.home, NO_FLIGHTS, MOVES[:1])

    @property
    def on_foot(self) -> tuple[Array, Array]:
        """The regions that home leads to, and those that lead to it."""
        return self._walks[0], self._walks[1].regions

    @property
    def by_any_move(self) -> tuple[Array, Array]:
        """The same, though they are looked for only as far as the spawns and the goals need."""
        return self._home_and_ways[1], self._home_and_ways[2].regions

    @functools.cached_property
    def entered(self) -> Reach:
        """All that a player can get to."""
        return self.prover.grown(
            Reach(self.regions.holding([cell for _, cell in self.starts]), self._home_and_ways[2].flights)
        )

    @functools.cached_property
    def walker(self) -> Router:
        dashes = self._walks[1].flights
        return Router(with_flights(self.graph, dashes) if len(dashes) else self.graph, self.profile)

    @functools.cached_property
    def flier(self) -> Router:
        """It has only the flights that were needed to enter each region."""
        return Router(with_flights(self.graph, self.entered.flights), self.profile)

    def is_entered(self, places: ArrayLike, reach: Vec = (0.1, 0.7, 0.1)) -> Array:
        cells = self.cells_at(places, reach)
        return (
            np.asarray((cells >= 0) & self.entered.regions[self.regions.of[cells]])
            if len(self.regions.of)
            else cells >= 0
        )

    def detour(self, start: Vec, end: Vec) -> float:
        """The length of the way on foot between two places that are close, or 0 if that is not much further."""
        cells = locate_cells(self.graph.floors, [start, end], snap_reach(self.profile))[0]
        if not self.regions.spread(self.regions.holding(cells[:1]))[self.regions.of[cells[1]]]:
            return np.inf
        length = self.walker.routes(np.array([*start, *end]))[0].length
        return length if length > 3 * np.linalg.norm(np.subtract(end, start)) + _DETOUR else 0.0

    @functools.cached_property
    def _findings(self) -> dict[Survey, Array]:
        return run_surveys(self._compiler, self.document, self._surveys)

    def findings(self, survey: Survey, reach: Vec = (0.1, 0.7, 0.1), built: bool = False) -> Iterator[Finding]:
        """Those within reach of where a player can get to, the largest first. `built` leaves out terrain and plants."""
        rows, summary = self._findings[survey], self.layout.summary
        rows = rows[~np.isin(rows["parts"], summary["owner"][summary["is_apart"] & built]).any(axis=1)]
        rows = rows[self.is_entered(rows["place"], reach)]
        for place, beyond, objects, size in rows[np.argsort(-rows["size"].round(4), kind="stable")].tolist():
            yield Finding(
                as_vec(place), as_vec(beyond), tuple(dict.fromkeys(key for key in objects.tolist() if key)), size
            )
