"""The client's window. It only draws and passes input on: the match runs on another thread."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QColor, QPainter
from PySide6.QtWidgets import QApplication

from engine.match.controls import Controls
from engine.render.camera import Camera, Size
from engine.render.frame import Frame
from engine.ui.application import application
from engine.ui.play_input import PlayInput
from engine.ui.preferences import FIGHTING, MOVING
from engine.ui.viewport import Viewport

if TYPE_CHECKING:
    from engine.client.session import Session
    from engine.client.ui.cockpit import Cockpit

TITLE = "SHADOWFRAG playtest"


class ClientWindow(Viewport):
    """It opens before the slow imports, which its cockpit needs."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.resize(self.screen().availableSize().boundedTo(self.sizeHint()))
        self.move(self.screen().availableGeometry().center() - self.rect().center())
        self.controls, self.leaving = Controls(), False
        self.notice, self.continuous = "Starting the match…", True
        self._session: Session | None = None
        self._cockpit: Cockpit | None = None
        self._input = PlayInput(self, self.controls, MOVING | FIGHTING)
        self.failed.connect(self.close)

    def follow(self, session: "Session") -> None:
        """Safe from any thread."""
        self._session = session

    def run_beside(self, work: Callable[[], None]) -> str | None:
        """Shows the window until it is closed or `work` returns. Returns why nothing could be drawn, if so."""
        thread, watch = threading.Thread(target=work, daemon=True), QTimer(self, interval=30)
        watch.timeout.connect(lambda: thread.is_alive() or self.close())
        thread.start()
        watch.start()
        QApplication.exec()
        thread.join(1.0)
        self.shut_down()
        return self.failure

    def compose(self, size: Size) -> Frame:
        if self._session:
            from engine.client.ui.cockpit import Cockpit

            self._cockpit, self.notice = (
                self._cockpit or Cockpit(self, self._session, self._input),
                self._session.progress,
            )
        return (self._cockpit and self._cockpit.frame(size)) or Frame(Camera(pitch=10), (64, 36))

    def decorate(self, painter: QPainter) -> None:
        if self._cockpit and self.shown and self.shown.scenery:
            self._cockpit.paint(painter, self.shown)
        else:
            painter.fillRect(self.rect(), QColor(24, 26, 32))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.leaving = True
        self._input.end()
        QApplication.exit()


def open_window() -> ClientWindow:
    application()
    window = ClientWindow()
    window.show()
    window.activateWindow()
    return window
