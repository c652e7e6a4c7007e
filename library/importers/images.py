"""Images, as they look in a viewer."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image, ImageOps

from engine import limits
from engine.errors import StudioError, file_error
from library.documents.map import MapDocument
from library.importers.quake.space import UNITS
from library.storage.blobs import Blob
from library.storage.files import read_file

SUFFIXES = (".png", ".tga", ".webp", ".jpg", ".jpeg", ".bmp")
_FORMATS = ["PNG", "JPEG", "WEBP", "BMP", "TGA"]

Image.MAX_IMAGE_PIXELS = limits.IMAGE_SIDE**2


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            limits.require_at_most(max(image.size), limits.IMAGE_SIDE, "pixels on a side")
            yield image
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise StudioError("it is not an image that can be read") from error


def decode_image(data: bytes) -> Image.Image:
    """Upright 8-bit RGBA."""
    with _opened(data) as image:
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I"):  # 16-bit grey, which `convert` would clip.
            upright = Image.fromarray(np.rint(np.asarray(upright) / 257).astype(np.uint8))
        return upright.convert("RGBA")


def image_size(data: bytes) -> tuple[int, int]:
    with _opened(data) as image:
        return image.size


def _match_name(name: str) -> str:
    return name.lower().replace("\\", "/").replace("*", "").replace("#", "")


def dress_from_folder(document: MapDocument, folder: Path) -> tuple[MapDocument, list[str]]:
    """Gives each role the image of its name, ignoring `*` and case. Also returns what could not be read."""
    if not folder.is_dir():
        raise file_error(folder, "it is not a folder")
    images: dict[str, Path] = {}
    for path in sorted(
        (path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES),
        key=lambda path: (len(path.parts), path),
    ):
        parts = path.relative_to(folder).with_suffix("").parts
        for depth in range(len(parts)):
            images.setdefault(_match_name("/".join(parts[depth:])), path)
    roles, notes = [], []
    for role in document.roles:
        name = _match_name(role.name)
        if found := images.get(name) or images.get(name.rpartition("/")[2]):
            data = read_file(found)
            try:
                width, height = decode_image(data).size
            except StudioError as error:
                notes.append(str(file_error(found, error)))
                continue
            roles.append(
                msgspec.structs.replace(role, image=Blob(data), size=(width / UNITS, height / UNITS), tint=None)
            )
    return document.with_roles(roles), notes
