"""8-bit RGBA pixels in linear light."""

import numpy as np
from PIL import Image

from engine.arrays import Array

_STEPS = np.arange(256) / 255
_TO_LINEAR = np.where(_STEPS <= 0.04045, _STEPS / 12.92, ((_STEPS + 0.055) / 1.055) ** 2.4).astype(np.float32)
_FINE = 65535
_FROM_LINEAR = np.searchsorted((_TO_LINEAR[1:] + _TO_LINEAR[:-1]) / 2, np.arange(_FINE + 1) / _FINE).astype(np.uint8)
_ROWS_AT_ONCE = 1024


def to_linear(encoded: Array) -> Array:
    return np.asarray(_TO_LINEAR[encoded])


def from_linear(light: Array) -> Array:
    return np.asarray(_FROM_LINEAR[(np.clip(light, 0, 1) * _FINE + 0.5).astype(np.uint16)])


def _averaged(band: Image.Image, size: tuple[int, int]) -> Array:
    """A strip at a time, since a large image in floats would not fit."""
    narrow = Image.new("F", (size[0], band.height))
    for top in range(0, band.height, _ROWS_AT_ONCE):
        strip = band.crop((0, top, band.width, min(top + _ROWS_AT_ONCE, band.height))).point(_TO_LINEAR.tolist(), "F")
        narrow.paste(strip.resize((size[0], strip.height), Image.Resampling.BOX), (0, top))
    return from_linear(np.asarray(narrow.resize(size, Image.Resampling.BOX)))


def resized(image: Image.Image, size: tuple[int, int], *, is_colour: bool = True, crisp: bool = False) -> Image.Image:
    """Colours shrink in linear light, and each band apart, since alpha may be data. `crisp` keeps texels hard."""
    grown = max(size[0], image.width), max(size[1], image.height)
    if grown != image.size and crisp:
        image = image.resize(grown, Image.Resampling.NEAREST)
    elif grown != image.size:
        image = Image.merge(image.mode, [band.resize(grown, Image.Resampling.BILINEAR) for band in image.split()])
    if image.size == size:
        return image
    bands = [
        Image.fromarray(_averaged(image.getchannel(name), size))
        if is_colour and name != "A"
        else image.getchannel(name).resize(size, Image.Resampling.BOX)
        for name in image.getbands()
    ]
    return Image.merge(image.mode, bands)
