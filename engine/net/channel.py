"""What the protocol logic knows of a connection. It does no I/O, so a test can stand in for the network."""

from typing import Protocol


class Channel(Protocol):
    closed: str | None
    """Why it ended, once it has."""

    @property
    def has_room(self) -> bool:
        """Whether every datagram that was given to it has left."""

    @property
    def backlog(self) -> int:
        """The bytes of messages that the other end has yet to acknowledge."""

    def send_message(self, message: bytes) -> None:
        """Reliably, and in order."""

    def send_datagrams(self, datagrams: list[bytes]) -> None: ...

    def take_messages(self) -> list[bytes]: ...

    def take_datagrams(self) -> list[bytes]: ...

    def close(self, reason: str) -> None: ...
