"""Beds that loop."""

import numpy as np

from library.sounds.starter.movement import Layers
from library.sounds.starter.voice import Voice


def wind(voice: Voice) -> Layers:
    gusts = voice.drift(3, 0.45)
    whistles = [0.13 * voice.noise(pitch, 0.035) * voice.drift(3, 0.8) * gusts for pitch in (520, 790)]
    return [voice.noise(170, 0.9) * gusts**0.5, 0.45 * voice.noise(650, 0.9) * gusts, *whistles]


def forest(voice: Voice) -> Layers:
    songs = []
    for start, pitch, count, gap, length, rise in (
        (0.6, 3100, 4, 0.14, 0.08, 0.35),
        (3.1, 2300, 2, 0.34, 0.22, -0.2),
        (5.2, 4300, 9, 0.06, 0.04, -0.3),
        (6.9, 2900, 3, 0.16, 0.1, 0.4),
    ):
        pitches = pitch * (1 + 0.06 * voice.random.standard_normal(count))
        songs.append(0.3 * voice.chirps(start + gap * np.arange(count), pitches, length, rise))
    return [0.35 * voice.noise(260), 0.2 * voice.noise(3600, 1.0) * voice.drift(4, 0.5), *songs]


def river(voice: Voice) -> Layers:
    gurgle = 0.22 * voice.bubbles(700, 350, 1900, voice.seconds)
    return [
        0.5 * voice.noise(420, 1.0) * voice.drift(12, 0.1),
        0.4 * voice.noise(2800, 1.1) * voice.drift(40, 0.15),
        gurgle,
    ]


def night(voice: Voice) -> Layers:
    crickets = []
    for pitch, calls, level in ((4400, 15, 0.16), (4900, 19, 0.09), (3700, 11, 0.07)):
        starts = (
            (np.arange(calls) + 0.15 * voice.random.random(calls))[:, None] * voice.seconds / calls
            + 0.034 * np.arange(4)
        ).ravel()
        crickets.append(level * voice.chirps(starts, np.full(len(starts), pitch), 0.024, -0.02))
    owl = 0.14 * voice.chirps((2.0, 2.55), (390, 360), 0.38, -0.06)
    return [0.3 * voice.noise(150) * voice.drift(2, 0.3), owl, *crickets]


def hall(voice: Voice) -> Layers:
    drips = voice.room(voice.chirps((0.9, 3.3, 4.1, 5.6), (1250, 980, 1500, 1100), 0.04, 0.9), 0.45, 1.2)
    return [
        voice.noise(85, 0.6),
        *(0.3 * voice.noise(pitch, 0.02) for pitch in (147, 221)),
        0.06 * voice.noise(900),
        0.4 * drips,
    ]


def fire(voice: Voice) -> Layers:
    return [
        0.7 * voice.noise(130, 0.9) * voice.drift(25, 0.3),
        0.1 * voice.noise(3000) * voice.drift(30, 0.5),
        0.5 * voice.grit(28, 2600, 1.2),
    ]
