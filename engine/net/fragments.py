"""Carries scenes in datagrams. A scene is installed whole or not at all, and a newer one supersedes the unfinished."""

from engine.net.messages import DATAGRAM_BYTES, Fragment, encode


def fragments_of(step: int, data: bytes) -> list[bytes]:
    starts = range(0, len(data), DATAGRAM_BYTES)
    return [
        encode(Fragment(step, index, len(starts), data[start : start + DATAGRAM_BYTES]))
        for index, start in enumerate(starts)
    ]


class Reassembly:
    def __init__(self) -> None:
        self._step = -1
        self._pieces: dict[int, bytes] | None = None

    def add(self, fragment: Fragment) -> bytes | None:
        """The scene that this completes, if any."""
        if fragment.step > self._step:
            self._step, self._pieces = fragment.step, {}
        if fragment.step < self._step or self._pieces is None:
            return None
        self._pieces[fragment.index] = fragment.data
        if any(index not in self._pieces for index in range(fragment.count)):
            return None
        data, self._pieces = b"".join(self._pieces[index] for index in range(fragment.count)), None
        return data
