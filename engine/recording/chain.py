"""A `.sfdemo` is a chain of chunks. Each ends in the SHA-256 of the digest before it and itself. The last is a seal."""

import hashlib
import struct
import zlib
from collections.abc import Iterator
from typing import IO, NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from engine.package.container import DamagedError

MAGIC = b"SFDEMO\r\n"
KEY, HEADER, PACKAGE, SEGMENT, SEAL = range(5)
_HEAD, _CHECK = struct.Struct("<BQ"), struct.Struct("<I")
"""A kind and a length, and then their CRC, by which a changed length is told from a cut."""
_DIGEST_BYTES = 32


class CutError(DamagedError):
    pass


class Chunk(NamedTuple):
    kind: int
    data: bytes


def _link(previous: bytes, head: bytes, data: bytes) -> bytes:
    digest = hashlib.sha256(previous + head)
    digest.update(data)
    return digest.digest()


class ChainWriter:
    """The key that seals it never leaves memory."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._digest, self._key = stream, MAGIC, Ed25519PrivateKey.generate()
        stream.write(MAGIC)
        self.write(KEY, self._key.public_key().public_bytes_raw())

    def write(self, kind: int, data: bytes) -> None:
        head = _HEAD.pack(kind, len(data))
        self._digest = _link(self._digest, head, data)
        self._stream.writelines([head, _CHECK.pack(zlib.crc32(head)), data, self._digest])
        self._stream.flush()

    def seal(self) -> None:
        self.write(SEAL, self._key.sign(self._digest))


def read_chain(stream: IO[bytes], size: int) -> Iterator[Chunk]:
    """Each sound chunk between the key and the seal. Raises where they end, unless that is at a true seal."""

    def take(count: int) -> bytes:
        if stream.tell() + count > size:
            raise CutError("it is cut short, and has no seal")
        return stream.read(count)

    if not MAGIC.startswith(stream.read(len(MAGIC))):
        raise DamagedError("it is not a recording")
    digest, key = MAGIC, b""
    while True:
        start, head = stream.tell(), take(_HEAD.size)
        if _CHECK.pack(zlib.crc32(head)) != take(_CHECK.size):
            raise DamagedError(f"it was changed, near byte {start:,}")
        kind, length = _HEAD.unpack(head)
        data, signed, digest = (data := take(length)), digest, _link(digest, head, data)
        if digest != take(_DIGEST_BYTES):
            raise DamagedError(f"it was changed, between bytes {start:,} and {stream.tell():,}")
        if kind == SEAL:
            break
        if kind == KEY and not key:
            key = data
        else:
            yield Chunk(kind, data)
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(data, signed)
    except (InvalidSignature, ValueError) as error:
        raise DamagedError("its seal is not its host's") from error
    if stream.tell() != size:
        raise DamagedError("something was added after its seal")
