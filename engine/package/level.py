"""A compiled level in memory: all that is needed to draw it and to play it."""

import functools
import io
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
from PIL import Image

from engine.arrays import Array, box_around
from engine.collision.world import World
from engine.limits import EXTENT
from engine.movement.profile import Profile
from engine.navigation.graph import Graph
from engine.package.ground import Ground
from engine.package.light import BakedLight
from engine.package.rules import Rules
from engine.package.sky import Degrees, Share, Sky, Sun

Coordinate = Annotated[float, msgspec.Meta(ge=-EXTENT, le=EXTENT)]
Place = tuple[Coordinate, Coordinate, Coordinate]
Signed = Annotated[float, msgspec.Meta(ge=-1, le=1)]
Repeat = Annotated[float, msgspec.Meta(ge=1e-4, le=EXTENT)]
Glow = Annotated[float, msgspec.Meta(ge=0, le=100)]
Radius = Annotated[float, msgspec.Meta(ge=0.25, le=1000)]
Team = Literal["", "red", "blue"]

VERTEX = np.dtype(
    [
        ("position", "<f4", 3),
        ("normal", "i1", 4),
        ("uv", "<f4", 2),
        ("role", "<u2"),
        ("in_repeats", "<u2"),
        ("light", "<u2", 2),
    ]
)
"""UVs are world units, and are divided by the material's size when drawn, unless they are `in_repeats` already.

`engine.package.light` says what `light` is.
"""


class Pass(IntEnum):
    """How a surface is drawn. A mesh's triangles are in this order."""

    OPAQUE = 0
    CUTOUT = 1
    LIQUID = 2
    UNSEEN = 3
    """Clip, sky and trigger faces, which only the editor shows, on request."""


@dataclass(frozen=True, eq=False)
class SurfaceMesh:
    vertices: Array
    triangles: Array
    pass_starts: Array
    """The first triangle of each pass, and the total."""
    box: Array


def surface_mesh(vertices: Array, triangles: Array, pass_starts: Array) -> SurfaceMesh:
    positions = vertices["position"] if len(vertices) else np.zeros((1, 3))
    return SurfaceMesh(vertices, triangles, pass_starts, box_around(positions))


class Layer:
    """An RGBA picture in the atlas. It is given as pixels or as a PNG file, and can give both."""

    def __init__(self, size: tuple[int, int], *, crisp: bool = False, pixels: bytes = b"", png: bytes = b"") -> None:
        self.size, self.crisp, self._pixels, self._png = size, crisp, pixels, png

    def image(self) -> Image.Image:
        if self._pixels:
            return Image.frombuffer("RGBA", self.size, self._pixels, "raw", "RGBA", 0, 1)
        return Image.open(io.BytesIO(self._png), formats=["PNG"]).convert("RGBA")

    @functools.cached_property
    def brightness(self) -> float:
        """Its mean, in linear light."""
        return float(
            ((np.asarray(self.image().resize((16, 16), Image.Resampling.NEAREST))[..., :3] / 255) ** 2.2).mean()
        )

    def png(self) -> bytes:
        if not self._png:
            image, encoded = self.image(), io.BytesIO()
            is_opaque = image.getchannel("A").getextrema()[0] == 255
            (image.convert("RGB") if is_opaque else image).save(
                encoded, "PNG", compress_level=1, compress_type=zlib.Z_RLE
            )
            self._png = encoded.getvalue()
        return self._png


class Material(NamedTuple):
    role: str
    colour: Layer
    """sRGB, and alpha."""
    tint: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """Linear light."""
    size: tuple[float, float] = (1.0, 1.0)
    """World units to one repeat."""
    detail: Layer | None = None
    """A normal's X and Y, with Y up the picture, and then roughness."""
    glow: Layer | None = None
    glow_strength: float = 0.0
    footing: str = "stone"
    """What a step on it sounds like."""


BLANK = Layer((1, 1), pixels=b"\xff" * 4)


def layers_of(materials: Iterable[Material]) -> list[Layer]:
    """Each once, in order."""
    return list(dict.fromkeys(layer for own in materials for layer in (own.colour, own.detail, own.glow) if layer))


@dataclass(frozen=True, eq=False)
class Scenery:
    meshes: tuple[SurfaceMesh, ...]
    materials: tuple[Material, ...]
    sun: Sun
    sky: Sky = field(default_factory=Sky)
    light: BakedLight | None = None
    ground: Ground | None = None


class Marker(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: Literal["spawn", "flag", "armor", "scroll", "bombsite", "settlement", "outpost", "camp"]
    position: Place
    yaw: Degrees = 0.0
    team: Team = ""
    radius: Radius | None = None
    name: str = ""
    settlement: Place | None = None
    """Where the settlement is that an outpost or a camp is linked to."""


class Zone(msgspec.Struct, frozen=True):
    """A convex volume that movement ignores."""

    kind: Literal["bounds", "ambience"]
    planes: Annotated[tuple[tuple[Signed, Signed, Signed, float], ...], msgspec.Meta(min_length=4, max_length=256)]
    """Outward normals, each with its distance from the origin."""
    cue: str = ""
    gain: Share = 1.0


MOST_RIDES = 200


class Minimap(NamedTuple):
    png: bytes
    area: tuple[float, float, float, float]
    """The X and Z of its top left corner, and then of its bottom right."""
    rides: tuple[tuple[float, float, float, float], ...]
    """The X and Z at which pads, skyways and teleporters begin, and then end."""


class Contents(msgspec.Struct, frozen=True):
    """What the source held."""

    brushes: int
    patches: int
    triangles: int
    roles: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Level:
    name: str
    profile: Profile
    markers: tuple[Marker, ...]
    scenery: Scenery
    world: World
    graph: Graph
    geometry_hash: str
    gameplay_fingerprint: str
    contents: Contents
    zones: tuple[Zone, ...] = ()
    minimap: Minimap | None = None
    rules: Rules = field(default_factory=Rules)

    @property
    def spawns(self) -> list[Marker]:
        return [marker for marker in self.markers if marker.kind == "spawn"]
