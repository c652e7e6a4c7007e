"""Small pictures of assets."""

import contextlib
import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from compiler.pipeline import Compiler
from engine.arrays import Array, as_vec
from engine.errors import StudioError
from engine.package.sky import Sun
from engine.render.camera import Camera
from engine.render.driver import open_renderer
from engine.render.figures import figure
from engine.render.frame import Frame
from engine.render.sketch import Sketch, box_edges
from library.documents.bounds import bounds_of
from library.documents.map import MapDocument
from library.storage.files import write_file

if TYPE_CHECKING:
    from engine.render.renderer import Renderer

_VIEW = Camera(yaw=32, pitch=-24)
_PLAYER = np.array([(-0.4, 0, -0.4), (0.4, 1.8, 0.4)])


def _framing(box: Array, size: tuple[int, int]) -> Camera:
    across, up, depth = np.ptp(box_edges(box).reshape(-1, 3) @ _VIEW.axes.T, axis=0)
    span = 1.06 * max(up, across * size[1] / size[0], 1e-3)
    return Camera(as_vec(box.mean(axis=0) - _VIEW.axes[2] * (depth + 1)), _VIEW.yaw, _VIEW.pitch, span=span)


class Portraits:
    """Use it from one thread at a time. It opens a renderer when it needs one, and `close` gives that back."""

    def __init__(self) -> None:
        self._renderer: Renderer | None = None

    def of(self, asset: MapDocument, size: tuple[int, int], for_scale: bool = False) -> Image.Image:
        """With `for_scale`, a player stands beside it and any collision hull shows."""
        box, sketches = bounds_of(asset, asset.objects), tuple[Sketch, ...]()
        if box is None:
            raise StudioError("it is empty")
        if for_scale:
            feet = as_vec((box[1, 0] + 0.6, box[0, 1], box[1, 2]))
            sketches = (Sketch(figure("spawn"), lines=False, solid=True, offset=feet),)
            box = np.array([np.minimum(box[0], _PLAYER[0] + feet), np.maximum(box[1], _PLAYER[1] + feet)])
        self._renderer = self._renderer or open_renderer()
        scenery = Compiler(threads=1).preview(asset.with_settings(sun=Sun(yaw=190))).scenery
        pixels = self._renderer.draw(Frame(_framing(box, size), size, scenery, sketches, show_unseen=for_scale))
        return Image.fromarray(pixels[..., 2::-1])

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()
            self._renderer = None


def kept_picture(path: Path, make: Callable[[], Image.Image]) -> Image.Image:
    """From a cache file, which is made if it is missing or damaged."""
    with contextlib.suppress(OSError, ValueError, SyntaxError), Image.open(path, formats=["PNG"]) as stored:
        return stored.copy()
    picture, encoded = make(), io.BytesIO()
    picture.save(encoded, "PNG", compress_level=1)
    with contextlib.suppress(StudioError):
        write_file(path, encoded.getvalue(), durable=False)
    return picture
