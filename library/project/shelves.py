"""A project's library. Each kind of thing has a folder, each name a folder in that, and each revision a file."""

import functools
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.errors import StudioError, file_error
from library.project.project import Project, require_file_name
from library.storage.batches import Batches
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

    @functools.cached_property
    def folder(self) -> Path:
        return self.project.root / f"{self.noun}s"

    def path_of(self, name: str, revision: int) -> Path:
        return self.folder / f"{require_file_name(name, self.noun)}/{revision}{self.suffix}"

    def _files(self, name: str) -> list[str]:
        try:
            return os.listdir(f"{self.folder}/{require_file_name(name, self.noun)}")  # noqa: PTH208 - Thousands are listed.
        except (FileNotFoundError, NotADirectoryError, StudioError):
            return []

    def _numbers(self, files: list[str]) -> list[int]:
        stems = (found.removesuffix(self.suffix) for found in files if found.endswith(self.suffix))
        return sorted(int(stem) for stem in stems if stem.isascii() and stem.isdecimal() and stem[0] != "0")

    def revisions(self, name: str) -> list[int]:
        return self._numbers(self._files(name))

    def names(self) -> list[str]:
        return sorted(os.listdir(self.folder) if self.folder.is_dir() else (), key=str.casefold)  # noqa: PTH208

    def entries(self) -> list[Entry]:
        """The latest revision of each name."""
        listed = ((name, self._files(name)) for name in self.names())
        return [
            self._entry(name, numbers[-1], _TAGS in files)
            for name, files in listed
            if (numbers := self._numbers(files))
        ]

    def _spelt(self, name: str) -> str:
        """Names match in any letter case, since some file systems cannot tell them apart."""
        if self.revisions(name):
            return name
        return next((own for own in self.names() if own.casefold() == name.casefold()), name)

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

    def _entry(self, name: str, revision: int, may_have_tags: bool = True) -> Entry:
        path = self.path_of(name, revision)
        try:
            tags = (
                msgspec.json.decode(path.with_name(_TAGS).read_text("utf-8-sig"), type=tuple[str, ...])
                if may_have_tags
                else ()
            )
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

    def remove(self, name: str) -> None:
        """With all its revisions, as a batch that can be undone."""
        with self.project.locked():
            batches, folder = Batches(self.project.root), self.get(name).path.parent
            files = dict.fromkeys(self.project.relative(path) for path in sorted(folder.glob("[!.]*")))
            batches.commit("remove", f"Remove the {self.noun} {folder.name}", batches.changes_for(files), ())

    def add(self, additions: Iterable[NewRevision]) -> list[Entry]:
        """Adds them all, or none."""
        entries: dict[str, Entry] = {}

        def files() -> Iterator[tuple[Path, bytes]]:
            spellings = {name.casefold(): name for name in self.names()}
            for name, text, blobs, tags in additions:
                name = spellings.setdefault(name.casefold(), name)
                if name in entries:
                    raise StudioError(f"two of the {self.noun}s would both be called {name!r}")
                revision = max(self.revisions(name), default=0) + 1
                entries[name] = Entry(name, revision, self.path_of(name, revision), tuple(tags))
                yield from BlobStore(self.project.blob_folder).files_for(blobs).items()
                yield from self.tags_file(name, tags).items() if tags else ()
                yield entries[name].path, text

        with self.project.locked():
            write_files(files())
        return list(entries.values())
