"""The mixer as Python drives it, with a device or offline."""

import math
import threading
import zlib
from typing import Any

import numpy as np

from engine.arrays import Array, Vec
from engine.audio import mixing
from engine.audio.bank import RATE, Playback
from engine.audio.mixing import DESK, ONE, ORDERS, ORDERS_AT, PREFIX, SLOTS, STEAL_FRAMES, VOICE, VOICES_AT

_DUCKING = {"effects": mixing.DUCKED, "ambience": mixing.DUCKED, "speech": mixing.SPEECH}
_USUAL = Playback()


def amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


class Mixer:
    """Safe on any thread. An order that finds the ring full, as when nothing is rendering, is dropped."""

    def __init__(self) -> None:
        self._memory = np.zeros(mixing.MEMORY_BYTES // 8 + 1, np.int64)
        self.address: int = self._memory.ctypes.data
        self._desk = np.frombuffer(self._memory.data, DESK, 1)[0]
        self._voices = np.frombuffer(self._memory.data, VOICE, SLOTS, VOICES_AT)
        self._orders = np.frombuffer(self._memory.data, VOICE, ORDERS, ORDERS_AT)
        self._lock, self._barrier, self._last_id = threading.Lock(), threading.Lock(), 0
        self._in_use: dict[int, tuple[int, bytes]] = {}
        """For each voice, its order's number and its samples, which must outlive it."""

    @property
    def frames_mixed(self) -> int:
        return int(self._desk["blocks"]) * mixing.BLOCK

    def _order(self, **fields: Any) -> int | None:
        """Its number. The caller holds the lock."""
        number = int(self._desk["written"])
        if number - self._desk["obeyed"] >= ORDERS:
            return None
        self._orders[number % ORDERS] = tuple(fields.get(name, 0) for name in VOICE.names or ())
        with self._barrier:  # Taking a lock orders memory, so the order is whole before it is counted.
            self._desk["written"] = number + 1
        return number

    def play(
        self,
        samples: bytes,
        playback: Playback = _USUAL,
        cue: str = "",
        *,
        gain: float = 1.0,
        pitch: float = 0.0,
        loop: tuple[int, int] | None = None,
        position: Vec | None = None,
        first_frame: int = 0,
        fade_frames: int = 0,
        level: float = 1.0,
    ) -> int:
        """Returns the voice's id. It fades in to `level`. `pitch` is semitones. With no position it is in the head."""
        frames, (loop_start, loop_end), (x, y, z) = len(samples) // 2, loop or (0, 0), position or (0.0, 0.0, 0.0)
        if not (0 <= first_frame < frames and (not loop or 0 <= loop_start < loop_end <= frames) and abs(pitch) <= 48):
            raise ValueError("a voice must be within its samples")
        if not math.isfinite(gain + x + y + z):
            raise ValueError("a voice's gain and position must be finite")
        with self._lock:
            self._forget_finished()
            self._last_id += 1
            number = self._order(
                kind=mixing.START,
                id=self._last_id,
                address=np.frombuffer(samples, np.int16).ctypes.data,
                frames=frames,
                loop_start=loop_start,
                loop_end=loop_end,
                position=first_frame * ONE,
                step=round(ONE * 2 ** (pitch / 12)),
                cue=zlib.crc32(cue.encode(errors="replace")) if cue else -self._last_id,
                limit=playback.voices,
                priority=playback.priority,
                duck=_DUCKING.get(playback.bus, mixing.CLEAR),
                gain=gain * amplitude(playback.volume),
                fade=0.0 if fade_frames else _fade_for(level),
                fade_to=_fade_for(level),
                fade_frames=fade_frames,
                placed=position is not None,
                x=x,
                y=y,
                z=z,
                near=playback.near,
                far=playback.far,
                rolloff=playback.rolloff,
            )
            if number is not None:
                self._in_use[self._last_id] = number, samples
            return self._last_id

    def _forget_finished(self) -> None:
        obeyed = int(self._desk["obeyed"])  # First, since a voice is in its slot by the time that its order is counted.
        with self._barrier:
            sounding = set(self._voices["id"].tolist())
        self._in_use = {voice: own for voice, own in self._in_use.items() if own[0] >= obeyed or voice in sounding}

    def playing(self) -> list[int]:
        with self._lock:
            self._forget_finished()
            return list(self._in_use)

    def frame_of(self, voice: int) -> int | None:
        """Where a voice has got to in its samples, or None once it has ended."""
        slots = self._voices[self._voices["id"] == voice]
        return int(slots["position"][0]) // ONE if len(slots) else 0 if voice in self.playing() else None

    def set_level(self, voice: int, level: float, frames: int) -> None:
        with self._lock:
            self._order(kind=mixing.FADE, id=voice, fade_to=_fade_for(level), fade_frames=max(frames, 1))

    def stop(self, voice: int = 0, frames: int = STEAL_FRAMES) -> None:
        """Fades a voice out or, with 0, all of them."""
        with self._lock:
            self._order(kind=mixing.FADE, id=voice, stops=1, fade_frames=max(frames, 1))

    def move(self, voice: int, position: Vec) -> None:
        with self._lock:
            self._order(kind=mixing.MOVE, id=voice, **dict(zip("xyz", position)))

    def listen_from(self, position: Vec, yaw: float) -> None:
        with self._lock:
            self._order(kind=mixing.LISTEN, yaw=math.radians(yaw), **dict(zip("xyz", position)))

    def render(self, frames: int) -> Array:
        """The next stereo frames, from the same callback that a device runs. Not for a mixer that has a device."""
        output, device = np.zeros((frames, 2), np.float32), np.full(1, self.address, np.int64)
        mixing.compiled_callback().ctypes(device.ctypes.data + PREFIX, output.ctypes.data, 0, frames)
        return output


def _fade_for(level: float) -> float:
    return math.asin(min(max(level, 0.0), 1.0)) / (math.pi / 2)


def frames_in(seconds: float) -> int:
    return round(seconds * RATE)
