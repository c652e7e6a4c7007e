"""The host process. Its parent sends options, and then packages, walk graphs, flights and banks as it has them.

It answers with an invite, the lobby, players' notes and, at the end, a report.
"""

import threading
from typing import TYPE_CHECKING, Any

from engine.errors import StudioError, explain
from engine.processes import Parent

if TYPE_CHECKING:
    from engine.host.server import Server

_CLOSING_SECONDS = 10.0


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
    from engine.host.updates import Updates, version_of

    if (start := parent.inbox.get()) is None:
        return
    if start["has_kernels"]:
        load_rule_kernels()
    if (first := parent.inbox.get()) is None:
        return
    try:
        load_rule_kernels()
        server = Server(version := version_of(first["package"]), start["options"])
        sys.setswitchinterval(0.001)
        gc.freeze()  # Or each full collection would walk numba's objects, for several steps.
        threading.Thread(target=Updates(parent, server, version).take, daemon=True).start()
        parent.send({"report": _host(parent, server)})
    except (StudioError, OSError) as error:
        parent.send({"error": explain(error)})


if __name__ == "__main__":
    main()
