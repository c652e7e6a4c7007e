"""Large values, each in a file named by its SHA-256."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from engine.errors import StudioError, file_error
from library.storage.files import digest_of, file_digest, read_file


class Blob:
    """Bytes that are known by their digest. Not a dataclass, which msgspec would write out field by field."""

    __slots__ = ("data", "digest")

    def __init__(self, data: bytes) -> None:
        self.data: Final = data
        self.digest: Final = digest_of(data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blob) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)


@dataclass(frozen=True)
class BlobStore:
    folder: Path

    def files_for(self, blobs: Iterable[Blob]) -> dict[Path, bytes]:
        """What must be written for the store to hold some blobs."""
        return {path: blob.data for blob in blobs if file_digest(path := self.folder / blob.digest) != blob.digest}

    def get(self, digest: str) -> Blob:
        if not re.fullmatch(r"[0-9a-f]{64}", digest):
            raise StudioError(f"{digest!r} is not a SHA-256 digest")
        blob = Blob(read_file(self.folder / digest))
        if blob.digest != digest:
            raise file_error(self.folder / digest, "it is damaged: its contents do not match its name")
        return blob
