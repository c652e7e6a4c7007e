"""Soft discs and ribbons that face a camera: smoke, dust, sparks, beams and trails."""

import numpy as np

from engine.arrays import Array, unit
from engine.render.camera import Camera
from engine.render.sketch import SKETCH_VERTEX

_TURNS = (np.arange(8)[:, None] + (0, 0, 1)) * np.pi / 4
_DISC = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=2).reshape(-1, 2) * np.tile((0, 1, 1), 8)[:, None]
_RIBBON = np.array(
    [(along, side * way) for way in (1, -1) for along, side in ((0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1))]
)


def _faded(positions: Array, colours: Array, is_solid: Array) -> Array:
    vertices = np.zeros(positions.shape[:2], SKETCH_VERTEX)
    vertices["position"], vertices["colour"] = positions, colours.clip(0, 255)[:, None]
    vertices["colour"][:, ~is_solid, 3] = 0
    return vertices.ravel()


def puffs(rows: Array, camera: Camera) -> Array:
    """From rows of a centre, a radius and a colour."""
    return _faded(rows[:, None, :3] + _DISC @ camera.axes[:2] * rows[:, None, 3:4], rows[:, 4:], ~_DISC.any(axis=1))


def ribbons(rows: Array, camera: Camera) -> Array:
    """From rows of a start, an end, a half width and a colour."""
    starts, spans = rows[:, :3], rows[:, 3:6] - rows[:, :3]
    sides = unit(np.cross(spans, starts - camera.position)) * rows[:, 6:7]
    return _faded(starts[:, None] + _RIBBON @ np.stack([spans, sides], axis=1), rows[:, 7:], _RIBBON[:, 1] == 0)
