"""The host process. Its parent sends options, and then packages, walk graphs, flights and banks as it has them.

It answers with an invite, the lobby, players' notes and, at the end, a report.
"""

import threading
import time
from typing import TYPE_CHECKING, Any

from engine.errors import StudioError, explain
from engine.processes import Parent

if TYPE_CHECKING:
    from engine.host.hosting import Version
    from engine.host.server import Server

_CLOSING_SECONDS = 10.0


def _version_of(package: bytes) -> "Version":
    from engine.host.hosting import Version, parcel_of
    from engine.package.codec import decode_level

    return Version(decode_level(package), package, parcel_of(package))


def _take_updates(parent: Parent, server: "Server", version: "Version") -> None:
    """On a thread of its own, so that reading a package or planning for bots holds up no step."""
    from engine.bots.guide import NO_FLIGHTS, Guide
    from engine.host.rehearsal import load_bot_kernels
    from engine.match.match import Match

    setup, hosting, flights, is_guided = server.game.arena.setup, server.hosting, NO_FLIGHTS, False
    graph = None
    while True:
        if graph and not is_guided and parent.inbox.empty():
            load_bot_kernels()
            guide, is_guided = Guide(version.level, setup, flights, graph), True
            server.post(lambda guide=guide: server.game.bots.use(guide))  # type: ignore[misc]
        if (message := parent.inbox.get()) is None:
            server.post(lambda: None)
            return
        if "bank" in message:
            server.post(lambda bank=message["bank"]: hosting.offer_bank(bank))  # type: ignore[misc]
        elif "measures" in message:
            server.post(server.begin_measuring if message["measures"] else server.end_measuring)
        elif message.get("fingerprint") == version.level.gameplay_fingerprint:
            graph, flights, is_guided = message.get("graph", graph), message.get("flights", flights), False
        elif "package" in message:
            try:
                Match((latest := _version_of(message["package"])).level, setup)
            except StudioError as error:
                parent.send({"update_refusal": str(error)})
                continue
            if (latest.level.geometry_hash, latest.level.profile) != (
                version.level.geometry_hash,
                version.level.profile,
            ):
                graph, flights = None, NO_FLIGHTS
            version, is_guided = latest, False
            server.post(lambda latest=latest: hosting.offer(latest, time.monotonic()))  # type: ignore[misc]


def _host(parent: Parent, server: "Server") -> dict[str, Any]:
    server.hosting.on_note = lambda author, note: parent.send({"note": (author, note.place, note.text)})
    parent.send({"invite": server.invite})
    lobby, stage = None, 0
    while not parent.gone.is_set():
        server.serve()
        if server.game.round_trips is not lobby or len(lobby) != len(server.hosting.players):
            lobby = server.game.round_trips = server.game.round_trips if server.hosting.players else {}
            people = [own for own in server.game.roster().entrants if own.round_trip]
            parent.send({"lobby": [(own.name, own.round_trip) for own in people]})
        if stage != server.game.stage:
            parent.send({"stage": (stage := server.game.stage)})
    return server.close()


def main() -> None:
    parent = Parent(_CLOSING_SECONDS)
    import gc
    import sys

    from engine.host.rehearsal import load_rule_kernels
    from engine.host.server import Server

    if (start := parent.inbox.get()) is None:
        return
    if start["has_kernels"]:
        load_rule_kernels()
    if (first := parent.inbox.get()) is None:
        return
    try:
        load_rule_kernels()
        server = Server(version := _version_of(first["package"]), start["options"])
        sys.setswitchinterval(0.001)
        gc.freeze()  # Or each full collection would walk numba's objects, for several steps.
        threading.Thread(target=_take_updates, args=[parent, server, version], daemon=True).start()
        parent.send({"report": _host(parent, server)})
    except (StudioError, OSError) as error:
        parent.send({"error": explain(error)})


if __name__ == "__main__":
    main()
