"""What is painted over a view, in pixels: handles, highlights and labels. Changing it draws no new frame."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array
from engine.render.camera import NEAR, Camera, Size
from engine.render.sketch import Colour

AXIS_COLOURS: tuple[Colour, ...] = ((240, 96, 96, 255), (120, 215, 110, 255), (96, 150, 250, 255))
HANDLE: Colour = (255, 240, 90, 255)
PLAIN: Colour = (236, 239, 246, 255)
_FURTHEST_PIXEL = 30_000


class Lines(NamedTuple):
    pixels: Array
    colour: Colour
    width: float


class Fill(NamedTuple):
    pixels: Array
    colour: Colour


class Knobs(NamedTuple):
    pixels: Array
    colour: Colour
    radius: float


class Label(NamedTuple):
    pixels: Array
    colour: Colour
    text: str


Mark = Lines | Fill | Knobs | Label


class Canvas:
    """Takes places in the world, and keeps marks."""

    def __init__(self, camera: Camera, size: Size) -> None:
        self.camera, self.size = camera, size
        self.marks: list[Mark] = []

    def pixels_of(self, points: ArrayLike) -> Array:
        places = np.asarray(points, float)
        return self.camera.pixels_of(places.reshape(-1, 3), self.size).reshape(*places.shape[:-1], 2)

    def metres_per_pixel(self, point: Array) -> float:
        depth = 1.0 if self.camera.span else max(float((point - self.camera.position) @ self.camera.axes[2]), NEAR)
        return float(2 * depth * self.camera.half_extents(self.size)[1] / self.size[1])

    def _in_front(self, segments: Array) -> Array:
        depths = (segments - self.camera.position) @ self.camera.axes[2] - 4 * NEAR
        segments, depths = segments[depths.max(axis=1) > 0], depths[depths.max(axis=1) > 0]
        shares = np.minimum(depths, 0) / np.where(depths < 0, depths - depths[:, ::-1], 1)
        return np.asarray(segments + (segments[:, ::-1] - segments) * shares[..., None])

    def lines(self, segments: ArrayLike, colour: Colour, width: float = 1.5) -> None:
        pixels = self.pixels_of(self._in_front(np.asarray(segments, float).reshape(-1, 2, 3)))
        self.marks.append(
            Lines(pixels[np.abs(pixels).max(axis=(1, 2), initial=0) < 100 * _FURTHEST_PIXEL], colour, width)
        )

    def fill(self, polygon: Array, colour: Colour) -> None:
        edges = self._in_front(np.stack([polygon, np.roll(polygon, -1, axis=0)], axis=1))
        self.marks.append(Fill(self.pixels_of(edges.reshape(-1, 3)), colour))

    def _in_view(self, points: ArrayLike) -> Array:
        pixels = self.pixels_of(points).reshape(-1, 2)
        return np.asarray(pixels[np.maximum(-pixels, pixels - self.size).max(axis=1) < 10])

    def knobs(self, points: ArrayLike, colour: Colour = HANDLE, radius: float = 4) -> None:
        self.marks.append(Knobs(self._in_view(points), colour, radius))

    def label(self, point: ArrayLike, text: str, colour: Colour = PLAIN, lift: float = 0) -> None:
        self.marks += [Label(pixel - (0, lift), colour, text) for pixel in self._in_view(point)]


def metres(length: float) -> str:
    return f"{round(length, 3) + 0.0:g}"
