"""Highlands' plan, and the ground that follows from it: three uplands, parted by two rivers, inside a ring of peaks."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec, as_vec
from library.terrain.relief import blurred, eroded, noise, resampled

SPACING, SIZE = 4.0, (751, 631)
HALF = np.array([1500.0, 1260.0])
Spot = tuple[float, float]


class District(NamedTuple):
    name: str
    place: Vec
    outposts: tuple[Spot, Spot]
    team: str = ""


DISTRICTS = (
    District("Pinewatch", (-1000, 96, -620), ((-730, -700), (-1080, -300)), "red"),
    District("Bamboo Steps", (-1000, 50, 620), ((-1060, 310), (-730, 690))),
    District("Cloud Temple", (0, 128, -640), ((-250, -560), (240, -720))),
    District("Blossom Market", (0, 26, 640), ((-240, 720), (250, 560))),
    District("Maple Hollow", (1000, 52, -620), ((730, -690), (1060, -310))),
    District("Stone Keep", (1000, 88, 620), ((1080, 300), (730, 700)), "blue"),
)
CROSSINGS = (-640.0, 0.0, 640.0)
"""The Z of each river's bridges."""
_HILLS = (
    (-620, -180, 62, 150),
    (-1230, 20, 70, 170),
    (-190, -210, 70, 140),
    (190, 250, 60, 150),
    (640, 190, 66, 150),
    (1230, -20, 70, 170),
    (-740, 290, 36, 120),
    (760, -300, 40, 120),
    (-150, -900, 50, 150),
    (820, 930, 40, 130),
)
"""X, Z, height and spread."""


def river_x(side: int, zs: Array | float) -> Array:
    """Each is square to its bridges."""
    return np.asarray(
        side * 480 + 55 * np.cos(np.pi * np.asarray(zs) / 320) * side + 9 * np.cos(np.pi * np.asarray(zs) / 106.7)
    )


def river_y(zs: Array | float) -> Array:
    return np.asarray(22 - np.asarray(zs) / 110)


def rim_of(side: int, zs: Array | float) -> Array:
    """How far the banks stand above the water. The west river's canyon is in the north, and the east's in the south."""
    return np.asarray(
        np.interp(
            side * np.asarray(zs),
            (-1260, -1000, -700, -640, -560, -330, -90, 0, 200, 640, 900, 1260),
            (90, 4, 2, 5, 1, 0.6, 2, 8, 16, 34, 44, 130),
        )
    )


def smoothly(values: Array, low: float, high: float) -> Array:
    shares = ((values - low) / (high - low)).clip(0, 1)
    return np.asarray(shares**2 * (3 - 2 * shares))


def places(step: int = 1) -> tuple[Array, Array]:
    """The X of each column and, as a column, the Z of each row."""
    xs, zs = (np.linspace(-half, half, (count - 1) // step + 1, dtype=np.float32) for half, count in zip(HALF, SIZE))
    return xs, zs[:, None]


def base_heights() -> Array:
    xs, zs = places(2)
    gaps = [np.hypot(xs - own.place[0], zs - own.place[2]) for own in DISTRICTS]
    pulls = [1 / (gap**3 + 2e6) for gap in gaps]
    heights = sum(pull * own.place[1] for pull, own in zip(pulls, DISTRICTS)) / sum(pulls)
    wavy_x, wavy_z = xs + 70 * noise(xs, zs, 330, 2, 1), zs + 70 * noise(xs, zs, 330, 2, 2)
    ridges = 1 - np.sqrt(noise(wavy_x, wavy_z, 300, 3, 3) ** 2 + 0.004)
    crags = 0.55 + 0.5 * noise(xs, zs, 260, 1, 5) - 0.35 * np.abs(noise(wavy_x, wavy_z, 120, 2, 6))
    hills = sum(high * np.exp(-((wavy_x - x) ** 2 + (wavy_z - z) ** 2) / wide**2) for x, z, high, wide in _HILLS)
    peaks = smoothly(((np.abs(xs) / HALF[0]) ** 7 + (np.abs(zs) / HALF[1]) ** 7) ** (1 / 7), 0.74, 0.98)
    wild = (
        11 * noise(xs, zs, 240, 2, 4) + hills * (0.35 + 0.95 * ridges**2) + peaks * (70 + 95 * ridges**2 + 85 * crags)
    )
    heights = heights + wild * smoothly(np.min(gaps, axis=0), 70, 260)
    for side in (-1, 1):
        away = np.abs(xs - river_x(side, zs))
        valley = river_y(zs) + rim_of(side, zs) + 0.02 * away
        heights = valley + (heights - valley) * smoothly(away, 25, 330 - 110 * peaks)
    worn = eroded(heights, 2 * SPACING, 0.35, 1)
    worn = blurred(np.pad(worn, 1, "edge"), 1) * 0.6 + worn * 0.4
    return resampled(heights + (worn - heights) * smoothly(hills + 100 * peaks, 8, 45), SIZE)


def bridge_ends(side: int, z: float) -> tuple[Vec, Vec]:
    """The west one first."""
    x, rim = float(river_x(side, z)), float(rim_of(side, z))
    half, y = round(24 + rim / 2), round(float(river_y(z)) + rim + 0.5, 1)
    return as_vec((round(x) - half, y, z)), as_vec((round(x) + half, y, z))
