"""Between the whole numbers of the state and the world units that kernels work in."""

import math

import numpy as np

from engine.arrays import Array, Record, Vec
from engine.geometry.vectors import load, scale
from engine.kernels import inline
from engine.movement.profile import STEPS_PER_SECOND
from engine.movement.state import QUANTA, TURN

_LARGEST = 2.0**30


@inline
def _quantum(value: float) -> float:
    nearest: float = np.rint(value * QUANTA)
    return min(max(nearest, -_LARGEST), _LARGEST)


@inline
def read(field: Array) -> Vec:
    return scale(load(field), 1 / QUANTA)


@inline
def write(field: Array, value: Vec) -> None:
    field[0], field[1], field[2] = _quantum(value[0]), _quantum(value[1]), _quantum(value[2])


@inline
def rounded(value: Vec) -> Vec:
    return scale((_quantum(value[0]), _quantum(value[1]), _quantum(value[2])), 1 / QUANTA)


@inline
def steps_in(seconds: float) -> int:
    return int(seconds * STEPS_PER_SECOND + 0.5)


@inline
def heading_of(yaw: float) -> Vec:
    angle = yaw * (2 * math.pi / TURN)
    return -math.sin(angle), 0.0, -math.cos(angle)


@inline
def yaw_toward(direction: Vec) -> int:
    return round(math.atan2(-direction[0], -direction[2]) * (TURN / (2 * math.pi))) % TURN


@inline
def aim_of(command: Record) -> Vec:
    pitch = min(max(command.pitch, -TURN // 4), TURN // 4) * (2 * math.pi / TURN)
    level = scale(heading_of(command.yaw * 1.0), math.cos(pitch))
    return level[0], math.sin(pitch), level[2]
