"""The client process. Its parent sends options, and then an invite, packages and banks as it has them."""

import gc
import queue
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from engine.errors import StudioError
from engine.processes import Parent

if TYPE_CHECKING:
    from engine.audio.cue_player import CuePlayer
    from engine.client.parcels import Parcels
    from engine.client.session import Session


_FAREWELL_SECONDS = 3.0
"""A guest's window stays this long, to say why the match ended."""


def _take_gifts(parent: Parent, parcels: "Parcels", cues: "CuePlayer", invites: queue.SimpleQueue[Any]) -> None:
    """On a thread of its own, so that checking one holds up no step."""
    for message in iter(parent.inbox.get, None):
        if "package" in message:
            parcels.give(message["package"])
        elif "invite" in message:
            invites.put(message["invite"])
        else:
            try:
                cues.open_device()
                cues.adopt(*message["bank"])
                parent.send({"bank_refusal": ""})
            except StudioError as error:
                parent.send({"bank_refusal": str(error)})
    invites.put(None)


def _play(parent: Parent, session: "Session", steps: float, leaving: Callable[[], bool]) -> None:
    announced = False
    while not (parent.gone.is_set() or session.ended or leaving() or session.visit.steps >= steps):
        session.serve()
        if session.visit.steps and not announced:
            announced = True
            parent.send({"playing": True})
    if session.ended and not parent.gone.is_set():
        parent.send({"ending": session.ended})
        if announced and not (session.options.is_local or session.options.headless):
            parent.gone.wait(_FAREWELL_SECONDS)
    parent.send({"report": session.close()})


def main() -> None:
    parent = Parent()
    if (start := parent.inbox.get()) is None:
        return
    window, options = None, start["options"]
    if not options.headless:
        from engine.client.ui.window import open_window

        window = open_window()
    from engine.audio.cue_player import CuePlayer
    from engine.client.parcels import Parcels
    from engine.client.pilot import Pilot
    from engine.client.session import Session
    from engine.match.controls import Controls
    from engine.movement.controller import load_kernels
    from engine.movement.profile import STEPS_PER_SECOND

    def run() -> None:
        parcels, cues, invites = Parcels(), CuePlayer(), queue.SimpleQueue[Any]()
        threading.Thread(target=_take_gifts, args=[parent, parcels, cues, invites], daemon=True).start()
        if start["has_kernels"]:
            load_kernels()
        if (invite := invites.get()) is None:
            return
        try:
            controls, pilot = (window.controls, None) if window else (Controls(), Pilot())
            session = Session(invite, options, controls, parcels, pilot, cues)
            gc.freeze()
            if window:
                window.follow(session)
            _play(parent, session, options.seconds * STEPS_PER_SECOND, lambda: window is not None and window.leaving)
        except StudioError as error:
            parent.send({"error": str(error)})

    if window is None:
        run()
    elif failure := window.run_beside(run):
        parent.send({"error": failure})


if __name__ == "__main__":
    main()
