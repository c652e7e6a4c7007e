"""Spends texels where players look. A sealed map's outside, and far scenery, are most of its area."""

import numpy as np
from scipy.spatial import KDTree

from compiler.light.hemisphere import ray_pattern
from compiler.light.rays import Occluders
from engine.arrays import Array
from engine.package.level import Pass
from engine.package.light import AXES

_DISTANCES = (18.0, 40.0, 80.0, 160.0, 320.0, 640.0)
"""From each of these on, texels are twice as wide again."""
_UNSEEN, _FOLIAGE = 100.0, 20.0
"""The distances that these count as seen from."""
_ALOFT = 12.0
_SURE_AREA = 6.0
"""A smaller chart than this may be in plain view, and yet be missed by every ray."""
_RAYS = 8


def distances_seen(eyes: Array, occluders: Occluders, corners: Array) -> Array:
    """For each triangle, the shortest ray that met it, or infinity; and how far its middle is from any eye.

    Players are taken to leap high above the eyes too.
    """
    if not len(eyes):
        return np.zeros((2, len(corners)))
    headroom = np.minimum(occluders.meet(eyes, np.tile(AXES[2], (len(eyes), 1)))[1], _ALOFT)
    eyes = np.concatenate([eyes, eyes + AXES[2] * headroom[:, None] * 0.8])
    half = ray_pattern(_RAYS)[np.arange(len(eyes)) % 16]
    ways = np.concatenate([np.roll(half, axis, axis=2) * side for axis in range(3) for side in (1, -1)], axis=1)
    origins, ways = np.repeat(eyes, ways.shape[1], axis=0), ways.reshape(-1, 3)
    triangles, distances, _, _ = occluders.meet(origins, ways)
    nearest = np.full(len(corners) + 1, np.inf, np.float32)
    np.minimum.at(nearest, triangles, distances)
    return np.array([nearest[:-1], KDTree(eyes).query(corners.mean(axis=1), eps=0.3)[0]])


def coarseness(distances: Array, areas: Array, chart_of: Array, passes: Array) -> Array:
    """For each chart, how many times as wide its texels are."""
    charted = np.flatnonzero(chart_of >= 0)
    charts, (met, middle), areas, passes = chart_of[charted], distances[:, charted], areas[charted], passes[charted]
    area, nearest = np.bincount(charts, areas), np.full(chart_of.max(initial=-1) + 1, _UNSEEN)
    np.minimum.at(nearest, charts, np.where(passes == Pass.OPAQUE, met, 0))
    by_rays = np.minimum(np.searchsorted(_DISTANCES, nearest), np.floor(np.log2((area / _SURE_AREA).clip(1)) / 2))
    middle = middle + np.where(passes == Pass.CUTOUT, _FOLIAGE, 0)
    by_place = np.searchsorted(_DISTANCES, np.bincount(charts, middle * areas) / area.clip(1e-12))
    return np.asarray(2.0 ** np.maximum(by_rays, by_place))
