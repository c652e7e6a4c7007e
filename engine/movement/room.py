"""Finds room for the hull: after rounding, at the end of a warp, and at a spawn."""

import math

import numpy as np

from engine.arrays import Record, Vec
from engine.collision.nearby import SKIN, Nearby, gather
from engine.collision.sweep import MARGIN, clearance, fits, sweep
from engine.collision.world import World
from engine.geometry.vectors import UP, ZERO, add, along, highest, length, lowest, row, sub
from engine.kernels import helper
from engine.movement.quanta import rounded
from engine.movement.slide import slide

_SHELLS = 24
_DIRECTIONS = np.array(
    [(0.0, 1.0, 0.0), (0.0, -1.0, 0.0)]
    + [
        (math.cos(rise) * math.cos(turn), math.sin(rise), math.cos(rise) * math.sin(turn))
        for rise in np.radians([0, 25, -25, 55, -55, -76])
        for turn in np.radians(np.arange(0, 360, 22.5))
    ]
)


@helper
def gather_around(world: World, start: Vec, end: Vec, spread: Vec, profile: Record, near: Nearby) -> None:
    """Gathers for a hull whose feet stay within `spread` of the box between two places."""
    low, high = sub(lowest(start, end), spread), add(highest(start, end), spread)
    gather(world, low, high, profile.hull_radius, profile.hull_height, near)


@helper
def rounded_clear(near: Nearby, position: Vec) -> tuple[bool, Vec]:
    """The position as the state will hold it, eased away from anything that rounding brought too close."""
    gap = 0.0
    for attempt in range(4):
        position = rounded(position)
        gap, way_out = clearance(near, position, 2.0)
        if gap >= MARGIN or gap < -SKIN or attempt == 3:
            break
        position = along(position, way_out, SKIN - gap)
    return gap > 0.0, position


@helper
def _in_sight(world: World, point: Vec, feet: Vec, profile: Record, near: Nearby) -> bool:
    """Whether nothing stands between a point and the nearest part of the hull's axis."""
    inset = min(profile.hull_radius, profile.hull_height / 2)
    axis = (feet[0], min(max(point[1], feet[1] + inset), feet[1] + profile.hull_height - inset), feet[2])
    gather(world, lowest(point, axis), highest(point, axis), 0.0, 0.0, near)
    return sweep(near, point, sub(axis, point)).fraction == 1.0


@helper
def nearest_room(world: World, point: Vec, reach: float, profile: Record, near: Nearby) -> tuple[bool, Vec]:
    """The nearest place within `reach` of a point where the hull's feet can be, on the point's side of any wall.

    Shells of fixed directions find a place that fits, which then slides toward the point.
    """
    spread = (reach, reach, reach)
    gather_around(world, point, point, spread, profile, near)
    eye = along(point, UP, SKIN)
    for shell in range(_SHELLS + 1):
        for direction in range(len(_DIRECTIONS) if shell else 1):
            feet = along(eye, row(_DIRECTIONS, direction), reach * shell / _SHELLS)
            if not fits(near, feet):
                continue
            for _ in range(3):
                feet = slide(near, feet, sub(point, feet), ZERO, 2.0, reach < 0.0).position
            clear, feet = rounded_clear(near, feet)
            if clear and length(sub(feet, point)) <= reach + SKIN and _in_sight(world, eye, feet, profile, near):
                return True, feet
            gather_around(world, point, point, spread, profile, near)
    return False, point
