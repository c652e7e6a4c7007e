"""Opens the studio."""

import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer

from engine.errors import explain
from engine.folders import data_folder
from engine.ui.application import application
from library.project.project import Project
from library.ui.theme import apply_theme
from studio.starter.project import create_starter_project
from studio.ui.files import LAST_MAP
from studio.ui.window import StudioWindow


def _last_or_starter(window: StudioWindow) -> Path:
    if (last := Path(str(window.settings.value(LAST_MAP, "")))).is_file():
        return last
    starter = data_folder() / "starter"
    return (Project.open(starter) if starter.exists() else create_starter_project(starter)).root


def run_studio(target: Path | None, textures: Path | None) -> None:
    if target is not None and target.is_dir():
        Project.open(target)
    app = application()
    apply_theme(app)
    window = StudioWindow()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        traceback.print_exception(error)
        window.report(f"{explain(error)}\n\nThe map is as it was before this.")

    sys.excepthook = report
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: app.exit())
    heartbeat = QTimer(window, interval=250)  # Python runs signal handlers only when it has control.
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    try:
        window.show()
        app.processEvents()
        window.open(target or _last_or_starter(window), textures, starting=True)
        app.exec()
    finally:
        window.shut_down(keep_unsaved=True)
