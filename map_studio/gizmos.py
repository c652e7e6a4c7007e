"""The handles on the selection that move, turn and stretch it, and its dimensions."""

import itertools
from typing import Literal, NamedTuple

import numpy as np

from engine.arrays import Array, unit
from engine.render.sketch import box_edges, circle, polyline
from map_studio.marks import AXIS_COLOURS, HANDLE, PLAIN, Canvas, Fill, Label, metres
from map_studio.scene import Scene

_ARROW_PIXELS = (30, 66)
_LARGEST_CLEARED = 150
_RING_PIXELS = 96
_GRIP_PIXELS = 9
_SHORTEST_LABELLED = 24


class Grip(NamedTuple):
    kind: Literal["arrow", "ring", "stretch"]
    way: tuple[int, ...]
    """An arrow's or a ring's axis, or the side or corner that stretches, as -1, 0 or 1 along X, Y and Z."""

    @property
    def axis(self) -> int:
        return int(np.abs(self.way).argmax())


def _along(axis: int, sign: int = 1) -> tuple[int, ...]:
    return tuple(sign * (other == axis) for other in range(3))


def place_on(box: Array, way: tuple[int, ...]) -> Array:
    return np.asarray(box.mean(axis=0) + (box[1] - box[0]) / 2 * way)


def grips(scene: Scene, canvas: Canvas) -> dict[Grip, Array]:
    """Each with the line of points that it is drawn along and held by."""
    if (box := scene.outline.box) is None:
        return {}
    centre, forward, flat = box.mean(axis=0), canvas.camera.axes[2], bool(canvas.camera.span)
    if scene.tool == "select":
        pixel, sight = canvas.metres_per_pixel(centre), forward if flat else unit(centre - canvas.camera.position)
        halves = (box[1] - box[0]) / 2  # An arrow stands clear of a small selection, which is dragged more often.
        reaches = (
            np.where(halves < pixel * _LARGEST_CLEARED, halves, 0) + pixel * np.linspace(*_ARROW_PIXELS, 6)[:, None]
        )
        axes = [axis for axis in range(3) if abs(sight[axis]) < 0.97]
        return {Grip("arrow", _along(axis)): centre + reaches * _along(axis) for axis in axes}
    if scene.tool == "rotate":
        radius = canvas.metres_per_pixel(pivot := np.array(scene.pivot())) * _RING_PIXELS
        axes = [axis for axis in range(3) if not flat or abs(forward[axis]) > 0.5]
        return {Grip("ring", _along(axis)): circle(pivot, radius, axis) for axis in axes}
    if scene.tool == "scale":
        free = np.flatnonzero(np.abs(forward) < 0.5) if flat else np.arange(3)
        sides = [_along(axis, sign) for axis in free.tolist() for sign in (-1, 1)]
        corners = itertools.product(*((-1, 1) if axis in free else (0,) for axis in range(3)))
        return {Grip("stretch", way): place_on(box, way)[None] for way in (*sides, *corners)}
    return {}


def grip_under(scene: Scene, canvas: Canvas, pixel: tuple[float, float]) -> Grip | None:
    gaps = {
        grip: np.linalg.norm(canvas.pixels_of(points) - pixel, axis=1).min()
        for grip, points in grips(scene, canvas).items()
    }
    return min((grip for grip, gap in gaps.items() if gap < _GRIP_PIXELS), key=gaps.__getitem__, default=None)


def draw_grips(scene: Scene, canvas: Canvas, lit: Grip | None) -> None:
    if scene.tool == "scale" and scene.outline.box is not None:
        canvas.lines(box_edges(scene.outline.box), (*PLAIN[:3], 110), 1)
    for grip, points in grips(scene, canvas).items():
        colour = HANDLE if grip == lit else PLAIN if np.abs(grip.way).sum() > 1 else AXIS_COLOURS[grip.axis]
        if grip.kind == "stretch":
            canvas.knobs(points, colour, 6 if grip == lit else 5)
            continue
        canvas.lines(polyline(points if grip.kind == "ring" else points[[0, -2]]), colour, 3.5 if grip == lit else 2.2)
        if grip.kind == "arrow" and scene.outline.box is not None:
            canvas.lines([scene.outline.box.mean(axis=0), points[0]], (*colour[:3], 110), 1)
        if grip.kind == "arrow" and np.isfinite(ends := canvas.pixels_of(points[[0, -1]])).all():
            along = (ends[1] - ends[0]) / max(np.linalg.norm(ends[1] - ends[0]), 1e-9)
            across = along[::-1] * (5.5, -5.5)
            canvas.marks.append(
                Fill(ends[1] + np.array([along * 5, across - along * 10, -across - along * 10]), colour)
            )


def draw_dimensions(box: Array, canvas: Canvas) -> None:
    """Each beside the edge of its axis that is lowest in the picture or, for an upright one, furthest right."""
    edges = box_edges(box)
    for axis in range(3):
        own = edges[np.abs(edges[:, 1] - edges[:, 0]).argmax(axis=1) == axis]
        ends, middles = canvas.pixels_of(own), canvas.pixels_of(own.mean(axis=1))
        if (
            shown := np.flatnonzero(
                np.isfinite(ends).all(axis=(1, 2)) & (np.maximum(-middles, middles - canvas.size) < 0).all(axis=1)
            )
        ).size:
            across, down = np.abs(ends[shown[0], 1] - ends[shown[0], 0])
            best = shown[middles[shown, int(across > down / 2)].argmax()]
            if np.linalg.norm(ends[best, 1] - ends[best, 0]) > _SHORTEST_LABELLED:
                outward = unit(np.nan_to_num(middles[best] - canvas.pixels_of(box.mean(axis=0)), posinf=0, neginf=0))
                text = metres(box[1, axis] - box[0, axis])
                canvas.marks.append(Label(middles[best] + outward * (26, 18), AXIS_COLOURS[axis], text))
