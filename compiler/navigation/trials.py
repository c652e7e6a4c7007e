"""Plays inputs with the real controller, and remembers what came of each until the map changes where it went."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record, Vec, rows_at
from engine.collision.nearby import Nearby, thread_nearby
from engine.collision.probes import Hull, trace
from engine.collision.sweep import fits
from engine.collision.world import World
from engine.geometry.boxtree import build_tree, first_touching
from engine.geometry.vectors import DOWN, UP, add, along, highest, load, lowest, row, set_row, store, sub
from engine.kernels import helper, kernel
from engine.movement.profile import STEP_SECONDS, STEPS_PER_SECOND, Profile
from engine.movement.quanta import read, write
from engine.movement.room import gather_around, rounded_clear
from engine.movement.slide import ground_below
from engine.movement.state import COMMAND, GROUNDED, QUANTA, STATE, Event
from engine.movement.step import step
from engine.navigation.graph import DROP, FLIGHT, LINK, PAD, RING, TELEPORT, Floors, locate_cells
from engine.navigation.inputs import (
    AIM_PARTS,
    INPUT,
    STEERED,
    STEERED_WAYS,
    USES_AIR_STEP,
    USES_CHI,
    USES_LEAP,
    USES_WALL_KICK,
    USES_WARP,
    aims_of,
)
from engine.navigation.pilot import PILOT, begin_leg, play_link

TRIAL = np.dtype([("place", "<f4", 3), ("input", INPUT)])
OUTCOME = np.dtype([("link", LINK), ("fate", "<i4"), ("box", "<f4", (2, 3))])
"""Nothing outside `box` had any part in it. The link has no cells yet."""
UNTRIED, NOWHERE, LANDED, KILLED, FELL_OUT, FELL_BACK, IN_SIGHT = range(7)
"""Fates. One that fell back was thrown twice by the same pad."""
LOOK = STEERED + STEERED_WAYS
"""A style that plays nothing, and only looks for a clear line to the aim, over as many heights as it has presses."""
LANDING_REACH = (0.1, 0.7, 0.1)

Progress = Callable[[str, int, int], None]
_BATCH = 256
_MOST_REMEMBERED = 1_000_000
_LONGEST, _LONGEST_CARRY = 8 * STEPS_PER_SECOND, 120 * STEPS_PER_SECOND
_LONGEST_APPROACH = STEPS_PER_SECOND // 2
_OPEN_AIR_STEPS = 12
_PAD, _RING, _TELEPORT = Event.PAD.value, Event.RING.value, Event.TELEPORT.value
_USES = np.array(
    [
        (Event.LEAP, USES_LEAP),
        (Event.AIR_STEP, USES_AIR_STEP),
        (Event.CHI, USES_CHI),
        (Event.THROW, USES_WARP),
        (Event.WALL_KICK, USES_WALL_KICK),
    ],
    np.int64,
)


class _Player(NamedTuple):
    state: Array
    blank: Array
    command: Array
    pilot: Array
    no_owners: Array


def trials_of(places: Array, offsets: Array, style: int | Array, presses: int = 0) -> Array:
    trials = np.zeros(len(places), TRIAL)
    trials["place"], trials["input"]["aim"] = places, aims_of(offsets)
    trials["input"]["style"], trials["input"]["presses"] = style, presses
    return trials


def links_of(outcomes: Array, floors: Floors, threads: int = 1) -> Array:
    """Each outcome's link, with the cells that it joins. Where it did not land on one, its target is -1."""
    links = outcomes["link"].copy()
    landed = np.flatnonzero(outcomes["fate"] == LANDED)
    links["source"] = links["target"] = -1
    sources, targets = (locate_cells(floors, links[end][landed], LANDING_REACH, threads)[0] for end in ("start", "end"))
    links["source"][landed], links["target"][landed] = sources, np.where(sources < 0, -1, targets)
    return links


class Trials:
    def __init__(self, world: World, profile: Profile, threads: int = 1, progress: Progress | None = None) -> None:
        self.world, self.profile, self._record, self.threads = world, profile, profile.record(), threads
        self._progress = progress or (lambda stage, done, total: None)
        self._rows: dict[bytes, int] = {}
        self._outcomes = np.zeros(0, OUTCOME)
        self.played = 0
        """How many trials have had to be played."""

    def move_to(self, world: World, changed_boxes: Array) -> None:
        """Goes on in a world that differs from the last only inside some boxes."""
        outcomes = self._outcomes[: len(self._rows)]
        if len(self._rows) > _MOST_REMEMBERED:
            self._rows, self._outcomes = {}, np.zeros(0, OUTCOME)
        elif not np.array_equal(world.tree["low"][:1, 1], self.world.tree["low"][:1, 1]):
            outcomes["fate"][outcomes["fate"] != LANDED] = UNTRIED  # The depth that ends a fall has changed.
        _forget(outcomes, build_tree(changed_boxes))
        self.world = world

    def run(self, trials: Array) -> Array:
        known = self._rows
        rows = np.array([known.setdefault(key, len(known)) for key in trials.view(f"V{TRIAL.itemsize}").tolist()], int)
        if len(known) > len(self._outcomes):
            self._outcomes = np.append(
                self._outcomes.view(np.uint8), np.zeros(len(known) * OUTCOME.itemsize, np.uint8)
            ).view(OUTCOME)
        missing = np.flatnonzero(self._outcomes["fate"][rows] == UNTRIED)
        batches = [missing[first : first + _BATCH] for first in range(0, len(missing), _BATCH)]
        pool = ThreadPoolExecutor(self.threads)
        try:
            played = (pool.map if len(batches) > 1 else map)(self._play, (rows_at(trials, own) for own in batches))
            for done, (batch, outcomes) in enumerate(zip(batches, played), start=1):
                self._outcomes[rows[batch]] = outcomes
                self._progress("movement", done, len(batches))
        finally:
            pool.shutdown(cancel_futures=True)
        self.played += len(missing)
        return rows_at(self._outcomes, rows)

    def _play(self, trials: Array) -> Array:
        outcomes = np.zeros(len(trials), OUTCOME)
        outcomes["link"]["input"] = trials["input"]
        player = _Player(
            np.zeros(1, STATE), np.zeros(1, STATE), np.zeros(1, COMMAND), np.zeros(1, PILOT), np.zeros(0, np.int64)
        )
        _play_all(trials, self.world, self._record, thread_nearby(), player, outcomes)
        return outcomes


@kernel
def _forget(outcomes: Array, changes: Array) -> None:
    for outcome in outcomes:
        if first_touching(changes, row(outcome.box, 0), row(outcome.box, 1)) >= 0:
            outcome.fate = UNTRIED


@helper
def _cover(box: Array, place: Vec, spread: float) -> None:
    set_row(box, 0, lowest(row(box, 0), sub(place, (spread, spread, spread))))
    set_row(box, 1, highest(row(box, 1), add(place, (spread, spread, spread))))


@helper
def _stand(world: World, place: Vec, profile: Record, near: Nearby, player: _Player) -> bool:
    """Puts the player at a place on a cell. A smooth cell may lie a little under the true floor."""
    above = along(place, UP, profile.step_height)
    gather_around(world, above, along(above, DOWN, 2 * profile.step_height), (0.01, 0.01, 0.01), profile, near)
    if not fits(near, place) and fits(near, above):
        place = ground_below(near, above, profile.step_height, profile.floor_normal)[1]
    clear, place = rounded_clear(near, place)
    player.state[0] = player.blank[0]
    state = player.state[0]
    write(state.position, place)
    state.stance, state.footing = GROUNDED, place[1] * QUANTA
    return clear


@helper
def _look(outcome: Record, world: World, profile: Record, near: Nearby, owners: Array) -> int:
    eye = along(load(outcome.link.start), UP, profile.eye_height)
    aim = along(
        along(load(outcome.link.start), load(outcome.link.input.aim), 1 / AIM_PARTS), UP, profile.hull_height / 2
    )
    _cover(outcome.box, aim, 0.0)
    for height in range(outcome.link.input.presses + 1):
        top = max(eye[1], aim[1]) + profile.hull_height * (height - 1) ** 2
        corners = (eye, (eye[0], top, eye[2]), (aim[0], top, aim[2]), aim) if height else (eye, aim, aim, aim)
        _cover(outcome.box, corners[1], 0.0)
        for leg in range(4):
            if leg == (3 if height else 1):
                return IN_SIGHT
            move = sub(corners[leg + 1], corners[leg])
            if trace(world, corners[leg], move, Hull(0.0, 0.0), owners, np.int64(0), near).item >= 0:  # type: ignore[arg-type]
                break
    return NOWHERE


@helper
def _open_air_ahead(state: Record, world: World, profile: Record) -> bool:
    """Whether a player who presses nothing is sure to touch nothing for the next few steps."""
    seconds, position = _OPEN_AIR_STEPS * STEP_SECONDS, read(state.position)
    end = along(position, read(state.velocity), seconds)
    swerve = max(profile.air_acceleration, profile.carried_acceleration) * seconds**2 + 0.05
    wide, fall = profile.hull_radius + swerve, max(profile.gravity, profile.leap_gravity) * seconds**2 + 0.05
    low, high = (
        sub(lowest(position, end), (wide, fall, wide)),
        add(highest(position, end), (wide, profile.hull_height + 0.05, wide)),
    )
    return first_touching(world.tree, low, high) < 0


@helper
def _play(outcome: Record, world: World, profile: Record, near: Nearby, player: _Player) -> int:
    state, command, pilot, pad, clear_steps = player.state[0], player.command[0], player.pilot[0], 0, 0
    # With the tree's root alone, a step finds nothing near without looking.
    open_air = World(world.convexes, world.planes, world.triangles, world.effects, world.tree[:1])
    begin_leg(pilot, np.int64(0))  # type: ignore[arg-type]
    while not play_link(outcome.link, pilot, state, profile, command):
        if command.buttons:  # A press looks ahead for the ground.
            _cover(outcome.box, along(read(state.position), read(state.velocity), profile.jump_buffer), 0.2)
        if command.buttons or state.fuse or state.stance == GROUNDED:
            clear_steps = 0
        elif clear_steps <= 0 and pilot.steps % 4 == 0 and _open_air_ahead(state, world, profile):
            clear_steps = _OPEN_AIR_STEPS
        step(state, command, open_air if clear_steps > 0 else world, profile, near)
        clear_steps -= 1
        _cover(outcome.box, read(state.position), 0.0)
        if state.fuse:
            _cover(outcome.box, read(state.grenade_position), profile.hull_height * 1.0)
        if state.dead:
            return KILLED
        if state.touching:
            _cover(outcome.box, load(world.effects[state.touching - 1].target), profile.hull_height * 1.0)
        if state.events & _PAD:
            if state.touching == pad:
                return FELL_BACK
            pad = state.touching + 0
        if (
            state.velocity[1] < 0
            and not state.fuse
            and read(state.position)[1] < world.tree[0].low[1] - 2 * profile.hull_height
        ):
            return FELL_OUT
        limit = _LONGEST_CARRY if pilot.events & (_PAD | _RING) else _LONGEST
        is_blocked = (
            outcome.link.input.style and not (pilot.let_go or pilot.pressed) and pilot.steps > _LONGEST_APPROACH
        )
        if pilot.steps > limit or is_blocked or (state.stance == GROUNDED and state.jump_buffer):
            return NOWHERE
    return LANDED


@kernel
def _play_all(trials: Array, world: World, profile: Record, near: Nearby, player: _Player, outcomes: Array) -> None:
    for index in range(len(trials)):
        outcome, link, place = outcomes[index], outcomes[index].link, load(trials[index].place)
        for side in range(2):
            set_row(outcome.box, side, place)
        store(link.start, place)
        outcome.fate = NOWHERE
        if link.input.style == LOOK:
            outcome.fate = _look(outcome, world, profile, near, player.no_owners)
        elif _stand(world, place, profile, near, player):
            store(link.start, read(player.state[0].position))
            outcome.fate = _play(outcome, world, profile, near, player)
            events = player.pilot[0].events
            link.kind = TELEPORT if events & _TELEPORT else RING if events & _RING else PAD if events & _PAD else DROP
            if link.input.presses and link.kind == DROP:
                link.kind = FLIGHT
            for use in range(len(_USES)):
                link.moves |= _USES[use, 1] if events & _USES[use, 0] else 0
            link.seconds = (player.pilot[0].steps - 1) * STEP_SECONDS
            store(link.end, read(player.state[0].position))
        wide, tall = 2 * profile.hull_radius + 0.5, 2 * profile.step_height + 0.5
        set_row(outcome.box, 0, sub(row(outcome.box, 0), (wide, tall, wide)))
        set_row(outcome.box, 1, add(row(outcome.box, 1), (wide, tall + profile.hull_height, wide)))
