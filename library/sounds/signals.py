"""Filters and measures of mono floats at 48 kHz."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.audio.bank import RATE

Response = Callable[[Array], Array]
"""The complex gain at some frequencies, in hertz."""

QUIETEST = -70.0
"""The level and the loudness of silence."""
_TAIL = 8192
"""Frames within which a filter has stopped ringing."""
_LONGEST_TRANSFORM = 1 << 17
_K_WEIGHTING = (
    ((1.53512485958697, -2.69169618940638, 1.19839281085285), (1.0, -1.69065929318241, 0.73248077421585)),
    ((1.0, -2.0, 1.0), (1.0, -1.99004745483398, 0.99007225036621)),
)
"""ITU-R BS.1770's two sections at 48 kHz."""
_HOP = RATE // 10


def filtered(samples: Array, response: Response) -> Array:
    """By overlap and add, so that length costs no memory. What would ring on past the end is cut."""
    size = min(1 << (len(samples) + _TAIL).bit_length(), _LONGEST_TRANSFORM)
    gains, step = response(np.fft.rfftfreq(size, 1 / RATE)).astype(np.complex64), size - _TAIL
    output = np.zeros(len(samples), np.float32)
    for first in range(0, len(samples), step):
        piece = np.fft.irfft(np.fft.rfft(samples[first : first + step], size) * gains, size)
        output[first : first + size] += piece[: len(output) - first]
    return output


def butterworth(high_pass: float, low_pass: float) -> Response:
    """Fourth order, and causal. 0 is no limit."""

    def response(hertz: Array) -> Array:
        gain, warped = np.ones(len(hertz), complex), 1j * np.tan(np.pi * hertz.clip(1e-6, RATE / 2 - 1e-3) / RATE)
        for corner, is_high in ((high_pass, True), (low_pass, False)):
            if corner:
                place = warped / np.tan(np.pi * max(corner, 20) / RATE)
                place = 1 / place if is_high else place
                gain /= (place**2 + 0.765366865 * place + 1) * (place**2 + 1.847759065 * place + 1)
        return gain

    return response


def _k_weighting(hertz: Array) -> Array:
    delay = np.exp(-2j * np.pi * hertz / RATE)
    first, second = (np.polyval(above[::-1], delay) / np.polyval(below[::-1], delay) for above, below in _K_WEIGHTING)
    return np.asarray(first * second)


def decibels(amplitude: float) -> float:
    return max(20 * float(np.log10(max(amplitude, 1e-12))), QUIETEST)


def peak_of(samples: Array) -> float:
    return max(float(samples.max(initial=0)), -float(samples.min(initial=0)))


def loudness_of(samples: Array) -> float:
    """Gated, in LUFS, as BS.1770 has it. A clip shorter than its 0.4 s window counts as that long."""
    weighted = np.pad(filtered(samples, _k_weighting), (0, max(4 * _HOP - len(samples), 0)))
    hops = weighted[: len(weighted) // _HOP * _HOP].reshape(-1, _HOP)
    powers = np.convolve(np.einsum("ij,ij->i", hops, hops, dtype=np.float64), np.ones(4) / (4 * _HOP), "valid")
    powers = powers[powers > 10 ** ((QUIETEST + 0.691) / 10)]
    return 10 * float(np.log10(powers[powers > powers.mean() / 10].mean())) - 0.691 if len(powers) else QUIETEST


def sounding_span(samples: Array, below_peak: float = 45.0) -> tuple[int, int] | None:
    """From the first frame to the last that is within some decibels of the peak; None if it is silent."""
    if decibels(peak := peak_of(samples)) <= QUIETEST:
        return None
    loud = np.abs(samples) > max(peak * 10 ** (-below_peak / 20), 2 / 32768)
    return int(loud.argmax()), len(samples) - int(loud[::-1].argmax())


def segment_of(pcm: bytes) -> Any:
    """As pydub's AudioSegment."""
    with warnings.catch_warnings(action="ignore"):  # It looks for an ffmpeg program, which it is never asked to run.
        from pydub import AudioSegment

    return AudioSegment(pcm, sample_width=2, frame_rate=RATE, channels=1)
