"""QUIC on loopback, driven from our own socket loop. This is the only module that knows aioquic."""

import contextlib
import logging
import select
import socket
import time
from typing import Any, NamedTuple

from aioquic.buffer import Buffer
from aioquic.quic import events
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.connection import QuicConnection
from aioquic.quic.packet import QuicPacketType, pull_quic_header

from engine import limits
from engine.net.certificate import HOST_NAME, Identity

Address = tuple[str, int]

_IDLE_SECONDS = 5.0
_LARGEST_GREETING = 4096
_MOST_PACKETS_A_TURN = 512

logging.getLogger("quic").addHandler(logging.NullHandler())


class Invite(NamedTuple):
    address: Address
    certificate: bytes
    secret: bytes


def _configuration(is_client: bool) -> QuicConfiguration:
    return QuicConfiguration(
        is_client=is_client,
        alpn_protocols=["shadowfrag"],
        congestion_control_algorithm="cubic",
        idle_timeout=_IDLE_SECONDS,
        max_datagram_frame_size=1500,
        server_name=HOST_NAME,
    )


class Link:
    """One connection: a greeting on a reliable stream, and then datagrams."""

    def __init__(self, connection: QuicConnection) -> None:
        self.connection = connection
        self.connected = False
        self.greeting: bytes | None = None
        self.closed: str | None = None
        """Why it ended, once it has."""
        self._partial = b""
        self._datagrams: list[bytes] = []

    def greet(self, data: bytes) -> None:
        self.connection.send_stream_data(self.connection.get_next_available_stream_id(), data, end_stream=True)

    def send_latest(self, datagrams: list[bytes]) -> None:
        """Replaces whatever is still unsent. aioquic's queue has no bound, and a stale scene is worth nothing."""
        if self.connected and self.closed is None:
            self.connection._datagrams_pending.clear()
            for datagram in datagrams:
                self.connection.send_datagram_frame(datagram)

    def take_datagrams(self) -> list[bytes]:
        taken, self._datagrams = self._datagrams, []
        return taken

    def close(self, reason: str) -> None:
        self.closed = self.closed or reason
        self.connection.close(reason_phrase=reason)

    def read_events(self) -> None:
        while event := self.connection.next_event():
            if isinstance(event, events.DatagramFrameReceived):
                self._datagrams.append(event.data)
            elif isinstance(event, events.HandshakeCompleted):
                self.connected = True
            elif isinstance(event, events.StreamDataReceived):
                self._partial = (self._partial + event.data)[: _LARGEST_GREETING + 1]
                self.greeting = self._partial if event.end_stream or len(self._partial) > _LARGEST_GREETING else None
            elif isinstance(event, events.ConnectionTerminated):
                self.closed = self.closed or event.reason_phrase or "the connection was closed"


class Endpoint:
    """A socket on loopback and its links. With an identity it accepts connections."""

    def __init__(self, identity: Identity | None = None) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self._socket.setblocking(False)
        self.address: Address = self._socket.getsockname()
        self.links: dict[Address, Link] = {}
        self._serving = None
        if identity is not None:
            self._serving = _configuration(is_client=False)
            self._serving.certificate, self._serving.private_key = identity

    def connect(self, invite: Invite) -> Link:
        configuration = _configuration(is_client=True)
        configuration.cadata = invite.certificate
        link = self.links[invite.address] = Link(QuicConnection(configuration=configuration))
        link.connection.connect(invite.address, time.monotonic())
        return link

    def flush(self) -> None:
        now = time.monotonic()
        for address, link in list(self.links.items()):
            for data, target in link.connection.datagrams_to_send(now):
                with contextlib.suppress(OSError):  # As if lost on the way.
                    self._socket.sendto(data, target)
            if link.closed is not None:
                del self.links[address]

    def wait(self, deadline: float) -> None:
        """Sends, then sleeps until a packet, one of QUIC's timers or a time on the monotonic clock."""
        self.flush()
        timers = [timer for link in self.links.values() if (timer := link.connection.get_timer()) is not None]
        select.select([self._socket], [], [], max(min([deadline, *timers]) - time.monotonic(), 0))
        now = time.monotonic()
        for _ in range(_MOST_PACKETS_A_TURN):
            try:
                data, address = self._socket.recvfrom(2048)
            except OSError:
                break
            if link := self.links.get(address) or self._accept(data, address):
                link.connection.receive_datagram(data, address, now)
        for link in self.links.values():
            if (timer := link.connection.get_timer()) is not None and timer <= now:
                link.connection.handle_timer(now)
            link.read_events()

    def _accept(self, data: bytes, address: Any) -> Link | None:
        if self._serving is None or len(self.links) >= 2 * limits.PLAYERS:
            return None
        try:
            header = pull_quic_header(Buffer(data=data), self._serving.connection_id_length)
        except ValueError:
            return None
        if header.packet_type != QuicPacketType.INITIAL or header.version not in self._serving.supported_versions:
            return None
        connection = QuicConnection(
            configuration=self._serving, original_destination_connection_id=header.destination_cid
        )
        link = self.links[address] = Link(connection)
        return link

    def close(self, reason: str) -> None:
        for link in self.links.values():
            link.close(reason)
        self.flush()
        self._socket.close()
