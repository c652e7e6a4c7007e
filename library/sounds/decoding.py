"""A sound file as mono floats at 48 kHz."""

import io
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from engine import limits
from engine.arrays import Array
from engine.audio.bank import RATE, SHORTEST_LOOP
from engine.errors import StudioError
from library.sounds.riff import WaveFacts, wave_facts

SUFFIXES = (".wav", ".mp3", ".ogg", ".oga", ".opus", ".flac", ".aif", ".aiff")
_OPTIONS = {
    "format_whitelist": "wav,w64,mp3,ogg,flac,aiff",  # No playlists, which would name other files and addresses.
    "max_probe_packets": "1",  # Looking for DTS in plain PCM takes twenty times as long as reading it.
}
_WEIGHTS = {"FC": 1.0, "LFE": 1e-6, **dict.fromkeys(("BL", "BR", "SL", "SR", "BC"), 0.5)}
_FRONT_WEIGHT = 0.5**0.5
_SILENT = 1e-5
"""A channel with less than this share of the loudest one's power is left out of the average."""
_BLOCK_FRAMES = 1 << 19
_BLOCKS_KEPT = 16
_SCALES = {"u8": 2.0**-7, "s16": 2.0**-15, "s32": 2.0**-31, "s64": 2.0**-63, "flt": 1.0, "dbl": 1.0}
_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}


class Source(NamedTuple):
    samples: Array
    loop: tuple[int, int] | None = None


class _Block(NamedTuple):
    rate: int
    channels: tuple[str, ...]
    samples: Array
    """A row for each channel."""


def _too_long() -> StudioError:
    return StudioError(f"it is past the limit of {limits.CLIP_SECONDS // 60} minutes")


def _opened(data: bytes, facts: WaveFacts) -> Any:
    import av  # Slow to import.

    if facts.big_endian is None:
        return av.open(io.BytesIO(data), options=_OPTIONS)
    name, rate, channels, raw = facts.big_endian
    if not name:
        raise StudioError("it is a big-endian RIFX file that is not plain PCM, which cannot be read")
    return av.open(io.BytesIO(raw), format=name, options={"sample_rate": str(rate), "ch_layout": f"{channels}C"})


def _frames(data: bytes, facts: WaveFacts) -> Iterator[Any]:
    """A bad packet at either end is a tag or a cut, and one in the middle is damage."""
    import av

    try:
        with _opened(data, facts) as container:
            stream, has_begun, has_failed = container.streams.audio[0], False, False
            if container.format.name != "mp3" and (container.duration or 0) > (limits.CLIP_SECONDS + 1) * 1e6:
                raise _too_long()  # An MP3's length may be a guess, so it is counted.
            for packet in container.demux(stream):
                try:
                    frames = packet.decode()
                except av.InvalidDataError:
                    frames, has_failed = [], has_begun
                if frames and has_failed and packet.size:
                    raise StudioError("it is damaged part of the way through")
                has_begun |= bool(frames)
                yield from frames
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise StudioError("it is empty" if not data else "it is not a sound that can be read") from error


def _block(frames: list[Any]) -> _Block:
    first = frames[0]
    kind, count = first.format.packed.name, len(first.layout.channels)
    size = first.format.bytes * (1 if first.format.is_planar else count)
    planes = [
        b"".join(memoryview(plane)[: frame.samples * size] for frame, plane in zip(frames, own))
        for own in zip(*(frame.planes for frame in frames))
    ]
    values = np.frombuffer(b"".join(planes), _TYPES[kind])
    rows = values.reshape(count, -1) if first.format.is_planar else values.reshape(-1, count).T
    with np.errstate(over="ignore"):
        samples = np.ascontiguousarray(rows, np.float32) * np.float32(_SCALES[kind]) - (kind == "u8")
    return _Block(first.sample_rate, tuple(channel.name for channel in first.layout.channels), samples)


def _blocks(data: bytes, facts: WaveFacts) -> Iterator[_Block]:
    seconds = 0.0
    for (rate, *_), frames in itertools.groupby(
        _frames(data, facts), lambda own: (own.sample_rate, own.layout.nb_channels, own.format.name)
    ):
        waiting, count = [], 0
        for frame in frames:
            waiting.append(frame)
            count, seconds = count + frame.samples, seconds + frame.samples / rate
            if seconds > limits.CLIP_SECONDS + 1:
                raise _too_long()
            if count >= _BLOCK_FRAMES:
                yield _block(waiting)
                waiting, count = [], 0
        yield from [_block(waiting)] if waiting else ()


def _downmix(channels: tuple[str, ...], products: Array) -> Array:
    """Weights that add up to 1. A channel in opposite phase to the loudest is turned over, or it would cancel."""
    powers = np.diag(products)
    weights = np.array([_WEIGHTS.get(name, _FRONT_WEIGHT) for name in channels]) * (powers >= _SILENT * powers.max())
    opposed = products[powers.argmax()] < -0.5 * np.sqrt(powers * powers.max())
    return np.asarray(weights / weights.sum() * np.where(opposed, -1, 1), np.float32)


def resampled(samples: Array, rate: float) -> Array:
    import soxr

    return samples if rate == RATE else np.asarray(soxr.resample(samples, rate, RATE, "HQ"))


def decode_sound(data: bytes) -> Source:
    facts, kept, products = wave_facts(data), list[_Block](), dict[tuple[str, ...], Array]()
    for block in _blocks(data, facts):
        with np.errstate(all="ignore"):
            products[block.channels] = products.get(block.channels, 0) + (block.samples @ block.samples.T).astype(float)
        if not np.isfinite(products[block.channels]).all():
            raise StudioError("it holds a sample that is NaN or infinite")
        kept += [block] * (len(kept) <= _BLOCKS_KEPT)  # A long file is read twice, and never held whole.
    if not kept:
        raise StudioError("it holds no sound")
    weights, runs = {channels: _downmix(channels, own) for channels, own in products.items()}, []
    for rate, blocks in itertools.groupby(
        kept if len(kept) <= _BLOCKS_KEPT else _blocks(data, facts), lambda block: block.rate
    ):
        mono = np.concatenate([sum(map(np.multiply, weights[own.channels], own.samples)) for own in blocks])
        padding = len(mono) - (facts.frames or len(mono))
        runs.append(resampled(mono[:-padding] if 0 < padding < 8192 else mono, rate))
    samples = runs[0] if len(runs) == 1 else np.concatenate(runs)
    if not len(samples):
        raise StudioError("it holds no sound")
    return Source(samples, _loop_in(facts, kept[0].rate, len(samples)))


def _loop_in(facts: WaveFacts, rate: int, frames: int) -> tuple[int, int] | None:
    if facts.loop is None:
        return None
    first, end = (frames if place is None else min(round(place * RATE / rate), frames) for place in facts.loop)
    return (first, end) if end - first >= SHORTEST_LOOP else None
