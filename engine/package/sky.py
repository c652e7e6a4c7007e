"""The sun, the sky and the air. Colours are linear light, in which 1 shows a white surface as nearly white."""

import math
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from engine.arrays import Array

Degrees = Annotated[float, msgspec.Meta(ge=-3600, le=3600)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_Factor = Annotated[float, msgspec.Meta(ge=0, le=100)]


class Sun(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """By night it is the moon."""

    yaw: Degrees = 215.0
    """The way to look to see it."""
    elevation: Annotated[float, msgspec.Meta(ge=1, le=90)] = 52.0


class Sky(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    hour: Annotated[float, msgspec.Meta(ge=0, le=24)] = 13.0
    """It gives the colours. The next four scale and tint the light, and not the picture of the sky."""
    sun_strength: _Factor = 1.0
    sun_tint: tuple[Share, Share, Share] = (1.0, 1.0, 1.0)
    sky_strength: _Factor = 1.0
    sky_tint: tuple[Share, Share, Share] = (1.0, 1.0, 1.0)
    ambient: Annotated[float, msgspec.Meta(ge=0, le=4)] = 0.005
    """Light that reaches everywhere."""
    exposure: _Factor = 1.0
    """It scales all baked light. At 0 it is chosen to suit what players see."""
    visibility: Annotated[float, msgspec.Meta(ge=1, le=1e6)] = 2500.0
    """The distance at which half of what is seen is fog."""


class Palette(NamedTuple):
    zenith: Array
    horizon: Array
    sunlight: Array
    skylight: Array
    """What an open floor gets from the sky."""
    night: float


_NIGHT = ((0.004, 0.008, 0.028), (0.028, 0.045, 0.1), (0.2, 0.28, 0.46), (0.07, 0.1, 0.2), (1, 1, 1))
_TWILIGHT = ((0.03, 0.05, 0.18), (0.55, 0.22, 0.16), (0.7, 0.26, 0.1), (0.17, 0.17, 0.3), (0.3, 0.3, 0.3))
_GOLDEN = ((0.09, 0.2, 0.5), (0.85, 0.58, 0.36), (1.65, 1.08, 0.55), (0.31, 0.35, 0.48), (0, 0, 0))
_DAY = ((0.08, 0.22, 0.6), (0.55, 0.66, 0.8), (1.1, 0.99, 0.8), (0.36, 0.43, 0.55), (0, 0, 0))
_FROM_NOON = (0, 3, 5, 6, 7.2, 12)
_PALETTES = np.array([_DAY, _DAY, _GOLDEN, _TWILIGHT, _NIGHT, _NIGHT])


def palette_of(sky: Sky) -> Palette:
    place = float(np.interp(abs(sky.hour - 12), _FROM_NOON, range(len(_FROM_NOON))))
    before = min(int(place), len(_FROM_NOON) - 2)
    zenith, horizon, sunlight, skylight, night = _PALETTES[before] + (_PALETTES[before + 1] - _PALETTES[before]) * (
        place - before
    )
    sunlight, skylight = sunlight * sky.sun_tint * sky.sun_strength, skylight * sky.sky_tint * sky.sky_strength
    return Palette(zenith, horizon, sunlight, skylight, float(night[0]))


def sun_at(hour: float) -> Sun:
    """It rises at +X, and passes to the south, which is +Z. The moon takes the same way, twelve hours later."""
    turn = ((hour - 5.5) if 5.5 <= hour <= 18.5 else (hour - 18.5) % 24 * 13 / 11) / 13 * math.pi
    return Sun(round(270 - math.degrees(turn), 1), round(max(62 * math.sin(turn), 6.0), 1))
