"""A brush's mark on the ground, and writing what it changes back into tiles."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from library.documents.tiles import Window, overlaps
from library.terrain.land import Land

Spot = tuple[float, float]
"""An X and a Z."""


class Tip(NamedTuple):
    radius: float = 16.0
    strength: float = 0.5
    """From 0 to 1."""
    falloff: float = 0.6
    """The share of the radius over which it fades."""


class Dab(NamedTuple):
    window: Window
    weights: Array
    along: Array
    """How far each sample is from the start to the end, as a share."""


def dab_of(land: Land, tip: Tip, start: Spot, end: Spot | None = None, offset: float = 0.0) -> Dab:
    """Round a spot, or the line between two. `offset` is in spacings, and is a half for the middles of cells."""
    radius, line = max(tip.radius, 0.75 * land.spacing), np.subtract(end or start, start)
    window = land.window_around([start, end or start], radius)
    xs, zs = (own + offset * land.spacing - origin for own, origin in zip(land.places_in(window), start))
    along = ((xs * line[0] + zs * line[1]) / max(line @ line, 1e-12)).clip(0, 1)
    inward = ((1 - np.hypot(xs - along * line[0], zs - along * line[1]) / radius) / max(tip.falloff, 1e-6)).clip(0, 1)
    return Dab(window, inward**2 * (3 - 2 * inward), along)


def rewritten(land: Land, window: Window, values: Array, read: Callable[[int], Array]) -> Iterator[tuple[int, Array]]:
    """The tiles in which a window's new values differ from those that `read` gives, each whole."""
    for tile, own, place in overlaps(land.size, window):
        if not np.array_equal((old := read(tile))[own], values[place]):
            new = old.copy()
            new[own] = values[place]
            yield tile, new
