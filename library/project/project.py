"""A project folder, and where a map's blobs, caches and recovery files go, inside a project or not."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from engine.errors import StudioError, file_error
from engine.folders import cache_folder, data_folder
from library.storage.files import read_file

FORMAT = 1
_MARKER = "shadowfrag.json"


class _Marker(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def open(cls, root: Path) -> "Project":
        if not (root / _MARKER).is_file():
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
        return next((cls.open(folder) for folder in folders if (folder / _MARKER).is_file()), None)

    def founding_files(self) -> dict[Path, bytes]:
        if self.root.exists() and (not self.root.is_dir() or any(path.name != ".git" for path in self.root.iterdir())):
            raise file_error(self.root, "it already exists and is not an empty folder")
        return {
            self.root / _MARKER: msgspec.json.encode(_Marker(FORMAT)) + b"\n",
            self.root / ".gitignore": b".studio/\n",
            self.root / ".gitattributes": b"blobs/* binary\n",
        }

    def map_path(self, name: str) -> Path:
        if not name.strip(" .") or any(symbol in '/\\:*?"<>|' or symbol < " " for symbol in name):
            raise StudioError(
                f"{name!r} cannot be a map's name: it must be a file name, without / \\ : * ? \" < > or |"
            )
        return self.root / "maps" / f"{name}.sfmap"

    def maps(self) -> list[Path]:
        return sorted(path for path in (self.root / "maps").glob("*") if path.suffix.lower() == ".sfmap")

    @property
    def blob_folder(self) -> Path:
        return self.root / "blobs"


def blob_folders(map_path: Path) -> list[Path]:
    """Where a map's blobs are looked for. New ones go in the first."""
    project = Project.holding(map_path)
    return [*([project.blob_folder] if project else []), map_path.resolve().parent / "sfblobs"]


def stage_cache_folder(map_path: Path | None) -> Path:
    project = Project.holding(map_path)
    return project.root / ".studio" / "cache" if project else cache_folder() / "stages"


def recovery_folder(map_path: Path | None) -> Path:
    project = Project.holding(map_path)
    return (project.root / ".studio" if project else data_folder()) / "recovery"
