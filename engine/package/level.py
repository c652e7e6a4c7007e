"""A compiled level in memory: all that is needed to draw it and to play it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Literal

import msgspec
import numpy as np

from engine.arrays import Array
from engine.collision.world import World
from engine.limits import EXTENT
from engine.movement.profile import Profile
from engine.navigation.graph import Graph

Coordinate = Annotated[float, msgspec.Meta(ge=-EXTENT, le=EXTENT)]
Place = tuple[Coordinate, Coordinate, Coordinate]
Degrees = Annotated[float, msgspec.Meta(ge=-3600, le=3600)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Signed = Annotated[float, msgspec.Meta(ge=-1, le=1)]
Repeat = Annotated[float, msgspec.Meta(ge=1e-4, le=EXTENT)]
Radius = Annotated[float, msgspec.Meta(ge=0.25, le=1000)]
Team = Literal["", "red", "blue"]

VERTEX = np.dtype(
    [("position", "<f4", 3), ("normal", "i1", 4), ("uv", "<f4", 2), ("role", "<u2"), ("in_repeats", "<u2")]
)
"""UVs are world units, and are divided by the material's size when drawn, unless they are `in_repeats` already."""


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
    return SurfaceMesh(
        vertices, triangles, pass_starts, np.array([positions.min(axis=0), positions.max(axis=0)], float)
    )


class Material(msgspec.Struct, frozen=True):
    role: str
    layer: Annotated[int, msgspec.Meta(ge=0)]
    tint: tuple[Share, Share, Share]
    """Linear light."""
    size: tuple[Repeat, Repeat]
    """World units to one repeat."""


@dataclass(frozen=True, eq=False)
class Atlas:
    """Square sRGB layers of one size, as PNG files."""

    side: int
    layers: tuple[bytes, ...]


class Sun(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    yaw: Degrees = 215.0
    """The way to look to see it."""
    elevation: Annotated[float, msgspec.Meta(ge=1, le=90)] = 52.0


@dataclass(frozen=True, eq=False)
class Scenery:
    meshes: tuple[SurfaceMesh, ...]
    materials: tuple[Material, ...]
    atlas: Atlas
    sun: Sun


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

    @property
    def spawns(self) -> list[Marker]:
        return [marker for marker in self.markers if marker.kind == "spawn"]
