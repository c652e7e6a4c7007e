"""The client's window. It only draws and passes input on: the match runs on another thread."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QPainter
from PySide6.QtWidgets import QApplication

from engine.movement.controls import Controls
from engine.render.camera import Camera, Size
from engine.render.frame import Frame
from engine.ui.application import application
from engine.ui.hud import paint_hud
from engine.ui.play_input import PlayInput
from engine.ui.viewport import Viewport

if TYPE_CHECKING:
    from engine.client.session import Session
    from engine.client.view import PlayView
    from engine.package.level import Level

TITLE = "SHADOWFRAG playtest"


class ClientWindow(Viewport):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.resize(self.screen().availableSize().boundedTo(self.sizeHint()))
        self.move(self.screen().availableGeometry().center() - self.rect().center())
        self.controls, self.leaving = Controls(), False
        self.notice, self.continuous = "Starting the match…", True
        self._following: tuple[PlayView, Session] | None = None
        self._input = PlayInput(self, self.controls)
        self._input.escaped.connect(self.close)
        self.failed.connect(self.close)

    def follow(self, level: "Level", session: "Session") -> None:
        """Safe from any thread."""
        from engine.client.view import PlayView

        self._following = PlayView(level.scenery, level.world, level.markers), session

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
        if self._following is None or self._following[1].prediction is None:
            return Frame(Camera(pitch=10), (64, 36))
        view, session = self._following
        assert session.prediction is not None
        if self.notice:
            self.notice = ""
            self._input.begin()
        return view.frame(session.prediction.player, size, session.timeline.others_at(time.monotonic()))

    def decorate(self, painter: QPainter) -> None:
        if self._following and (prediction := self._following[1].prediction):
            paint_hud(
                painter,
                self.rect(),
                prediction.player.pose.state,
                prediction.player.controller.profile,
                self._input.hint("leaves"),
            )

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
