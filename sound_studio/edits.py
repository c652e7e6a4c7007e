"""Edits of a project's sounds: functions from sounds to sounds. None touches an original."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec

from engine.audio.bank import SHORTEST_LOOP
from engine.audio.events import EVENTS
from engine.errors import StudioError
from library.documents.sounds import Cue, Sounds, Take
from library.documents.values import with_field
from library.project.sound_files import require_cue_name
from library.sounds.rendering import shaped
from library.sounds.signals import QUIETEST, decibels, loudness_of, peak_of, sounding_span
from library.sounds.sources import Sources
from library.sounds.starter.catalogue import usual_playback

TakeId = tuple[str, int]
"""A cue's name, and the take's place in it."""

HIGHEST_PEAK = -0.3
_LEAD_FRAMES, _TAIL_FRAMES = 48, 480


def _with_cue(sounds: Sounds, name: str, **changes: Any) -> Sounds:
    cue = sounds.get(name) or Cue((), usual_playback(require_cue_name(name)))
    return {**sounds, name: msgspec.structs.replace(cue, **changes)}


def add_takes(sounds: Sounds, cue: str, takes: Iterable[Take], replace: bool = False) -> Sounds:
    """A cue that is not there is made. With `replace`, its other takes go."""
    return _with_cue(sounds, cue, takes=(*(() if replace or cue not in sounds else sounds[cue].takes), *takes))


def replace_take(sounds: Sounds, place: TakeId, takes: Sequence[Take]) -> Sounds:
    old = sounds[place[0]].takes
    return _with_cue(sounds, place[0], takes=(*old[: place[1]], *takes, *old[place[1] + 1 :]))


def remove_takes(sounds: Sounds, places: Iterable[TakeId]) -> Sounds:
    return change_takes(sounds, places, lambda take, place: None)


def remove_cue(sounds: Sounds, name: str) -> Sounds:
    """One of the game's own is left empty."""
    return (
        _with_cue(sounds, name, takes=())
        if name in EVENTS
        else {own: cue for own, cue in sounds.items() if own != name}
    )


def revert(sounds: Sounds, names: Iterable[str], published: Sounds) -> Sounds:
    cues = {**sounds, **{name: published.get(name) for name in names}}
    return {name: cue for name, cue in cues.items() if cue is not None}


def set_playback(sounds: Sounds, names: Iterable[str], field: str, value: object) -> Sounds:
    for name in names:
        if (playback := with_field(sounds[name].playback, field, value)).far <= playback.near:
            raise StudioError("the distance at which a cue is silent must be beyond that at which it is full")
        sounds = _with_cue(sounds, name, playback=playback)
    return sounds


def turn_up(sounds: Sounds, names: Iterable[str], decibels: float) -> Sounds:
    """Moves each cue's volume by as much, which keeps their balance."""
    for name in names:
        sounds = set_playback(
            sounds, [name], "volume", min(max(round(sounds[name].playback.volume + decibels, 2), -60), 12)
        )
    return sounds


def change_takes(sounds: Sounds, places: Iterable[TakeId], change: Callable[[Take, TakeId], Take | None]) -> Sounds:
    """None removes a take."""
    chosen, changed = set(places), dict(sounds)
    for name in sorted({name for name, _ in chosen}):
        takes = (
            change(take, (name, index)) if (name, index) in chosen else take
            for index, take in enumerate(sounds[name].takes)
        )
        changed[name] = msgspec.structs.replace(sounds[name], takes=tuple(filter(None, takes)))
    return changed


def with_fields(take: Take, **fields: Any) -> Take:
    """Checked. Fades and a loop that a shorter trim no longer holds are brought within it."""
    values = msgspec.structs.asdict(take) | fields
    start, stop = values["start"], take.frames if values["end"] is None else values["end"]
    for name in {"fade_in", "fade_out"} - fields.keys():
        values[name] = max(min(values[name], stop - start), 0)
    if values["loop"] and "loop" not in fields:
        first, end = max(values["loop"][0], start), min(values["loop"][1], stop)
        values["loop"] = (first, end) if end - first >= SHORTEST_LOOP else None
    try:
        return msgspec.convert(values | {"end": None if stop == take.frames else stop}, Take)
    except msgspec.ValidationError as error:
        raise StudioError(f"that is not possible: {error}") from error


def set_fields(sounds: Sounds, places: Iterable[TakeId], **fields: Any) -> Sounds:
    """Sets `start`, `end`, `fade_in`, `loop`, `gain`, `pitch` or any other field of some takes."""
    return change_takes(sounds, places, lambda take, place: with_fields(take, **fields))


def normalised(take: Take, sources: Sources, loudness: float | None = None, peak: float = HIGHEST_PEAK) -> Take:
    """To a loudness in LUFS, as far as the peak allows, or with none to the peak. A silent take is left as it is."""
    samples = shaped(take, sources.samples(take))
    if (level := decibels(peak_of(samples))) <= QUIETEST:
        return take
    room = min(peak, 0.0) - level  # Measured at that level, so that a quiet take is not gated away.
    gain = room if loudness is None else room + min(loudness - loudness_of(samples * 10 ** (room / 20)), 0.0)
    return with_fields(take, gain=min(max(round(gain, 2), -60), 60))


def without_silence(take: Take, sources: Sources) -> Take:
    """Trimmed at both ends to what sounds, with a millisecond before it, and a short fade where a tail was cut."""
    if (span := sounding_span(sources.samples(take)[take.start : take.stop])) is None:
        return take
    start, end = take.start + max(span[0] - _LEAD_FRAMES, 0), min(take.start + span[1] + _TAIL_FRAMES, take.stop)
    fade = {"fade_out": min(_TAIL_FRAMES, end - start)} if end < take.stop and not take.fade_out else {}
    return with_fields(take, start=start, end=end, **fade)
