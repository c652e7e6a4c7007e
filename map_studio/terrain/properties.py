"""What the inspector shows for a terrain, a scatter and paths."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from library.documents.map import MapDocument
from library.documents.objects import AnyPath, Scatter, Terrain
from map_studio import edits
from map_studio.fields import Property, role_property, shared
from map_studio.terrain import making, painting, paths

_Setter = Callable[[MapDocument, str, Any], MapDocument]
_RANGES = {"slopes": ("least_slope", "most_slope"), "heights": ("lowest", "highest")}
_PATH_NUMBERS = {
    "width": "Width",
    "height": "Height",
    "depth": "Depth",
    "arch": "Arch",
    "bank": "Bank slope",
    "shoulder": "Bank reach",
}
_PATH_ROLES = {"role": "Role", "bed": "Bed role", "trim": "Trim role"}


def _pair(document: MapDocument, label: str, holder: object, names: tuple[str, str], setter: _Setter) -> Property:
    def apply(values: tuple[float, float]) -> MapDocument:
        return setter(setter(document, names[0], min(values)), names[1], max(values))

    return Property(label, tuple(getattr(holder, name) for name in names), apply)


def of_terrain(document: MapDocument, terrain: Terrain) -> Iterator[Property]:
    for slot, cover in enumerate(terrain.covers):

        def setter(own: MapDocument, name: str, value: object, slot: int = slot) -> MapDocument:
            return making.set_cover(own, slot, name, value)

        yield role_property(document, {cover.role}, partial(setter, document, "role"), f"Cover {slot + 1}")
        if slot:
            yield Property(f"{slot + 1} by rule", cover.by_rule, partial(setter, document, "by_rule"))
        for noun, names in _RANGES.items() if slot and cover.by_rule else ():
            yield _pair(document, f"{slot + 1} at {noun}", cover, names, setter)


def of_scatter(document: MapDocument, key: int, scatter: Scatter) -> Iterator[Property]:
    def setter(own: MapDocument, name: str, value: object) -> MapDocument:
        return edits.set_field(own, [key], name, value)

    yield Property("To the hectare", scatter.density, partial(setter, document, "density"))
    yield Property(
        "Seed", float(scatter.seed), lambda seed: setter(document, "seed", int(seed) if abs(seed) < 1e18 else seed)
    )
    yield from (_pair(document, noun.capitalize(), scatter, names, setter) for noun, names in _RANGES.items())
    yield Property("Clear of paths", scatter.verge, partial(setter, document, "verge"))
    for index, species in enumerate(scatter.species):

        def set_own(own: MapDocument, name: str, value: object, index: int = index) -> MapDocument:
            return painting.set_species_field(own, key, index, name, value)

        yield Property(
            f"{index + 1}: {species.asset.name[:16]} r{species.asset.revision}, share",
            species.share,
            partial(set_own, document, "share"),
        )
        yield _pair(document, f"{index + 1}: sizes", species, ("smallest", "largest"), set_own)
        yield Property(
            f"{index + 1}: collision",
            species.collision,
            partial(set_own, document, "collision"),
            ("trunk", "full", "none"),
        )


def of_paths(document: MapDocument, items: dict[int, AnyPath]) -> Iterator[Property]:
    for name, label in (_PATH_NUMBERS | _PATH_ROLES).items():
        if all(hasattr(item, name) for item in items.values()):
            values, apply = (
                [getattr(item, name) for item in items.values()],
                partial(paths.set_path_field, document, list(items), name),
            )
            yield (
                role_property(document, set(values), apply, label)
                if name in _PATH_ROLES
                else shared(label, values, apply)
            )
