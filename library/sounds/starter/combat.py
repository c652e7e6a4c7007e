"""Weapons, hits and objectives."""

from collections.abc import Callable, Sequence

import numpy as np

from library.sounds.starter.movement import Layers
from library.sounds.starter.voice import BAR, BELL, PLATE, STRING, WOOD, Voice


def rail(voice: Voice) -> Layers:
    beam = voice.tone((3200, 420, 190, 150, 140), ((1, 1), (1.99, 0.6), (3.02, 0.4))) * voice.hit(0.13)
    return [
        voice.room(np.tanh(2 * (voice.noise(3000, 1.5) * voice.hit(0.015) + 0.7 * beam + voice.thump(60, 0.07))), 0.18)
    ]


def bow_draw(voice: Voice) -> Layers:
    slips = np.maximum(voice.tone((voice.about(22), 60, 95)), 0) ** 14  # Wood creaks as it sticks and slips.
    return [slips * voice.sweep((500, 800, 1100), 0.3) * voice.swell(0.45), 0.1 * voice.noise(4000) * voice.swell(0.2)]


def bow_release(voice: Voice) -> Layers:
    string = voice.struck(voice.about(132, 0.04), 0.11, STRING)
    return [
        1.3 * string,
        0.5 * voice.struck(620, 0.012, WOOD),
        0.35 * voice.sweep((5200, 2600, 1500), 0.3) * voice.swell(0.03, 0.3),
    ]


def bow_cancel(voice: Voice) -> Layers:
    slips = np.maximum(voice.tone((80, 25)), 0) ** 14
    return [slips * voice.sweep((950, 450), 0.3) * voice.swell(0.04), 0.2 * voice.struck(420, 0.015, WOOD, 0.17)]


def star(voice: Voice) -> Layers:
    spin = 0.55 + 0.45 * voice.tone((voice.about(70), 48))
    return [
        voice.sweep((5200, 2800), 0.35) * spin * voice.swell(0.025),
        0.2 * voice.struck(voice.about(3900), 0.05, BAR),
    ]


def star_reload(voice: Voice) -> Layers:
    return [
        *(0.5 * voice.struck(voice.about(2700, 0.2), 0.035, PLATE, 0.085 * index) for index in range(4)),
        0.15 * voice.noise(1800) * voice.swell(0.1),
    ]


def shrapnel(voice: Voice) -> Layers:
    return [
        0.5 * voice.struck(1300, 0.02, PLATE),
        voice.sweep((350, 900, 400)) * voice.swell(0.07),
        0.25 * voice.grit(120, 3500) * voice.hit(0.1),
    ]


def melee(voice: Voice) -> Layers:
    return [
        voice.sweep((600, 3400, 900), 0.35) * voice.swell(0.075),
        0.1 * voice.struck(voice.about(3300), 0.1, BAR, 0.05),
    ]


def net(voice: Voice) -> Layers:
    return [
        voice.sweep((500, 1100, 700), 0.7) * (0.55 + 0.45 * voice.tone((24, 13))) * voice.swell(0.06),
        0.4 * voice.thump(140, 0.03),
    ]


def switch(voice: Voice) -> Layers:
    return [
        0.4 * voice.sweep((2500, 5000), 0.4) * voice.swell(0.04, 0.11),
        0.6 * voice.struck(voice.about(1500), 0.02, PLATE, 0.09),
    ]


def arrow_impact(voice: Voice) -> Layers:
    quiver = voice.tone(voice.about(210)) * np.maximum(voice.tone(34), 0) * voice.hit(0.09)
    return [voice.struck(voice.about(340), 0.02, WOOD), 0.6 * voice.noise(2200) * voice.hit(0.004), 0.35 * quiver]


def star_impact(voice: Voice) -> Layers:
    return [voice.struck(voice.about(2900, 0.15), 0.07, PLATE), 0.6 * voice.noise(5000) * voice.hit(0.004)]


def burst(voice: Voice, size: float = 1.0) -> Layers:
    blast = 2.5 * voice.sweep((1400, 260, 130, 90), 1.3) * voice.hit(0.13 * size) + 1.5 * voice.thump(
        52 / size**0.3, 0.13 * size
    )
    return [voice.room(np.tanh(blast), 0.22 * size), 0.25 * voice.grit(160, 3800) * voice.hit(0.22 * size, 0.06)]


def net_catch(voice: Voice) -> Layers:
    return [
        0.6 * voice.thump(110, 0.04),
        voice.grit(500, 1100) * voice.hit(0.09, 0.01),
        0.3 * voice.struck(190, 0.06, STRING, 0.06),
    ]


def hit(voice: Voice) -> Layers:
    return [voice.struck(1760, 0.035, WOOD), 0.4 * voice.thump(220, 0.02)]


def kill(voice: Voice) -> Layers:
    return [0.8 * voice.thump(90, 0.06), voice.notes((1319, 1976), 0.055, 0.12, BAR)]


def shadow_frag(voice: Voice) -> Layers:
    return [
        voice.room(
            voice.thump(50, 0.14)
            + 0.5 * voice.notes((622, 880, 1245), 0.04, 0.22)
            + 0.6 * voice.sweep((5000, 600, 250)) * voice.hit(0.1),
            0.22,
        )
    ]


def armor_lost(voice: Voice) -> Layers:
    return [
        voice.struck(voice.about(520), 0.13, PLATE),
        0.5 * voice.grit(90, 3000) * voice.hit(0.12, 0.02),
        0.5 * voice.thump(110, 0.04),
    ]


def shield_lost(voice: Voice) -> Layers:
    shards = [0.25 * voice.struck(voice.about(4200, 0.4), 0.05, BAR, 0.022 * index) for index in range(7)]
    return [*shards, 0.5 * voice.tone((900, 200)) * voice.hit(0.08)]


def armor_taken(voice: Voice) -> Layers:
    return [voice.notes((470, 700), 0.09, 0.06, PLATE), 0.3 * voice.noise(1500) * voice.swell(0.05, 0.2)]


def rising(voice: Voice, pitch: float) -> Layers:
    chord = voice.tone((pitch * 0.75, pitch, pitch, pitch), ((1, 1), (1.5, 0.6), (2.005, 0.5), (3, 0.2)))
    return [
        voice.room(
            chord * voice.swell(0.25 * voice.seconds)
            + 0.25 * voice.sweep((800, 6000)) * voice.swell(0.3 * voice.seconds),
            0.2,
        )
    ]


def phrase(
    pitches: Sequence[float], partials: Sequence[tuple[float, float]] = STRING, gap: float = 0.11, drum: float = 0.0
) -> Callable[[Voice], Layers]:
    """A few notes, with a drum under the first."""

    def play(voice: Voice) -> Layers:
        beat = drum * (voice.thump(72, 0.12) + 0.3 * voice.noise(400) * voice.hit(0.02))
        return [voice.room(voice.notes(pitches, gap, 0.16 * voice.seconds, partials) + beat, 0.14 * voice.seconds)]

    return play


OBJECTIVES = {
    "flag-taken": phrase((392, 523), drum=0.8),
    "flag-dropped": phrase((392, 294), drum=0.4),
    "flag-returned": phrase((523, 440, 523)),
    "flag-captured": phrase((392, 440, 587, 784), drum=1),
    "bomb-planted": phrase((311, 311, 330), PLATE, 0.16, 1),
    "bomb-defused": phrase((659, 587, 440), BAR),
    "scroll-taken": phrase((587, 698, 880), BELL, 0.08),
    "scroll-dropped": phrase((698, 466), BELL),
    "point-neutral": phrase((196,), PLATE, drum=0.5),
    "point-claimed": phrase((196, 294, 392), BELL, 0.13, 1),
    "purchase": phrase((2637, 3136, 3951), BAR, 0.045),
}
ANNOUNCEMENTS = {
    "start": phrase((131, 131, 262), PLATE, 0.22, 1.5),
    "victory": phrase((294, 392, 440, 587, 784), STRING, 0.13, 1),
    "defeat": phrase((330, 311, 247, 165), STRING, 0.24, 0.7),
    "draw": phrase((294, 294), BELL, 0.35, 0.5),
}
"""Gongs and strings, for a project to replace with a voice."""
