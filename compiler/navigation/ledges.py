"""Finds where walking off an unjoined edge leads: down, over a kerb, or through a pad, rings or a teleporter.

A wall and a clear fall are settled by the controller's own sweeps. Everything else is played out step by step.
"""

import numpy as np

from compiler.navigation.trials import FELL_BACK, LANDED, LANDING_REACH, Trials, links_of, trials_of
from engine.arrays import Array, Record, Vec, firsts_of, joined_rows, ranges, rows_at
from engine.collision.effects import KILL, SOLID
from engine.collision.nearby import SKIN, Nearby, thread_nearby
from engine.collision.sweep import fits, sweep, touched_effect
from engine.collision.world import World
from engine.geometry.vectors import DOWN, UP, along, cross, load, normalised, scale, store, sub
from engine.kernels import helper, kernel
from engine.movement.profile import Profile
from engine.movement.room import gather_around
from engine.movement.slide import ground_below
from engine.navigation.graph import DROP, LINK, PAD, Floors, locate_cells
from engine.navigation.inputs import CREEP, STEERED, STEERED_WAYS
from engine.navigation.rims import DEADLY, FALL, RIM, UNEVEN, VOID, WALL, middles_of, outwards_of

_SHORT_LEDGE = 0.25
_SPACING = 6.0
"""The longest rim."""
_PAST_EDGE = 0.04
TAKE_OFF_INSET, LEAST_INSET = 0.15, 0.02
_SHORT_THROW = 4.0
_STEERED_SIDES = 4


def cut_ledges(ledges: Array, spacing: float = _SPACING) -> Array:
    """Each rim in equal pieces."""
    spans = ledges["end"] - ledges["start"]
    counts = np.ceil(np.linalg.norm(spans, axis=1) / spacing).astype(np.int64)
    rims, pieces = np.zeros(counts.sum(), RIM), np.repeat(spans / counts[:, None], counts, axis=0)
    rims["cell"] = np.repeat(ledges["cell"], counts)
    rims["start"] = np.repeat(ledges["start"], counts, axis=0) + pieces * ranges(0 * counts, counts)[:, None]
    rims["end"] = rims["start"] + pieces
    return rims


def look_over(ledges: Array, world: World, profile: Profile) -> tuple[Array, Array]:
    """The rims of some ledges, and a link down from each that has a clear fall, with no target yet.

    Most ledges are the short chords of rounded corners. Those are kept only where they add a heading or a kind.
    """
    rims = cut_ledges(ledges)
    landings = np.empty((len(rims), 3))
    _look_over_all(rims, world, profile.record(), thread_nearby(), landings)
    sizes = np.abs(rims["end"] - rims["start"]).max(axis=1, initial=0)
    order = np.argsort(-sizes, kind="stable")
    rims, landings, is_short = rows_at(rims, order), rows_at(landings, order), sizes[order] < _SHORT_LEDGE
    middles, outwards = middles_of(rims), outwards_of(rims)
    quarters = np.rint(np.arctan2(outwards[:, 0], outwards[:, 2]) / (np.pi / 2)) % 4
    is_kept = ~is_short
    is_kept[firsts_of(middles // (1.5, 0.5, 1.5), quarters, rims["kind"], landings[:, 1] // 1)] = True
    falls = np.flatnonzero(is_kept & (rims["kind"] == FALL))
    drops = np.zeros(len(falls), LINK)
    drops["source"], drops["target"], drops["kind"] = rims["cell"][falls], -1, DROP
    drops["start"], drops["end"] = middles[falls], landings[falls]
    drops["seconds"] = np.sqrt(2 * (middles[falls, 1] - landings[falls, 1]).clip(0) / profile.gravity)
    return rows_at(rims, np.flatnonzero(is_kept)), drops


def landed(drops: Array, floors: Floors) -> Array:
    """Those that end on another cell, with that cell."""
    drops["target"] = locate_cells(floors, drops["end"], LANDING_REACH)[0]
    return _joining(drops)


def _joining(links: Array) -> Array:
    return rows_at(links, np.flatnonzero((links["target"] >= 0) & (links["target"] != links["source"])))


def inside_edges(floors: Floors, edges: Array, outwards: Array, depth: float, threads: int = 1) -> tuple[Array, Array]:
    """Cells and places some way in from the floor's edge. Where the floor is too narrow: -1, and just inside."""
    cells, places = locate_cells(floors, edges - outwards * depth, (0.005, 0.1 + depth, 0.005), threads)
    return cells, np.where(cells[:, None] >= 0, places, edges - outwards * LEAST_INSET)


def creep_off(rims: Array, floors: Floors, trials: Trials, style: int | Array = CREEP) -> Array:
    edges, outwards = middles_of(rims), outwards_of(rims)
    starts = inside_edges(floors, edges, outwards, TAKE_OFF_INSET, trials.threads)[1]
    return trials.run(trials_of(starts, (edges + outwards * 2 * _PAST_EDGE - starts) * (1, 0, 1), style))


def played_links(rims: Array, floors: Floors, trials: Trials) -> Array:
    """The links from the rims that a look could not settle."""
    rims = rows_at(rims, np.flatnonzero(rims["kind"] == UNEVEN))
    outcomes = creep_off(rims, floors, trials)
    # A pad that throws straight up expects the player to steer off it. A few of its many sides are enough to try.
    thrown = np.linalg.norm((outcomes["link"]["end"] - outcomes["link"]["start"])[:, ::2], axis=1)
    is_lost = (outcomes["fate"] != LANDED) | (thrown < _SHORT_THROW)
    sides = rims[((outcomes["link"]["kind"] == PAD) & is_lost) | (outcomes["fate"] == FELL_BACK)]
    sides = sides[firsts_of(middles_of(sides) // _SHORT_THROW, most=_STEERED_SIDES)]
    ways = np.tile(STEERED + np.arange(STEERED_WAYS), len(sides))
    steered = creep_off(np.repeat(sides, STEERED_WAYS), floors, trials, ways)
    return _joining(links_of(joined_rows(outcomes, steered), floors, trials.threads))


@helper
def _look_over(world: World, edge: Vec, outward: Vec, profile: Record, near: Nearby) -> tuple[int, Vec]:
    past, radius = along(edge, outward, _PAST_EDGE), profile.hull_radius
    raised, ahead = along(past, UP, profile.step_height), scale(outward, radius)
    gather_around(world, past, along(raised, outward, radius), (SKIN, SKIN, SKIN), profile, near)
    if not fits(near, past):
        if not fits(near, raised):
            return WALL, past
        over = along(raised, ahead, sweep(near, raised, ahead).fraction)
        kerb, _ = ground_below(near, over, profile.step_height, profile.floor_normal)
        return (UNEVEN if kerb else WALL), past
    depth = past[1] - world.tree[0].low[1] + profile.hull_height
    gather_around(world, past, along(past, DOWN, depth), (SKIN, SKIN, SKIN), profile, near)
    hit = sweep(near, past, scale(DOWN, depth))
    fall = depth * hit.fraction
    effect = touched_effect(near, past, scale(DOWN, fall), np.int64(SOLID))  # type: ignore[arg-type]
    if effect != SOLID:
        return (DEADLY if world.effects[effect].kind == KILL else UNEVEN), past
    if hit.fraction == 1.0:
        return VOID, past
    return (FALL if hit.normal[1] >= profile.floor_normal else UNEVEN), along(past, DOWN, fall)


@kernel
def _look_over_all(rims: Array, world: World, profile: Record, near: Nearby, landings: Array) -> None:
    for index in range(len(rims)):
        rim = rims[index]
        span = sub(load(rim.end), load(rim.start))
        rim.kind, landing = _look_over(
            world, along(load(rim.start), span, 0.5), normalised(cross(span, UP)), profile, near
        )
        store(landings[index], landing)
