"""The input that a link stores: which buttons are pressed in turn, in what style, and toward where.

The pilot makes the same commands from it every time. It also corrects a start that is a little off, which a list of
commands could not.
"""

from collections.abc import Collection

import numpy as np

from engine.arrays import Array

MOVES = ("walk", "leap", "air-step", "chi", "warp")
"""What a route may be limited to. Walking includes drops, pads, rings and teleporters, and warping wall kicks."""
MOVE_NAMES = (*MOVES, "wall-kick")
USES_LEAP, USES_AIR_STEP, USES_CHI, USES_WARP, USES_WALL_KICK = (1 << bit for bit in range(1, len(MOVE_NAMES)))

INPUT = np.dtype([("presses", "<u2"), ("style", "<u2"), ("aim", "<i2", 3)])
"""`presses` holds two bits for each, the first lowest. `aim` is from the link's start, in AIM_PARTS."""
AIM_PARTS = 64
PRESS_JUMP, PRESS_CHI, PRESS_WARP = 1, 2, 3

ON_FOOT, LOW_ARC, HIGH_ARC, CREEP, STEERED = range(5)
"""Styles. With no presses, a low arc is a run off an edge.

A creep edges toward its aim until it is there, falls or meets a volume, and then lets go.
From STEERED on, it then holds one of STEERED_WAYS directions while a pad carries it."""
STEERED_WAYS = 8


def presses_of(buttons: str) -> int:
    """From letters, such as "JJC" for Jump, Jump and Chi, with W for a warp."""
    return sum(" JCW".index(letter) << 2 * place for place, letter in enumerate(buttons))


def aims_of(offsets: Array) -> Array:
    return np.asarray(np.rint(offsets * AIM_PARTS).clip(-32767, 32767))


def mask_of(moves: Collection[str]) -> int:
    return sum(1 << MOVES.index(move) for move in set(moves)) | USES_WALL_KICK * ("warp" in moves)
