"""The runs of moves that are tried for a flight, and roughly how far each goes. They follow from the profile."""

import functools
import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.movement.profile import Profile
from engine.navigation.inputs import HIGH_ARC, LOW_ARC, presses_of

_STEPS = {"L": ("leap", "J"), "A": ("air-step", "J"), "C": ("chi", "C"), "W": ("warp", "W"), "K": ("warp", "J")}
"""Each letter's move and button. K is a wall kick."""
_RUNS = (
    ("LA", LOW_ARC),
    ("CA", LOW_ARC),
    ("CA", HIGH_ARC),
    ("LAC", HIGH_ARC),
    ("WKA", LOW_ARC),
    ("WKA", HIGH_ARC),
    ("WCA", HIGH_ARC),
    ("LACWCA", HIGH_ARC),
)
"""The plainer come first. A press that a flight does not need is never made, so each covers its beginnings too."""


class Manoeuvre(NamedTuple):
    presses: int
    style: int
    lift: float
    reach: float
    """On the level."""
    speed: float

    def may_reach(self, offsets: Array, gravity: float) -> Array:
        """Generous, since the controller has the last word."""
        rises, distances = offsets[:, 1], np.linalg.norm(offsets[:, ::2], axis=1)
        longer = np.sqrt(2 * (self.lift - rises).clip(0) / gravity) - math.sqrt(2 * self.lift / gravity)
        is_steep = rises > distances / 2 + 1
        is_for_it = ~is_steep if self.style == LOW_ARC and self.presses & 3 > presses_of("J") else True
        is_for_it &= self.presses > 0 or rises < 0
        return np.asarray(
            (rises < self.lift + 0.1) & (distances < 1.05 * (self.reach + self.speed * longer) + 1) & is_for_it
        )


def _manoeuvre(letters: str, style: int, profile: Profile) -> Manoeuvre:
    chi_height, throw = profile.chi_speed**2 / (2 * profile.gravity), profile.grenade_speed * profile.grenade_fuse
    speed = max(profile.run_speed, profile.leap_speed * ("L" in letters), 0.75 * profile.chi_speed * ("C" in letters))
    gains = {
        "L": (profile.leap_height, profile.leap_speed * profile.leap_seconds),
        "A": (profile.air_step_height, 2 * speed * math.sqrt(2 * profile.air_step_height / profile.gravity)),
        "C": (chi_height, 2 * chi_height),
        "W": (max(profile.eye_height + throw - profile.gravity * profile.grenade_fuse**2 / 2, 0.0), 1.1 * throw),
        "K": (profile.wall_kick_height, 2 * speed * math.sqrt(2 * profile.wall_kick_height / profile.gravity)),
    }
    lift, reach = np.sum([gains[letter] for letter in letters], axis=0).tolist()
    return Manoeuvre(presses_of("".join(_STEPS[letter][1] for letter in letters)), style, lift, reach, speed)


def manoeuvres_of(profile: Profile, moves: Collection[str]) -> list[Manoeuvre]:
    return _manoeuvres_of(profile, frozenset(moves))


@functools.lru_cache(maxsize=64)
def _manoeuvres_of(profile: Profile, moves: frozenset[str]) -> list[Manoeuvre]:
    runs = (
        ("".join(letter for letter in run if _STEPS[letter][0] in moves).lstrip("A"), style) for run, style in _RUNS
    )
    distinct = dict.fromkeys((run, style if set(run) & {"C", "W"} else LOW_ARC) for run, style in runs if run)
    dash = Manoeuvre(0, LOW_ARC, 0.0, 0.0, profile.run_speed)
    return [dash, *(_manoeuvre(run, style, profile) for run, style in distinct)]
