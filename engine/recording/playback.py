"""Reads a recording. It may come from a stranger, so all of it is checked."""

import bisect
import functools
import zlib
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.errors import StudioError, file_error
from engine.match.happenings import Happening
from engine.match.setup import Setup
from engine.net.messages import Roster
from engine.net.scenes import Moment, decode_moment
from engine.package.codec import decode_level
from engine.package.container import DamagedError
from engine.package.level import Level
from engine.recording.chain import HEADER, PACKAGE, SEGMENT, Chunk, read_chain
from engine.recording.recorder import FORMAT, STAGE_BYTES, Header, PackedSegment, Segment

_LARGEST_SEGMENT = 16 << 20


class Second(NamedTuple):
    roster: Roster
    moments: list[Moment]
    happenings: list[Happening]


class _Version(msgspec.Struct):
    format: int


class Recording:
    """All that comes before any flaw. Raises if that is nothing to watch."""

    def __init__(self, path: Path) -> None:
        self.flaw = ""
        self._header: Header | None = None
        self._packages: dict[int, bytes] = {}
        self._segments: list[PackedSegment] = []
        self.level_of, self._second = functools.lru_cache(2)(self._decode_level), functools.lru_cache(16)(self._decode)
        try:
            with path.open("rb") as stream:
                for chunk in read_chain(stream, path.stat().st_size):
                    self._take(chunk)
        except (DamagedError, ValueError) as error:
            self.flaw = str(error)
        except StudioError as error:
            raise file_error(path, error) from error
        if not (self._header and self._segments and self._packages):
            raise DamagedError(str(file_error(path, self.flaw or "nothing was recorded in it")))
        self.setup: Setup = self._header.setup
        self.first: int = self._segments[0].first
        self.last: int = self._segments[-1].last

    def _take(self, chunk: Chunk) -> None:
        if chunk.kind == HEADER:
            if (version := msgspec.msgpack.decode(chunk.data, type=_Version).format) > FORMAT:
                raise StudioError(f"its format, {version}, is newer than this program's, {FORMAT}")
            self._header = msgspec.msgpack.decode(chunk.data, type=Header)
        elif chunk.kind == PACKAGE:
            self._packages[int.from_bytes(chunk.data[:STAGE_BYTES], "little")] = chunk.data[STAGE_BYTES:]
        elif chunk.kind == SEGMENT:
            segment = msgspec.msgpack.decode(chunk.data, type=PackedSegment)
            if segment.last < segment.first or (self._segments and segment.first <= self._segments[-1].last):
                raise DamagedError("its time runs backward")
            self._segments.append(segment)

    def _decode_level(self, stage: int) -> Level:
        return decode_level(self._packages[stage])

    def _decode(self, index: int) -> Second:
        try:
            data = zlib.decompressobj().decompress(self._segments[index].deflated, _LARGEST_SEGMENT)
            segment = msgspec.msgpack.decode(data, type=Segment)
            moments = [decode_moment(own) for own in segment.moments]
            if not moments or any(own.board.stage not in self._packages for own in moments):
                raise ValueError("a scene has no map")
        except (ValueError, zlib.error) as error:
            raise DamagedError(f"it is not a valid recording: {error}") from error
        return Second(segment.roster, moments, segment.happenings)

    def around(self, step: float, seconds_before: int) -> list[Second]:
        """The second that holds a step, with some before it and one after."""
        index = max(bisect.bisect_right(self._segments, step, key=lambda own: own.first) - 1, 0)
        return [self._second(own) for own in range(max(index - seconds_before, 0), min(index + 2, len(self._segments)))]

    def check_contents(self) -> None:
        for stage in self._packages:
            self._decode_level(stage)
        for index in range(len(self._segments)):
            self._decode(index)


def verify_recording(path: Path) -> Recording:
    recording = Recording(path)
    try:
        if recording.flaw:
            raise DamagedError(recording.flaw)
        recording.check_contents()
    except DamagedError as error:
        raise DamagedError(str(file_error(path, error))) from error
    return recording
