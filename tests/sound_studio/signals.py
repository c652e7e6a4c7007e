"""Sounds made for tests, and ways to look at them."""

import io
import wave

import numpy as np

from engine.audio.bank import RATE
from engine.audio.mixing import LATENCY


def tone(hertz=440, seconds=1.0, level=0.5, rate=RATE):
    return level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def pcm(samples):
    return np.rint(np.multiply(samples, 32768)).clip(-32768, 32767).astype("<i2").tobytes()


def floats(data):
    return np.frombuffer(data, "<i2") / 32768


def wav(samples, rate=RATE):
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(pcm(samples))
    return data.getvalue()


def written(path, samples, rate=RATE):
    path.write_bytes(wav(samples, rate))
    return path


def read_wav(path):
    with wave.open(str(path)) as file:
        assert (file.getnchannels(), file.getsampwidth(), file.getframerate()) == (1, 2, RATE)
        return floats(file.readframes(file.getnframes()))


def level_of(samples):
    """The peak of a sine that has this power."""
    return np.sqrt(2 * np.mean(np.square(samples)))


class Tape:
    """A mixer's output, without its latency. Orders take effect at the start of a block."""

    def __init__(self, mixer):
        self.mixer, self._pieces = mixer, []

    def run(self, frames):
        self._pieces.append(self.mixer.render(frames))
        return self

    @property
    def stereo(self):
        return np.concatenate(self._pieces)[LATENCY:].astype(float)

    @property
    def left(self):
        return self.stereo[:, 0]
