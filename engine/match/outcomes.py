"""What some matches told of a map. The window imports this, so it must stay light."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal, get_args

import msgspec
import numpy as np

from engine.arrays import Array, codes_of

Trace = Literal["travel", "deaths", "kills", "stuck"]
TRACES: tuple[Trace, ...] = get_args(Trace)
GRAIN = 0.5
"""Places are counted in cubes of this side."""
_SURE = 1.96


class Outcomes(msgspec.Struct, frozen=True):
    fingerprint: str
    mode: str
    runs: int
    seconds: float
    players: int
    rounds: dict[str, int]
    """By "red", "blue", "draw" or, with no teams, "won"."""
    matches: int
    first_contacts: tuple[float, ...]
    """For each round, the seconds until one side first harmed another."""
    kills: int
    spawn_kills: int
    captures: int
    stuck: int
    places: dict[Trace, bytes]
    """Rows of four 32-bit numbers: a cube's X, Y and Z, and a count."""


def counted(cubes: Array) -> Array:
    """Rows of (x, y, z, count), with those of one cube made one."""
    _, firsts, groups = np.unique(codes_of(cubes[:, :3]), return_index=True, return_inverse=True)
    return np.column_stack([cubes[firsts, :3], np.bincount(groups, cubes[:, 3])]).astype("<i4")


def cubes_in(data: bytes) -> Array:
    return np.frombuffer(data, "<i4").reshape(-1, 4)


def pooled(parts: Sequence[Outcomes]) -> Outcomes:
    sums = {name: sum(getattr(own, name) for own in parts) for name in _SUMMED}
    return msgspec.structs.replace(
        parts[0],
        rounds=dict(sum((Counter(own.rounds) for own in parts), Counter[str]())),
        first_contacts=tuple(seconds for own in parts for seconds in own.first_contacts),
        places={trace: counted(cubes_in(b"".join(own.places[trace] for own in parts))).tobytes() for trace in TRACES},
        **sums,
    )


_SUMMED = ("runs", "seconds", "matches", "kills", "spawn_kills", "captures", "stuck")


def likely_share(count: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    if not total:
        return 0.0, 1.0
    middle = (count + _SURE**2 / 2) / (total + _SURE**2)
    half = _SURE * math.sqrt(count * (total - count) / total + _SURE**2 / 4) / (total + _SURE**2)
    return max(middle - half, 0.0), min(middle + half, 1.0)
