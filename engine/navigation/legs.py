"""Turns a route into legs that a runner can keep to."""

import numpy as np

from engine.arrays import Array, ranges, unit
from engine.navigation.graph import LINK, WALK, Floors, locate_cells
from engine.navigation.rims import outwards_of

LEG = np.dtype([("link", LINK), ("place", "<f8", 3), ("stops", "<i8"), ("swing", "<f8")])
"""A short straight run, or a link, that ends at `place`. The first leg is only the start.

`swing` is how wide of it a runner may go.
"""
STRIDE = 0.6
"""The longest run."""
_CLEARANCE = 0.25
_LEAST_SWING, _MOST_SWING = 0.01, 0.12
_COMPASS = np.array([(np.cos(turn), 0, np.sin(turn)) for turn in np.arange(8) * np.pi / 4])


def _squared_to_steps(floors: Floors, links: Array, places: Array) -> tuple[Array, Array]:
    """A route that would graze the edge of a step crosses it squarely instead."""
    target, across = floors.cells[links["target"]], outwards_of(links) * (links["kind"] == WALK)[:, None]
    beyond = target["base"] + target["slope_x"] * places[:, 0] + target["slope_z"] * places[:, 2]
    ways = unit(np.diff(places * (1, 0, 1), axis=0, prepend=places[:1], append=places[-1:]))
    squareness = np.minimum((ways[:-1] * across).sum(axis=1), (ways[1:] * across).sum(axis=1))
    grazes = across.any(axis=1) & (np.abs(beyond - places[:, 1]) > 0.02) & (squareness < 0.5)
    source = np.repeat(np.arange(len(places)), 1 + grazes)
    is_second, squared = np.diff(source, prepend=-1) == 0, places[source]
    squared[is_second, 1] = beyond[grazes]
    shifted = squared + across[source] * (grazes[source] * np.where(is_second, 1, -1) * _CLEARANCE / 2)[:, None]
    has_floor = locate_cells(floors, shifted, (0.005, _CLEARANCE / 2, 0.005))[0] >= 0
    return links[source], np.where(has_floor[:, None], shifted, squared)


def _subdivided(links: Array, places: Array) -> tuple[Array, Array]:
    lengths = np.linalg.norm(np.diff(places, axis=0, prepend=places[:1]), axis=1)
    counts = np.where(links["kind"] == WALK, np.ceil(lengths / STRIDE), 1).clip(1).astype(np.int64)
    source = np.repeat(np.arange(len(places)), counts)
    left = (counts[source] - 1 - ranges(np.zeros_like(counts), counts)) / counts[source]
    own = links[source]
    own[left > 0] = np.zeros(1, LINK)
    return own, places[source] + (places[(source - 1).clip(0)] - places[source]) * left[:, None]


def _eased_from_edges(floors: Floors, places: Array, step_height: float) -> Array:
    """Places moved away from edges and steps, where there is room."""
    places = locate_cells(floors, places, (0.02, step_height + _CLEARANCE, 0.02))[1]

    def has_floor(points: Array) -> Array:
        return np.asarray(locate_cells(floors, points, (0.005, _CLEARANCE, 0.005))[0] >= 0)

    away = unit((~has_floor(places[:, None] + _COMPASS * _CLEARANCE) @ -_COMPASS).round(6)) * _CLEARANCE
    for share in (0.1, 0.2, 0.3):
        is_roomy: Array = has_floor(places + away * share * np.array([1, 1.7, 2.5])[:, None, None]).min(axis=0)
        places = np.where(is_roomy[:, None], places + away * share, places)
    return places


def legs_of(floors: Floors, links: Array, places: Array, step_height: float) -> Array:
    """From the link by which a route comes to each place that it passes, and those places."""
    links, places = _subdivided(*_squared_to_steps(floors, links, places))
    # A link may start at the very edge, so it is come to from straight inside.
    doubled = np.repeat(np.arange(len(links)), 1 + np.append(links["kind"][1:] != WALK, True))
    links, places, is_copy = links[doubled], places[doubled], np.diff(doubled, prepend=-1) == 0
    links[is_copy] = np.zeros(1, LINK)
    legs = np.zeros(len(places), LEG)
    legs["link"], legs["stops"] = links, is_copy | (links["kind"] != WALK) | (np.arange(len(legs)) == 0)
    widths = np.linalg.norm(links["end"] - links["start"], axis=1)
    swings = np.where(links["kind"] == WALK, np.where(widths > 0, widths / 4, 1), 1).clip(_LEAST_SWING, _MOST_SWING)
    legs["swing"] = np.lib.stride_tricks.sliding_window_view(np.pad(swings, (1, 2), "edge"), 4).min(axis=1)
    is_fixed = (legs["stops"] > 0) | (swings < _CLEARANCE / 8)
    legs["place"] = np.where(is_fixed[:, None], places, _eased_from_edges(floors, places, step_height))
    legs["stops"][:-2] |= is_copy[1:-1]
    strides = np.linalg.norm(np.diff(legs["place"][:, ::2], axis=0, prepend=0), axis=1)
    return np.asarray(legs[(legs["stops"] > 0) | (strides > 0.02)])
