"""The originals that takes are made from."""

import os
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np

from engine.arrays import Array
from engine.errors import StudioError, file_error
from library.documents.sounds import SYNTHESISED, Take
from library.sounds.decoding import Source, decode_sound
from library.sounds.starter.catalogue import synthesise
from library.storage.blobs import Blob, BlobStore
from library.storage.files import read_file, write_files

T = TypeVar("T")
Progress = Callable[[str, int, int], None]
_KEPT_BYTES = 200 << 20
_AT_ONCE = 8


def read_sounds(
    paths: Sequence[Path], use: Callable[[Path, bytes, Source], T], progress: Progress | None = None
) -> Iterator[T | StudioError]:
    """For each file, what `use` makes of it on a thread, or why it cannot be read."""

    def attempt(path: Path) -> T | StudioError:
        try:
            data = read_file(path)
        except StudioError as error:
            return error
        try:
            return use(path, data, decode_sound(data))
        except StudioError as error:
            return file_error(path, error)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        ahead = deque(pool.submit(attempt, path) for path in paths[:_AT_ONCE])
        for done in range(len(paths)):
            if progress:
                progress("Reading sounds", done, len(paths))
            yield ahead.popleft().result()
            ahead.extend(pool.submit(attempt, path) for path in paths[done + _AT_ONCE : done + _AT_ONCE + 1])


def take_of(path: Path, digest: str, source: Source) -> Take:
    return Take(path.stem.encode(errors="replace").decode(), digest, len(source.samples), loop=source.loop)


class Sources:
    """Safe on any thread."""

    def __init__(self, blob_folder: Path) -> None:
        self.store, self._lock = BlobStore(blob_folder), threading.Lock()
        self._recent: OrderedDict[str, Array] = OrderedDict()

    def samples(self, take: Take) -> Array:
        with self._lock:
            samples = self._recent.get(take.source)
        if samples is None:
            is_starter = take.source.startswith(SYNTHESISED)
            samples = synthesise(take.source) if is_starter else decode_sound(self.store.get(take.source).data).samples
        with self._lock:
            self._recent[take.source] = samples
            self._recent.move_to_end(take.source)
            while len(self._recent) > 32 or (
                len(self._recent) > 1 and sum(own.nbytes for own in self._recent.values()) > _KEPT_BYTES
            ):
                self._recent.popitem(last=False)
        if len(samples) < take.frames:  # Another version of a decoder may end a little sooner.
            return np.pad(samples, (0, take.frames - len(samples)))
        return samples[: take.frames]

    def import_files(self, paths: Sequence[Path], progress: Progress | None = None) -> tuple[list[Take], list[str]]:
        """Keeps the originals, and returns their takes and the reasons why any files were refused."""
        takes, refusals = [], []

        def read(path: Path, data: bytes, source: Source) -> tuple[Take, Blob]:
            return take_of(path, (blob := Blob(data)).digest, source), blob

        def files() -> Iterator[tuple[Path, bytes]]:
            for result in read_sounds(paths, read, progress):
                if isinstance(result, StudioError):
                    refusals.append(str(result))
                else:
                    takes.append(result[0])
                    yield from self.store.files_for([result[1]]).items()

        write_files(files())
        if not takes:
            raise StudioError("; ".join(refusals[:5]) or "there is no sound file there")
        return takes, refusals
