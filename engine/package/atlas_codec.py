"""A package's materials, and the pictures that they draw from."""

import io
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import msgspec
from PIL import Image

from engine import limits
from engine.package.container import DamagedError
from engine.package.level import Glow, Layer, Material, Repeat, layers_of
from engine.package.sky import Share

_Index = Annotated[int, msgspec.Meta(ge=0)]
_Side = Annotated[int, msgspec.Meta(ge=1, le=2048)]


class _Layer(msgspec.Struct, omit_defaults=True):
    size: tuple[_Side, _Side]
    crisp: bool = False


class _Material(msgspec.Struct, omit_defaults=True):
    role: str
    colour: _Index
    tint: tuple[Share, Share, Share]
    size: tuple[Repeat, Repeat]
    detail: _Index | None = None
    glow: _Index | None = None
    glow_strength: Glow = 0.0
    footing: str = "stone"


class AtlasDescription(msgspec.Struct):
    layers: Annotated[tuple[_Layer, ...], msgspec.Meta(max_length=limits.ATLAS_LAYERS)]
    materials: Annotated[tuple[_Material, ...], msgspec.Meta(min_length=1, max_length=65536)]


def _member(index: int) -> str:
    return f"atlas/{index:04}.png"


def encode_atlas(materials: Sequence[Material]) -> tuple[AtlasDescription, dict[str, bytes]]:
    layers = layers_of(materials)
    places: dict[object, int] = {layer: index for index, layer in enumerate(layers)}
    rows = [
        own._asdict() | {kind: places.get(getattr(own, kind)) for kind in ("colour", "detail", "glow")}
        for own in materials
    ]
    with ThreadPoolExecutor() as pool:
        members = {_member(index): png for index, png in enumerate(pool.map(Layer.png, layers))}
    described = tuple(_Layer(layer.size, layer.crisp) for layer in layers)
    return AtlasDescription(described, msgspec.convert(rows, tuple[_Material, ...])), members


def _checked(png: bytes, described: _Layer) -> Layer:
    try:
        with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
            if image.size != described.size or image.mode not in ("RGB", "RGBA"):
                raise DamagedError("it is not a valid package: an atlas layer has the wrong shape")
            image.verify()
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise DamagedError("it is not a valid package: an atlas layer is not a PNG image") from error
    return Layer(described.size, crisp=described.crisp, png=png)


def decode_atlas(atlas: AtlasDescription, members: Mapping[str, bytes]) -> tuple[Material, ...]:
    if sum(4 * width * height for width, height in (layer.size for layer in atlas.layers)) > limits.ATLAS_BYTES:
        raise DamagedError("it is not a valid package: the atlas is too large")
    layers = [_checked(members.get(_member(index), b""), layer) for index, layer in enumerate(atlas.layers)]
    if any((index or 0) >= len(layers) for own in atlas.materials for index in (own.colour, own.detail, own.glow)):
        raise DamagedError("it is not a valid package: a material has no layer")
    return tuple(
        Material(
            own.role,
            layers[own.colour],
            own.tint,
            own.size,
            None if own.detail is None else layers[own.detail],
            None if own.glow is None else layers[own.glow],
            own.glow_strength,
            own.footing,
        )
        for own in atlas.materials
    )
