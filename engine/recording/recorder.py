"""Writes a match as it is played, a second at a time, so that a crash loses no more than that."""

import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from engine.errors import file_error
from engine.match.happenings import Happening
from engine.match.setup import Setup
from engine.net.messages import Count, Roster, encode
from engine.recording.chain import HEADER, PACKAGE, SEGMENT, ChainWriter

FORMAT = 1
STAGE_BYTES = 4
STEPS_PER_MOMENT, MOMENTS_PER_SEGMENT = 4, 32


class Header(msgspec.Struct, frozen=True):
    format: int
    setup: Setup


class Segment(msgspec.Struct, frozen=True, array_like=True):
    roster: Roster
    moments: list[bytes]
    happenings: list[Happening]


class PackedSegment(msgspec.Struct, frozen=True, array_like=True):
    first: Count
    last: Count
    deflated: bytes


class Recorder:
    """The disk has a thread of its own. A failure to write ends the recording, and not the match."""

    def __init__(self, path: Path, setup: Setup) -> None:
        self._path, self._stream, self._writer = path, path.open("wb"), ThreadPoolExecutor(1, "recorder")
        self._chain, self.failure = ChainWriter(self._stream), ""
        self._moments: list[tuple[int, bytes]] = []
        self.happenings: list[Happening] = []
        self._chain.write(HEADER, encode(Header(FORMAT, setup)))

    def _attempt(self, write: Callable[[], object]) -> None:
        try:
            self.failure or write()
        except OSError as error:
            self.failure = str(file_error(self._path, f"the recording stopped: {error.strerror}"))

    def add_package(self, stage: int, package: bytes) -> None:
        self._writer.submit(
            self._attempt, lambda: self._chain.write(PACKAGE, stage.to_bytes(STAGE_BYTES, "little") + package)
        )

    def add_moment(self, step: int, moment: bytes, roster: Callable[[], Roster]) -> None:
        self._moments.append((step, moment))
        if len(self._moments) == MOMENTS_PER_SEGMENT:
            self._end_segment(roster())

    def _end_segment(self, roster: Roster) -> None:
        (steps, moments), happenings, self._moments, self.happenings = zip(*self._moments), self.happenings, [], []

        def write() -> None:
            deflated = zlib.compress(encode(Segment(roster, list(moments), happenings)), 3)
            self._chain.write(SEGMENT, encode(PackedSegment(steps[0], steps[-1], deflated)))

        self._writer.submit(self._attempt, write)

    def close(self, roster: Roster) -> None:
        if self._moments:
            self._end_segment(roster)
        self._writer.shutdown()
        self._attempt(self._chain.seal)
        try:
            self._stream.close()
        except OSError:
            assert self.failure  # Every write was flushed.
