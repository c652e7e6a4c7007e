"""Colours the floor by what it takes to get there."""

import math

import numpy as np

from engine.arrays import Array, fan_triangles
from engine.navigation.graph import Floors, corner_starts_of
from engine.render.sketch import SKETCH_VERTEX, Colour, Sketch, coloured

MOVE_COLOURS: dict[str, Colour] = {
    "Walk": (70, 205, 110, 255),
    "Leap": (245, 225, 60, 255),
    "Air step": (70, 175, 255, 255),
    "Chi": (255, 130, 40, 255),
    "Warp": (215, 95, 255, 255),
}
Legend = tuple[tuple[str, Colour], ...]

_NONE_FOUND: Colour = (46, 48, 58, 255)
_SOON_TO_LATE = np.array(
    [(255, 250, 170), (130, 220, 90), (30, 185, 165), (55, 120, 225), (150, 70, 220), (235, 50, 90)]
)
_OPACITY, _DIMMED = 170, 120
_LIFT = np.array([0, 0.03, 0])
_MOST_TRIANGLES = 300_000


def _sketches(reached: Array, others: Array) -> tuple[Sketch, ...]:
    """A view from above shows the first alone."""
    reached["colour"][:, 3] = _OPACITY
    return Sketch(reached, lines=False, culled=True), Sketch(
        coloured(others + _LIFT, (*_NONE_FOUND[:3], _DIMMED)), lines=False, culled=True
    )


def reach_by_move(floors: Floors, needs: Array) -> tuple[tuple[Sketch, ...], Legend]:
    """`needs` gives each cell's place in MOVE_COLOURS, or -1."""
    corners, cell_of = fan_triangles(corner_starts_of(floors))
    triangles, own, colours = floors.corners[corners], needs[cell_of], np.array([*MOVE_COLOURS.values()])
    reached = np.flatnonzero(own >= 0)[np.argsort(triangles[own >= 0, 0, 1], kind="stable")]
    sketches = _sketches(coloured(triangles[reached] + _LIFT, colours[own[reached]]), triangles[own < 0])
    return sketches, (*MOVE_COLOURS.items(), ("None found", _NONE_FOUND))


def halved(triangles: Array, cell_of: Array, longest: float) -> tuple[Array, Array]:
    """Splits the longest edge of each triangle until none is too long, so that a colour can change across a cell."""
    while len(triangles) < _MOST_TRIANGLES:
        edges = np.linalg.norm(triangles - np.roll(triangles, -1, axis=1), axis=2)
        if not (is_long := edges.max(axis=1) > longest).any():
            break
        order = (edges[is_long].argmax(axis=1)[:, None] + np.arange(3)) % 3
        start, end, apex = np.take_along_axis(triangles[is_long], order[..., None], axis=1).swapaxes(0, 1)
        halves = (np.stack(own, axis=1) for own in ((start, (start + end) / 2, apex), ((start + end) / 2, end, apex)))
        triangles, cell_of = (
            np.concatenate([triangles[~is_long], *halves]),
            np.append(cell_of[~is_long], np.tile(cell_of[is_long], 2)),
        )
    return triangles, cell_of


def reach_by_seconds(
    floors: Floors, seconds: Array, entries: Array, run_speed: float
) -> tuple[tuple[Sketch, ...], Legend]:
    """From when, and where, each cell is first entered."""
    stops, late = len(_SOON_TO_LATE), max(float(np.quantile(seconds[np.isfinite(seconds)], 0.95)), 2.0)
    decade = 10 ** math.floor(math.log10(late / (stops - 1)))
    stride = next(share * decade for share in (1, 1.5, 2, 3, 4, 5, 8, 10) if share * decade * (stops - 1) >= late)
    corners, cell_of = fan_triangles(corner_starts_of(floors))
    is_reached = np.isfinite(seconds[cell_of])
    triangles, own = halved(floors.corners[corners[is_reached]], cell_of[is_reached], stride * run_speed / 3)
    times = seconds[own, None] + np.linalg.norm((triangles - entries[own, None])[..., ::2], axis=2) / run_speed
    vertices = np.zeros(times.size, SKETCH_VERTEX)
    vertices["position"] = triangles.reshape(-1, 3) + _LIFT
    for channel in range(3):
        vertices["colour"][:, channel] = np.interp(times.ravel() / stride, np.arange(stops), _SOON_TO_LATE[:, channel])
    legend = [
        (f"{index * stride:g} s", (red, green, blue, 255))
        for index, (red, green, blue) in enumerate(_SOON_TO_LATE.tolist())
    ]
    return _sketches(vertices, floors.corners[corners[~is_reached]]), (*legend, ("None found", _NONE_FOUND))
