"""Starts a host and a client, and sees that neither outlives the other."""

import math
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from engine.audio.bank import SILENT_BANK, Bank, describe_bank
from engine.processes import Child


class Playtest:
    """Both processes start at once, and load while the map compiles. `on_change` is called on other threads."""

    def __init__(
        self, *, headless: bool = False, seconds: float = math.inf, on_change: Callable[[], None] = lambda: None
    ) -> None:
        self._on_change, self._lock = on_change, threading.RLock()
        self._running, self._reported, self._stopping = {"host", "client"}, set[str](), False
        self.playing = False
        self.failure: str | None = None
        self.ended = threading.Event()
        self._wanted = self.bank = SILENT_BANK
        """The one that the client has adopted."""
        self.bank_refusal = ""
        self._sent: Bank | None = None
        with self._lock:
            self._host = Child("engine.host", partial(self._receive, "host"))
            self._client = Child("engine.client", partial(self._receive, "client"))
            self.report: dict[str, Any] = {"host_pid": self._host.pid, "client_pid": self._client.pid}
        self._client.send({"headless": headless, "seconds": seconds})

    def play(self, package: bytes) -> None:
        self._client.send(package)  # First, so that it is ahead of the host's invite.
        self._host.send(package)

    def hear(self, bank: Bank) -> None:
        with self._lock:
            self._wanted = bank
            self._send_bank()

    def _send_bank(self) -> None:
        """One at a time, with only the samples that the client lacks."""
        if self.playing and self._sent is None and (bank := self._wanted) is not self.bank:
            self._sent, had = bank, self.bank.samples
            self._client.send((describe_bank(bank), {key: own for key, own in bank.samples.items() if key not in had}))

    def _bank_answered(self, refusal: str) -> None:
        sent, self._sent, self.bank_refusal = self._sent, None, refusal
        self.bank = sent if sent and not refusal else self.bank
        self._wanted = self.bank if self._wanted is sent else self._wanted

    def stop(self) -> None:
        self._stopping = True
        self._client.stop()
        self._host.stop()

    def join(self) -> None:
        self.stop()
        self._client.join()
        self._host.join()

    def _receive(self, name: str, message: dict[str, Any] | None) -> None:
        with self._lock:
            if message is None:
                self._running.discard(name)
                if name not in self._reported and not self._stopping:
                    self.failure = self.failure or f"the {name} process ended unexpectedly"
                if name == "client" or name not in self._reported:
                    self.stop()
            elif "invite" in message:
                self._client.send(message["invite"])
            elif "error" in message:
                self.failure = self.failure or (None if self._stopping else message["error"])
            elif "report" in message:
                self._reported.add(name)
                self.report |= message["report"]
            elif "bank_refusal" in message:
                self._bank_answered(message["bank_refusal"])
            else:
                self.playing = True
            self._send_bank()
            if not self._running:
                self.ended.set()
        self._on_change()
