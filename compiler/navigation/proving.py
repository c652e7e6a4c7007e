"""Finds the links that need an ability, by playing a few manoeuvres from each take-off with the real controller.

A take-off is the foot of a drop, to climb it again, or an edge of the floor, to fly outward. They are samples, so a
link that is found is certain, and one that is not found may still exist.
"""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.spatial import KDTree

from compiler.navigation.ledges import LANDING_REACH, Trial, ledge_tries, new_trial, stand_at
from compiler.navigation.portals import join_edges
from engine.arrays import Array, Record
from engine.collision.nearby import SKIN, Nearby, new_nearby
from engine.collision.sweep import fits
from engine.collision.world import World
from engine.geometry.vectors import UP, along, load, store
from engine.kernels import helper, kernel
from engine.movement.profile import STEP_SECONDS, STEPS_PER_SECOND, Profile
from engine.movement.quanta import read, yaw_toward
from engine.movement.room import gather_around
from engine.movement.state import FULL_TILT, GROUNDED, JUMP, TURN
from engine.movement.step import step
from engine.navigation.flights import FLIGHT, INPUT, KINDS, MOVES, with_flights
from engine.navigation.graph import DROP, Floors, Graph, locate
from engine.navigation.regions import cell_centres, regions_of

_TAKE_OFF = np.dtype([("source", "<i8"), ("place", "<f8", 3), ("heading", "<f8", 3), ("rise", "<f8")])
"""`rise` is the height to climb, or 0 to fly outward."""
_MANOEUVRE = np.dtype([("input", INPUT), ("kind", "<i4"), ("needs", "<i4"), ("climbs", "<f8")])
"""`needs` has a bit for each move. `climbs` is the most that it could, or 0 if it flies outward."""
_NEIGHBOURHOOD = (3.0, 1.0, 3.0)
_HEADINGS = 8
_LONGEST_FLIGHT = 8 * STEPS_PER_SECOND
_BATCH = 64
_LARGE_MAP_CELLS = 30_000
_NEARBY = 40.0
_ONCE_HIGH_ENOUGH = _LONGEST_FLIGHT


def _manoeuvres(profile: Profile) -> Iterator[tuple[str, float, float, float, float, float]]:
    """The kind, the pitch, when to jump, the tilt and from when, and how high it climbs. The plainer come first."""
    leap, chi, fuse = profile.leap_seconds, profile.chi_speed / profile.gravity, profile.grenade_fuse + 2 * STEP_SECONDS
    heights = (
        ("leap", "air-step", leap / 2, profile.leap_height),
        ("chi", "chi and air-step", chi, profile.chi_speed * chi / 2),
        ("warp", "warp and air-step", fuse, profile.grenade_speed * fuse + profile.hull_height),
    )
    for plain, stepped, top, height in heights:
        yield plain, 90, 0, 0.25, _ONCE_HIGH_ENOUGH, height + profile.step_height
        yield stepped, 90, top, 0.25, _ONCE_HIGH_ENOUGH, height + profile.air_step_height + profile.step_height
    yield from (("leap", 0, 0, tilt, 0, 0) for tilt in (0.25, 0.45, 0.7, 1))
    yield from (("air-step", 0, share * leap, tilt, 0, 0) for share, tilt in ((0.5, 0.5), (0.9, 1)))
    yield from (("chi", pitch, 0, tilt, 0, 0) for pitch, tilt in ((75, 0), (45, 1), (20, 0)))
    yield "chi and air-step", 45, 1.3 * chi, 1, 0, 0
    yield from (("warp", pitch, 0, 0, 0, 0) for pitch in (55, 25))


def _table_of(profile: Profile, moves: Collection[str]) -> Array:
    def steps(seconds: float) -> int:
        return min(round(seconds * STEPS_PER_SECOND), _LONGEST_FLIGHT)

    rows = [
        (
            (KINDS[name].button, round(pitch / 360 * TURN), steps(jump), round(tilt * FULL_TILT), steps(since), 0, 0),
            list(KINDS).index(name),
            sum(1 << MOVES.index(move) for move in KINDS[name].moves),
            climbs,
        )
        for name, pitch, jump, tilt, since, climbs in _manoeuvres(profile)
        if KINDS[name].moves.issubset(moves)
    ]
    return np.array(rows, _MANOEUVRE)


def _take_offs(source: Array, place: Array, heading: Array, rise: Array | float, regions: Array) -> Array:
    """The first in each neighbourhood, for each heading, height and region."""
    rows, level = np.zeros(len(source), _TAKE_OFF), heading * (1, 0, 1)
    lengths = np.linalg.norm(level, axis=1, keepdims=True)
    rows["source"], rows["place"], rows["heading"], rows["rise"] = source, place, level / lengths.clip(1e-9), rise
    sector = np.rint(np.arctan2(level[:, 0], level[:, 2]) / (2 * np.pi) * _HEADINGS) % _HEADINGS
    keys = np.column_stack([place // _NEIGHBOURHOOD, sector, np.rint(rows["rise"]), regions[source]]).astype(np.int64)
    usable = np.flatnonzero(lengths[:, 0] > 1e-4)
    codes = keys[usable] @ np.array([1, 100_003, 10_000_000_019, 1_000_000_000_039, 8_000_000_000_371, 2**53 + 5])
    chosen: Array = rows[usable[np.unique(codes, return_index=True)[1]]]
    return chosen


class Prover:
    def __init__(
        self,
        graph: Graph,
        world: World,
        profile: Profile,
        threads: int = 1,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        self.graph, self._world, self._profile, self._threads = graph, world, profile, threads
        self._progress = progress or (lambda stage, done, total: None)

    def _take_offs_in(self, cells: Array) -> Array:
        floors, regions = self.graph.floors, regions_of(self.graph)
        corners = np.flatnonzero(np.repeat(cells, floors.cells["end"] - floors.cells["first"]))
        edges = ledge_tries(join_edges(floors, corners, self._profile.step_height)[1], 3.0)
        edges = edges[np.argsort(-np.linalg.norm(edges["end"] - edges["start"], axis=1), kind="stable")]
        outward = np.cross((edges["end"] - edges["start"]).astype(float), UP)
        drops = self.graph.links[(self.graph.links["kind"] == DROP) & cells[self.graph.links["target"]]]
        drops = drops[drops["start"][:, 1] - drops["end"][:, 1] > self._profile.step_height / 2]
        back = drops["start"].astype(float) - drops["end"]
        return np.concatenate(
            [
                _take_offs(edges["source"], (edges["start"] + edges["end"].astype(float)) / 2, outward, 0.0, regions),
                _take_offs(drops["target"], drops["end"], back, back[:, 1], regions),
            ]
        )

    def settled(self, doubts: Callable[[Graph], Array], moves: Collection[str] = MOVES) -> Graph:
        """The graph with its flights. `doubts` gives the places that a graph fails to join.

        A large map takes minutes to prove whole, so walking is tried first, and then flights near those places.
        """
        graph = self.graph
        if len(graph.floors.cells) > _LARGE_MAP_CELLS:
            if not len(places := doubts(graph)):
                return graph
            is_near = KDTree(places).query(cell_centres(graph.floors), distance_upper_bound=_NEARBY)[0] < _NEARBY
            if not len(doubts(graph := with_flights(graph, self.flights(moves, is_near)))):
                return graph
        return with_flights(self.graph, self.flights(moves))

    def flights(self, moves: Collection[str] = MOVES, cells: Array | None = None) -> Array:
        """From everywhere or, more thoroughly, from the cells that a mask picks: there, walls are flown at too."""
        table, record = _table_of(self._profile, moves), self._profile.record()
        if not len(table) or not len(self.graph.floors.cells):
            return np.zeros(0, FLIGHT)
        chosen = self._take_offs_in(np.ones(len(self.graph.floors.cells), bool) if cells is None else cells)

        def prove(first: int) -> Array:
            batch, found = chosen[first : first + _BATCH], np.zeros(_BATCH * len(table), FLIGHT)
            given = self.graph.floors, self._world, record, new_nearby(), new_trial(self._world)
            return found[: _prove(batch, table, cells is not None, *given, found)].copy()

        pool, firsts, found = ThreadPoolExecutor(self._threads), range(0, len(chosen), _BATCH), [np.zeros(0, FLIGHT)]
        try:
            for done, flights in enumerate(pool.map(prove, firsts), start=1):
                found.append(flights)
                self._progress("movement", done, len(firsts))
        finally:
            pool.shutdown(cancel_futures=True)
        return np.concatenate(found)


@helper
def _fly(
    given: Record, height: float, world: World, profile: Record, near: Nearby, state: Record, command: Record
) -> bool:
    """Whether it lands alive. Fills in the input's steps, and the step at which a climb came to `height`."""
    command.yaw, command.pitch = given.yaw, given.pitch
    for number in range(_LONGEST_FLIGHT):
        y = read(state.position)[1]
        if y >= height and given.tilt_from == _ONCE_HIGH_ENOUGH:
            given.tilt_from = number
        command.forward = given.tilt if number >= given.tilt_from else 0
        command.buttons = given.button if number == 0 else JUMP if number == given.jump_at else 0
        step(state, command, world, profile, near)
        if state.dead or y < world.tree[0].low[1] - 1:
            break
        if state.stance == GROUNDED and not state.fuse and not state.touching:
            given.steps = number + 1
            return bool(number > given.jump_at)  # Otherwise a plainer manoeuvre does the same.
    return False


@helper
def _faces_a_wall(take_off: Record, world: World, profile: Record, near: Nearby) -> bool:
    past = along(along(load(take_off.place), load(take_off.heading), 0.05), UP, profile.step_height)
    gather_around(world, past, past, (SKIN, SKIN, SKIN), profile, near)
    return not fits(near, past)


@kernel
def _prove(
    take_offs: Array,
    table: Array,
    at_walls: bool,
    floors: Floors,
    world: World,
    profile: Record,
    near: Nearby,
    trial: Trial,
    found: Array,
) -> int:
    count = 0
    for take_off in take_offs:
        if take_off.rise == 0 and not at_walls and _faces_a_wall(take_off, world, profile, near):
            continue
        place, heading, first, climbed = load(take_off.place), load(take_off.heading), count, 0
        for manoeuvre in table:
            is_for_it = manoeuvre.climbs >= take_off.rise if take_off.rise else manoeuvre.climbs == 0
            if not is_for_it or climbed & manoeuvre.needs or not stand_at(world, place, heading, profile, near, trial):
                continue
            flight, state = found[count], trial.state[0]
            given, link, start = flight.input, flight.link, read(state.position)
            given.button, given.pitch, given.jump_at = (
                manoeuvre.input.button,
                manoeuvre.input.pitch,
                manoeuvre.input.jump_at,
            )
            given.tilt, given.tilt_from, given.yaw = (
                manoeuvre.input.tilt,
                manoeuvre.input.tilt_from,
                yaw_toward(heading),
            )
            for axis in range(3):
                flight.position[axis] = state.position[axis]
            if not _fly(
                given, place[1] + take_off.rise - profile.step_height, world, profile, near, state, trial.command[0]
            ):
                continue
            target = locate(floors, read(state.position), LANDING_REACH)[0]
            is_new = target >= 0 and target != take_off.source
            for earlier in range(first, count):
                is_new = is_new and (found[earlier].link.target, found[earlier].link.kind) != (target, manoeuvre.kind)
            if is_new:
                link.source, link.target, link.kind, link.seconds = (
                    take_off.source,
                    target,
                    manoeuvre.kind,
                    given.steps * STEP_SECONDS,
                )
                store(link.start, start)
                store(link.end, read(state.position))
                is_up = take_off.rise > 0 and link.end[1] > place[1] + take_off.rise - profile.step_height
                climbed |= manoeuvre.needs if is_up and not given.jump_at else 0  # Its air step would add nothing.
                count += 1
    return count
