"""What a mapper calls things."""

from collections.abc import Sequence

from library.documents.objects import (
    Ambience,
    BombSite,
    Bounds,
    Brush,
    Group,
    Instance,
    Kill,
    Launch,
    MapObject,
    PinnedRoute,
    Teleport,
)

_KINDS: dict[type, str] = {
    Kill: "Kill volume",
    Launch: "Launch pad",
    Teleport: "Teleporter",
    Bounds: "Bounds volume",
    Ambience: "Ambience zone",
    BombSite: "Bomb site",
    Instance: "Asset",
}


def kind_of(item: MapObject) -> str:
    if isinstance(item, Brush):
        return _KINDS[type(item.effect)] if item.effect else "Clip brush" if item.solid and not item.seen else "Brush"
    if isinstance(item, PinnedRoute):
        return "Recorded run" if item.inputs else "Pinned route"
    return "Layer" if isinstance(item, Group) and item.layer else _KINDS.get(type(item), type(item).__name__)


def plural(kind: str) -> str:
    return {"Entity": "Entities", "Rings": "Rings", "Armor": "Armor"}.get(
        kind, kind + ("es" if kind.endswith("h") else "s")
    )


def describe(items: Sequence[MapObject]) -> str:
    """Such as "brush", "3 spawns" or "12 objects"."""
    kinds = {kind_of(item) for item in items}
    kind = kinds.pop() if len(kinds) == 1 else "Object"
    return kind.lower() if len(items) == 1 else f"{len(items):,} {plural(kind).lower()}"
