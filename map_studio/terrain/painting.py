"""Brushes that paint the ground, and that sow and clear scatters."""

from collections.abc import Iterable

import msgspec
import numpy as np

from engine.arrays import Array
from engine.errors import StudioError
from engine.package.ground import MOST_COVERS
from library.documents.bounds import box_of
from library.documents.map import MapDocument
from library.documents.objects import Instance, Pin, Scatter, Species
from library.documents.tiles import Window, bytes_in, gathered, packed_bytes
from library.documents.values import with_field
from library.terrain.land import required_land
from map_studio import edits
from map_studio.terrain.brushes import Dab, Spot, Tip, dab_of, rewritten
from map_studio.terrain.making import with_cover

_replace = msgspec.structs.replace
_MASK_STEP = 15
"""A mask has few levels, so that it packs small."""
_LEAST_TRUNK_HEIGHT = 2.5


def _toward(values: Array, wanted: Array | int, dab: Dab, tip: Tip, step: int = 1) -> Array:
    change = (wanted - values.astype(float)) * dab.weights[..., None] * tip.strength / step
    return np.asarray(values + step * np.sign(change) * np.ceil(np.abs(change) - 0.1)).clip(0, 255)


def paint(document: MapDocument, role: str | None, tip: Tip, spot: Spot, end: Spot | None = None) -> MapDocument:
    """With no role, it rubs out, and the rules show again."""
    document, slot = (document, -1) if role is None else with_cover(document, role)
    land = required_land(document)
    dab, tiles = dab_of(land, tip, spot, end), list(land.terrain.tiles)

    def read(tile: int) -> Array:
        return bytes_in(tiles[tile].paint, MOST_COVERS)

    values = _toward(gathered(land.size, dab.window, read), 255 * (np.arange(MOST_COVERS) == slot), dab, tip)
    for tile, own in rewritten(land, dab.window, values, read):
        tiles[tile] = _replace(tiles[tile], paint=packed_bytes(own))
    return document.updated({land.key: _replace(land.terrain, tiles=tuple(tiles))})


def species_of(pin: Pin) -> Species:
    """A tree has only its trunk, and anything else the collision that it was made with."""
    roles, box = pin.contents.roles, box_of(Instance(pin))
    is_tree = any(role.surface == "cutout" for role in roles) and box[1, 1] > _LEAST_TRUNK_HEIGHT
    return Species(pin, collision="trunk" if is_tree else "full")


def _with_roles_of(document: MapDocument, species: Iterable[Species]) -> MapDocument:
    return document.with_missing_roles(role for own in species for role in own.asset.contents.roles)


def add_scatter(document: MapDocument, scatter: Scatter) -> tuple[MapDocument, list[int]]:
    required_land(document)
    return edits.add(_with_roles_of(document, scatter.species), scatter)


def _scatter(document: MapDocument, key: int) -> Scatter:
    if not isinstance(scatter := document.objects.get(key), Scatter):
        raise StudioError("choose a scatter first")
    return scatter


def set_species(document: MapDocument, key: int, species: Iterable[Species]) -> MapDocument:
    if not (own := tuple(species)):
        raise StudioError("a scatter needs an asset: delete the scatter instead")
    return _with_roles_of(document, own).updated({key: _replace(_scatter(document, key), species=own)})


def set_species_field(document: MapDocument, key: int, index: int, name: str, value: object) -> MapDocument:
    species = _scatter(document, key).species
    return set_species(
        document, key, (with_field(own, name, value) if place == index else own for place, own in enumerate(species))
    )


def sow(
    document: MapDocument, key: int, tip: Tip, spot: Spot, grows: bool = True, end: Spot | None = None
) -> MapDocument:
    """Adds to a scatter's mask, or clears it."""
    land, scatter = required_land(document), _scatter(document, key)
    dab, mask = dab_of(land, tip, spot, end), [*scatter.mask, *[b""] * (len(land.terrain.tiles) - len(scatter.mask))]

    def read(tile: int) -> Array:
        return bytes_in(mask[tile])

    values = _toward(gathered(land.size, dab.window, read), 255 * (grows != scatter.everywhere), dab, tip, _MASK_STEP)
    changed = {tile: packed_bytes(own) for tile, own in rewritten(land, dab.window, values, read)}
    sown = _replace(scatter, mask=tuple(changed.get(tile, own) for tile, own in enumerate(mask)))
    return edits.with_sound_land(document.updated({key: sown})) if changed else document


def set_mask(document: MapDocument, key: int, shares: Array) -> MapDocument:
    """From 0 to 1 at each of the terrain's samples."""
    land = required_land(document)
    values = (np.rint(shares.clip(0, 1) * 255 / _MASK_STEP) * _MASK_STEP)[..., None]
    changed = dict(rewritten(land, Window(0, 0, *land.size), values, lambda _: bytes_in(b"")))
    mask = tuple(packed_bytes(changed[tile]) if tile in changed else b"" for tile in range(len(land.terrain.tiles)))
    return edits.with_sound_land(
        document.updated({key: _replace(_scatter(document, key), mask=mask, everywhere=False)})
    )
