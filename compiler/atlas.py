"""Materials, and the layers of the texture array that they draw from."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from compiler import stand_ins
from engine import limits
from engine.errors import StudioError
from engine.package.level import Material
from library.documents.objects import Role
from library.importers.images import decode_image, image_size
from library.storage.blobs import Blob

LayerSource = Blob | str
"""An image, or the name of a built-in pattern."""

_LARGEST_SIDE = 1024
_SMALLEST_SIDE = 64
_BUDGET_BYTES = 128 << 20

_STEPS = np.arange(256) / 255
_TO_LINEAR = np.where(_STEPS <= 0.04045, _STEPS / 12.92, ((_STEPS + 0.055) / 1.055) ** 2.4).astype(np.float32)
_MIDPOINTS = (_TO_LINEAR[1:] + _TO_LINEAR[:-1]) / 2


def plan_atlas(roles: Sequence[Role]) -> tuple[tuple[Material, ...], list[LayerSource], int]:
    """A material for each role, what goes in each layer, and the layers' side."""
    layer_of: dict[LayerSource, int] = {}
    materials = []
    for role in roles or [Role("surface")]:
        pattern, tint = stand_ins.stand_in_for(role.name, role.surface == "cutout")
        source = role.image or (pattern if role.tint is None else "grid")
        tint = role.tint or ((1.0, 1.0, 1.0) if role.image else tint)
        name = role.name.encode(errors="replace").decode()
        materials.append(
            Material(name, layer_of.setdefault(source, len(layer_of)), tint, role.size or (stand_ins.SIZE,) * 2)
        )
    limits.require_at_most(len(layer_of), limits.ATLAS_LAYERS, "different images")
    wanted = max([stand_ins.SIDE, *(max(image_size(source.data)) for source in layer_of if isinstance(source, Blob))])
    side = min(1 << (wanted - 1).bit_length(), _LARGEST_SIDE)
    while side > _SMALLEST_SIDE and 4 * side * side * len(layer_of) > _BUDGET_BYTES:
        side //= 2
    return tuple(materials), list(layer_of), side


def _resized(image: Image.Image, side: int) -> Image.Image:
    """Small images keep their hard texels. Large ones are averaged in linear light."""
    image = image.resize((side * -(-image.width // side), side * -(-image.height // side)), Image.Resampling.NEAREST)
    if image.size == (side, side):
        return image
    *colours, alpha = image.split()
    linear = (
        Image.fromarray(_TO_LINEAR[np.asarray(band)]).resize((side, side), Image.Resampling.BOX) for band in colours
    )
    bands = [Image.fromarray(np.searchsorted(_MIDPOINTS, np.asarray(band)).astype(np.uint8)) for band in linear]
    return Image.merge("RGBA", [*bands, alpha.resize((side, side), Image.Resampling.BOX)])


def build_layer(source: LayerSource, side: int) -> bytes:
    try:
        image = (
            decode_image(source.data) if isinstance(source, Blob) else Image.fromarray(stand_ins.pattern_pixels(source))
        )
    except StudioError as error:
        raise StudioError(f"a role's image cannot be used: {error}") from error
    encoded = io.BytesIO()
    _resized(image, side).save(encoded, "PNG", compress_level=1)
    return encoded.getvalue()


def role_picture(role: Role, side: int) -> Image.Image:
    """One repeat, tinted."""
    (material,), (source,), _ = plan_atlas([role])
    pixels = np.array(Image.open(io.BytesIO(build_layer(source, side))))
    pixels[..., :3] = np.searchsorted(_MIDPOINTS, _TO_LINEAR[pixels[..., :3]] * material.tint)
    return Image.fromarray(pixels)
