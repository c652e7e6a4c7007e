"""Cameras. Angles are degrees: yaw 0 looks along -Z and grows to the left, and pitch grows upward."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array, Vec, as_vec

NEAR = 0.05
PLAYER_FIELD_OF_VIEW = 74.0
_ORTHO_DEPTH = 131072.0

Size = tuple[int, int]


def direction_of(yaw: float, pitch: float) -> Array:
    turn, tilt = math.radians(yaw), math.radians(pitch)
    return np.array([-math.sin(turn) * math.cos(tilt), math.sin(tilt), -math.cos(turn) * math.cos(tilt)])


@dataclass(frozen=True)
class Camera:
    position: Vec = (0.0, 6.0, 14.0)
    yaw: float = 0.0
    pitch: float = -20.0
    field_of_view: float = 68.0
    """From top to bottom."""
    span: float = 0.0
    """If not zero, the view is orthographic and this many world units tall."""

    @property
    def axes(self) -> Array:
        """Right, up and forward, as rows."""
        return np.array(
            [
                direction_of(self.yaw - 90, 0),
                direction_of(self.yaw, self.pitch + 90),
                direction_of(self.yaw, self.pitch),
            ]
        )

    def looking_at(self, target: Vec) -> "Camera":
        x, y, z = np.subtract(target, self.position).tolist()
        return replace(self, yaw=math.degrees(math.atan2(-x, -z)), pitch=math.degrees(math.atan2(y, math.hypot(x, z))))

    def turned(self, yaw: float, pitch: float) -> "Camera":
        return replace(self, yaw=(self.yaw + yaw) % 360, pitch=min(max(self.pitch + pitch, -89.9), 89.9))

    def moved(self, offset: Array) -> "Camera":
        return replace(self, position=as_vec(self.position + offset))

    def orbited(self, pivot: Vec, yaw: float, pitch: float) -> "Camera":
        """Turned about a point, which keeps its place in the picture."""
        turned = self.turned(yaw, pitch)
        return replace(turned, position=as_vec(pivot + self.axes @ np.subtract(self.position, pivot) @ turned.axes))

    def framing(self, box: Array, size: Size) -> "Camera":
        """Moved, without turning, so that a box fills the view."""
        radius = max(float(np.linalg.norm(box[1] - box[0])) / 2, 1.5)
        distance = radius / math.sin(math.atan(self.half_extents(size).min()))
        return replace(self, position=as_vec(box.mean(axis=0) - self.axes[2] * distance))

    def half_extents(self, size: Size) -> Array:
        """Half the view's width and height: at a distance of one or, if it is orthographic, at any."""
        half = self.span / 2 if self.span else math.tan(math.radians(self.field_of_view) / 2)
        return np.array([half * size[0] / size[1], half])

    def projection(self, size: Size) -> Array:
        """From offsets from the camera to Vulkan's clip space. Depth is reversed: 1 is nearest."""
        right, up, forward = self.axes
        half_width, half_height = self.half_extents(size)
        matrix = np.zeros((4, 4))
        matrix[0, :3], matrix[1, :3] = right / half_width, -up / half_height
        if self.span:
            matrix[2], matrix[3, 3] = (*(-forward / _ORTHO_DEPTH), 1), 1
        else:
            matrix[2, 3], matrix[3, :3] = NEAR, forward
        return matrix

    def ray(self, pixel: tuple[float, float], size: Size) -> tuple[Vec, Vec]:
        """The origin and the unit direction of the ray through a pixel."""
        right, up, forward = self.axes
        across, down = (2 * np.divide(pixel, size) - 1) * self.half_extents(size)
        offset = right * across - up * down
        if self.span:
            return as_vec(self.position + offset), as_vec(forward)
        return self.position, as_vec((forward + offset) / np.linalg.norm(forward + offset))

    def pixels_of(self, points: Array, size: Size) -> Array:
        """Where points appear. Those behind the camera are infinitely far off."""
        projection = self.projection(size)
        clipped = (points - np.array(self.position)) @ projection[:, :3].T + projection[:, 3]
        return np.where(clipped[:, 3:] > 0, (clipped[:, :2] / np.maximum(clipped[:, 3:], 1e-12) + 1) * size / 2, np.inf)

    def pixel_of(self, point: Vec, size: Size) -> tuple[float, float]:
        x, y = self.pixels_of(np.array([point]), size)[0].tolist()
        return x, y

    def sees(self, boxes: Array, size: Size) -> Array:
        """Which boxes, shaped (n, 2, 3), are at least partly in view."""
        x, y, _, w = self.projection(size)
        sides = np.array([w + x, w - x, w + y, w - y])
        centres, halves = boxes.mean(axis=1) - self.position, (boxes[:, 1] - boxes[:, 0]) / 2
        seen: Array = (centres @ sides[:, :3].T + halves @ np.abs(sides[:, :3].T) + sides[:, 3] >= 0).all(axis=1)
        return seen

    def in_view(self, boxes: Array, size: Size) -> tuple[Array, Array]:
        """The indices of the boxes that it sees, the nearest first, and how far off they are."""
        seen = np.flatnonzero(self.sees(boxes, size))
        gaps = np.linalg.norm(np.clip(self.position, boxes[seen, 0], boxes[seen, 1]) - self.position, axis=1)
        return seen[order := np.argsort(gaps)], gaps[order]
