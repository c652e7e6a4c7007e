"""Images, as they look in a viewer."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageFile, ImageOps

from engine import limits
from engine.errors import StudioError

SUFFIXES = (".png", ".tga", ".webp", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".gif")
_FORMATS = ["PNG", "JPEG", "WEBP", "BMP", "TIFF", "GIF", "TGA"]

Image.MAX_IMAGE_PIXELS = limits.IMAGE_SIDE**2


@contextmanager
def opened_image(data: bytes) -> Iterator[ImageFile.ImageFile]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            limits.require_at_most(max(image.size), limits.IMAGE_SIDE, "pixels on a side")
            yield image
    except Image.DecompressionBombError as error:
        raise StudioError(f"it is past the limit of {limits.IMAGE_SIDE:,} pixels on a side") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise StudioError("it is not an image that can be read") from error


def _in_srgb(image: Image.Image) -> Image.Image:
    """By its colour profile, if it has one that can be used."""
    if not image.info.get("icc_profile") or image.mode not in ("RGB", "RGBA", "CMYK"):
        return image
    from PIL import ImageCms

    try:
        profile, mode = (
            ImageCms.ImageCmsProfile(io.BytesIO(image.info["icc_profile"])),
            image.mode.replace("CMYK", "RGB"),
        )
        if "srgb" in (profile.profile.profile_description or "").lower():
            return image
        return ImageCms.profileToProfile(image, profile, ImageCms.createProfile("sRGB"), outputMode=mode) or image
    except (OSError, ImageCms.PyCMSError):
        return image


def decode_image(data: bytes, is_colour: bool = True) -> Image.Image:
    """Upright 8-bit RGBA. A colour profile is heeded, unless the image holds data such as normals."""
    with opened_image(data) as image:
        ImageOps.exif_transpose(image, in_place=True)
        upright: Image.Image = image
        if upright.mode == "F":
            raise StudioError("it holds floating-point values: save it with 8 or 16 bits to a channel")
        if upright.mode.startswith("I"):  # 16-bit grey, which `convert` would clip.
            wide, clear = np.asarray(upright), upright.info.get("transparency", -1)
            upright = Image.fromarray(
                np.dstack([(wide.astype(np.uint32) + 128) // 257, 255 * (wide != clear)]).astype(np.uint8)
            )
        colours = (_in_srgb(upright) if is_colour else upright).convert("RGBA")
        colours.info = {}
        return colours


def image_size(data: bytes) -> tuple[int, int]:
    with opened_image(data) as image:
        return image.size


def encode_png(image: Image.Image) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, "PNG", compress_level=1)
    return encoded.getvalue()
