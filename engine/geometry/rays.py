"""Rays against boxes and triangles."""

import numpy as np

from engine.arrays import Array, Vec
from engine.geometry.vectors import cross, dot, load, sub
from engine.kernels import kernel


def box_distances(boxes: Array, origin: Vec, direction: Vec) -> Array:
    """How far along a ray it enters each box shaped (2, 3): 0 from inside, and infinity for a miss."""
    steps = np.where(np.abs(direction) < 1e-12, 1e-12, direction)
    enter, leave = np.zeros(len(boxes)), np.full(len(boxes), np.inf)
    for axis in range(3):  # numpy is slow to reduce short rows.
        near, far = (
            (boxes[:, side, axis] - origin[axis]) / steps[axis] for side in ((1, 0) if steps[axis] < 0 else (0, 1))
        )
        enter, leave = np.maximum(enter, near), np.minimum(leave, far)
    return np.where(enter <= leave, enter, np.inf)


@kernel
def nearest_triangle(vertices: Array, triangles: Array, origin: Vec, direction: Vec) -> tuple[float, int]:
    """The distance to the first triangle that faces a ray, and its index or -1. Vertices have a `position`."""
    nearest, found = np.inf, -1
    for index in range(len(triangles)):
        corner = load(vertices[triangles[index, 0]].position)
        first = sub(load(vertices[triangles[index, 1]].position), corner)
        second = sub(load(vertices[triangles[index, 2]].position), corner)
        across = cross(direction, second)
        facing = dot(first, across)
        if facing <= 1e-14:
            continue
        offset = sub(origin, corner)
        turned = cross(offset, first)
        u, v, distance = dot(offset, across) / facing, dot(direction, turned) / facing, dot(second, turned) / facing
        if min(u, v) >= -1e-7 and u + v <= 1 + 1e-7 and 0 <= distance < nearest:
            nearest, found = distance, index
    return nearest, found
