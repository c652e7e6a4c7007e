"""Records are sent until they are receipted, and take effect once."""

from dataclasses import dataclass

import msgspec

from engine.net.messages import DATAGRAM_BYTES, GAP_MAP_BITS, Records, encode

MOST_RECORDS = 4096
_NUMBER_BYTES = 6
_URGENT_RETRY, _DURABLE_RETRY = (0.5, 0.015, 0.08), (1.5, 0.06, 0.4)
"""Round trips, and the least and the most seconds that those may come to."""


def retry_after(round_trip: float, is_urgent: bool) -> float:
    trips, least, most = _URGENT_RETRY if is_urgent else _DURABLE_RETRY
    return min(max(trips * round_trip, least), most)


@dataclass(slots=True)
class _Entry:
    record: msgspec.Raw
    due: float = 0.0


class Journal:
    """An attempt is only a record's being due, and is made when the link has room. So one waits at most."""

    def __init__(self) -> None:
        self._lanes: dict[bool, dict[int, _Entry]] = {True: {}, False: {}}
        self._last = self._receipted = 0

    def __len__(self) -> int:
        return sum(map(len, self._lanes.values()))

    def add(self, record: msgspec.Raw, is_urgent: bool) -> None:
        self._last += 1
        self._lanes[is_urgent][self._last] = _Entry(record)

    def take_receipt(self, receipted: int, gap_map: bytes) -> None:
        if receipted > self._last:
            raise ValueError("a receipt is for a record that was never sent")
        if receipted <= self._receipted and not gap_map:
            return
        self._receipted, later = max(self._receipted, receipted), int.from_bytes(gap_map, "little")
        for lane in self._lanes.values():
            for number in [own for own in lane if own <= receipted or later >> (own - receipted - 1) & 1]:
                del lane[number]

    def datagram(self, now: float, round_trip: float, is_urgent: bool) -> bytes | None:
        """As many as fit of one lane's records that are due, the oldest first."""
        numbered, room = [], DATAGRAM_BYTES
        for number, entry in self._lanes[is_urgent].items():
            if number > self._receipted + GAP_MAP_BITS or room < len(entry.record) + _NUMBER_BYTES:
                break
            if entry.due <= now:
                entry.due, room = now + retry_after(round_trip, is_urgent), room - len(entry.record) - _NUMBER_BYTES
                numbered.append((number, entry.record))
        return encode(Records(numbered)) if numbered else None  # type: ignore[arg-type]


class Receipts:
    def __init__(self) -> None:
        self.receipted, self._later = 0, 0

    @property
    def gap_map(self) -> bytes:
        return self._later.to_bytes((self._later.bit_length() + 7) // 8, "little")

    def is_new(self, number: int) -> bool:
        """Notes that it has come."""
        place = number - self.receipted - 1
        if not 0 <= place < GAP_MAP_BITS or self._later >> place & 1:
            return False
        self._later |= 1 << place
        while self._later & 1:
            self.receipted, self._later = self.receipted + 1, self._later >> 1
        return True
