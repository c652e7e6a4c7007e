"""Roles, and the materials that give them their looks."""

from typing import Annotated, Literal, get_args

import msgspec

from engine.package.level import Glow, Repeat
from engine.package.sky import Share
from library.documents.values import Colour, Value
from library.storage.blobs import Blob

Surface = Literal["opaque", "cutout", "liquid", "sky", "unseen"]
MapKind = Literal["colour", "normal", "roughness", "alpha", "glow"]
MAP_KINDS: tuple[MapKind, ...] = get_args(MapKind)
_Factor = Annotated[float, msgspec.Meta(ge=0, le=4)]


class Adjustment(Value, frozen=True):
    """What is done to a material's images each time that they are used. The images themselves never change."""

    crop: tuple[Share, Share, Share, Share] = (0.0, 0.0, 1.0, 1.0)
    """Left, top, right and bottom."""
    hue: Annotated[float, msgspec.Meta(ge=-180, le=180)] = 0.0
    saturation: _Factor = 1.0
    brightness: _Factor = 1.0
    contrast: _Factor = 1.0
    blend: Annotated[float, msgspec.Meta(ge=0, le=0.5)] = 0.0
    """The share of each side that is faded into the opposite one, to make it tile."""


DEFAULT_ROLE = "greybox"


class Material(Value, frozen=True):
    name: str = ""
    revision: Annotated[int, msgspec.Meta(ge=0)] = 0
    """That of the library's material which this began as, or 0."""
    pattern: str = ""
    """The built-in material that supplies whichever maps have no image."""
    colour: Blob | None = None
    normal: Blob | None = None
    roughness: Blob | None = None
    alpha: Blob | None = None
    glow: Blob | None = None
    green_down: bool = False
    """The normal map is in DirectX's convention."""
    gloss: bool = False
    """The roughness map is white where it is smooth."""
    size: tuple[Repeat, Repeat] = (2.0, 2.0)
    """World units to one repeat."""
    tint: Colour = (1.0, 1.0, 1.0)
    """Linear light."""
    crisp: bool = False
    """Texels stay hard when they are magnified."""
    adjustment: Adjustment = msgspec.field(default_factory=Adjustment)

    def images(self) -> dict[MapKind, Blob]:
        return {kind: image for kind in MAP_KINDS if (image := getattr(self, kind))}


class Role(Value, frozen=True):
    """A kind of surface. Without a material it is drawn with a stand-in that is chosen by its name."""

    name: str
    surface: Surface = "opaque"
    material: Material | None = None
    glow: Glow = 0.0
    """How much light it gives: 1 shows the material's glow map, or else its colour, at full brightness."""
