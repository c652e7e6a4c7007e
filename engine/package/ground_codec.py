"""A package's terrain and plants. Its meshes are stored with the others, after them."""

import io
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Annotated

import msgspec
import numpy as np
from PIL import Image

from engine.arrays import joined, starts_of
from engine.limits import EXTENT, HEIGHTS_SIDE
from engine.package.container import DamagedError
from engine.package.ground import LEVELS, MOST_COVERS, PLANT, TILE, Ground, GroundTile, Model
from engine.package.level import Coordinate, Layer, SurfaceMesh

_PAINT, _PLANTS = "ground/paint.png", "ground/plants.bin"
_MOST_ACROSS = HEIGHTS_SIDE // TILE + 1
_Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 24)]


class GroundDescription(msgspec.Struct):
    corner: tuple[Coordinate, Coordinate]
    spacing: Annotated[float, msgspec.Meta(ge=0.125, le=256)]
    columns: Annotated[int, msgspec.Meta(ge=1, le=_MOST_ACROSS)]
    roles: Annotated[tuple[_Count, ...], msgspec.Meta(min_length=1, max_length=MOST_COVERS)]
    plants: Annotated[tuple[_Count, ...], msgspec.Meta(min_length=1, max_length=_MOST_ACROSS**2)]
    """How many each tile has."""
    models: _Count

    @property
    def mesh_count(self) -> int:
        return LEVELS * (len(self.plants) + self.models)


def ground_meshes(ground: Ground | None) -> list[SurfaceMesh]:
    return [mesh for own in (ground.tiles, ground.models) for owner in own for mesh in owner.levels] if ground else []


def encode_ground(ground: Ground | None) -> tuple[GroundDescription | None, dict[str, bytes]]:
    if ground is None:
        return None, {}
    counts, pixels = (
        tuple(len(tile.plants) for tile in ground.tiles),
        b"".join(tile.texels.tobytes() for tile in ground.tiles),
    )
    members = {
        _PAINT: Layer((TILE, 2 * TILE * len(counts)), pixels=pixels).png(),
        _PLANTS: b"".join(tile.plants.tobytes() for tile in ground.tiles),
    }
    return GroundDescription(
        ground.corner, ground.spacing, ground.columns, ground.roles, counts, len(ground.models)
    ), members


def decode_ground(
    about: GroundDescription, members: Mapping[str, bytes], meshes: Sequence[SurfaceMesh], materials: int
) -> Ground:
    count = len(about.plants)
    try:
        with Image.open(io.BytesIO(members[_PAINT]), formats=["PNG"]) as image:
            if image.size != (TILE, 2 * TILE * count) or count % about.columns or count > about.columns * _MOST_ACROSS:
                raise ValueError("its tiles do not add up")
            texels, plants = (
                np.array(image.convert("RGBA")).reshape(count, 2, TILE, TILE, 4),
                joined([members[_PLANTS]], PLANT),
            )
        numbers = plants.view("<f4").reshape(len(plants), 8)[:, :7]
        if (
            len(plants) != sum(about.plants)
            or len(meshes) != about.mesh_count
            or not (np.abs(numbers) <= 2 * EXTENT).all()
        ):
            raise ValueError("its plants do not add up")
        if max(about.roles) >= materials or (plants["model"] >= about.models).any():
            raise ValueError("it names what is not there")
    except (KeyError, ValueError, OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise DamagedError("it is not a valid package: its terrain cannot be read") from error
    levels = [tuple(meshes[first : first + LEVELS]) for first in range(0, len(meshes), LEVELS)]
    tiles = (
        GroundTile(own, paint, plants[slice(*run)])
        for own, paint, run in zip(levels, texels, pairwise(starts_of(about.plants)))
    )
    return Ground(
        about.corner, about.spacing, about.columns, about.roles, tuple(tiles), tuple(map(Model, levels[count:]))
    )
