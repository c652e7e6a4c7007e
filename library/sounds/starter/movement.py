"""Feet, abilities and traversal aids."""

import numpy as np

from engine.arrays import Array
from library.sounds.starter.voice import BAR, BELL, PLATE, WOOD, Voice

Layers = list[Array]


def contact(voice: Voice, footing: str, weight: float, at: float = 0.0) -> Layers:
    """One foot meeting a surface. `weight` is 1 for a step."""
    body = voice.thump(95 / weight**0.4, 0.022 * weight, at)

    def burst(centre: float, decay: float, attack: float = 0.001) -> Array:
        return np.asarray(voice.noise(voice.about(centre, 0.15), 0.9) * voice.hit(decay * weight**0.6, attack, at))

    def scatter(per_second: float, centre: float, decay: float) -> Array:
        return np.asarray(voice.grit(per_second, voice.about(centre)) * voice.hit(decay * weight**0.7, 0.004, at))

    match footing:
        case "stone":
            return [0.5 * body, 0.9 * burst(1100, 0.009), 0.3 * burst(4200, 0.005), 0.14 * scatter(900, 5200, 0.035)]
        case "timber":
            return [
                0.6 * body,
                0.9 * voice.struck(voice.about(165, 0.15), 0.045 * weight**0.5, WOOD, at),
                0.35 * burst(800, 0.008),
            ]
        case "roof":
            clinks = [
                0.34 * voice.struck(voice.about(1450, 0.25), 0.018, WOOD, at + delay * weight)
                for delay in (0, voice.about(0.028, 0.3))
            ]
            return [0.4 * body, 0.45 * burst(1900, 0.006), *clinks]
        case "ground":
            return [0.6 * body, 0.55 * burst(330, 0.02, 0.004), 0.5 * scatter(2600, 2100, 0.04)]
        case "metal":
            return [
                0.4 * body,
                0.75 * voice.struck(voice.about(390, 0.12), 0.085 * weight**0.6, PLATE, at),
                0.3 * burst(3200, 0.005),
            ]
        case "foliage":
            return [0.3 * body, 0.35 * burst(3400, 0.045, 0.012), 0.42 * scatter(1500, 5600, 0.06)]
    drops = voice.bubbles(round(9 * weight), 500, 2200, 0.5 * voice.seconds) * voice.hit(0.12 * weight, 0.01, at)
    return [0.3 * body, 0.6 * burst(1500, 0.05, 0.012), 0.2 * burst(6000, 0.07, 0.02), 0.3 * drops]


def footstep(voice: Voice, footing: str) -> Layers:
    """The heel, and then the toe."""
    return [
        *contact(voice, footing, 1),
        *(0.4 * layer for layer in contact(voice, footing, 0.7, voice.about(0.04, 0.25))),
    ]


def landing(voice: Voice, footing: str) -> Layers:
    second = [0.7 * layer for layer in contact(voice, footing, 1.6, voice.about(0.022, 0.4))]
    return [*contact(voice, footing, 2.4), *second, 0.12 * _cloth(voice) * voice.hit(0.07, 0.03)]


def _cloth(voice: Voice) -> Array:
    return np.asarray(voice.noise(1900, 1.0) * (0.6 + 0.4 * voice.tone((voice.about(45), 22))))


def leap(voice: Voice) -> Layers:
    push = voice.noise(700) * voice.hit(0.012)
    return [
        0.55 * push,
        0.3 * voice.thump(120, 0.025),
        voice.sweep((420, 1100, 1900)) * voice.swell(0.07),
        0.3 * _cloth(voice) * voice.swell(0.05, 0.2),
    ]


def hop(voice: Voice) -> Layers:
    return [0.45 * voice.struck(voice.about(880, 0.03), 0.03, WOOD), voice.sweep((900, 2200, 3200)) * voice.swell(0.04)]


def air_step(voice: Voice) -> Layers:
    puff = voice.noise(520, 0.7) * voice.hit(0.025, 0.004)
    return [
        0.7 * puff,
        0.7 * voice.sweep((1500, 3400, 4600), 0.45) * voice.swell(0.05),
        0.16 * voice.tone((660, 1320)) * voice.hit(0.08, 0.01),
    ]


def chi(voice: Voice) -> Layers:
    surge = voice.tone((voice.about(110, 0.04), 260, 330), ((1, 1), (1.5, 0.5), (2.01, 0.5), (3, 0.25))) * voice.hit(
        0.16, 0.015
    )
    return [0.8 * voice.thump(62, 0.09), 0.6 * surge, voice.sweep((300, 2600, 1500, 700), 0.8) * voice.swell(0.06)]


def wall_kick(voice: Voice) -> Layers:
    return [*contact(voice, "stone", 1.8), 0.7 * voice.sweep((600, 2400, 1500)) * voice.swell(0.09)]


def hard_landing(voice: Voice) -> Layers:
    return [
        voice.thump(48, 0.11),
        0.5 * voice.noise(180) * voice.hit(0.07, 0.003),
        0.22 * voice.grit(300, 2500) * voice.hit(0.14, 0.03),
    ]


def rush(voice: Voice) -> Layers:
    return [
        voice.noise(220, 1.0) * voice.drift(20, 0.25),
        0.6 * voice.noise(1100, 1.1) * voice.drift(9, 0.2),
        0.15 * voice.noise(5000),
    ]


def throw(voice: Voice) -> Layers:
    fuse = voice.grit(700, 6000) * voice.hit(0.16, 0.04)
    return [
        0.8 * voice.sweep((700, 1700, 500, 400)) * voice.swell(0.04, 0.2),
        0.2 * fuse,
        0.25 * voice.tone((240, 140)) * voice.hit(0.09, 0.01),
    ]


def arrive(voice: Voice) -> Layers:
    smoke = voice.sweep((2600, 700, 300, 200), 1.0) * voice.hit(0.13, 0.006)
    return [voice.room(smoke + 0.8 * voice.thump(70, 0.07) + 0.22 * voice.struck(233, 0.25, BELL), 0.15)]


def fail(voice: Voice) -> Layers:
    return [
        0.5 * voice.grit(500, 3000) * voice.hit(0.07),
        0.6 * voice.tone((300, 120), ((1, 1), (1.06, 0.8))) * voice.hit(0.08, 0.005),
    ]


def chi_ready(voice: Voice) -> Layers:
    return [voice.struck(1175, 0.09, BAR), 0.2 * voice.noise(6000, 0.5) * voice.hit(0.02)]


def warp_ready(voice: Voice) -> Layers:
    return [voice.room(voice.notes((440, 659), 0.07, 0.14), 0.12)]


def pad(voice: Voice) -> Layers:
    spring = voice.tone((90, 330, 520, 600), ((1, 1), (2, 0.4), (3, 0.2))) * voice.hit(0.16, 0.004)
    return [0.9 * voice.thump(75, 0.06), 0.6 * spring, 0.7 * voice.sweep((350, 1800, 3600)) * voice.swell(0.14)]


def ring(voice: Voice) -> Layers:
    return [
        0.55 * voice.struck(voice.about(988, 0.01), 0.2, BELL),
        0.7 * voice.sweep((3800, 1500, 800), 0.5) * voice.swell(0.03, 0.35),
    ]


def release(voice: Voice) -> Layers:
    return [0.5 * voice.notes((988, 740), 0.08, 0.2), 0.6 * voice.sweep((2400, 700, 300)) * voice.swell(0.05)]


def teleport(voice: Voice) -> Layers:
    shimmer = (
        voice.tone((300, 1900, 1200, 1150), ((1, 1), (1.01, 1), (1.5, 0.5)))
        * (0.6 + 0.4 * voice.tone(31))
        * voice.hit(0.16, 0.03)
    )
    return [voice.room(0.7 * shimmer + 0.5 * voice.sweep((500, 6000, 3000), 0.4) * voice.swell(0.05, 0.4), 0.18)]


def death(voice: Voice) -> Layers:
    return [
        voice.room(
            voice.thump(55, 0.13)
            + 0.6 * voice.struck(98, 0.45, PLATE)
            + 0.4 * voice.sweep((1500, 300, 120)) * voice.hit(0.2, 0.01),
            0.25,
        )
    ]


def spawn(voice: Voice) -> Layers:
    return [
        voice.room(
            0.6 * voice.notes((294, 440, 587), 0.06, 0.22)
            + 0.3 * voice.sweep((400, 3000, 5000)) * voice.swell(0.1, 0.5),
            0.2,
        )
    ]
