"""QUIC, driven from our own socket loop. This is the only module that knows aioquic."""

import contextlib
import logging
import math
import select
import socket
import ssl
import time
from typing import Any

from aioquic.buffer import Buffer
from aioquic.quic import events
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.connection import QuicConnection
from aioquic.quic.packet import QuicPacketType, pull_quic_header

from engine.errors import StudioError
from engine.net.certificate import HOST_NAME, Identity, fingerprint_of
from engine.net.invites import LOOPBACK, Invite
from engine.net.weather import FAIR, Crossing, Weather

Address = tuple[str, int]

_IDLE_SECONDS = 10.0
_STREAM, _LENGTH_BYTES = 0, 4
_LONGEST_REQUEST, _LONGEST_NOTICE = 4096, 1 << 20
_MOST_PACKETS_A_TURN, _MOST_UNREAD = 2048, 4096
_MOST_STRANGERS = 128
_SOCKET_BYTES = 4 << 20

logging.getLogger("quic").addHandler(logging.NullHandler())


def _configuration(is_client: bool) -> QuicConfiguration:
    """A client checks the certificate against its invite, and against no authority."""
    return QuicConfiguration(
        is_client=is_client,
        alpn_protocols=["shadowfrag"],
        congestion_control_algorithm="cubic",
        idle_timeout=_IDLE_SECONDS,
        max_datagram_frame_size=1500,
        server_name=HOST_NAME,
        verify_mode=ssl.CERT_NONE,
    )


class Link:
    """A `Channel`. With a fingerprint, it says nothing until the other end has shown that certificate."""

    def __init__(self, connection: QuicConnection, fingerprint: bytes | None = None) -> None:
        self.connection, self._fingerprint = connection, fingerprint
        self.closed: str | None = None
        self.is_connected = self.has_output = False
        self.is_paced = False
        """Its owner sends many times a second, and acknowledgements can wait to go with that."""
        self._unsent, self._partial = bytearray(), bytearray()
        self._messages: list[bytes] = []
        self._datagrams: list[bytes] = []

    @property
    def has_room(self) -> bool:
        return self.is_connected and not self.connection._datagrams_pending

    @property
    def backlog(self) -> int:
        stream = self.connection._streams.get(_STREAM)
        return len(self._unsent) + (len(stream.sender._buffer) if stream else 0)

    @property
    def is_eager(self) -> bool:
        """Whether it needs to be served between its owner's turns."""
        return not (self.is_paced and self.has_room) or self.backlog > _LONGEST_REQUEST

    def send_message(self, message: bytes) -> None:
        self._unsent += len(message).to_bytes(_LENGTH_BYTES) + message
        self._hand_over()

    def _hand_over(self) -> None:
        if self.is_connected and self.closed is None and self._unsent:
            try:
                self.connection.send_stream_data(_STREAM, bytes(self._unsent))
            except (ValueError, AssertionError, RuntimeError):
                self.close("the control stream was shut")
            self._unsent, self.has_output = bytearray(), True

    def send_datagrams(self, datagrams: list[bytes]) -> None:
        self.has_output = True
        try:
            for datagram in datagrams if self.is_connected and self.closed is None else ():
                self.connection.send_datagram_frame(datagram)
        except ValueError:
            self.close("the other end takes no datagrams")

    def take_messages(self) -> list[bytes]:
        taken, self._messages = self._messages, []
        return taken

    def take_datagrams(self) -> list[bytes]:
        taken, self._datagrams = self._datagrams, []
        return taken

    def close(self, reason: str) -> None:
        self.closed, self.has_output = self.closed or reason, True
        self.connection.close(reason_phrase=reason[:500])

    def _take_stream_data(self, event: events.StreamDataReceived) -> None:
        self._partial += event.data
        longest = _LONGEST_NOTICE if self._fingerprint else _LONGEST_REQUEST
        while len(self._partial) >= _LENGTH_BYTES and self.closed is None:
            end = _LENGTH_BYTES + int.from_bytes(self._partial[:_LENGTH_BYTES])
            if end > longest or event.stream_id != _STREAM or len(self._messages) > _MOST_UNREAD:
                self.close("a message was too large")
            elif len(self._partial) >= end:
                self._messages.append(bytes(self._partial[_LENGTH_BYTES:end]))
                del self._partial[:end]
            else:
                return

    def _shake_hands(self) -> None:
        certificate = self.connection.tls._peer_certificate
        if self._fingerprint and not (certificate and fingerprint_of(certificate) == self._fingerprint):
            self.close("the host's certificate is not the one in the invite")
        self.is_connected = True
        self._hand_over()

    def read_events(self) -> None:
        while event := self.connection.next_event():
            if isinstance(event, events.DatagramFrameReceived):
                self._datagrams.append(event.data)
            elif isinstance(event, events.StreamDataReceived):
                self._take_stream_data(event)
            elif isinstance(event, events.HandshakeCompleted):
                self._shake_hands()
            elif isinstance(event, events.ConnectionTerminated):
                silence = "the connection was lost" if self.is_connected else "nobody answered at the invite's address"
                is_silent = event.reason_phrase in ("", "Idle timeout")
                self.closed = self.closed or (silence if is_silent else event.reason_phrase)


class Endpoint:
    """A socket and its links. With an identity it accepts connections, and lists them in `newcomers`."""

    def __init__(
        self, identity: Identity | None = None, address: Address = (LOOPBACK, 0), weather: Weather = FAIR
    ) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.bind(address)
        except OSError as error:
            self._socket.close()
            raise StudioError(f"port {address[1]} could not be opened: {error.strerror}") from error
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SOCKET_BYTES)
        self._woken, self._waker = socket.socketpair()
        self.address: Address = self._socket.getsockname()
        self.links: dict[Address, Link] = {}
        self.newcomers: list[Link] = []
        self.wire_bytes = {"sent": 0, "received": 0}
        """Of UDP's payloads."""
        self._weather = None if weather == FAIR else (Crossing[Any](weather), Crossing[Any](weather))
        self.is_sheltered = False
        """From the weather."""
        self._serving = None
        if identity is not None:
            self._serving = _configuration(is_client=False)
            self._serving.certificate, self._serving.private_key = identity

    def wake(self) -> None:
        """Ends a `wait`. Safe from any thread."""
        with contextlib.suppress(OSError):
            self._waker.send(b".", socket.MSG_DONTWAIT)

    def dial(self, address: Address, fingerprint: bytes) -> Link:
        link = self.links[address] = Link(QuicConnection(configuration=_configuration(is_client=True)), fingerprint)
        link.connection.connect(address, time.monotonic())
        return link

    def _transmit(self, data: bytes, address: Address) -> None:
        self.wire_bytes["sent"] += len(data)
        with contextlib.suppress(OSError):  # As if lost on the way.
            self._socket.sendto(data, address)

    def flush(self) -> float:
        """Sends what is ready. Returns when an eager link next needs attention."""
        now, timers = time.monotonic(), [math.inf]
        for address, link in list(self.links.items()):
            if not (link.has_output or link.closed is not None or link.is_eager):
                continue
            if (timer := link.connection.get_timer()) is not None and timer <= now:
                link.connection.handle_timer(now)
                link.read_events()
            for packet in link.connection.datagrams_to_send(now):
                self._weather[0].send(now, packet) if self._weather and not self.is_sheltered else self._transmit(
                    *packet
                )
            link.has_output = False
            if link.closed is not None:
                timers.append(now)
                del self.links[address]
            elif link.is_eager:
                timers.append(link.connection.get_timer() or math.inf)
        for packet in self._weather[0].arrivals(now) if self._weather else ():
            self._transmit(*packet)
        return min(timers + [way.next_arrival for way in self._weather or ()])

    def wait(self, deadline: float, listens: bool = True) -> None:
        """Sends, then sleeps until a packet, a timer, `wake` or a time on the monotonic clock, and then reads.

        Unless it `listens`, packets for paced links wait for the deadline too.
        """
        timer = self.flush()
        sockets = [self._woken, self._socket] if listens or timer < math.inf else [self._woken]
        seconds = max(min(deadline, timer) - time.monotonic(), 0)
        if self._woken in select.select(sockets, [], [], None if seconds == math.inf else seconds)[0]:
            self._woken.recv(4096)
        self.read()

    def read(self) -> None:
        now, packets = time.monotonic(), list[tuple[bytes, Address]]()
        with contextlib.suppress(OSError):
            while len(packets) < _MOST_PACKETS_A_TURN:
                packets.append(self._socket.recvfrom(2048))
        if self._weather:
            for packet in () if self.is_sheltered else packets:
                self._weather[1].send(now, packet)
            packets = self._weather[1].arrivals(now) + packets * self.is_sheltered
        for data, address in packets:
            self.wire_bytes["received"] += len(data)
            if link := self.links.get(address) or self._accept(data, address):
                link.connection.receive_datagram(data, address, now)
                link.read_events()
                if link.closed is None and (ending := link.connection._close_event):
                    link.closed = ending.reason_phrase or "the connection was closed"

    def _accept(self, data: bytes, address: Address) -> Link | None:
        if self._serving is None or sum(not link.is_paced for link in self.links.values()) >= _MOST_STRANGERS:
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
        self.newcomers.append(link)
        return link

    def close(self, reason: str) -> None:
        self._weather = None
        for link in self.links.values():
            link.close(reason)
        self.flush()
        for own in (self._socket, self._woken, self._waker):
            own.close()


def call(invite: Invite, weather: Weather = FAIR) -> tuple[Endpoint, Link]:
    """A host on this machine is called from loopback alone."""
    try:
        address = socket.gethostbyname(invite.host), invite.port
    except (OSError, UnicodeError) as error:
        raise StudioError(f"the invite's address, {invite.host}, was not found") from error
    endpoint = Endpoint(None, (LOOPBACK if address[0].startswith("127.") else "", 0), weather)
    return endpoint, endpoint.dial(address, invite.fingerprint)
