"""Roles as the materials that are drawn. This is all that a reskin runs."""

import functools
import hashlib
import threading
from collections import OrderedDict
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import msgspec
from PIL import Image

from compiler.cache import StageCache
from engine import limits
from engine.package import level
from engine.package.level import BLANK, Layer, layers_of
from engine.sources import source_digest
from library.documents.materials import Material, Role
from library.documents.table import content_digest
from library.textures.layers import LARGEST_SIDE, PATTERN_SIDE, build_layers, recipe_of, swatch
from library.textures.stand_ins import footing_of, material_of

_STAND_IN_SIDE = 256
_MOST_AT_FULL_SIZE = 64
"""Past this many materials, and again at each four times as many, the largest side is halved."""
_SPARE_BYTES = 32 << 20
_SHEET_CELL, _SHEET_COLUMNS = 128, 8

Layers = dict[str, Layer]


class _Order(NamedTuple):
    recipe: Material
    largest_side: int


def _packed(order: _Order) -> list[bytes]:
    images = build_layers(order.recipe, min(order.largest_side, PATTERN_SIDE), order.largest_side)
    return [
        msgspec.json.encode({kind: image.size for kind, image in images.items()}),
        *(own.tobytes() for own in images.values()),
    ]


def _bytes_in(layers: Layers) -> int:
    return sum(4 * layer.size[0] * layer.size[1] for layer in layers.values())


class Wardrobe:
    """Makes materials' layers, and keeps those in use and the latest few others. Safe on any thread.

    A material that is asked for again gets the same layers, so a renderer uploads nothing.
    """

    def __init__(self, cache: StageCache | None = None, threads: int = 1) -> None:
        self._cache, self._threads, self._lock = cache or StageCache(), threads, threading.Lock()
        self._worn: dict[_Order, Layers] = {}
        self._spare: OrderedDict[_Order, Layers] = OrderedDict()

    def _layers(self, order: _Order) -> Layers:
        with self._lock:
            layers = self._worn.get(order) or self._spare.get(order)
        if layers is None:
            key = hashlib.sha256(source_digest(__name__).encode() + content_digest(*order)).digest()
            sizes, *pixels = self._cache.fetch(key, functools.partial(_packed, order))
            described = msgspec.json.decode(sizes, type=dict[str, tuple[int, int]]).items()
            layers = {
                kind: Layer(size, crisp=order.recipe.crisp, pixels=own) for (kind, size), own in zip(described, pixels)
            }
        with self._lock:
            layers = self._spare.setdefault(order, layers)
            self._spare.move_to_end(order)
            while len(self._spare) > 1 and sum(map(_bytes_in, self._spare.values())) > _SPARE_BYTES:
                self._spare.popitem(last=False)
        return layers

    def colour_of(self, material: Material) -> Image.Image:
        return self._layers(_Order(recipe_of(material), LARGEST_SIDE))["colour"].image()

    def swatch(self, role: Role, side: int) -> Image.Image:
        return swatch(self._layers(_order_for(role, LARGEST_SIDE))["colour"].image(), material_of(role), side)

    def dress(self, roles: Sequence[Role], used: Collection[int], *, wear: bool = True) -> tuple[level.Material, ...]:
        """Only the roles at the `used` places get pictures. Without `wear`, this is a trial that displaces nothing."""
        largest, count = LARGEST_SIDE, len({recipe_of(material_of(roles[index])) for index in used})
        while count * largest**2 > _MOST_AT_FULL_SIZE * LARGEST_SIDE**2:
            largest //= 2
        orders = {index: _order_for(roles[index], largest) for index in used}
        made = {order: layers for order in orders.values() if (layers := self._worn.get(order))}
        missing = list(dict.fromkeys(order for order in orders.values() if order not in made))
        with ThreadPoolExecutor(self._threads) as pool:
            made.update(
                zip(missing, (pool.map if self._threads > 1 and len(missing) > 1 else map)(self._layers, missing))
            )
        if wear:
            self._worn = made
        materials = tuple(
            _drawn(role, made[orders[index]] if index in orders else None) for index, role in enumerate(roles)
        )
        limits.require_at_most(len(layers_of(materials)), limits.ATLAS_LAYERS, "different images")
        return materials or (level.Material("", BLANK),)


def _order_for(role: Role, largest_side: int) -> _Order:
    return _Order(recipe_of(material_of(role)), largest_side if role.material else min(largest_side, _STAND_IN_SIDE))


def _drawn(role: Role, layers: Layers | None) -> level.Material:
    name, look = role.name.encode(errors="replace").decode(), material_of(role)
    if layers is None:
        return level.Material(name, BLANK)
    glow = layers.get("glow") if role.glow else None
    return level.Material(
        name, layers["colour"], look.tint, look.size, layers.get("detail"), glow, role.glow, footing_of(role)
    )


def contact_sheet(materials: Sequence[level.Material]) -> Image.Image:
    """Every layer of an atlas, small and in order."""
    layers = layers_of(materials)
    sheet = Image.new("RGBA", (_SHEET_CELL * _SHEET_COLUMNS, _SHEET_CELL * -(-len(layers) // _SHEET_COLUMNS)))
    for index, layer in enumerate(layers):
        row, column = divmod(index, _SHEET_COLUMNS)
        small = swatch(layer.image(), Material(crisp=layer.crisp), _SHEET_CELL)
        sheet.paste(small, (column * _SHEET_CELL, row * _SHEET_CELL))
    return sheet
