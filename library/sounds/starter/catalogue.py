"""The starter sounds by cue, and how each cue plays until it is edited."""

import functools
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

import library.sounds.starter.ambience as ambience
import library.sounds.starter.combat as combat
import library.sounds.starter.movement as movement
from engine.arrays import Array
from engine.audio.bank import RATE, Playback
from engine.audio.events import EVENTS, FOOTINGS, event_of
from engine.errors import StudioError
from library.documents.sounds import SYNTHESISED, Cue, Sounds, Take
from library.sounds.signals import loudness_of, peak_of
from library.sounds.starter.voice import BAR, Voice

_LOUDNESS, _PEAK = -21.0, 0.85
"""Takes are levelled alike, and each cue's volume sets its place in the mix."""
_LAST_FADE = 0.15


class Recipe(NamedTuple):
    play: Callable[[Voice], list[Array]]
    seconds: float
    takes: int = 1
    volume: float = 0.0


RECIPES = {
    "move.leap": Recipe(movement.leap, 0.3, 3, -5),
    "move.hop": Recipe(movement.hop, 0.22, 3, -5),
    "move.air-step": Recipe(movement.air_step, 0.32, 3, -3),
    "move.chi": Recipe(movement.chi, 0.65, 2, 1),
    "move.wall-kick": Recipe(movement.wall_kick, 0.35, 2),
    "move.hard-landing": Recipe(movement.hard_landing, 0.6, 2),
    "move.rush": Recipe(movement.rush, 3, 1, -4),
    "warp.throw": Recipe(movement.throw, 0.6, 2, -4),
    "warp.arrive": Recipe(movement.arrive, 0.8, 2, 2),
    "warp.fail": Recipe(movement.fail, 0.4, 1, -3),
    **{f"footstep.{name}": Recipe(partial(movement.footstep, footing=name), 0.3, 4, -8) for name in FOOTINGS},
    **{f"landing.{name}": Recipe(partial(movement.landing, footing=name), 0.5, 2, -2) for name in FOOTINGS},
    "ready.chi": Recipe(movement.chi_ready, 0.4, 1, -10),
    "ready.warp": Recipe(movement.warp_ready, 0.7, 1, -7),
    "traversal.pad": Recipe(movement.pad, 0.7, 2, 1),
    "traversal.ring": Recipe(movement.ring, 0.7, 2, -2),
    "traversal.release": Recipe(movement.release, 0.8, 1, -2),
    "traversal.teleport": Recipe(movement.teleport, 0.9, 1),
    "life.death": Recipe(movement.death, 1.6, 1, 2),
    "life.spawn": Recipe(movement.spawn, 1.1, 1, -5),
    **{
        f"ambience.{play.__name__}": Recipe(play, 8, 1, -10)
        for play in (ambience.wind, ambience.forest, ambience.river, ambience.night, ambience.hall, ambience.fire)
    },
    "weapon.rail": Recipe(combat.rail, 0.9, 2, 4),
    "weapon.bow-draw": Recipe(combat.bow_draw, 0.7, 2, -6),
    "weapon.bow-release": Recipe(combat.bow_release, 0.5, 3, 1),
    "weapon.bow-cancel": Recipe(combat.bow_cancel, 0.28, 1, -8),
    "weapon.star": Recipe(combat.star, 0.25, 4, -3),
    "weapon.star-reload": Recipe(combat.star_reload, 0.45, 1, -6),
    "weapon.shrapnel": Recipe(combat.shrapnel, 0.35, 2, -3),
    "weapon.melee": Recipe(combat.melee, 0.3, 3),
    "weapon.net": Recipe(combat.net, 0.5, 1, -2),
    "weapon.switch": Recipe(combat.switch, 0.2, 2, -9),
    "impact.arrow": Recipe(combat.arrow_impact, 0.4, 3, -2),
    "impact.star": Recipe(combat.star_impact, 0.3, 3, -5),
    "impact.burst": Recipe(combat.burst, 1.2, 2, 6),
    "impact.net": Recipe(combat.net_catch, 0.4, 1),
    "ready.rail": Recipe(combat.phrase((1568, 1568), BAR, 0.06), 0.4, 1, -9),
    "ready.net": Recipe(combat.phrase((330, 392), gap=0.06), 0.5, 1, -9),
    "confirm.hit": Recipe(combat.hit, 0.18, 1),
    "confirm.kill": Recipe(combat.kill, 0.6, 1, 1),
    "confirm.shadow-frag": Recipe(combat.shadow_frag, 1.1, 1, 3),
    "layer.armor-lost": Recipe(combat.armor_lost, 0.6, 2, 2),
    "layer.shield-lost": Recipe(combat.shield_lost, 0.45, 2, 1),
    "layer.armor-taken": Recipe(combat.armor_taken, 0.4, 1, -2),
    "layer.shield-restored": Recipe(partial(combat.rising, pitch=660), 0.6, 1, -5),
    "layer.aura": Recipe(partial(combat.rising, pitch=165), 1.6, 1),
    **{
        f"objective.{name}": Recipe(play, 0.6 if name == "purchase" else 1.3)
        for name, play in combat.OBJECTIVES.items()
    },
    "objective.bomb-burst": Recipe(partial(combat.burst, size=2.5), 2.8, 1, 7),
    **{f"announcer.{name}": Recipe(play, 2.2, 1, 1) for name, play in combat.ANNOUNCEMENTS.items()},
}


def usual_playback(name: str) -> Playback:
    event, recipe = event_of(name), RECIPES.get(name)
    varies = event.bus == "effects" and not event.loops
    return Playback(
        event.bus,
        float(recipe.volume) if recipe else 0.0,
        volume_variation=1.5 * varies,
        pitch_variation=0.6 * varies,
        priority=90 if event.loops or event.bus != "effects" else 20 if name.startswith("footstep.") else 50,
    )


@functools.cache
def starter_sounds() -> Sounds:
    def takes(name: str) -> tuple[Take, ...]:
        _, seconds, count, _ = RECIPES[name]
        return tuple(
            Take(f"starter {number}", f"{SYNTHESISED}{name}:{number}", round(seconds * RATE))
            for number in range(1, count + 1)
        )

    return {name: Cue(takes(name), usual_playback(name)) for name in EVENTS}


def synthesise(source: str) -> Array:
    name, _, take = source.removeprefix(SYNTHESISED).partition(":")
    if name not in RECIPES:
        raise StudioError(f"there is no starter sound for {name!r}")
    voice = Voice(name, int(take), RECIPES[name].seconds)
    samples = np.asarray(np.sum(RECIPES[name].play(voice), axis=0), np.float32)
    if not EVENTS[name].loops:
        samples *= np.minimum((1 - voice.time / voice.time[-1]) / _LAST_FADE, 1) ** 2 * np.minimum(
            voice.time / 0.0005, 1
        )
    samples *= _PEAK / peak_of(samples)
    return np.asarray(samples * min(10 ** ((_LOUDNESS - loudness_of(samples)) / 20), 1.0), np.float32)
