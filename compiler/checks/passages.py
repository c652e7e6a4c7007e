"""Openings that look as if a player would fit through, and are just too narrow or too low."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from compiler.checks.problem import Problem
from compiler.checks.subject import Subject
from compiler.checks.survey import Site, Survey, findings_of
from compiler.navigation.ledges import cut_ledges
from engine.arrays import Array, as_vec, place_name, unit
from engine.collision.probes import Hull
from engine.navigation.graph import locate_cells
from engine.navigation.rims import middles_of, outwards_of

_NEARLY = 0.7
"""The least share of the hull's width or height that counts as just too little."""
_DEEPEST = 5.0
_LIFT = np.array([0, 0.05, 0])


def _let_through(site: Site, places: Array, ways: Array, smaller: Hull) -> tuple[Array, Array, Array, Array]:
    """Where a smaller hull gets well past what stops the real one: those places, their ways, how far, and what."""
    stops = site.solid.probe(places + _LIFT, ways * site.hull.radius, site.hull)
    passes = site.solid.probe(places + _LIFT, ways * 2.5 * site.hull.radius, smaller)["item"] < 0
    places, ways, stops = (own[passes & (stops["item"] >= 0)] for own in (places, ways, stops))
    return (
        places,
        ways,
        site.solid.probe(places + _LIFT, ways * _DEEPEST, smaller)["fraction"] * _DEEPEST,
        stops["item"],
    )


def _least_room(site: Site, places: Array, ways: Array, across: Array) -> tuple[Array, Array, Array]:
    """Along each way: the least distance between the solids on either side, and their parts."""
    stations = places[:, None] + ways[:, None] * np.linspace(0, 2.5 * site.hull.radius, 21)[:, None]
    middles, reach = stations + (0, site.hull.height / 2, 0), 2 * site.hull.height
    near, far = (site.solid.probe(middles, side * across[:, None] * reach) for side in (1, -1))
    rooms = (near["fraction"] + far["fraction"]) * reach + 0.004
    least = np.arange(len(rooms)), rooms.argmin(axis=1)
    return rooms[least], near["item"][least], far["item"][least]


def too_low(site: Site) -> Array:
    rims = cut_ledges(
        site.ledges[np.abs(site.ledges["end"] - site.ledges["start"]).max(axis=1, initial=0) > 0.1], site.hull.radius
    )
    crouched = Hull(site.hull.radius * 0.98, site.hull.height * _NEARLY)
    places, ways, depths, parts = _let_through(site, middles_of(rims), outwards_of(rims), crouched)
    heights = _least_room(site, places, ways, np.array([[0.0, 1.0, 0.0]]))[0]
    return findings_of(heights < site.hull.height + 0.01, places, parts, -1, heights, places + ways * depths[:, None])


def too_narrow(site: Site) -> Array:
    """Such an opening leaves a notch in the floor, between two rims that turn toward each other."""
    rims, outwards = site.ledges, outwards_of(site.ledges)
    gaps, following = KDTree(rims["start"]).query(rims["end"], distance_upper_bound=0.2)
    first = np.flatnonzero(np.isfinite(gaps))
    first = first[np.cross(outwards[first], outwards[following[first]])[:, 1] > 0.3]
    places, ways = (
        (rims["end"][first] + rims["start"][following[first]].astype(float)) / 2,
        unit(outwards[first] + outwards[following[first]]),
    )
    places, ways, depths, _ = _let_through(
        site, places - ways * 0.02, ways, Hull(site.hull.radius * _NEARLY, site.hull.height * 0.95)
    )
    widths, left, right = _least_room(site, places, ways, ways[:, ::-1] * (1, 0, -1))
    return findings_of(
        widths < 2 * site.hull.radius + 0.01, places, left, right, widths, places + ways * depths[:, None]
    )


SURVEYS = (too_low, too_narrow)


def _check(subject: Subject, survey: Survey, code: str, measure: str, needed: float) -> Iterator[Problem]:
    told: list[Array] = []
    for place, beyond, objects, size in subject.findings(survey):
        stations = np.linspace(place, beyond, 21)[
            np.linalg.norm(np.linspace(place, beyond, 21) - place, axis=1) > subject.hull.radius
        ]
        cells, floors = locate_cells(subject.graph.floors, stations, (0.05, subject.profile.step_height, 0.05))
        if not (cells >= 0).any() or any(np.linalg.norm(np.subtract(place, other)) < 1.5 for other in told):
            continue
        if subject.regions.areas[subject.regions.of[cells[cells >= 0][0]]] > 1 and (
            detour := subject.detour(place, other_side := as_vec(floors[cells >= 0][0]))
        ):
            told += [np.array(place), np.array(other_side)]
            around = f"The way round is {detour:.0f} m." if np.isfinite(detour) else "There is no other way on foot."
            opening = f"The opening at {place_name(place)} is {size:.2f} m {measure}"
            message = f"{opening}, and a player needs {needed:g} m. {around}"
            is_only_way = (
                not np.isfinite(detour)
                and subject.on_foot[0][subject.regions.of[subject.cells_at([place, other_side])]].sum() == 1
            )
            yield Problem(
                code, "warning" if is_only_way else "note", message, place, objects, trail=(place, other_side)
            )


def check(subject: Subject) -> Iterator[Problem]:
    yield from _check(subject, too_low, "too-low", "high", subject.profile.hull_height)
    yield from _check(subject, too_narrow, "too-narrow", "wide", subject.profile.hull_width)
