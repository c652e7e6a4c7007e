"""The widget that shows Vulkan's pictures. Drawing has its own thread, so a slow frame never delays input."""

import queue
import threading
import time
from dataclasses import replace

from PySide6.QtCore import QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from engine.arrays import Array
from engine.errors import explain
from engine.render.camera import Camera, Size
from engine.render.driver import open_renderer
from engine.render.frame import Frame
from engine.ui.graphics import stored_graphics

_REFINE_AFTER_MS = 220
_MOST_DRAFT_PIXELS = 1280 * 720


class Viewport(QWidget):
    """Subclasses say what to draw in `compose`, and call `invalidate` when that has changed.

    With automatic quality on a software driver, frames are drafts of bounded size until the view has been still.
    """

    failed = Signal(str)
    presented = Signal()
    _drawn = Signal(object, object)
    _broke = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(200, 150)
        self.continuous, self.graphics = False, stored_graphics()
        self.notice = ""
        """Written over the middle of the picture."""
        self.failure: str | None = None
        self.shown: Frame | None = None
        self._pixels: Array | None = None
        self._stale, self._drawing, self._is_software, self._started = True, False, True, 0.0
        self._requests: queue.SimpleQueue[Frame | None] = queue.SimpleQueue()
        self._next = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._next.timeout.connect(self._request)
        self._refine = QTimer(self, singleShot=True, interval=_REFINE_AFTER_MS)
        self._refine.timeout.connect(lambda: self._request(fine=True))
        self._drawn.connect(self._present)
        self._broke.connect(self._fail)
        self._thread = threading.Thread(target=self._draw_requests, name="viewport", daemon=True)
        self._thread.start()

    def sizeHint(self) -> QSize:
        return QSize(1280, 720)

    @property
    def view_size(self) -> Size:
        return self.width(), self.height()

    @property
    def settled(self) -> bool:
        """Whether the picture on screen is the final one."""
        return not (self._stale or self._drawing or self._refine.isActive())

    def compose(self, size: Size) -> Frame:
        return Frame(Camera(), size)

    def decorate(self, painter: QPainter) -> None:
        """Paints over the picture."""

    def invalidate(self) -> None:
        self._stale = True
        self._refine.stop()
        if not self._next.isActive():
            wait = self._started + 1 / max(self.screen().refreshRate(), 30) - time.monotonic()
            self._next.start(max(int(wait * 1000), 0))

    def shut_down(self) -> None:
        self._drawing = True
        self._requests.put(None)
        self._thread.join()

    def _request(self, fine: bool = False) -> None:
        if self._drawing or self.failure or not self.isVisible():
            return
        hurried = self.graphics.preset == "automatic" and self._is_software and not fine
        draft, ratio = hurried or self.graphics.preset == "fast", self.devicePixelRatioF() * self.graphics.scale / 100
        if hurried:
            ratio = min(ratio, (_MOST_DRAFT_PIXELS / (self.width() * self.height())) ** 0.5)
        self._stale, self._started = False, time.monotonic()
        frame = self.compose((round(self.width() * ratio), round(self.height() * ratio)))
        self._drawing = True
        self._requests.put(replace(frame, draft=draft))

    def _draw_requests(self) -> None:
        renderer = None
        try:
            renderer = open_renderer()
            self._is_software = renderer.gpu.is_software
            while frame := self._requests.get():
                self._drawn.emit(frame, renderer.draw(frame))
        except Exception as error:
            self._broke.emit(explain(error))
        finally:
            if renderer:
                renderer.close()

    def _present(self, frame: Frame, pixels: Array) -> None:
        self.shown, self._pixels, self._drawing = frame, pixels, not self._thread.is_alive()
        if self._stale or self.continuous:
            self.invalidate()
        elif frame.draft and self.graphics.preset == "automatic":
            self._refine.start()
        self.update()
        self.presented.emit()

    def _fail(self, reason: str) -> None:
        self.failure = reason
        self.update()
        self.failed.emit(reason)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._pixels is None or self.failure:
                painter.fillRect(self.rect(), QColor(24, 26, 32))
            else:
                height, width = self._pixels.shape[:2]
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.graphics.scale != 100)
                painter.drawImage(self.rect(), QImage(self._pixels.data, width, height, QImage.Format.Format_RGB32))
                self.decorate(painter)
            if text := self.failure or self.notice:
                paint_label(painter, self.rect().adjusted(60, 0, -60, 0), Qt.AlignmentFlag.AlignCenter, text, 16)


def paint_label(painter: QPainter, area: QRect, alignment: Qt.AlignmentFlag, text: str, padding: int = 6) -> None:
    """Light text on a dark plate, so that it reads over any picture."""
    flags = alignment | Qt.TextFlag.TextWordWrap
    plate = painter.fontMetrics().boundingRect(area, flags, text)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(16, 18, 24, 200))
    painter.drawRoundedRect(plate.adjusted(-padding - 3, -padding, padding + 3, padding), 5, 5)
    painter.setPen(QColor(232, 235, 242))
    painter.drawText(area, flags, text)
