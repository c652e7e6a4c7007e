"""Carries scenes in datagrams. A scene is installed whole or not at all, and a newer one supersedes the unfinished."""

import msgspec

from engine.net.messages import Fragment, Scene, encode

_FRAGMENT_BYTES = 1100


def fragments_of(scene: Scene) -> list[bytes]:
    data = encode(scene)
    pieces = [data[start : start + _FRAGMENT_BYTES] for start in range(0, len(data), _FRAGMENT_BYTES)]
    return [encode(Fragment(scene.step, index, len(pieces), piece)) for index, piece in enumerate(pieces)]


class Reassembly:
    def __init__(self) -> None:
        self._step = -1
        self._pieces: dict[int, bytes] | None = None

    def add(self, datagram: bytes) -> Scene | None:
        """The scene that this datagram completes, if any. Raises ValueError if it is malformed."""
        fragment = msgspec.msgpack.decode(datagram, type=Fragment)
        if fragment.step > self._step:
            self._step, self._pieces = fragment.step, {}
        if fragment.step < self._step or self._pieces is None:
            return None
        self._pieces[fragment.index] = fragment.data
        if any(index not in self._pieces for index in range(fragment.count)):
            return None
        data, self._pieces = b"".join(self._pieces[index] for index in range(fragment.count)), None
        return msgspec.msgpack.decode(data, type=Scene)
