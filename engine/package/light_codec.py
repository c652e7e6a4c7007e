"""A package's lightmap and probes."""

import functools
import io
from collections.abc import Mapping
from typing import Annotated

import msgspec
import numpy as np
from PIL import Image

from engine.arrays import joined
from engine.package.container import DamagedError
from engine.package.level import Layer
from engine.package.light import LARGEST_SIDE, PROBE, BakedLight

_LIGHTMAP, _PROBES = "light/lightmap.png", "light/probes.bin"
_Number = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]


class LightDescription(msgspec.Struct):
    probe_spacing: Annotated[float, msgspec.Meta(ge=0.1, le=1e5)]
    exposure: Annotated[float, msgspec.Meta(ge=0, le=100)]
    ground: tuple[_Number, _Number, _Number, _Number] | None = None


@functools.lru_cache(1)
def lightmap_png(light: BakedLight) -> bytes:
    return Layer((light.texels.shape[1], light.texels.shape[0]), pixels=light.texels.tobytes()).png()


def encode_light(light: BakedLight | None) -> tuple[LightDescription | None, dict[str, bytes]]:
    if light is None:
        return None, {}
    return LightDescription(light.spacing, light.exposure, light.ground), {
        _LIGHTMAP: lightmap_png(light),
        _PROBES: light.probes.tobytes(),
    }


def decode_light(described: LightDescription | None, members: Mapping[str, bytes]) -> BakedLight | None:
    if described is None:
        return None
    try:
        with Image.open(io.BytesIO(members[_LIGHTMAP]), formats=["PNG"]) as image:
            if max(image.size) > LARGEST_SIDE:
                raise ValueError("it is too large")
            texels, probes = np.array(image.convert("RGBA")), joined([members[_PROBES]], PROBE)
    except (KeyError, ValueError, OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise DamagedError("it is not a valid package: its light cannot be read") from error
    return BakedLight(texels, probes, described.probe_spacing, described.exposure, described.ground)
