"""What is drawn of a source. The cost depends on the pixels, and not on how much sound they span."""

import numpy as np

from engine.arrays import Array
from engine.audio.bank import RATE

LOWEST_HERTZ = 40.0
_BINS = (32, 1024)
"""Frames to a value, in each level of the summary."""
_WINDOW = np.hanning(1024).astype(np.float32)


class Outline:
    def __init__(self, samples: Array) -> None:
        self.samples, self._levels = samples, [(1, samples, samples)]
        for size in _BINS:
            finer, lows, highs = self._levels[-1]
            firsts = np.arange(0, len(lows), size // finer)
            self._levels.append((size, np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)))

    def extremes(self, edges: Array) -> tuple[Array, Array]:
        """The lowest and highest sample between each frame of an even series and the next."""
        size, lows, highs = next(own for own in reversed(self._levels) if own[0] <= max((edges[1] - edges[0]) / 2, 1))
        bins = (edges // size).astype(int).clip(0, len(lows) - 1)
        firsts, shown = bins[:-1] - bins[0], slice(bins[0], bins[-1] + 1)
        return np.minimum.reduceat(lows[shown], firsts), np.maximum.reduceat(highs[shown], firsts)

    def spectra(self, centres: Array, hertz: Array) -> Array:
        """The amplitude of some frequencies, a row for each, around some frames."""
        places = centres.astype(int)[:, None] + np.arange(len(_WINDOW)) - len(_WINDOW) // 2
        pieces = self.samples.take(places, mode="clip") * _WINDOW
        spectra, bins = np.abs(np.fft.rfft(pieces)).T * (2 / _WINDOW.sum()), hertz * len(_WINDOW) / RATE
        below = np.minimum(bins.astype(int), len(spectra) - 2)
        share = (bins - below).astype(np.float32)[:, None]
        return np.asarray(spectra[below] * (1 - share) + spectra[below + 1] * share)

    def nearest_crossing(self, frame: int, reach: int, rising: bool = False) -> int:
        """The first frame after a change of sign, or the given one if there is none within reach."""
        first = max(frame - reach, 1)
        signs = np.sign(self.samples[first - 1 : frame + reach + 1])
        steps = np.diff(signs)
        crossings = np.flatnonzero((steps > 0 if rising else steps != 0) & (signs[:-1] != 0)) + first
        return int(crossings[np.abs(crossings - frame).argmin()]) if len(crossings) else frame


def row_hertz(rows: int) -> Array:
    """From the top down, with each octave as tall as the next."""
    return np.geomspace(RATE / 2, LOWEST_HERTZ, rows)
