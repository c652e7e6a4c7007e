"""Objects on the clipboard: whole for another of our maps, and as `.map` text for other editors."""

import re

import msgspec

from engine.errors import StudioError
from library.documents.map import MapDocument
from library.documents.objects import roles_of
from library.documents.text import decode_map, encode_map
from library.importers.quake.convert import read_quake_map
from library.importers.quake.export import encode_quake_map
from library.storage.blobs import Blob
from map_studio.arranging import Result, insert

MIME_TYPE = "application/x-shadowfrag-objects"

_BARE_BRUSHES = re.compile(r"(\s|//.*)*+\{(\s|//.*)*+[(a-z]")
"""TrenchBroom copies world brushes with no entity around them."""


def extract(document: MapDocument, keys: frozenset[int]) -> MapDocument:
    """A document of some objects alone, with the roles that they use."""
    inside = document.with_descendants(keys)
    items = {key: document.objects[key] for key in inside}
    used = {role for item in items.values() for role in roles_of(item)}
    part = (
        MapDocument()
        .with_settings(profile=document.settings.profile)
        .with_roles(role for role in document.roles if role.name in used)
    )
    return part.updated(
        {key: item if item.parent in inside else msgspec.structs.replace(item, parent=0) for key, item in items.items()}
    )


def encode(part: MapDocument) -> tuple[bytes, str]:
    """Our own form, and the text."""
    own = msgspec.msgpack.encode([encode_map(part), *(blob.data for blob in part.blobs())])
    return own, encode_quake_map(part)[0].decode(errors="replace")


def decode(own: bytes, text: str) -> MapDocument:
    if not own:
        if not text.strip():
            raise StudioError("there is nothing on the clipboard to paste")
        wrapped = f'{{"classname" "worldspawn" {text}\n}}' if _BARE_BRUSHES.match(text) else text
        return read_quake_map(wrapped.encode(errors="replace"), "the clipboard")
    try:
        document, *blobs = msgspec.msgpack.decode(own, type=list[bytes])
    except ValueError as error:
        raise StudioError("what is on the clipboard is damaged") from error
    return decode_map(document, {blob.digest: blob for blob in map(Blob, blobs)}.__getitem__, "the clipboard")


def paste(document: MapDocument, part: MapDocument) -> Result:
    """Roles that the document already has stay as they are."""
    return insert(document.with_missing_roles(part.roles), dict(part.objects.items()), outer_parent=0)
