"""The three orthographic cameras, and their grid."""

from dataclasses import replace

import numpy as np

from engine.arrays import Array, as_vec
from engine.limits import EXTENT
from engine.render.camera import Camera, Size
from engine.render.sketch import Sketch, coloured, together

_STAND_BACK = 1.5 * EXTENT
_CLOSEST_LINES = 7
"""Pixels. A finer grid is drawn at a multiple of its pitch."""
_MINOR, _MAJOR = (255, 255, 255, 14), (255, 255, 255, 36)
_AXIS_COLOURS = np.array([(230, 90, 90, 150), (110, 200, 110, 150), (90, 140, 240, 150)])


def centred(camera: Camera, centre: Array, span: float) -> Camera:
    return replace(
        camera, position=as_vec(centre - camera.axes[2].round() * _STAND_BACK), span=min(max(span, 0.5), 2 * EXTENT)
    )


def centre_of(camera: Camera) -> Array:
    return np.asarray(camera.position + camera.axes[2].round() * _STAND_BACK)


def flat_cameras() -> dict[str, Camera]:
    angles = {"Top": (0, -90), "Front": (0, 0), "Side": (90, 0)}
    return {name: centred(Camera(yaw=yaw, pitch=pitch), np.zeros(3), 40) for name, (yaw, pitch) in angles.items()}


def grid_sketch(camera: Camera, size: Size, pitch: float) -> Sketch:
    pitch *= 2.0 ** max(np.ceil(np.log2(_CLOSEST_LINES * camera.span / size[1] / pitch)), 0)
    centre, halves, (first, second) = (
        centre_of(camera),
        camera.half_extents(size),
        np.abs(camera.axes[:2]).argmax(axis=1),
    )
    lines = []
    for (across, along), (half_across, half_along) in (((first, second), halves), ((second, first), halves[::-1])):
        steps = np.arange(np.ceil((centre[across] - half_across) / pitch), (centre[across] + half_across) / pitch)
        ends = np.tile(centre, (len(steps), 2, 1))
        ends[..., across], ends[..., along] = (
            steps[:, None] * pitch,
            centre[along] + np.array([-half_along, half_along]),
        )
        colours = np.where(steps[:, None] == 0, _AXIS_COLOURS[along], np.where(steps[:, None] % 8 == 0, _MAJOR, _MINOR))
        lines.append(coloured(ends, colours))
    return Sketch(together(lines), lines=True)
