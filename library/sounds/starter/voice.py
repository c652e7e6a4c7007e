"""What the starter sounds are layered from. Times are seconds and pitches are hertz."""

import zlib
from collections.abc import Sequence

import numpy as np

from engine.arrays import Array
from engine.audio.bank import RATE

Glide = float | Sequence[float]
"""A value, or values that are passed through evenly over the sound's length."""

BELL = ((1.0, 1.0), (2.01, 0.45), (2.76, 0.35), (4.07, 0.2), (5.43, 0.1))
BAR = ((1.0, 1.0), (2.76, 0.5), (5.4, 0.25), (8.93, 0.1))
WOOD = ((1.0, 1.0), (1.58, 0.6), (2.46, 0.45), (3.7, 0.25))
PLATE = ((1.0, 1.0), (1.47, 0.8), (2.09, 0.7), (2.56, 0.6), (3.39, 0.5), (4.61, 0.4), (6.2, 0.25))
STRING = tuple((float(number), number**-1.1) for number in range(1, 11))
"""Partials, each as a ratio and a level."""
_WINDOW = 512


class Voice:
    """One take. Everything that it makes is as long as the take, and noise wraps round, so a bed loops."""

    def __init__(self, name: str, take: int, seconds: float) -> None:
        self.random, self.seconds = np.random.default_rng([zlib.crc32(name.encode()), take]), seconds
        self.frames = round(seconds * RATE)
        self.time = (np.arange(self.frames) / RATE).astype(np.float32)

    def about(self, value: float, spread: float = 0.08) -> float:
        return value * (1 + spread * float(self.random.uniform(-1, 1)))

    def _glide(self, values: Glide, times: Array) -> Array:
        points = np.log(np.atleast_1d(values))
        return np.asarray(np.exp(np.interp(times, np.linspace(0, self.seconds, len(points)), points)))

    def hit(self, decay: float, attack: float = 0.001, at: float = 0.0) -> Array:
        """An envelope that rises, and then falls by 1/e in each `decay`."""
        since = np.maximum(self.time - at, 0)
        return np.asarray(
            np.minimum(since / attack, 1) * np.exp(-np.minimum(np.maximum(since - attack, 0) / decay, 40))
        )

    def swell(self, peak: float, end: float | None = None) -> Array:
        end = end or self.seconds
        return np.asarray(np.sin(np.pi * np.interp(self.time, (0, peak, end), (0, 0.5, 1))) ** 2)

    def noise(self, centre: float, octaves: float = 1.0) -> Array:
        """A band, with a level of about 1."""
        hertz = np.fft.rfftfreq(self.frames, 1 / RATE).astype(np.float32) + 1e-3
        spectrum = self.random.standard_normal(2 * len(hertz), np.float32).view(np.complex64) * _band(
            hertz, centre, octaves
        )
        samples = np.fft.irfft(spectrum, self.frames)
        return np.asarray(samples / (3 * samples.std()))

    def sweep(self, centres: Glide, octaves: float = 0.6) -> Array:
        """A band that moves, as air does past a moving thing."""
        hop, hertz = _WINDOW // 2, np.fft.rfftfreq(_WINDOW, 1 / RATE) + 1e-3
        count = self.frames // hop + 3
        shapes = _band(hertz, self._glide(centres, np.arange(count) * hop / RATE)[:, None] * self.about(1), octaves)
        spectra = (
            self.random.standard_normal((count, 2 * len(hertz))).view(complex)
            * shapes
            / np.linalg.norm(shapes, axis=1)[:, None]
        )
        grains = np.fft.irfft(spectra) * np.sin(np.pi * (np.arange(_WINDOW) + 0.5) / _WINDOW)
        samples = (grains[1:, :hop] + grains[:-1, hop:]).ravel()[: self.frames]
        return np.asarray(samples / (3 * samples.std()))

    def tone(self, pitch: Glide, partials: Sequence[tuple[float, float]] = ((1.0, 1.0),)) -> Array:
        phase = 2 * np.pi * np.cumsum(self._glide(pitch, self.time)) / RATE
        return np.asarray(
            sum(level * np.sin(ratio * phase) for ratio, level in partials) / sum(level for _, level in partials)
        )

    def thump(self, pitch: float, decay: float, at: float = 0.0) -> Array:
        """A body's weight: a low tone that falls as it dies."""
        since, pitch = np.maximum(self.time - at, 0), self.about(pitch)
        return np.asarray(
            np.sin(2 * np.pi * pitch * (since + decay * 0.6 * (1 - np.exp(-2 * since / decay))))
            * self.hit(decay, 0.002, at)
        )

    def struck(self, pitch: float, decay: float, partials: Sequence[tuple[float, float]], at: float = 0.0) -> Array:
        """The higher partials die sooner."""
        since = np.maximum(self.time - at, 0)
        modes = (
            level * np.sin(2 * np.pi * pitch * ratio * since) * self.hit(decay / ratio**0.6, 0.0008, at)
            for ratio, level in partials
            if pitch * ratio < 18_000
        )
        return np.asarray(sum(modes) / sum(level for _, level in partials) * 1.4)

    def grit(self, per_second: float, centre: float, octaves: float = 0.8) -> Array:
        """Many tiny, uneven clicks, as of gravel, leaves or embers."""
        clicks, count = np.zeros(self.frames, np.float32), max(round(per_second * self.seconds), 1)
        clicks[self.random.integers(0, self.frames, count)] = self.random.standard_normal(count) ** 3
        samples = np.fft.irfft(
            np.fft.rfft(clicks) * _band(np.fft.rfftfreq(self.frames, 1 / RATE) + 1e-3, centre, octaves), self.frames
        )
        return np.asarray(np.tanh(samples / (5 * samples.std())))

    def chirps(
        self, starts: Sequence[float] | Array, pitches: Sequence[float] | Array, length: float, rise: float
    ) -> Array:
        """Short gliding notes, as of bubbles or birds. `rise` is the share by which each one's pitch changes."""
        samples, time = np.zeros(self.frames), np.arange(round(length * RATE)) / RATE
        shape = np.sin(np.pi * (time / length) ** 0.6) ** 2
        for start, pitch in zip(starts, pitches):
            places = (round(start * RATE) + np.arange(len(time))) % self.frames
            samples[places] += (
                self.random.uniform(0.4, 1) * shape * np.sin(2 * np.pi * pitch * time * (1 + rise * time / length / 2))
            )
        return samples

    def bubbles(self, count: int, low: float, high: float, within: float) -> Array:
        return self.chirps(
            self.random.uniform(0, within, count),
            np.exp(self.random.uniform(np.log(low), np.log(high), count)),
            0.035,
            0.7,
        )

    def drift(self, cycles: int, depth: float) -> Array:
        """A slow, uneven swell about 1, which ends where it began."""
        waves = (
            np.sin(2 * np.pi * (number * self.time / self.seconds + self.random.random()))
            for number in range(1, cycles + 1)
        )
        return np.asarray(np.exp(depth * sum(waves) / cycles**0.5))

    def room(self, samples: Array, decay: float, wet: float = 0.3) -> Array:
        echoes, size = self.noise(1500, 2.0) * self.hit(decay, 0.012), 1 << (2 * self.frames).bit_length()
        tail = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(echoes / np.linalg.norm(echoes), size))[
            : self.frames
        ]
        return np.asarray(samples + wet * tail)

    def notes(
        self, pitches: Sequence[float], gap: float, decay: float, partials: Sequence[tuple[float, float]] = BELL
    ) -> Array:
        return np.asarray(sum(self.struck(pitch, decay, partials, index * gap) for index, pitch in enumerate(pitches)))


def _band(hertz: Array, centre: Array | float, octaves: float) -> Array:
    return np.asarray(np.exp(-0.5 * np.minimum((np.log2(hertz / centre) / octaves) ** 2, 60)) / np.sqrt(hertz + 20))
