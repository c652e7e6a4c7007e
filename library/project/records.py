"""The text form of materials, presets and the like: a header line, and then JSON that names blobs by digest."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from engine.errors import StudioError, file_error
from library.storage.blobs import Blob

T = TypeVar("T")
GetBlob = Callable[[str], Blob]
FORMAT = 1


def encode_record(signature: str, value: object) -> bytes:
    try:
        text = msgspec.json.encode(value, enc_hook=lambda blob: blob.digest, order="deterministic")
    except UnicodeEncodeError as error:
        raise StudioError(f"the name {error.object!r} is not valid text") from error
    return f"{signature} {FORMAT}\n".encode() + msgspec.json.format(text) + b"\n"


def decode_record(signature: str, kind: type[T], data: bytes, get_blob: GetBlob, source: object) -> T:
    def rich(kind: type, value: Any) -> Blob:
        return get_blob(str(value))

    header, _, text = data.decode("utf-8-sig", "replace").replace("\r", "\n").strip().partition("\n")
    found, _, version = header.strip().partition(" ")
    if found != signature or not version.isdecimal():
        raise file_error(str(source), f"it does not begin with '{signature} {FORMAT}'", 1)
    if int(version) > FORMAT:
        raise file_error(str(source), f"its format, {version}, is newer than this program's, {FORMAT}", 1)
    try:
        return msgspec.json.decode(text, type=kind, dec_hook=rich)
    except (ValueError, LookupError, StudioError) as error:
        raise file_error(
            str(source), "it holds an unresolved merge conflict" if "\n<<<<<<<" in text else error
        ) from error
