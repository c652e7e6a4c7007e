"""Operations on a grid of heights."""

import math

import numpy as np
from PIL import Image

from engine.arrays import Array
from engine.kernels import kernel

_LATTICE = np.random.default_rng(0).uniform(-1, 1, (256, 256)).astype(np.float32)
_DROP_STEPS = 40


def noise(xs: Array, zs: Array, wavelength: float, octaves: int = 3, seed: int = 0) -> Array:
    """About -1 to 1, and fixed in the world. Each octave is turned, which hides the lattice."""
    total, x, z = np.float32(0), xs / wavelength + 17.3 * seed, zs / wavelength
    for octave in range(octaves):
        x, z = (0.8 * x - 0.6 * z) * (1 + bool(octave)), (0.6 * x + 0.8 * z) * (1 + bool(octave)) + 5.7
        column, row = np.floor(x).astype(int), np.floor(z).astype(int)
        across, down = (
            share**3 * (share * (6 * share - 15) + 10) for share in (np.float32(x - column), np.float32(z - row))
        )
        near, far = (
            _LATTICE[own & 255, column & 255] * (1 - across) + _LATTICE[own & 255, column + 1 & 255] * across
            for own in (row, row + 1)
        )
        total = total + (near * (1 - down) + far * down) * 0.48**octave
    return np.asarray(total)


def blurred(heights: Array, reach: int) -> Array:
    """The mean of a square. It is `reach` samples smaller on every side."""
    for _ in range(2):
        sums = np.vstack([0 * heights[:1], heights.cumsum(axis=0, dtype=float)])
        heights = ((sums[2 * reach + 1 :] - sums[: -2 * reach - 1]) / (2 * reach + 1)).T
    return heights


def resampled(heights: Array, size: tuple[int, int]) -> Array:
    """Its corners stay where they are."""
    if heights.shape[::-1] == size:
        return heights
    steps = (np.array(heights.shape[::-1]) - 1) / np.subtract(size, 1)
    margin = math.ceil(steps.max())
    box = (*(margin + 0.5 - steps / 2), *(margin - 0.5 + steps / 2 + heights.shape[::-1]))
    padded = np.pad(heights.astype(np.float32), margin, "reflect", reflect_type="odd")
    return np.asarray(Image.fromarray(padded).resize(size, Image.Resampling.BICUBIC, box))


@kernel
def _rain(heights: Array, drops: Array) -> None:
    """Heights are in spacings. A drop digs while it can carry more, and lets go where the ground levels out."""
    for drop in drops:
        x, z, east, south, load = drop[0], drop[1], 0.0, 0.0, 0.0
        for step in range(_DROP_STEPS):
            column, row = int(x), int(z)
            if min(x, z) < 1 or column + 2 >= heights.shape[1] or row + 2 >= heights.shape[0]:
                break
            u, v, corner = x - column, z - row, heights[row, column]
            right, below, far = heights[row, column + 1], heights[row + 1, column], heights[row + 1, column + 1]
            slope_x, slope_z = (
                (right - corner) * (1 - v) + (far - below) * v,
                (below - corner) * (1 - u) + (far - right) * u,
            )
            east, south = 0.04 * east - slope_x, 0.04 * south - slope_z
            speed = max(math.sqrt(east * east + south * south), 1e-6)
            east, south = east / speed, south / speed
            fall = max(-(slope_x * east + slope_z * south), 0.0)
            taken = 0.12 * (0.6 * fall * (1 - step / _DROP_STEPS) - load)
            for near in range(16):
                weight = max(2 - abs(near % 4 - 1 - u), 0.0) * max(2 - abs(near // 4 - 1 - v), 0.0) / 16
                heights[row - 1 + near // 4, column - 1 + near % 4] -= taken * weight
            x, z, load = x + east, z + south, load + taken


def eroded(heights: Array, spacing: float, rain: float, seed: int) -> Array:
    """`rain` is in drops to a sample."""
    worn = np.array(heights / spacing, float)
    _rain(worn, np.random.default_rng(seed).random((int(rain * worn.size), 2)) * worn.shape[::-1])
    return np.asarray(worn * spacing)
