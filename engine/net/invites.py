"""An invite is one line of text: where the host is, how to know it, and the secret that lets a player in."""

import base64
import contextlib
import re
import socket
from typing import NamedTuple

from engine.errors import StudioError

LOOPBACK = "127.0.0.1"
SECRET_BYTES = 16
_HOST = "[a-z0-9.-]{0,253}"
_FORM = re.compile(
    rf"shadowfrag://({_HOST}):([0-9]{{1,5}})/([a-z2-7]{{52}})/([a-z2-7]{{26}})", re.IGNORECASE | re.ASCII
)


def _text_of(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").lower()


class Invite(NamedTuple):
    host: str
    port: int
    fingerprint: bytes
    """The SHA-256 of the host's certificate."""
    secret: bytes

    def __str__(self) -> str:
        return f"shadowfrag://{self.host}:{self.port}/{_text_of(self.fingerprint)}/{_text_of(self.secret)}"


def parse_invite(text: str) -> Invite:
    """Mail and chat may have wrapped it, or put marks round it."""
    if not (found := _FORM.search("".join(text.split()))) or not found[1] or not 0 < int(found[2]) < 65536:
        raise StudioError("that is not a whole invite: expected shadowfrag://ADDRESS:PORT/FINGERPRINT/SECRET")
    fingerprint, secret = (base64.b32decode(own + "=" * (-len(own) % 8), casefold=True) for own in found.groups()[2:])
    return Invite(found[1], int(found[2]), fingerprint, secret)


def require_address(address: str) -> str:
    if not re.fullmatch(_HOST, address, re.IGNORECASE | re.ASCII):
        raise StudioError(f"{address} is not an IPv4 address or a machine's name")
    return address


def outward_address() -> str:
    """This machine's own, on its default route. Connecting a datagram socket sends nothing."""
    with contextlib.suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return LOOPBACK
