"""What a bot keeps from one step to the next."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Record
from engine.kernels import helper
from engine.navigation.pilot import PILOT

_WHOLE = (
    "slot",
    "life",
    "luck",
    "status",
    # The errand.
    "field",  # -1 until there is one.
    "uses",  # Holds Use once it is there.
    "is_pressing",  # Does not stop to fight on the way.
    "gives_up",
    # Walking.
    "cell",
    "link",  # The one that is being played, or -1.
    "settling",
    "still_for",
    "best_tenths",
    "fruitless_for",
    "detour_for",
    # Fighting.
    "target",  # A slot, or -1.
    "target_life",
    "sighted_for",
    "favourite",
    "weapon",
)
BRAIN = np.dtype(
    [(name, "<i8") for name in _WHOLE]
    + [(name, "<f8") for name in ("radius", "yaw", "pitch", "yaw_error", "pitch_error", "sidestep")]
    + [(name, "<f8", 3) for name in ("goal", "corner", "anchor", "detour")]
    + [("pilot", PILOT)]
)
"""Angles are radians."""
TRAVELLING, ARRIVED, NO_WAY, STUCK = range(4)


class Knack(NamedTuple):
    """How well a bot fights."""

    reaction: float
    """Seconds."""
    error: float
    """Radians, at most."""
    turning: float
    """Radians a second."""
    lag: float
    """The seconds by which its idea of where a target is runs late."""


KNACKS = {
    "easy": Knack(0.8, 0.12, 3.0, 0.09),
    "normal": Knack(0.45, 0.06, 6.0, 0.045),
    "hard": Knack(0.2, 0.02, 12.0, 0.015),
}


@helper
def roll(brain: Record) -> float:
    """From 0 up to 1."""
    brain.luck = (brain.luck * 48271) % 2147483647
    share: float = brain.luck / 2147483647
    return share
