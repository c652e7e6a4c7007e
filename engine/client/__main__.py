"""The client process. Its parent sends options, a package's bytes an invite and then any banks."""

import hashlib
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.errors import StudioError
from engine.processes import Parent

if TYPE_CHECKING:
    from engine.audio.cue_player import CuePlayer
    from engine.client.session import Session


def _adopt_banks(parent: Parent, cues: "CuePlayer") -> None:
    """On a thread of its own, so that checking one holds up no step."""
    for description, samples in iter(parent.inbox.get, None):
        try:
            cues.open_device()
            cues.adopt(description, samples)
            parent.send({"bank_refusal": ""})
        except StudioError as error:
            parent.send({"bank_refusal": str(error)})


def _play(parent: Parent, session: "Session", steps: float, leaving: Callable[[], bool]) -> None:
    announced = False
    while not (parent.gone.is_set() or session.ended or leaving() or session.steps >= steps):
        session.serve()
        if session.steps and not announced:
            announced = True
            parent.send({"playing": True})
    if session.ended and not parent.gone.is_set():
        parent.send({"error": f"the connection to the host ended: {session.ended}"})
    parent.send({"report": session.close()})


def main() -> None:
    parent = Parent()
    if (options := parent.inbox.get()) is None:
        return
    window = None
    if not options["headless"]:
        from engine.client.window import open_window

        window = open_window()
    from engine.audio.cue_player import CuePlayer
    from engine.client.pilot import Pilot
    from engine.client.session import Session
    from engine.movement.controller import load_kernels
    from engine.movement.controls import Controls
    from engine.movement.profile import STEPS_PER_SECOND
    from engine.net.quic import Invite
    from engine.package.codec import decode_level

    def run() -> None:
        load_kernels()
        try:
            if (package := parent.inbox.get()) is None:
                return
            level, package_hash = decode_level(package), hashlib.sha256(package).hexdigest()
            if (invite := parent.inbox.get()) is None:
                return
            cues = CuePlayer()
            threading.Thread(target=_adopt_banks, args=[parent, cues], daemon=True).start()
            session = Session(
                level,
                package_hash,
                Invite(*invite),
                window.controls if window else Controls(),
                None if window else Pilot(),
                cues,
            )
            if window:
                window.follow(level, session)
            _play(parent, session, options["seconds"] * STEPS_PER_SECOND, lambda: window is not None and window.leaving)
        except StudioError as error:
            parent.send({"error": str(error)})

    if window is None:
        run()
    elif failure := window.run_beside(run):
        parent.send({"error": failure})


if __name__ == "__main__":
    main()
