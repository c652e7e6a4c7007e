"""A deterministic ZIP whose manifest holds the SHA-256 of every other member."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from engine import limits
from engine.errors import StudioError, file_error

T = TypeVar("T")
Buffer = bytes | memoryview
MANIFEST = "manifest.json"
_MEMBER_NAME = re.compile(r"[a-z0-9_]+(/[a-z0-9_]+)*\.[a-z]+")
_LARGEST_MANIFEST = 16 << 20
_MOST_INFLATION = 200
_MOST_HEADER_BYTES, _SPARE_BYTES = 256, 4096


class DamagedError(StudioError):
    """A container was read, and is not whole or not valid."""


class _Manifest(msgspec.Struct):
    format: int
    members: dict[str, str]


def _digest_of(data: Buffer) -> str:
    return hashlib.sha256(data).hexdigest()


@contextmanager
def _hashing(members: Mapping[str, Buffer]) -> Iterator[dict[str, Future[str]]]:
    """The largest first, since it is often half of all."""
    with ThreadPoolExecutor(2) as pool:
        yield {
            name: pool.submit(_digest_of, members[name]) for name in sorted(members, key=lambda own: -len(members[own]))
        }


def pack(members: Mapping[str, Buffer], version: int, facts: Mapping[str, Any]) -> bytes:
    """Members are stored uncompressed, so the bytes do not depend on the version of zlib. The manifest is last."""

    def write(name: str, data: Buffer) -> None:
        entry = zipfile.ZipInfo(name)
        entry.create_system, entry.external_attr = 3, 0o644 << 16
        archive.writestr(entry, data)

    with _hashing(members) as hashes:
        buffer = io.BytesIO()
        buffer.seek(
            sum(len(data) + _MOST_HEADER_BYTES + 3 * len(name) for name, data in members.items()) + _SPARE_BYTES
        )
        buffer.write(b"\0")  # Growing as it fills would copy it several times.
        buffer.seek(0)
        with zipfile.ZipFile(buffer, "w") as archive:
            for name in sorted(members):
                write(name, members[name])
            manifest = {"format": version, "members": {name: own.result() for name, own in hashes.items()}, **facts}
            write(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest, order="sorted")))
    buffer.truncate()
    return buffer.getvalue()


def unpack(data: bytes, version: int) -> dict[str, bytes]:
    """Every member, the manifest included, once its size, name and digest have been checked."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _checked_members(archive, version, len(data))
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError, OverflowError) as error:
        raise DamagedError(f"it is damaged or cut short ({error})") from error


def _checked_members(archive: zipfile.ZipFile, version: int, file_size: int) -> dict[str, bytes]:
    entries, names = archive.infolist(), archive.namelist()
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise DamagedError("a member is compressed in an unknown way")
    if sum(entry.file_size for entry in entries) > min(limits.PACKAGE_BYTES, _MOST_INFLATION * file_size):
        raise DamagedError("its members claim more bytes than a package may hold")
    if MANIFEST not in names or archive.getinfo(MANIFEST).file_size > _LARGEST_MANIFEST:
        raise DamagedError(f"it has no usable {MANIFEST}")
    members = {MANIFEST: _read(archive, MANIFEST)}
    manifest = msgspec.json.decode(members[MANIFEST], type=_Manifest)
    if manifest.format > version:
        raise StudioError(f"its format, {manifest.format}, is newer than this program's, {version}")
    if sorted(names) != sorted([MANIFEST, *manifest.members]) or MANIFEST in manifest.members:
        raise DamagedError("its members are not those that its manifest lists")
    for name in manifest.members:
        if not _MEMBER_NAME.fullmatch(name):
            raise DamagedError(f"{name!r} is not a name that a member may have")
        members[name] = _read(archive, name)
    with _hashing(members) as hashes:
        for name, digest in manifest.members.items():
            if hashes[name].result() != digest:
                raise DamagedError(f"{name} is damaged: it does not match its digest")
    return members


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)  # Bounded, in case the stated size is a lie.


def read_container(path: Path, decode: Callable[[bytes], T]) -> tuple[T, str]:
    """What `decode` makes of a file, and the file's hash. An error names the file, and keeps its kind."""
    try:
        limits.require_at_most(path.stat().st_size, limits.PACKAGE_BYTES, "bytes")
        data = path.read_bytes()
        return decode(data), _digest_of(data)
    except StudioError as error:
        raise type(error)(str(file_error(path, error))) from error
