"""Whole-file writes that leave either the old contents or the new, and bounded reads."""

import contextlib
import hashlib
import os
import secrets
import shutil
from pathlib import Path

from engine import limits
from engine.errors import StudioError, file_error


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str | None:
    """The SHA-256 of a file, or None if it is not there."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None


def read_file(path: Path) -> bytes:
    try:
        limits.require_at_most(path.stat().st_size, limits.FILE_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise file_error(path, error.strerror) from error
    except StudioError as error:
        raise file_error(path, error) from error


def write_file(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Writes a temporary file beside `path`, syncs it and renames it. Caches, which are checked, skip the sync."""
    target = Path(os.path.realpath(path))  # A link stays a link.
    temporary = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise StudioError(f"{path} could not be written: it is not an ordinary file")
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise StudioError(f"{path} could not be written: {error.strerror}") from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
    if durable:
        _sync_folder(target.parent)


def _sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows cannot open a folder, and some file systems cannot sync one.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
