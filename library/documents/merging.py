"""Joins two people's edits of one map, by object id, field and terrain tile."""

import itertools
from typing import Any, NamedTuple

from library.documents.entries import Change, Entries, Fields, Key, change_of, fields_at, kind_at, text_of

_REFERENCES = ("parent", "twin", "settlement")
_INDIVISIBLE = ("mesh", "pinnedroute")
"""Their fields mean something only together."""
_DIVISIBLE_FIELDS = ("profile", "rules", "sun", "sky")
_SETS = ("modes", "waivers")
_LAND_FRAME = ("size", "spacing", "position")


class Merged(NamedTuple):
    ours: Entries
    """With our side of each conflict."""
    theirs: Entries
    conflicts: list[Change]


def _kind_keys(entries: Entries, kind: str) -> list[Key]:
    return [
        key
        for key, text in entries.items()
        if kind in text[:30] and (fields_at(entries, key) or {}).get("kind") == kind
    ]


def _renumbered(base: Entries, ours: Entries, theirs: Entries) -> Entries:
    """Their new objects get other ids where ours took the same. Two new terrains share one, as a map has only one."""
    free = itertools.count(max((key for key in base | ours | theirs if isinstance(key, int)), default=0) + 1)
    ids: dict[Any, Key] = {
        key: next(free)
        for key in theirs
        if isinstance(key, int) and key in ours and key not in base and fields_at(ours, key) != fields_at(theirs, key)
    }
    ids |= {new: own for new in _kind_keys(theirs, "terrain") if new not in base for own in _kind_keys(ours, "terrain")}
    renumbered = Entries()
    for key, text in theirs.items():
        if ids and text != base.get(key) and (fields := fields_at(theirs, key)):
            changed: Fields = {name: ids[fields[name]] for name in _REFERENCES if fields.get(name) in ids}
            changed |= {"supports": [ids.get(own, own) for own in fields["supports"]]} if "supports" in fields else {}
            text = text_of(fields | changed) if changed else text
        renumbered[ids.get(key, key)] = text
    return renumbered


def _share_tiles(base: Fields, ours: Fields, theirs: Fields) -> bool:
    """Whether a tile means the same on each side. Paint is stored by the places of the covers."""
    roles, *others = ([cover.get("role") for cover in own.get("covers", ())] for own in (base, ours, theirs))
    is_framed_alike = all(base.get(name) == own.get(name) for name in _LAND_FRAME for own in (ours, theirs))
    has_one_list = base.get("covers") in (ours.get("covers"), theirs.get("covers")) or others[0] == others[1]
    return is_framed_alike and has_one_list and all(own[: len(roles)] == roles for own in others)


class _Joiner:
    """Its results take the `winner`'s side of a conflict: 0 for ours, and 1 for theirs."""

    def __init__(self, winner: int) -> None:
        self._winner, self.clashes = winner, list[str]()

    def value(self, name: str, base: Any, ours: Any, theirs: Any) -> Any:
        if theirs in (base, ours):
            return ours
        if ours == base:
            return theirs
        sides = base, ours, theirs
        if name in _DIVISIBLE_FIELDS:
            return self.fields(base or {}, ours or {}, theirs or {}, f"{name}.")
        if name in _SETS:
            base, ours, theirs = (own or [] for own in sides)
            kept = [own for own in ours if own in theirs or own not in base]
            return kept + [own for own in theirs if own not in base and own not in ours]
        if name == "tiles":
            return [self.fields(own[0], own[1], own[2], f"tile {index} ") for index, own in enumerate(zip(*sides))]
        if name == "mask":
            tiles = itertools.zip_longest(*(own or () for own in sides), fillvalue="")
            return [self.value(f"mask of tile {index}", *own) for index, own in enumerate(tiles)]
        self.clashes.append(name)
        return sides[1 + self._winner]

    def fields(self, base: Fields, ours: Fields, theirs: Fields, prefix: str = "") -> Fields:
        joined = {
            name: self.value(prefix + name, *(own.get(name) for own in (base, ours, theirs))) for name in ours | theirs
        }
        return {name: own for name, own in joined.items() if own is not None}

    def entry(self, key: Key, base: Fields | None, ours: Fields | None, theirs: Fields | None) -> Fields | None:
        if ours is None or theirs is None:
            return self.value("removed on one side and changed on the other", base, ours, theirs)  # type: ignore[no-any-return]
        kind, base = kind_at(key, ours), base if base or isinstance(key, int) else {}
        is_divisible = (
            base is not None and kind not in _INDIVISIBLE and kind == kind_at(key, theirs) == kind_at(key, base)
        )
        if base is not None and is_divisible and (kind != "terrain" or _share_tiles(base, ours, theirs)):
            return self.fields(base, ours, theirs)
        return self.value("all of it", base, ours, theirs)  # type: ignore[no-any-return]


def _rooted(entries: Entries) -> Entries:
    """What was put into a group that has gone, or that is now inside it, moves to the top."""
    held = {key: fields_at(entries, key) or {} for key, text in entries.items() if '"parent"' in text}
    groups = set(_kind_keys(entries, "group"))
    for key, fields in held.items():
        trail, parent = {key}, fields.get("parent")
        while parent in groups and parent not in trail:
            trail.add(parent)
            parent = held.get(parent, {}).get("parent")
        if parent == key or (parent and len(trail) == 1):
            del fields["parent"]
            entries[key] = text_of(fields)
    return entries


def merge_entries(base: Entries, ours: Entries, theirs: Entries) -> Merged:
    theirs, results, conflicts = _renumbered(base, ours, theirs), (Entries(), Entries()), []
    for key in ours | theirs:
        old, mine, other = (side.get(key) for side in (base, ours, theirs))
        texts = [mine if other in (old, mine) else other] * 2
        if old != mine != other != old:
            sides, joiners = [fields_at(side, key) for side in (base, ours, theirs)], (_Joiner(0), _Joiner(1))
            texts = [None if (own := joiner.entry(key, *sides)) is None else text_of(own) for joiner in joiners]
            if clashes := joiners[0].clashes:
                conflicts.append(change_of(key, "conflict in", sides[1] or sides[2] or {}, tuple(clashes)))
        for result, text in zip(results, texts):
            result |= {} if text is None else {key: text}
    return Merged(_rooted(results[0]), _rooted(results[1]), conflicts)
