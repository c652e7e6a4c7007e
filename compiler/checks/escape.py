"""A chain of moves that falls for ever, or ends outside the map's bounds. They are sampled: some may be missed."""

from collections.abc import Callable, Iterator

import numpy as np

from compiler.checks.problem import Problem, kill_volume_fix
from compiler.checks.subject import Subject
from compiler.markers import zones_of
from compiler.navigation.ledges import TAKE_OFF_INSET, creep_off, inside_edges
from compiler.navigation.manoeuvres import manoeuvres_of
from compiler.navigation.trials import FELL_OUT, LANDED, trials_of
from compiler.trails import trail_of
from engine.arrays import Array, Vec, as_vec, firsts_of, joined_rows, place_name, rows_at
from engine.collision.world import solid_bounds
from engine.limits import EXTENT
from engine.navigation.following import follow
from engine.navigation.graph import LINK, cell_centres
from engine.navigation.inputs import HIGH_ARC, MOVES
from engine.navigation.rims import VOID, WALL, middles_of, outwards_of

_WAYS = np.array([(np.cos(turn), 0, np.sin(turn)) for turn in np.arange(12) * np.pi / 6])
_MOST_EDGES, _MOST_WAIVED, _SAME_ESCAPE = 400, 50, 8.0
_Trail = tuple[Vec, ...]
_KILL_LEAPS = 20
"""How far past the map a kill volume must go, for no chain of moves to clear it."""


def _flights_outward(subject: Subject, rims: Array) -> Array:
    """In each direction, as far and as high as can be flown from the outermost and the highest places."""
    places, prover, found = middles_of(rims), subject.prover, []
    is_open = rims["kind"] != WALL
    scores = [
        places @ _WAYS.T + (places[:, 1] * lift + 1000.0 * is_open * bias)[:, None]
        for lift in (0.1, 2)
        for bias in (0, 1)
    ]
    chosen, ways = np.concatenate([score.argmax(axis=0) for score in scores]), np.tile(_WAYS, (len(scores), 1))
    starts = inside_edges(subject.graph.floors, places[chosen], outwards_of(rims[chosen]), TAKE_OFF_INSET)[1]
    for manoeuvre in manoeuvres_of(subject.profile, MOVES):
        for share in (0.0, 0.9) if manoeuvre.style == HIGH_ARC else (0.0,):
            offsets = ways * manoeuvre.reach * (1 - share) + (0, manoeuvre.lift * share, 0)
            found.append(prover.trials.run(trials_of(starts, offsets, manoeuvre.style, manoeuvre.presses)))
    return joined_rows(*found)


def _is_outside(subject: Subject, bounds: list[Array], places: Array) -> Array:
    middles, slack = np.add(places, (0, subject.hull.height / 2, 0)), 2 * subject.hull.radius
    return np.asarray(np.all([(own[:, :3] @ middles.T - own[:, 3:]).max(axis=0) > slack for own in bounds], axis=0))


def _soonest(subject: Subject, links: Array) -> tuple[Array, _Trail]:
    """The link that needs least and is nearest to a spawn, and the way from that spawn through it."""
    spawns = np.array([place for place, _ in subject.starts])
    distances = np.linalg.norm(links["start"][:, None] - spawns, axis=2)
    is_walked_to = subject.on_foot[0][subject.regions.of[subject.cells_at(links["start"])]]
    best = np.lexsort((distances.min(axis=1), links["moves"], ~is_walked_to))[0]
    link, router = links[best : best + 1], subject.walker if is_walked_to[best] else subject.flier
    for spawn in spawns[np.argsort(distances[best])]:
        if run := follow(subject.controller, router, as_vec(spawn), as_vec(link["start"][0]), link[link["kind"] > 0]):
            return link[0], tuple(map(as_vec, trail_of(run.states, subject.layout)[0].round(2)))
    return link[0], ()


def _moves_in(link: Array) -> str:
    names = [move.replace("-", " ") for bit, move in enumerate(MOVES) if link["moves"] >> bit & 1]
    return f" with {', '.join(names[:-1])}{' and ' * (len(names) > 1)}{names[-1]}" if names else ""


def _up_to_one_not_waived(
    subject: Subject, links: Array, told: Callable[[Array, _Trail], Problem]
) -> Iterator[Problem]:
    """An open map has any number of escapes, so the next is shown only when the one before is dealt with."""
    for _ in range(_MOST_WAIVED):
        if not len(links):
            return
        link, trail = _soonest(subject, links)
        yield (problem := told(link, trail))
        if not any(own.position and problem.is_covered_by(own) for own in subject.document.settings.waivers):
            return
        links = links[np.linalg.norm(links["start"] - link["start"], axis=1) > _SAME_ESCAPE]


def _falls(subject: Subject, links: Array) -> Iterator[Problem]:
    def fall_from(link: Array, trail: _Trail) -> Problem:
        (low, high), profile = solid_bounds(subject.world), subject.profile  # type: ignore[misc]
        margin = _KILL_LEAPS * profile.leap_speed * profile.leap_seconds
        floor = np.array([low - (margin, 12, margin), (high[0] + margin, low[1] - 2, high[2] + margin)])
        fix = kill_volume_fix("Add a kill volume under the map", floor.round().clip(-EXTENT, EXTENT), locked=True)
        message = f"A player can leave the map from {place_name(link['start'])}{_moves_in(link)}, and fall for ever."
        return Problem("escape", "warning", message, as_vec(link["start"]), (), fix, trail)

    return _up_to_one_not_waived(subject, links, fall_from)


def check(subject: Subject) -> Iterator[Problem]:
    graph, is_entered = subject.graph, subject.entered.regions[subject.regions.of]
    rims = rows_at(graph.rims, np.flatnonzero(is_entered[graph.rims["cell"]]))
    if not subject.spawn_cells or not len(rims):
        return
    edges = rims[rims["kind"] == VOID]
    edges = edges[firsts_of(middles_of(edges) // 4)]
    walked = creep_off(edges[:: len(edges) // _MOST_EDGES + 1], graph.floors, subject.prover.trials)
    outcomes = joined_rows(walked, _flights_outward(subject, rims))
    yield from _falls(subject, outcomes["link"][outcomes["fate"] == FELL_OUT])
    if not (bounds := [np.array(zone.planes) for zone in zones_of(subject.document) if zone.kind == "bounds"]):
        return
    centres = cell_centres(graph.floors)[is_entered]
    standing = np.zeros(len(outside := centres[_is_outside(subject, bounds, centres)]), LINK)
    standing["start"] = standing["end"] = outside
    flown = outcomes["link"][outcomes["fate"] == LANDED]
    flown = flown[_is_outside(subject, bounds, flown["end"])]

    def outside_at(link: Array, trail: _Trail) -> Problem:
        message = f"A player can get to {place_name(link['end'])}, which is outside the bounds."
        return Problem("escape", "warning", message, as_vec(link["end"]), trail=trail)

    yield from _up_to_one_not_waived(subject, standing if len(standing) else flown, outside_at)
