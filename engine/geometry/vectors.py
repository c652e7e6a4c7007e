"""Three-vectors as tuples, and planes as rows of (normal, distance), for kernels."""

import math

import numpy as np

from engine.arrays import Array, Vec
from engine.kernels import inline

ZERO = (0.0, 0.0, 0.0)
UP = (0.0, 1.0, 0.0)
DOWN = (0.0, -1.0, 0.0)


@inline
def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def sub(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def scale(a: Vec, factor: float) -> Vec:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inline
def along(start: Vec, direction: Vec, amount: float) -> Vec:
    return start[0] + direction[0] * amount, start[1] + direction[1] * amount, start[2] + direction[2] * amount


@inline
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def length(a: Vec) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@inline
def flat(a: Vec) -> Vec:
    return a[0], 0.0, a[2]


@inline
def flat_length(a: Vec) -> float:
    return math.sqrt(a[0] * a[0] + a[2] * a[2])


@inline
def normalised(a: Vec) -> Vec:
    size = length(a)
    return scale(a, 1.0 / size) if size > 1e-12 else ZERO


@inline
def lowest(a: Vec, b: Vec) -> Vec:
    return min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2])


@inline
def highest(a: Vec, b: Vec) -> Vec:
    return max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2])


@inline
def boxes_touch(low: Vec, high: Vec, other_low: Vec, other_high: Vec) -> bool:
    return (
        (low[0] <= other_high[0])
        & (high[0] >= other_low[0])
        & (low[1] <= other_high[1])
        & (high[1] >= other_low[1])
        & (low[2] <= other_high[2])
        & (high[2] >= other_low[2])
    )


@inline
def load(field: Array) -> Vec:
    return np.float64(field[0]), np.float64(field[1]), np.float64(field[2])


@inline
def store(field: Array, value: Vec) -> None:
    field[0], field[1], field[2] = value


@inline
def row(table: Array, index: int) -> Vec:
    """A point from a table of points, or the normal from a table of planes."""
    return np.float64(table[index, 0]), np.float64(table[index, 1]), np.float64(table[index, 2])


@inline
def set_row(table: Array, index: int, value: Vec) -> None:
    table[index, 0], table[index, 1], table[index, 2] = value


@inline
def plane_offset(planes: Array, index: int) -> float:
    offset: float = planes[index, 3]
    return offset


@inline
def set_plane(planes: Array, index: int, normal: Vec, offset: float) -> None:
    set_row(planes, index, normal)
    planes[index, 3] = offset


@inline
def height_above(planes: Array, index: int, point: Vec) -> float:
    """How far a point is outside a plane; negative inside."""
    return dot(row(planes, index), point) - plane_offset(planes, index)
