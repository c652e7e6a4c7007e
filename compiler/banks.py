"""Sounds to a bank. Each clip is cached by its take, so an edit renders only that one."""

import hashlib
import os
import statistics
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import msgspec
import numpy as np

from compiler.cache import StageCache
from engine.arrays import Array
from engine.audio.bank import RATE, Bank, BankCue, Clip
from engine.audio.events import event_of
from engine.errors import StudioError
from engine.folders import cache_folder
from engine.sources import source_digest
from library.documents.sounds import Sounds, Take
from library.project.project import Project
from library.sounds.rendering import Rendered, render
from library.sounds.signals import QUIETEST, decibels, loudness_of, peak_of, segment_of
from library.sounds.sources import Sources

Progress = Callable[[str, int, int], None]
NOTICED_LOWERING = 0.5
"""In decibels. Resampling a full-scale file overshoots by less."""
_LONGEST_DELAY_MS = 50
_RECENT_BYTES = 64 << 20
_OUTLIER = 6.0
"""Loudness units from the middle of a cue's takes."""
_QUIETEST_USUAL, _LOUDEST_USUAL = -45.0, -8.0
_FLAT_TOP_FRAMES = 4


class Measures(msgspec.Struct, frozen=True):
    digest: str
    loop: tuple[int, int] | None
    peak: float
    loudness: float
    lowered: float
    flat_tops: bool
    delay_ms: int
    clicks: bool


class CompiledClip(NamedTuple):
    measures: Measures
    pcm: bytes


class BankWarning(msgspec.Struct, frozen=True):
    code: str
    cue: str
    take: int
    message: str


def _clicks(clip: Rendered) -> bool:
    """Whether the wave bends at the join far more than it does nearby."""
    if clip.loop is None:
        return False
    looped, reach = np.frombuffer(clip.pcm, "<i2")[slice(*clip.loop)], 256
    bends = np.abs(np.diff(np.concatenate([looped[-reach:], looped[:reach]]).astype(float), 2))
    middle = min(reach, len(looped))
    return bool(bends[middle - 2 : middle].max() > 3 * np.delete(bends, (middle - 2, middle - 1)).max() + 60)


def _has_flat_tops(samples: Array) -> bool:
    """Whether it was recorded too loud: it stays at its peak, near full scale, for frames on end."""
    if (peak := peak_of(samples)) < 0.9:
        return False
    tops = np.flatnonzero(np.abs(samples) > 0.9995 * peak)
    return bool((tops[_FLAT_TOP_FRAMES:] - tops[:-_FLAT_TOP_FRAMES] == _FLAT_TOP_FRAMES).sum() > 20)


def _built(sources: Sources, take: Take, loops: bool) -> list[bytes]:
    source = sources.samples(take)
    clip = render(take, source, loops)
    samples, opening = clip.samples, segment_of(clip.pcm[: 2 * 2 * RATE])
    from pydub.silence import detect_leading_silence

    peak = decibels(peak_of(samples))
    delay = detect_leading_silence(opening, peak - 50, 5)
    flat_tops = _has_flat_tops(source[take.start : take.stop])
    measures = Measures(
        hashlib.sha256(clip.pcm).hexdigest(),
        clip.loop,
        peak,
        loudness_of(samples),
        clip.lowered,
        flat_tops,
        delay,
        _clicks(clip),
    )
    return [msgspec.json.encode(measures), clip.pcm]


def _take_warnings(own: Measures, others: Sequence[float]) -> Iterator[tuple[str, str]]:
    if own.loudness <= QUIETEST:
        yield "silence", "is silent"
        return
    if own.lowered > NOTICED_LOWERING:
        yield "clipping", f"would clip, and was lowered by {own.lowered:.1f} dB"
    elif own.flat_tops:
        yield "clipping", "was clipped when it was recorded"
    if own.delay_ms > _LONGEST_DELAY_MS and own.loop is None:
        yield "leading-delay", f"starts with {own.delay_ms} ms of silence"
    if own.clicks:
        yield "loop-click", "clicks where its loop joins"
    gap = own.loudness - statistics.median(others) if others else 0.0
    if abs(gap) > _OUTLIER:
        yield (
            "loudness-outlier",
            f"is {abs(gap):.0f} LU {'louder' if gap > 0 else 'quieter'} than the cue's other takes",
        )
    elif not _QUIETEST_USUAL <= own.loudness <= _LOUDEST_USUAL:
        yield "loudness-outlier", f"is at {own.loudness:.0f} LUFS, far from the starter sounds' -21"


class BankCompiler:
    """Safe on any thread."""

    def __init__(self, sources: Sources, cache: StageCache | None = None, threads: int | None = None) -> None:
        self.sources, self.cache, self._threads = sources, cache or StageCache(), threads or os.cpu_count() or 1
        self._latest: dict[tuple[Take, bool], CompiledClip] = {}

    def clip(self, take: Take, loops: bool) -> CompiledClip:
        if known := self._latest.get((take, loops)):
            return known
        recipe = msgspec.json.encode([source_digest(__name__), msgspec.structs.replace(take, name=""), loops])
        key = hashlib.sha256(recipe).digest()
        try:
            measures, pcm = self.cache.recall(key) or self.cache.fetch(key, partial(_built, self.sources, take, loops))
        except StudioError as error:
            raise StudioError(f"the take {take.name!r} cannot be used: {error}") from error
        return CompiledClip(msgspec.json.decode(measures, type=Measures), pcm)

    def compile(self, sounds: Sounds, progress: Progress | None = None) -> tuple[Bank, list[BankWarning]]:
        wanted = {name: [(take, event_of(name).loops) for take in sounds[name].takes] for name in sorted(sounds)}
        clips = {own: known for orders in wanted.values() for own in orders if (known := self._latest.get(own))}
        missing = list(dict.fromkeys(own for orders in wanted.values() for own in orders if own not in clips))
        pool = ThreadPoolExecutor(self._threads)
        try:
            for done, (own, clip) in enumerate(zip(missing, pool.map(lambda own: self.clip(*own), missing))):
                clips[own] = clip
                if progress:
                    progress("Compiling sounds", done, len(missing))
        finally:
            pool.shutdown(cancel_futures=True)
        self._latest, cues, warnings = clips, {}, list[BankWarning]()
        for name, orders in wanted.items():
            measured = [clips[own].measures for own in orders]
            cues[name] = BankCue(
                event_of(name).active, sounds[name].playback, tuple(Clip(own.digest, own.loop) for own in measured)
            )
            warnings += _cue_warnings(name, sounds[name].takes, measured)
        return Bank(cues, {clip.measures.digest: clip.pcm for clip in clips.values()}), warnings


def compiler_for(
    project: Project, threads: int | None = None, cached: bool = True, sources: Sources | None = None
) -> BankCompiler:
    """Clips are cached for the user and not the project, since every project has the starter ones."""
    cache = StageCache(cache_folder() / "clips" if cached else None, memory_bytes=_RECENT_BYTES)
    cache.prune()
    return BankCompiler(sources or Sources(project.blob_folder), cache, threads)


def _cue_warnings(name: str, takes: Sequence[Take], measured: Sequence[Measures]) -> Iterator[BankWarning]:
    levels = [own.loudness for own in measured if own.loudness > QUIETEST]
    usual = [statistics.median(levels)] if len(levels) > 2 else None
    for index, (take, own) in enumerate(zip(takes, measured)):
        others = usual or [other.loudness for other in measured if other is not own and other.loudness > QUIETEST]
        for code, text in _take_warnings(own, others):
            yield BankWarning(code, name, index, f"{name}: {take.name} {text}.")
    if not takes and event_of(name).active:
        yield BankWarning("silence", name, 0, f"{name} is fired by the game, and has no take.")
