"""A project folder, and where a map's blobs, caches and recovery files go, inside a project or not."""

import functools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from engine.errors import StudioError, file_error
from engine.folders import cache_folder, data_folder
from library.storage.batches import Batches
from library.storage.blobs import Blob, BlobStore
from library.storage.files import read_file

FORMAT = 1
LOOSE_BLOBS = "sfblobs"
THEIRS = re.compile(r"\.theirs\d*$")
"""Ends the name of the other side of a merge, which is not a map of the project's."""
_MARKER = "shadowfrag.json"
_UNFIT_NAME = re.compile(r'^$|^[ .]|[ .]$|[/\\:*?"<>|\x00-\x1f]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
_LONGEST_NAME = 200
_LOCK_SECONDS = 120


class _Marker(msgspec.Struct):
    format: int


def require_file_name(name: str, noun: str) -> str:
    """A name that can be a file's on any system."""
    if _UNFIT_NAME.search(name) or len(name.encode(errors="replace")) > _LONGEST_NAME:
        rule = 'it must be a short file name, without / \\ : * ? " < > or |, or a dot or a space at an end'
        raise StudioError(f"{name!r} cannot be {'an' if noun[0] in 'aeiou' else 'a'} {noun}'s name: {rule}")
    return name


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def open(cls, root: Path) -> "Project":
        if not is_project(root):
            raise file_error(root, f"it is not a project: it has no {_MARKER}. `sfstudio new` makes one")
        try:
            version = msgspec.json.decode(read_file(root / _MARKER).decode("utf-8-sig"), type=_Marker).format
        except ValueError as error:
            raise file_error(root / _MARKER, error) from error
        if version > FORMAT:
            raise file_error(root / _MARKER, f"its format, {version}, is newer than this program's, {FORMAT}")
        return cls(root)

    @classmethod
    def holding(cls, path: Path | None) -> "Project | None":
        folders = path.resolve().parents if path else ()
        return next((cls.open(folder) for folder in folders if is_project(folder)), None)

    @classmethod
    def personal(cls) -> "Project":
        """The library of the maps that are in no project."""
        return cls(data_folder() / "library")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other processes and threads from changing the library or publishing."""
        try:
            with FileLock(self.root / ".studio" / "lock", timeout=_LOCK_SECONDS):
                Batches(self.root).recover()
                yield
        except Timeout as error:
            raise file_error(self.root, "another process has been changing it for too long") from error

    def settle(self) -> None:
        """Waits for a batch that is being installed, or takes back one that was interrupted."""
        if Batches(self.root).is_interrupted:
            with self.locked():
                pass

    def relative(self, path: Path) -> str:
        try:
            return (path.parent.resolve() / path.name).relative_to(self.root.resolve()).as_posix()
        except ValueError:
            raise file_error(path, f"it is not in the project {self.root}") from None

    @property
    def cache_folder(self) -> Path:
        return self.root / ".studio" / "cache"

    def founding_files(self) -> dict[Path, bytes]:
        if self.root.exists() and (not self.root.is_dir() or any(path.name != ".git" for path in self.root.iterdir())):
            raise file_error(self.root, "it already exists and is not an empty folder")
        return {
            self.root / _MARKER: msgspec.json.encode(_Marker(FORMAT)) + b"\n",
            self.root / ".gitignore": b".studio/\n",
            self.root / ".gitattributes": b"blobs/* binary\npublished/** -text\nhistory/** -text\n",
        }

    def map_path(self, name: str) -> Path:
        return self.root / "maps" / f"{require_file_name(name, 'map')}.sfmap"

    def maps(self) -> list[Path]:
        return sorted(
            path
            for path in (self.root / "maps").glob("*")
            if path.suffix.lower() == ".sfmap" and not THEIRS.search(path.stem)
        )

    def thumbnail_path(self, digest: str) -> Path:
        return self.root / ".studio" / "thumbnails" / f"{digest}.png"

    @property
    def blob_folder(self) -> Path:
        return self.root / "blobs"


def is_project(folder: Path) -> bool:
    return (folder / _MARKER).is_file()


def blob_folders(map_path: Path) -> list[Path]:
    """Where a map's blobs are looked for. New ones go in the first."""
    project = Project.holding(map_path)
    return [*([project.blob_folder] if project else []), map_path.resolve().parent / LOOSE_BLOBS]


def blob_reader(path: Path) -> Callable[[str], Blob]:
    """For the blobs that a map or a preset names."""
    folders = blob_folders(path)

    @functools.cache
    def get_blob(name: str) -> Blob:
        return BlobStore(next((folder for folder in folders if (folder / name).exists()), folders[0])).get(name)

    return get_blob


def stage_cache_folder(map_path: Path | None) -> Path:
    project = Project.holding(map_path)
    return project.cache_folder if project else cache_folder() / "stages"


def recovery_folder(map_path: Path | None) -> Path:
    project = Project.holding(map_path)
    return (project.root / ".studio" if project else data_folder()) / "recovery"
