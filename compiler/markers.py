"""The places and volumes of a document that a match reads."""

import msgspec

from engine.package.level import Marker, Zone
from library.documents.faces import solids_of
from library.documents.instances import expanded
from library.documents.map import MapDocument
from library.documents.objects import Ambience, Armor, Bounds, Brush, Instance, Objective, Settlement, Site, Spawn


def markers_of(document: MapDocument) -> dict[int, Marker]:
    markers = {}
    for key, item in document.objects.items():
        if isinstance(item, Spawn | Armor | Objective):
            linked = document.objects.get(getattr(item, "settlement", 0))
            markers[key] = {
                "kind": type(item).__name__.lower(),
                "position": item.position,
                "yaw": item.yaw,
                "team": getattr(item, "team", ""),
                "radius": getattr(item, "radius", None),
                "name": item.name.encode(errors="replace").decode() if isinstance(item, Site) else "",
                "settlement": linked.position if isinstance(linked, Settlement) else None,
            }
    return msgspec.convert(markers, dict[int, Marker])  # Whole numbers become floats, as on loading.


def _is_zone(item: object) -> bool:
    return isinstance(item, Brush) and isinstance(item.effect, Bounds | Ambience)


def zones_of(document: MapDocument) -> tuple[Zone, ...]:
    zones = []
    for item in document.objects.values():
        holds_zones = isinstance(item, Instance) and any(map(_is_zone, item.asset.contents.objects))
        for own in expanded(item) if holds_zones and isinstance(item, Instance) else (item,):
            if isinstance(own, Brush) and own.effect and _is_zone(own):
                planes = solids_of([own.faces]).planes.round(9).tolist()
                zones.append(msgspec.convert(msgspec.to_builtins(own.effect) | {"planes": planes}, Zone))
    return tuple(zones)
