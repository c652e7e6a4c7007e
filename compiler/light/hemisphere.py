"""One set of rays from each sample gives its sky, its occlusion, and where it gathers every bounce from."""

import math
from typing import NamedTuple

import numpy as np

from compiler.light.rays import Occluders
from engine.arrays import Array, Vec
from engine.geometry.vectors import UP, along, cross, dot, load, normalised, row, scale, set_row
from engine.kernels import inline, kernel

VIEW = np.dtype([("sky", "<f4"), ("open", "<f4"), ("backs", "<f4"), ("nearest", "<f4")])
"""Shares of its rays: those that meet the sky, that meet nothing close, and that meet the back of a surface."""
_CLOSE = 0.9
BELOW_HORIZON = 0.3
"""How bright the ground beyond the map is, beside the sky."""
_PHASES = 16
_BAYER = np.array([0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5])
_GOLDEN = (math.sqrt(5) - 1) / 2


class Targets(NamedTuple):
    """From a hit to a row in a table of light: a sample's or, after those, a whole triangle's. The last is dark."""

    normals: Array
    pixels: Array
    at_pixel: Array
    is_charted: Array
    first_triangle: int


def ray_pattern(count: int) -> Array:
    """For each phase, directions about Z that favour it as a surface does. Together they cover it evenly."""
    ray, phase = np.arange(count), np.arange(_PHASES)[:, None]
    outward = np.sqrt((ray + (_BAYER[phase] + 0.5) / _PHASES) / count)
    turn = 2 * np.pi * (ray * _GOLDEN + (_BAYER[phase] * 7 % _PHASES + 0.5) / _PHASES)
    return np.stack([outward * np.cos(turn), outward * np.sin(turn), np.sqrt(1 - outward**2)], axis=2)


def look_around(
    samples: Array, pattern: Array, occluders: Occluders, targets: Targets, views: Array, sources: Array
) -> None:
    """Fills in a row of `views` and of `sources` for each sample."""
    origins, directions = (np.empty((sources.size, 3), np.float32) for _ in range(2))
    _aim(samples, pattern, origins, directions)
    _collect(directions, *occluders.meet(origins, directions), targets, views, sources)


@inline
def frame_of(normal: Vec) -> tuple[Vec, Vec]:
    across = normalised(cross(UP if abs(normal[1]) < 0.9 else (0.0, 0.0, 1.0), normal))
    return across, cross(normal, across)


@kernel
def _aim(samples: Array, pattern: Array, origins: Array, directions: Array) -> None:
    rays = pattern.shape[1]
    for index in range(len(samples)):
        normal, own = load(samples[index].normal), pattern[samples[index].phase]
        across, down = frame_of(normal)
        for ray in range(rays):
            set_row(origins, index * rays + ray, load(samples[index].position))
            set_row(
                directions,
                index * rays + ray,
                along(along(scale(normal, own[ray, 2]), across, own[ray, 0]), down, own[ray, 1]),
            )


@kernel
def _collect(
    directions: Array,
    triangles: Array,
    distances: Array,
    u: Array,
    v: Array,
    targets: Targets,
    views: Array,
    sources: Array,
) -> None:
    rays = sources.shape[1]
    for index in range(len(views)):
        sky, closed, backs, nearest = 0.0, 0.0, 0, 1e30
        for ray in range(index * rays, (index + 1) * rays):
            triangle, source = triangles[ray], -1
            if triangle < 0:
                sky += 1.0 if directions[ray, 1] > 0.0 else BELOW_HORIZON
            else:
                closed, nearest = closed + max(1.0 - distances[ray] / _CLOSE, 0.0), min(nearest, distances[ray])
                if dot(row(targets.normals, triangle), row(directions, ray)) > 0.0:
                    backs += 1
                elif targets.is_charted[triangle]:
                    flat = targets.pixels[triangle]
                    pixel = along(
                        along(scale(row(flat, 0), 1.0 - u[ray] - v[ray]), row(flat, 1), u[ray] * 1.0),
                        row(flat, 2),
                        v[ray] * 1.0,
                    )
                    height, width = targets.at_pixel.shape
                    source = targets.at_pixel[min(int(pixel[1] + 0.5), height - 1), min(int(pixel[0] + 0.5), width - 1)]
                else:
                    source = targets.first_triangle + triangle
            sources[index, ray - index * rays] = source
        view = views[index]
        view.sky, view.open, view.backs, view.nearest = sky / rays, 1.0 - closed / rays, backs / rays, nearest


@kernel
def gather(sources: Array, leaving: Array, arriving: Array) -> None:
    """The mean of the light that leaves each sample's sources."""
    share = 1 / sources.shape[1]
    for index in range(len(sources)):
        red = green = blue = 0.0
        for source in sources[index]:
            red, green, blue = red + leaving[source, 0], green + leaving[source, 1], blue + leaving[source, 2]
        set_row(arriving, index, (red * share, green * share, blue * share))
