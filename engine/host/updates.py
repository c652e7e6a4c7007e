"""What a host's parent sends while the match runs."""

import time
from functools import partial
from typing import Any

import numpy as np

from engine.bots.guide import NO_FLIGHTS, Guide
from engine.errors import StudioError
from engine.host.hosting import Version, parcel_of
from engine.host.rehearsal import load_bot_kernels
from engine.host.server import Server
from engine.match.match import Match
from engine.navigation.graph import Graph
from engine.package.codec import decode_level
from engine.processes import Parent


def version_of(package: bytes) -> Version:
    return Version(decode_level(package), package, parcel_of(package))


class Updates:
    def __init__(self, parent: Parent, server: Server, version: Version) -> None:
        self._parent, self._server, self._level = parent, server, version.level
        self._setup = server.game.arena.setup
        self._graph: Graph | None = None
        self._flights, self._is_guided = NO_FLIGHTS, False

    def take(self) -> None:
        """On a thread of its own, so that reading a package or planning for bots holds up no step."""
        server, inbox = self._server, self._parent.inbox
        for message in iter(inbox.get, None):
            self._take(message)
            if self._graph and not self._is_guided and inbox.empty():
                load_bot_kernels()
                server.post(partial(server.game.bots.use, Guide(self._level, self._setup, self._flights, self._graph)))
                self._is_guided = True
        server.post(lambda: None)

    def _take(self, message: dict[str, Any]) -> None:
        server = self._server
        match message:
            case {"bank": bank}:
                server.post(partial(server.hosting.offer_bank, bank))
            case {"measures": begins}:
                server.post(server.begin_measuring if begins else server.end_measuring)
            case {"package": package}:
                self._take_package(package)
            case {"fingerprint": fingerprint} if fingerprint != self._level.gameplay_fingerprint:
                pass  # Its package was refused.
            case {"flights": flights}:
                self._flights, self._is_guided = flights, False
            case {"graph": graph}:
                if not (self._graph and np.array_equal(self._graph.floors.corners, graph.floors.corners)):
                    self._graph, self._flights, self._is_guided = graph, NO_FLIGHTS, False

    def _take_package(self, package: bytes) -> None:
        try:
            Match((version := version_of(package)).level, self._setup)
        except StudioError as error:
            self._parent.send({"update_refusal": str(error)})
            return
        old, self._level, self._is_guided = self._level, version.level, False
        if (old.geometry_hash, old.profile) != (self._level.geometry_hash, self._level.profile):
            self._graph, self._flights = None, NO_FLIGHTS
        self._server.post(lambda: self._server.hosting.offer(version, time.monotonic()))
