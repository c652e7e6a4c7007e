"""The smooth line through a path's points."""

import functools

import numpy as np

from engine.arrays import Array, Vec, ranges, unit

_MOST_PIECES = 64
"""Between two points."""


@functools.lru_cache(1024)
def curve_through(points: tuple[Vec, ...], step: float) -> Array:
    """Places about `step` apart. Its height never overshoots, so a river that is laid downhill runs downhill."""
    knots = np.array(points, float)
    spans = np.diff(knots, axis=0)
    lengths = np.linalg.norm(spans[:, ::2], axis=1, keepdims=True).clip(1e-6)
    before, after = (
        np.vstack([spans[:1] / lengths[:1], spans / lengths, spans[-1:] / lengths[-1:]])[side]
        for side in (np.s_[:-1], np.s_[1:])
    )
    slopes = (before + after) / 2
    slopes[:, 1] = 2 * (before[:, 1] * after[:, 1]).clip(0) / np.where(slopes[:, 1] == 0, 1, 2 * slopes[:, 1])
    counts = np.ceil(lengths[:, 0] / step).clip(1, _MOST_PIECES).astype(int)
    own = np.repeat(np.arange(len(spans)), counts)
    share = (ranges(0 * counts, counts) / counts[own])[:, None]
    leaning = (slopes[own] * (1 - share) - slopes[own + 1] * share) * share * (1 - share) * lengths[own]
    return np.vstack([knots[own] + spans[own] * share**2 * (3 - 2 * share) + leaning, knots[-1]])


def distances_along(curve: Array) -> Array:
    return np.append(0, np.linalg.norm(np.diff(curve[:, ::2], axis=0), axis=1).cumsum())


def rights_of(curve: Array) -> Array:
    """Level, and of length one."""
    return unit(np.cross(np.gradient(curve, axis=0), (0, 1, 0)))
