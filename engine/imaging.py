"""8-bit RGBA pixels in linear light."""

import numpy as np
from PIL import Image

from engine.arrays import Array
from engine.kernels import kernel

_STEPS = np.arange(256) / 255
_TO_LINEAR = np.where(_STEPS <= 0.04045, _STEPS / 12.92, ((_STEPS + 0.055) / 1.055) ** 2.4).astype(np.float32)
_FINE = 65535
_FROM_LINEAR = np.searchsorted((_TO_LINEAR[1:] + _TO_LINEAR[:-1]) / 2, np.arange(_FINE + 1) / _FINE).astype(np.uint8)
_ROWS_AT_ONCE = 64


def to_linear(encoded: Array) -> Array:
    return np.asarray(_TO_LINEAR[encoded])


def from_linear(light: Array) -> Array:
    return np.asarray(_FROM_LINEAR[(np.clip(light, 0, 1) * _FINE + 0.5).astype(np.uint16)])


@kernel
def _average(pixels: Array, rows: Array, columns: Array, curves: tuple[Array, Array], means: Array) -> None:
    """Of boxes, which run from each of `rows` and `columns` to the next. Alpha is averaged as it is."""
    light, encoded = curves
    for row in range(len(rows) - 1):
        for column in range(len(columns) - 1):
            red = green = blue = alpha = 0.0
            for y in range(rows[row], rows[row + 1]):
                for x in range(columns[column], columns[column + 1]):
                    red, green = red + light[pixels[y, x, 0]], green + light[pixels[y, x, 1]]
                    blue, alpha = blue + light[pixels[y, x, 2]], alpha + pixels[y, x, 3]
            share = 1 / ((rows[row + 1] - rows[row]) * (columns[column + 1] - columns[column]))
            for band, total in enumerate((red, green, blue)):
                means[row, column, band] = encoded[int(total * share * _FINE + 0.5)]
            means[row, column, 3] = alpha * share + 0.5


def _averaged(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """A strip at a time, since the largest images are a gigabyte."""
    columns, rows = (np.rint(np.linspace(0, old, new + 1)).astype(np.int64) for old, new in zip(image.size, size))
    means, step = np.empty((size[1], size[0], 4), np.uint8), max(_ROWS_AT_ONCE * size[1] // image.height, 1)
    for first in range(0, size[1], step):
        own = rows[first : first + step + 1]
        strip = np.asarray(image.crop((0, int(own[0]), image.width, int(own[-1]))))
        _average(strip, own - own[0], columns, (_TO_LINEAR, _FROM_LINEAR), means[first:])
    return Image.fromarray(means)


def resized(image: Image.Image, size: tuple[int, int], *, is_colour: bool = True, crisp: bool = False) -> Image.Image:
    """Colours shrink in linear light, and each band apart, since alpha may be data. `crisp` keeps texels hard."""
    grown = max(size[0], image.width), max(size[1], image.height)
    if grown != image.size and crisp:
        image = image.resize(grown, Image.Resampling.NEAREST)
    elif grown != image.size:
        image = Image.merge(image.mode, [band.resize(grown, Image.Resampling.BILINEAR) for band in image.split()])
    if image.size == size:
        return image
    if is_colour:
        return _averaged(image, size)
    return Image.merge(image.mode, [band.resize(size, Image.Resampling.BOX) for band in image.split()])
