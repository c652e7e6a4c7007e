"""Stage results by the digest of their inputs, in memory and, given a folder, on disk."""

import contextlib
import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from engine.errors import StudioError
from library.storage.files import write_file

_MEMORY_BYTES = 32 << 20
_DISK_BYTES = 1 << 30


class StageCache:
    def __init__(self, folder: Path | None = None, memory_bytes: int = _MEMORY_BYTES) -> None:
        self._memory_bytes = memory_bytes
        self._folder, self._lock = folder, threading.Lock()
        self._recent: OrderedDict[bytes, Sequence[bytes]] = OrderedDict()
        self._size = self._written = 0
        self.built = 0
        """How many results have had to be made."""

    def recall(self, key: bytes) -> Sequence[bytes] | None:
        with self._lock:
            if key in self._recent:
                self._recent.move_to_end(key)
            return self._recent.get(key)

    def fetch(self, key: bytes, build: Callable[[], Sequence[bytes]]) -> Sequence[bytes]:
        """Reads a result from disk, or builds and stores it. Safe on any thread."""
        stored = self.read(key)
        value = build() if stored is None else stored
        if stored is None:
            self.write(key, value)
        with self._lock:
            self.built += stored is None
            self._size += 0 if key in self._recent else sum(map(len, value))
            self._recent[key] = value
            while self._size > self._memory_bytes:
                self._size -= sum(map(len, self._recent.popitem(last=False)[1]))
        return value

    def read(self, key: bytes) -> list[bytes] | None:
        """With `write`, for a result that is too large to keep old versions of in memory."""
        if self._folder is None:
            return None
        try:
            data = memoryview((self._folder / key.hex()).read_bytes())
        except OSError:
            return None
        return msgspec.msgpack.decode(data[32:], type=list[bytes]) if _seal(key, data[32:]) == data[:32] else None

    def write(self, key: bytes, value: Sequence[bytes]) -> None:
        if self._folder is not None:
            payload = msgspec.msgpack.encode(list(value))
            with contextlib.suppress(StudioError):  # A full disk makes a build slower next time, and no worse.
                write_file(self._folder / key.hex(), _seal(key, payload) + payload, durable=False)
            self._written += len(payload)
            if self._written > _DISK_BYTES // 2:
                self._written = 0
                self.prune()

    def prune(self) -> None:
        """Deletes the oldest files once the folder is past its limit."""
        with contextlib.suppress(OSError):
            files = [(path.stat(), path) for path in self._folder.iterdir()] if self._folder else []
            excess = sum(stat.st_size for stat, _ in files) - _DISK_BYTES
            for stat, path in sorted(files, key=lambda entry: entry[0].st_mtime):
                if excess <= 0:
                    break
                path.unlink()
                excess -= stat.st_size


def _seal(key: bytes, payload: bytes | memoryview) -> bytes:
    digest = hashlib.sha256(key)
    digest.update(payload)
    return digest.digest()
