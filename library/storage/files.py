"""Whole-file writes that leave either the old contents or the new, and bounded reads."""

import contextlib
import errno
import hashlib
import itertools
import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from engine import limits
from engine.errors import StudioError, file_error
from library.storage import disk


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str | None:
    """The SHA-256 of a file, or None if it is not there."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_file(path: Path) -> bytes:
    try:
        limits.require_at_most(path.stat().st_size, limits.FILE_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise file_error(path, error.strerror) from error
    except StudioError as error:
        raise file_error(path, error) from error


def files_among(paths: Iterable[Path], suffixes: Collection[str]) -> list[Path]:
    """Each folder is replaced by the files in and under it that have one of the suffixes, hidden ones apart."""
    found = []
    for path in paths:
        inside = (own for own in path.rglob("*") if own.suffix.lower() in suffixes and not own.name.startswith("."))
        found += sorted(own for own in inside if own.is_file()) if path.is_dir() else [path]
    return found


def write_file(path: Path, data: bytes, *, durable: bool = True) -> None:
    write_files({path: data}, durable=durable)


def write_files(files: Mapping[Path, bytes] | Iterable[tuple[Path, bytes]], *, durable: bool = True) -> None:
    """Writes and syncs a temporary file beside each path, and only then renames them all, in order.

    So running out of room changes nothing, and nor does an error from the iterable, whose contents are not kept in
    memory. Caches, which are checked when read, skip the sync.
    """
    staged: list[tuple[Path, Path, Path]] = []
    new_folders: list[Path] = []
    path = Path()
    try:
        for path, data in files.items() if isinstance(files, Mapping) else files:
            target = Path(os.path.realpath(path))  # A link stays a link.
            staged.append((path, target.with_name(f".{secrets.token_hex(8)}.tmp"), target))
            for folder in list(itertools.takewhile(lambda folder: not folder.exists(), target.parents))[::-1]:
                disk.make_folder(folder)
                new_folders.append(folder)
            _stage(staged[-1][1], target, data, durable)
        for path, temporary, target in staged:  # noqa: B007
            disk.rename(temporary, target)
    except BaseException as error:
        removals = [(disk.remove, own[1]) for own in staged] + [(disk.remove_folder, own) for own in new_folders[::-1]]
        for remove, litter in removals:
            with contextlib.suppress(OSError):
                remove(litter)
        if isinstance(error, OSError):
            raise StudioError(f"{path} could not be written: {error.strerror}") from error
        raise
    for folder in {own.parent for own in (*(target for _, _, target in staged), *new_folders) if durable}:
        with contextlib.suppress(OSError):  # The files are in place, whole, either way.
            disk.sync_folder(folder)


def _stage(temporary: Path, target: Path, data: bytes, durable: bool) -> None:
    if target.exists() and not target.is_file():
        raise OSError(errno.EINVAL, "it is not an ordinary file")
    disk.create(temporary, data)
    if durable:
        disk.sync_file(temporary)
    if target.exists():
        shutil.copymode(target, temporary)


Stamp = tuple[int, int, int] | None


def stamp_of(path: Path) -> Stamp:
    """It changes when the file does, and costs far less than a digest."""
    try:
        return (own := path.stat()).st_mtime_ns, own.st_size, own.st_ino
    except OSError:
        return None
