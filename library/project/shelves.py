"""A project's library. Each kind of thing has a folder, each name a folder in that, and each revision a file."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.errors import StudioError, file_error
from library.project.project import Project, require_file_name
from library.storage.blobs import Blob, BlobStore
from library.storage.files import read_file, write_file, write_files

_TAGS = "tags.json"


class Entry(NamedTuple):
    name: str
    revision: int
    path: Path
    tags: tuple[str, ...] = ()


class NewRevision(NamedTuple):
    name: str
    text: bytes
    blobs: Iterable[Blob] = ()
    tags: Sequence[str] = ()
    """If there are none, those of the earlier revisions stay."""


def _encode_tags(tags: Iterable[str]) -> bytes:
    return json.dumps(sorted({tag.strip() for tag in tags} - {""})).encode() + b"\n"


@dataclass(frozen=True)
class Shelf:
    """A revision's file is never written again."""

    project: Project
    noun: str
    suffix: str

    @property
    def folder(self) -> Path:
        return self.project.root / f"{self.noun}s"

    def path_of(self, name: str, revision: int) -> Path:
        return self.folder / require_file_name(name, self.noun) / f"{revision}{self.suffix}"

    def revisions(self, name: str) -> list[int]:
        try:
            names = os.listdir(os.path.join(self.folder, require_file_name(name, self.noun)))  # noqa: PTH118, PTH208
        except (FileNotFoundError, NotADirectoryError, StudioError):
            return []
        stems = (found.removesuffix(self.suffix) for found in names if found.endswith(self.suffix))
        return sorted(int(stem) for stem in stems if stem.isascii() and stem.isdecimal() and stem[0] != "0")

    def names(self) -> list[str]:
        return sorted((path.name for path in self.folder.glob("*")), key=str.casefold)

    def entries(self) -> list[Entry]:
        """The latest revision of each name."""
        return [self._entry(name, revisions[-1]) for name in self.names() if (revisions := self.revisions(name))]

    def _spelt(self, name: str) -> str:
        """Names match in any letter case, since some file systems cannot tell them apart."""
        alike = (own for own in self.names() if own.casefold() == name.casefold())
        return name if self.revisions(name) else next(alike, name)

    def find(self, name: str) -> Entry | None:
        revisions = self.revisions(name := self._spelt(name))
        return self._entry(name, revisions[-1]) if revisions else None

    def get(self, name: str, revision: int | None = None) -> Entry:
        """The latest revision, unless another is asked for."""
        revisions = self.revisions(name := self._spelt(name))
        if not revisions or revision not in (None, *revisions):
            which = "" if revision is None else f"revision {revision} of the "
            raise file_error(self.project.root, f"it has no {which}{self.noun} {name!r}")
        return self._entry(name, revision or revisions[-1])

    def _entry(self, name: str, revision: int) -> Entry:
        path = self.path_of(name, revision)
        try:
            tags = msgspec.json.decode(path.with_name(_TAGS).read_text("utf-8-sig"), type=tuple[str, ...])
        except (OSError, ValueError):
            tags = ()
        return Entry(name, revision, path, tags)

    def read(self, entry: Entry) -> bytes:
        return read_file(entry.path)

    def tags_file(self, name: str, tags: Iterable[str]) -> dict[Path, bytes]:
        return {self.path_of(name, 1).with_name(_TAGS): _encode_tags(tags)}

    def set_tags(self, name: str, tags: Iterable[str]) -> None:
        for path, data in self.tags_file(self.get(name).name, tags).items():
            write_file(path, data)

    def files_for(self, additions: Iterable[NewRevision]) -> tuple[list[Entry], dict[Path, bytes]]:
        """The entries that some additions would become, and what must be written."""
        entries: dict[str, Entry] = {}
        files: dict[Path, bytes] = {}
        spellings = {name.casefold(): name for name in self.names()}
        for name, text, blobs, tags in additions:
            name = spellings.setdefault(name.casefold(), name)
            if name in entries:
                raise StudioError(f"two of the {self.noun}s would both be called {name!r}")
            revision = max(self.revisions(name), default=0) + 1
            entries[name] = Entry(name, revision, self.path_of(name, revision), tuple(tags))
            files |= BlobStore(self.project.blob_folder).files_for(blobs) | (self.tags_file(name, tags) if tags else {})
            files[entries[name].path] = text
        return list(entries.values()), files

    def add(self, additions: Iterable[NewRevision]) -> list[Entry]:
        """Adds them all, or none."""
        with self.project.locked():
            entries, files = self.files_for(additions)
            write_files(files)
        return entries
