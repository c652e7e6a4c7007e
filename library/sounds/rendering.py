"""A take as the 16-bit clip that the game plays."""

import functools
import io
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.audio.bank import RATE, SHORTEST_LOOP
from library.documents.sounds import Curve, Take
from library.sounds.decoding import resampled
from library.sounds.riff import with_loop
from library.sounds.signals import butterworth, filtered, peak_of, segment_of

_FULL_SCALE = 32768
_CEILING = 32765 / _FULL_SCALE
"""Leaves room for dither."""
_PIECE = 1 << 18


class Rendered(NamedTuple):
    pcm: bytes
    loop: tuple[int, int] | None
    lowered: float
    """The decibels that were taken off so that it would not clip."""

    @property
    def samples(self) -> Array:
        return np.asarray(np.frombuffer(self.pcm, "<i2") * np.float32(1 / _FULL_SCALE))


def _curve(share: Array, curve: Curve) -> Array:
    shapes = {
        "linear": share,
        "smooth": share * share * (3 - 2 * share),
        "slow": share * share,
        "fast": share * (2 - share),
    }
    return np.asarray(shapes[curve])


def envelope(take: Take, frames: Array) -> Array:
    """The fades' gain at some places in the source. A faded take's first and last frames are silent."""
    gain = np.ones(len(frames))
    for distance, length, curve in (
        (frames - take.start, take.fade_in, take.in_curve),
        (take.stop - 1 - frames, take.fade_out, take.out_curve),
    ):
        gain *= _curve(np.clip(distance / length, 0, 1), curve) if length else 1
    return gain


def shaped(take: Take, source: Array) -> Array:
    """All but the gain and the loop."""
    samples = source[take.start : take.stop]
    has_filter = take.high_pass or take.low_pass
    samples = filtered(samples, butterworth(take.high_pass, take.low_pass)) if has_filter else samples.copy()
    split = max(take.fade_in, len(samples) - take.fade_out)
    for first, end in ((0, min(take.fade_in, len(samples))), (split, len(samples))):
        samples[first:end] *= envelope(take, np.arange(first, end) + take.start)
    return resampled(samples, RATE * 2 ** (take.pitch / 12)) if take.pitch and len(samples) > 8 else samples


def _join(samples: Array, first: int, end: int, blend: int) -> None:
    """Makes the loop's end lead into its start, and eases back after it for whoever plays on."""
    if (count := min(blend, (end - first) // 2)) < 2:
        return
    rising = (np.arange(1, count + 1) / count).astype(np.float32)
    if first >= count:
        lead = samples[first - count : first].copy()
    else:  # With nothing before the start, the start itself is mirrored to lead into it.
        lead = 2 * samples[first] - samples[first + count : first : -1]
    after = min(count, len(samples) - end)
    samples[end : end + after] += (samples[first : first + after] - samples[end : end + after]) * rising[::-1][:after]
    samples[end - count : end] += (lead - samples[end - count : end]) * rising


@functools.cache
def _dither() -> Array:
    """Triangular. It repeats every few seconds, which at a bit's level cannot be heard."""
    return np.asarray(np.random.default_rng(0).triangular(-1, 0, 1, _PIECE), np.float32)


def _quantised(samples: Array) -> bytes:
    """With dither, unless it is 16-bit already. Digital silence stays silent."""
    pieces = []
    for first in range(0, len(samples), _PIECE):
        scaled = samples[first : first + _PIECE] * np.float32(_FULL_SCALE)
        if not np.array_equal(np.rint(scaled), scaled):
            scaled += _dither()[: len(scaled)] * (np.abs(scaled) > 0.01)
        pieces.append(np.rint(scaled).clip(-_FULL_SCALE, _FULL_SCALE - 1).astype("<i2").tobytes())
    return b"".join(pieces)


def render(take: Take, source: Array, loops: bool = False) -> Rendered:
    samples, loop = shaped(take, source), None
    samples *= np.float32(10 ** (take.gain / 20))
    if loops:
        samples = np.pad(samples, (0, max(SHORTEST_LOOP - len(samples), 0)))
        ratio = len(samples) / (take.stop - take.start)
        first, end = (round((place - take.start) * ratio) for place in take.loop or (take.start, take.stop))
        end = min(max(end, first + SHORTEST_LOOP), len(samples))
        loop = min(first, end - SHORTEST_LOOP), end
        _join(samples, *loop, take.loop_blend)
    is_over = samples.max() > (_FULL_SCALE - 1) / _FULL_SCALE or samples.min() < -1
    excess = peak_of(samples) / _CEILING if is_over else 1.0
    return Rendered(_quantised(samples / np.float32(excess)), loop, round(20 * float(np.log10(excess)), 2))


def encode_wav(clip: Rendered) -> bytes:
    wave: bytes = segment_of(clip.pcm).export(io.BytesIO(), "wav").getvalue()
    return with_loop(wave, RATE, clip.loop) if clip.loop else wave
