"""Plays a bank's cues by name, and takes a new bank while it does."""

import random
import threading
from collections.abc import Mapping
from typing import NamedTuple

from engine.arrays import Vec
from engine.audio.bank import SILENT_BANK, Bank, BankCue, Clip, checked_bank
from engine.audio.device import Device
from engine.audio.mixer import Mixer, amplitude, frames_in
from engine.audio.mixing import PREFIX, compiled_callback

CROSSFADE_SECONDS = 1.0
SWAP_SECONDS = 0.2


class _Loop(NamedTuple):
    name: str
    cue: BankCue | None
    voice: int
    level: float


class CuePlayer:
    """Safe on any thread."""

    def __init__(self, mixer: Mixer | None = None, seed: int | None = None) -> None:
        self.mixer, self.bank, self._random, self._lock = (
            mixer or Mixer(),
            SILENT_BANK,
            random.Random(seed),
            threading.RLock(),
        )
        self._device: Device | None = None
        self._bags: dict[str, tuple[tuple[Clip, ...], list[int], int]] = {}
        self._loops: dict[str, _Loop] = {}

    def open_device(self) -> str | None:
        """Returns its name, or None if there is nothing to listen on."""
        self._device = self._device or Device(compiled_callback().address, self.mixer.address, PREFIX)
        return self._device.name

    def close(self) -> None:
        if self._device:
            self._device.close()

    def adopt(self, description: bytes, samples: Mapping[str, bytes]) -> None:
        """Checks a bank, given with only the samples that the present one lacks. If it fails, the present one stays."""
        self.swap(checked_bank(description, samples, self.bank))

    def swap(self, bank: Bank) -> None:
        """Sounds that are playing finish on their old samples, and a loop that has changed crossfades."""
        with self._lock:
            self.bank = bank
            for slot, loop in list(self._loops.items()):
                if bank.cues.get(loop.name) != loop.cue:
                    self._begin_loop(slot, loop.name, loop.level, SWAP_SECONDS)

    def _next_clip(self, name: str, cue: BankCue) -> Clip:
        clips, bag, last = self._bags.get(name, ((), [], -1))
        if clips != cue.clips or not bag:
            bag = list(range(len(cue.clips)))[::-1]
            if cue.playback.shuffle:
                self._random.shuffle(bag)
                bag = bag[::-1] if bag[-1] == last else bag
        self._bags[name] = cue.clips, bag[:-1], bag[-1]
        return cue.clips[bag[-1]]

    def start(
        self, name: str, bank: Bank, position: Vec | None = None, level: float = 1.0, fade_seconds: float = 0.0
    ) -> int:
        """The next take of any bank's cue, reserved or not. Returns its voice, or 0 if it has no take."""
        if not (cue := bank.cues.get(name)) or not cue.clips:
            return 0
        with self._lock:
            clip, playback, spread = self._next_clip(name, cue), cue.playback, self._random.uniform
            gain, pitch = amplitude(spread(-1, 1) * playback.volume_variation), spread(-1, 1) * playback.pitch_variation
        return self.mixer.play(
            bank.samples[clip.digest],
            playback,
            "" if clip.loop else name,
            gain=gain,
            pitch=pitch,
            loop=clip.loop,
            position=position,
            level=level,
            fade_frames=frames_in(fade_seconds),
        )

    def fire(self, name: str, position: Vec | None = None, level: float = 1.0, fade_seconds: float = 0.0) -> int:
        """As the game does: a reserved cue stays silent."""
        bank = self.bank
        return (
            self.start(name, bank, position, level, fade_seconds) if name in bank.cues and bank.cues[name].active else 0
        )

    def _begin_loop(self, slot: str, name: str, level: float, seconds: float) -> None:
        if (old := self._loops.pop(slot, None)) and old.voice:
            self.mixer.stop(old.voice, frames_in(seconds))
        if name:
            self._loops[slot] = _Loop(name, self.bank.cues.get(name), self.fire(name, None, level, seconds), level)

    def hold(self, slot: str, name: str, level: float = 1.0, seconds: float = CROSSFADE_SECONDS) -> None:
        """Keeps one cue looping in a slot, crossfading from what was there. "" is silence."""
        with self._lock:
            loop = self._loops.get(slot)
            if name != (loop.name if loop else ""):
                self._begin_loop(slot, name, level, seconds)
            elif loop and loop.voice and level != loop.level:
                self.mixer.set_level(loop.voice, level, frames_in(seconds))
                self._loops[slot] = loop._replace(level=level)

    def end_loops(self) -> None:
        with self._lock:
            for slot in list(self._loops):
                self._begin_loop(slot, "", 0.0, SWAP_SECONDS)
