"""A map's text as plain data, by object id. It reads no blobs, which a branch that git is merging may not have yet."""

import functools
import json
from typing import Any, NamedTuple, get_args

import msgspec

from engine.errors import file_error
from library.documents.map import Settings
from library.documents.materials import Role
from library.documents.objects import MapObject
from library.documents.text import HEADER, labelled_lines, parsed

Key = int | str
"""An object's id, "settings", or "role " and a name."""
Entries = dict[Key, str]
Fields = dict[str, Any]

_KINDS: dict[Any, type] = {own.__struct_config__.tag: own for own in get_args(MapObject)}
_KINDS |= {"settings": Settings, "role": Role}


class Change(NamedTuple):
    key: Key
    how: str
    """added, removed or changed."""
    kind: str
    name: str
    fields: tuple[str, ...] = ()

    def __str__(self) -> str:
        subject = f"{self.kind} {self.key}" if isinstance(self.key, int) else self.kind
        return (
            f"{self.how} {subject}"
            + f" “{self.name}”" * bool(self.name)
            + f": {', '.join(self.fields)}" * bool(self.fields)
        )

    def summary(self) -> Fields:
        identity = self.key if isinstance(self.key, int) else None
        return {"id": identity, "change": self.how, "kind": self.kind, "name": self.name, "fields": self.fields}


def read_entries(data: bytes, source: object) -> Entries:
    entries = Entries()
    for number, label, text in labelled_lines(data, source):
        try:
            fields = parsed(text)
            if not isinstance(fields, dict) or (label.isdecimal() and fields.get("kind") not in _KINDS):
                raise ValueError("it is not an object of any known kind")
            entries[int(label) if label.isdecimal() else f"role {fields['name']}" if label == "role" else label] = text
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise file_error(str(source), error, number) from error
    return entries


def write_entries(entries: Entries) -> bytes:
    named = sorted((key for key in entries if isinstance(key, str)), key=lambda key: key != "settings")
    lines = [f"{key.split()[0]} {entries[key]}\n" for key in named]
    lines += [f"{key} {entries[key]}\n" for key in sorted(key for key in entries if isinstance(key, int))]
    return HEADER + "".join(lines).encode(errors="surrogateescape")


@functools.cache
def _defaults(kind: str) -> Fields:
    fields = msgspec.structs.fields(_KINDS[kind])
    return dict(
        json.loads(
            msgspec.json.encode({own.name: own.default for own in fields if own.default is not msgspec.NODEFAULT})
        )
    )


def kind_at(key: Key, fields: Fields) -> str:
    return str(fields["kind"]) if isinstance(key, int) else key.split()[0]


def fields_at(entries: Entries, key: Key) -> Fields | None:
    """Without those that are at their defaults."""
    if key not in entries:
        return None
    defaults = _defaults(kind_at(key, fields := parsed(entries[key])))
    return {name: own for name, own in fields.items() if name not in defaults or defaults[name] != own}


def text_of(fields: Fields) -> str:
    return json.dumps(fields, separators=(",", ":"))


def change_of(key: Key, how: str, fields: Fields, names: tuple[str, ...] = ()) -> Change:
    name = fields.get("name") or (fields.get("asset") or {}).get("name", "")
    return Change(key, how, kind_at(key, fields), str(name).encode(errors="replace").decode(), names)


def _differences(old: Fields, new: Fields) -> tuple[str, ...]:
    found = []
    for name in old | new:
        before, after = old.get(name), new.get(name)
        if isinstance(before, dict) and isinstance(after, dict):
            found += [f"{name}.{inner}" for inner in _differences(before, after)]
        elif before != after and name == "tiles" and before and after and len(before) == len(after):
            found.append(f"tiles ({sum(one != other for one, other in zip(before, after))} of {len(after)})")
        elif before != after:
            found.append(name)
    return tuple(found)


def changes_between(before: Entries, after: Entries) -> list[Change]:
    changes = []
    for key in before | after:
        if before.get(key) != after.get(key):
            old, new = fields_at(before, key), fields_at(after, key)
            if old is None or new is None:
                changes.append(change_of(key, "added" if old is None else "removed", old or new or {}))
            elif old != new:
                changes.append(change_of(key, "changed", new, _differences(old, new)))
    return changes
