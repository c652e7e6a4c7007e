"""Starts a host, a client or both, and sees that a private host does not outlive its client."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from compiler.jobs import Walked
from compiler.warm_up import compile_for_matches, has_match_kernels
from engine.audio.bank import SILENT_BANK, Bank, describe_bank, encode_bank
from engine.client.options import ClientOptions
from engine.host.options import HOST_ENDED, HostOptions
from engine.net.invites import LOOPBACK, Invite
from engine.processes import Child
from studio.playtest_log import Remark
from studio.simulations import FLIGHTS_MODULE

_CLOSING_SECONDS = 12.0
"""A host may have a large recording to finish."""


class Playtest:
    """The processes start at once, and load while the map compiles. `on_change` is called on other threads."""

    def __init__(
        self, host: HostOptions | None, client: ClientOptions | None, on_change: Callable[[], None] = lambda: None
    ) -> None:
        self.options, self._on_change, self._lock = host, on_change, threading.RLock()
        self._reported, self._stopping = set[str](), False
        self.playing = False
        self.failure: str | None = None
        self.ended = threading.Event()
        self.invite: Invite | None = None
        self.lobby: list[tuple[str, int]] = []
        """The people who are playing, and their round trips in milliseconds."""
        self.stage = 0
        self._remarks: list[Remark] = []
        self.refusals: list[str] = []
        """Why an update of the map or the sounds was not taken."""
        self._wanted = self.bank = SILENT_BANK
        """The one that the client has adopted."""
        self._sent: Bank | None = None
        self.is_compiling = True
        self._package: bytes | None = None
        """The latest, until it has been sent and bots have been told of it."""
        self._walked: Walked | None = None
        self._played: int | None = None
        self._helpers: list[Child] = []
        with self._lock:
            wanted = {name: options for name, options in (("host", host), ("client", client)) if options}
            self._children = {
                name: Child(f"engine.{name}", partial(self._receive, name), _CLOSING_SECONDS) for name in wanted
            }
            self._running = set(wanted)
            self.report: dict[str, Any] = {f"{name}_pid": child.pid for name, child in self._children.items()}
        for name, options in wanted.items():
            self._send(name, {"options": options, "has_kernels": has_match_kernels()})
        self._helpers += filter(None, [compile_for_matches(self._compiled)])

    def _send(self, name: str, message: dict[str, object]) -> None:
        if name in self._children:
            self._children[name].send(message)

    def _compiled(self) -> None:
        with self._lock:
            self.is_compiling = False
            self._send_package()

    @property
    def has_bots(self) -> bool:
        return bool(self.options and self.options.setup.bots)

    def play(self, package: bytes) -> None:
        """The first starts the match, and each later one takes the place of its map."""
        with self._lock:
            if (identity := hash(package)) != self._played:
                self._package, self._played, self._walked = package, identity, None
                self._send_package()

    def _send_package(self) -> None:
        if self._package and not self.is_compiling:
            for helper in self._helpers:  # Any that is still proving the last version's flights.
                helper.stop()
            for name in ("client", "host"):
                self._send(name, {"package": self._package})

    def guide(self, walked: Walked) -> None:
        """Bots stand still until they have the graph of the last package."""
        with self._lock:
            self._walked = walked if self._package and self.has_bots else None
            self._guide_bots()

    def _guide_bots(self) -> None:
        """Once the match is under way, which comes first. They keep to the walk graph until flights are proven."""
        is_under_way = self.playing or (self.invite and "client" not in self._children)
        if self._walked and is_under_way and not self._stopping:
            self._send("host", self._walked._asdict())
            self._helpers = [Child(FLIGHTS_MODULE, partial(self._pass_on_flights, self._played))]
            self._helpers[0].send((self._package, self._walked.graph))
            self._package = self._walked = None

    def _pass_on_flights(self, played: int | None, found: dict[str, object] | None) -> None:
        """Only for the latest package: another of the same shapes may number its cells differently."""
        with self._lock:
            if found and played == self._played:
                self._send("host", found)

    def take_remarks(self) -> list[Remark]:
        with self._lock:
            taken, self._remarks = self._remarks, []
        return taken

    def call(self, invite: Invite) -> None:
        self._send("client", {"invite": invite})

    def measure(self, begins: bool) -> None:
        """Has the host's report cover only the time from a beginning to an end."""
        self._send("host", {"measures": begins})

    def hear(self, bank: Bank) -> None:
        with self._lock:
            if self.options and (self.options.shares or "client" not in self._children) and bank is not self._wanted:
                self._send("host", {"bank": encode_bank(bank)})
            self._wanted = bank
            self._send_bank()

    def _send_bank(self) -> None:
        """One at a time, with only the samples that the client lacks."""
        if self.playing and self._sent is None and (bank := self._wanted) is not self.bank:
            self._sent, lacking = bank, {key: own for key, own in bank.samples.items() if key not in self.bank.samples}
            self._send("client", {"bank": (describe_bank(bank), lacking)})

    def _bank_answered(self, refusal: str) -> None:
        sent, self._sent = self._sent, None
        self.refusals += [f"kept the sounds that it had: {refusal}"] * bool(refusal)
        self.bank = sent if sent and not refusal else self.bank
        self._wanted = self.bank if self._wanted is sent else self._wanted

    def stop(self) -> None:
        self._stopping = True
        for child in (*self._children.values(), *self._helpers):
            child.stop()

    def join(self) -> None:
        self.stop()
        for child in (*self._children.values(), *self._helpers):
            child.join()

    def _fail(self, reason: str) -> None:
        self.failure = self.failure or (None if self._stopping else reason)

    def _take(self, name: str, message: dict[str, Any]) -> None:
        match message:
            case {"invite": invite}:
                self.invite = invite
                self.call(invite._replace(host=LOOPBACK))
            case {"error": reason}:
                self._fail(reason)
            case {"ending": reason} if reason != HOST_ENDED:
                self._fail(reason)
            case {"report": report}:
                self._reported.add(name)
                self.report |= report
                self.failure = self.failure or self.report.pop("recording_failure", "") or None
            case {"bank_refusal": refusal}:
                self._bank_answered(refusal)
            case {"update_refusal": refusal}:
                self.refusals.append(f"kept the map that it had: {refusal}")
            case {"note": note}:
                self._remarks.append(Remark(*note))
            case {"lobby": lobby}:
                self.lobby = lobby
            case {"stage": stage}:
                self.stage = stage
            case {"playing": True}:
                self.playing = True

    def _receive(self, name: str, message: dict[str, Any] | None) -> None:
        with self._lock:
            if message is None:
                self._running.discard(name)
                if name not in self._reported:
                    self._fail(f"the {name} process ended unexpectedly")
                self.stop()
            else:
                self._take(name, message)
            self._send_bank()
            self._guide_bots()
            if not self._running:
                self.ended.set()
        self._on_change()
