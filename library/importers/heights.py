"""Heights to and from files: grey PNG, and raw 16-bit samples."""

import io
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, PngImagePlugin

from engine import limits
from engine.arrays import Array
from engine.errors import StudioError, file_error
from library.storage.files import read_file
from library.textures.images import opened_image

RAW_SUFFIXES = (".r16", ".raw")
SUFFIXES = (".png", *RAW_SUFFIXES)
_NOTE = "sfstudio terrain"
_USUAL_SPACING, _USUAL_RISE = 4.0, 1 / 12


class HeightFile(NamedTuple):
    samples: Array
    spacing: float | None = None
    span: tuple[float, float] | None = None
    """The heights of its lowest and its highest sample, if it says."""

    def usual_spacing(self) -> float:
        return self.spacing or min(_USUAL_SPACING, 2 * limits.EXTENT / max(self.samples.shape))

    def usual_span(self, spacing: float) -> tuple[float, float]:
        return self.span or (0.0, round(spacing * max(self.samples.shape) * _USUAL_RISE, 1))

    def heights(self, span: tuple[float, float]) -> Array:
        low, high = int(self.samples.min()), int(self.samples.max())
        return np.asarray(
            (self.samples - np.float32(low)) * np.float32((span[1] - span[0]) / max(high - low, 1))
            + np.float32(span[0])
        )


def _require_size(columns: int, rows: int) -> None:
    limits.require_at_most(max(columns, rows), limits.HEIGHTS_SIDE, "heights on a side")
    if min(columns, rows) < 2:
        raise StudioError("a terrain needs at least 2 × 2 heights")


def _from_image(data: bytes) -> HeightFile:
    with opened_image(data) as image:
        _require_size(*image.size)
        if image.mode.startswith("I"):
            samples = np.asarray(image)
        else:
            if any("RGB" in str(tile.args) and ";16" in str(tile.args) for tile in image.tile):
                raise StudioError("it has 16 bits to each of three colours: save it as 16-bit grey")
            colours = np.asarray(image.convert("RGB"))
            if (colours[..., 0] != colours[..., 1]).any() or (colours[..., 0] != colours[..., 2]).any():
                raise StudioError("it is in colour, and heights are grey")
            samples = colours[..., 0]
        if len(note := [float(word) for word in str(image.info.get(_NOTE, "")).split()]) == 3:
            return HeightFile(samples, note[0], (note[1], note[2]))
    return HeightFile(samples)


def raw_sizes(count: int) -> list[tuple[int, int]]:
    """The columns and rows that so many samples could have, the squarest first."""
    rows = [own for own in range(math.isqrt(count), 1, -1) if count % own == 0 and count // own <= limits.HEIGHTS_SIDE]
    return list(dict.fromkeys(size for own in rows for size in ((count // own, own), (own, count // own))))


def _roughness(samples: Array) -> float:
    return float(np.abs(np.diff(samples[:: len(samples) // 64 + 1].astype(int))).sum())


def raw_samples(data: bytes, size: tuple[int, int] | None = None, order: str | None = None) -> Array:
    """`order` is little or big. Without it, the smoother is taken."""
    side = math.isqrt(len(data) // 2)
    limits.require_at_most(side, limits.HEIGHTS_SIDE, "heights on a side")
    if size is None and 2 * side * side != len(data):
        likely = ", ".join(f"{columns}x{rows}" for columns, rows in raw_sizes(len(data) // 2)[:4] * (1 - len(data) % 2))
        raise StudioError(
            f"it is not a square of 16-bit samples, so its size must be given{f', such as {likely}' * bool(likely)}"
        )
    columns, rows = size or (side, side)
    _require_size(columns, rows)
    if 2 * columns * rows != len(data):
        raise StudioError(f"{columns} × {rows} samples take {2 * columns * rows:,} bytes, and it has {len(data):,}")
    ways = {
        name: np.frombuffer(data, kind).reshape(rows, columns) for name, kind in (("little", "<u2"), ("big", ">u2"))
    }
    return ways[order] if order else min(ways.values(), key=_roughness)


def read_heights(path: Path, size: tuple[int, int] | None = None, order: str | None = None) -> HeightFile:
    data = read_file(path)
    try:
        return HeightFile(raw_samples(data, size, order)) if path.suffix.lower() in RAW_SUFFIXES else _from_image(data)
    except StudioError as error:
        raise file_error(path, error) from error


def encode_heights(heights: Array, spacing: float, suffix: str) -> bytes:
    """From the lowest to the highest. A PNG notes those and the spacing, so it comes back as it was."""
    low, high = float(heights.min()), float(heights.max())
    samples = np.rint((heights - low) * (65535 / max(high - low, 1e-9))).astype("<u2")
    if suffix.lower() in RAW_SUFFIXES:
        return bytes(samples.tobytes())
    notes = PngImagePlugin.PngInfo()
    notes.add_text(_NOTE, f"{spacing!r} {low!r} {high!r}")
    Image.fromarray(samples).save(encoded := io.BytesIO(), "PNG", compress_level=2, pnginfo=notes)
    return encoded.getvalue()
