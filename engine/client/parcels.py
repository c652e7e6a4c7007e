"""Packages and banks by their hashes: those that a parent process gave, and those fetched from hosts before."""

import contextlib
import hashlib
from concurrent.futures import Future

from engine.errors import StudioError
from engine.folders import cache_folder
from engine.package.codec import decode_level
from engine.package.level import Level

_CACHE_BYTES = 2 << 30
_MOST_GIVEN = 3


class Parcels:
    def __init__(self) -> None:
        self._given: dict[str, Future[Level]] = {}
        self._folder = cache_folder() / "fetched"

    def give(self, package: bytes) -> None:
        """Decodes it on the caller's thread, while the host is doing the same."""
        digest, level = hashlib.sha256(package).hexdigest(), Future[Level]()
        self._given = dict([own for own in self._given.items() if own[0] != digest][1 - _MOST_GIVEN :]) | {
            digest: level
        }
        try:
            level.set_result(decode_level(package))
        except StudioError as error:
            level.set_exception(error)

    def given(self, digest: str) -> Future[Level] | None:
        return self._given.get(digest)

    def cached(self, digest: str) -> bytes | None:
        with contextlib.suppress(OSError):
            if hashlib.sha256(data := (self._folder / digest).read_bytes()).hexdigest() == digest:
                (self._folder / digest).touch()
                return data
        return None

    def keep(self, digest: str, data: bytes) -> None:
        """The least lately used make room. One that is cut short is only fetched again."""
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            room = _CACHE_BYTES - len(data)
            for path in sorted(self._folder.iterdir(), key=lambda own: -own.stat().st_mtime):
                if (room := room - path.stat().st_size) < 0:
                    path.unlink()
            (self._folder / digest).write_bytes(data)
