"""The `.sfmap` format: a header line, then one line of JSON for each role and each object, in order of id."""

import functools
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from engine.errors import StudioError, file_error
from library.documents.faces import FACE_NUMBERS, Faces
from library.documents.map import MapDocument, Settings
from library.documents.materials import Role
from library.documents.naming import describe
from library.documents.objects import AssetContents, Brush, Light, MapObject, Mesh, OfTheLand, Patch, roles_of
from library.documents.soundness import UnsoundError, require_sound_groups, require_sound_land, require_sound_objects
from library.documents.table import ObjectTable
from library.documents.values import tidied
from library.storage.blobs import Blob

FORMAT = 1
ASSET_KINDS = (Brush, Patch, Mesh, Light)
_SIGNATURE = "sfmap"
HEADER = f"{_SIGNATURE} {FORMAT}\n".encode()


def _plain(value: Any) -> Any:
    if isinstance(value, Faces):
        rows = np.frombuffer(value.packed, "<f8").reshape(-1, FACE_NUMBERS).tolist()
        return [[role, *numbers] for role, numbers in zip(value.roles, rows)]
    return value.digest


def _line(label: object, value: msgspec.Struct) -> bytes:
    value = tidied(value)
    try:
        text = msgspec.json.encode(value, enc_hook=_plain)
    except UnicodeEncodeError:  # Imported text that is not UTF-8, which the standard library can write as escapes.
        text = json.dumps(msgspec.to_builtins(value, enc_hook=_plain), separators=(",", ":")).encode()
    return b"%s %s\n" % (str(label).encode(), text)


class MapWriter:
    """Remembers the lines of the last document that it wrote, so writing the next version costs only a join."""

    def __init__(self) -> None:
        self._objects = ObjectTable()
        self._lines: dict[int, bytes] = {}

    def encode(self, document: MapDocument) -> bytes:
        for key, item in document.objects.changes_since(self._objects).items():
            self._lines[key] = b"" if item is None else _line(key, item)
        self._objects = document.objects
        lines = [HEADER, _line("settings", document.settings)]
        lines += [_line("role", role) for role in document.roles]
        return b"".join(lines + [self._lines[key] for key in sorted(self._lines)])


def encode_map(document: MapDocument) -> bytes:
    return MapWriter().encode(document)


def asset_contents(document: MapDocument, text: Blob | None = None) -> AssetContents:
    """A document as an asset. `text` is what it was read from."""
    items = tuple(document.objects.values())
    if others := [item for item in items if not isinstance(item, ASSET_KINDS) or item.parent]:
        raise StudioError(f"an asset holds only brushes, patches, meshes and lights, and not: {describe(others)}")
    if not (used := {name for item in items for name in roles_of(item)}):
        raise StudioError("an asset needs a brush, a patch or a mesh")
    roles = tuple(role for role in document.roles if role.name in used)
    return AssetContents(text or Blob(encode_map(document)), items, roles, frozenset(document.blobs()))


def _rich(kind: type, value: Any, get_blob: Callable[[str], Blob], assets: dict[str, AssetContents]) -> Any:
    if kind is Blob:
        return get_blob(str(value))
    if kind is AssetContents:
        if (digest := str(value)) not in assets:
            text = get_blob(digest)
            assets[digest] = asset_contents(decode_map(text.data, get_blob, f"asset {digest}"), text)
        return assets[digest]
    roles, numbers = tuple(face[0] for face in value), np.array([face[1:] for face in value], "<f8")
    if numbers.shape != (len(roles), FACE_NUMBERS) or not all(isinstance(role, str) for role in roles):
        raise ValueError(f"a face is a role and {FACE_NUMBERS} numbers")
    if not np.abs(numbers).max() < 1e12:
        raise ValueError("a face holds an impossible number")
    return Faces(roles, numbers.tobytes())


def parsed(text: str) -> Any:
    if "\\ud" in text or not text.isascii():
        return json.loads(text)
    return msgspec.json.decode(text)


def labelled_lines(data: bytes, source: object) -> Iterator[tuple[int, str, str]]:
    """After the header, each line's number, label and JSON. `source` names the file in errors."""
    lines, ids = re.split(r"\r\n?|\n", data.decode("utf-8-sig", "surrogateescape")), set[int]()
    signature, _, version = lines[0].strip().partition(" ")
    if signature != _SIGNATURE or not version.isdecimal():
        raise file_error(str(source), "it is not a SHADOWFRAG map", 1)
    if int(version) > FORMAT:
        raise file_error(str(source), f"its format, {version}, is newer than this program's, {FORMAT}", 1)
    for number, line in enumerate(lines[1:], start=2):
        label, _, text = line.strip().partition(" ")
        if label.isdecimal() and len(label) < 20 and 0 < int(label) < 1 << 62 and int(label) not in ids:
            ids.add(int(label))
        elif label.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise file_error(str(source), "it holds an unresolved merge conflict", number)
        elif label not in ("settings", "role", ""):
            cause = f"expected 'settings', 'role' or a new object id, and found {label[:40]!r}"
            raise file_error(str(source), cause, number)
        if label:
            yield number, label, text


def decode_map(data: bytes, get_blob: Callable[[str], Blob], source: object) -> MapDocument:
    convert = functools.partial(msgspec.convert, dec_hook=functools.partial(_rich, get_blob=get_blob, assets={}))
    document, roles, objects, line_of = MapDocument(), [], {}, {}
    for number, label, text in labelled_lines(data, source):
        try:
            if label == "settings":
                document = replace(document, settings=convert(parsed(text), Settings))
            elif label == "role":
                roles.append(convert(parsed(text), Role))
            else:
                objects[int(label)], line_of[int(label)] = convert(parsed(text), MapObject), number
        except (StudioError, ValueError, LookupError, RecursionError) as error:
            raise file_error(str(source), error, number) from error
    try:
        require_sound_objects(objects)
        require_sound_groups(objects)
        require_sound_land({key: item for key, item in objects.items() if isinstance(item, OfTheLand)})
    except StudioError as error:
        raise file_error(str(source), error, line_of[error.key] if isinstance(error, UnsoundError) else None) from error
    return document.with_roles(roles).updated(objects)
