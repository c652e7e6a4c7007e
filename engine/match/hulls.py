"""Lines against players' hulls, which are all the hit geometry there is."""

import math

from engine.arrays import Array, Record, Vec
from engine.geometry.vectors import dot, flat, row, sub
from engine.kernels import helper, kernel

MISSED = 2.0


@helper
def hull_entry(start: Vec, move: Vec, girth: float, profile: Record) -> float:
    """The share of a move at which it comes within `girth` of a hull whose feet are at the origin, or MISSED."""
    enter, leave = 0.0, 1.0
    low, high = -girth - start[1], profile.hull_height + girth - start[1]
    if move[1] != 0.0:
        enter, leave = max(enter, min(low / move[1], high / move[1])), min(leave, max(low / move[1], high / move[1]))
    elif low > 0.0 or high < 0.0:
        return MISSED
    pace, closing = dot(flat(move), move), -dot(flat(start), move)
    outside = dot(flat(start), start) - (profile.hull_radius + girth) ** 2
    spare = closing * closing - pace * outside
    if spare < 0.0 or (pace == 0.0 and outside > 0.0):
        return MISSED
    if pace > 0.0:
        enter, leave = max(enter, (closing - math.sqrt(spare)) / pace), min(leave, (closing + math.sqrt(spare)) / pace)
    return enter if enter <= leave else MISSED


@kernel
def fill_entries(start: Vec, move: Vec, girth: float, feet: Array, profile: Record, entries: Array) -> None:
    for index in range(len(entries)):
        entries[index] = hull_entry(sub(start, row(feet, index)), move, girth, profile)
