"""Opens the studio."""

import signal
import sys
import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from engine.errors import explain
from engine.folders import data_folder
from engine.memory import give_back_memory
from engine.ui.application import application
from library.project.project import Project
from library.ui.actions import reporting
from studio.ui.files import LAST_MAP
from studio.ui.window import StudioWindow


def _open_last_or_starter(window: StudioWindow) -> None:
    last, starter = Path(str(window.settings.value(LAST_MAP, ""))), data_folder() / "starter"
    if last.is_file() or starter.exists():
        window.open(last if last.is_file() else starter, starting=True)
        return

    def make_when_ready() -> None:
        """Making it needs kernels, which the worker is compiling."""
        if window.background.can_draw and make_when_ready in window.background.listeners:
            window.background.listeners.remove(make_when_ready)
            window.post(reporting(window, lambda: window.files.open_starter(starter, starting=True)))

    window.background.listeners.append(make_when_ready)
    make_when_ready()


def run_studio(target: Path | None, textures: Path | None) -> None:
    if target is not None and target.is_dir():
        Project.open(target)
    app = application()
    window = StudioWindow()

    def report(error: BaseException) -> None:
        is_safe = window.map.back_up_now()
        window.report(f"{explain(error)}\n\nYour work is still open{', and has been backed up' * is_safe}.")

    sys.excepthook = lambda kind, error, trace: report(error)
    threading.excepthook = lambda fault: window.post(partial(report, fault.exc_value or fault.exc_type()))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: app.exit())
    heartbeat = QTimer(window, interval=250)  # Python runs signal handlers only when it has control.
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    (tidying := QTimer(window, interval=10_000)).timeout.connect(give_back_memory)
    tidying.start()
    try:
        window.show()
        app.processEvents()
        window.open(target, textures, starting=True) if target else _open_last_or_starter(window)
        app.exec()
    finally:
        window.shut_down(keep_unsaved=True)
