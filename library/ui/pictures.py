"""Makes pictures off the window's thread, the most recently asked for first."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable

from PIL import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage, QPixmap

from engine.errors import explain

Painter = Callable[[], Image.Image]

_IDLE_SECONDS = 2.0


def pixmap_of(picture: Image.Image) -> QPixmap:
    data = picture.convert("RGBA").tobytes()
    return QPixmap.fromImage(QImage(data, picture.width, picture.height, QImage.Format.Format_RGBA8888).copy())


class Pictures(QObject):
    """`on_idle` is called on the thread as it ends, to close whatever the painters opened."""

    made = Signal()
    _finished = Signal(object, object)

    def __init__(
        self, on_idle: Callable[[], None] = lambda: None, most_waiting: int = 150, most_kept: int = 400
    ) -> None:
        super().__init__()
        self._most_waiting, self._most_kept = most_waiting, most_kept
        self._on_idle, self._changed = on_idle, threading.Condition()
        self._kept: OrderedDict[Hashable, QPixmap | str] = OrderedDict()
        self._waiting: OrderedDict[Hashable, Painter] = OrderedDict()
        self._begun: set[Hashable] = set()
        self._thread: threading.Thread | None = None
        self._is_working, self._closed = False, False
        self._finished.connect(self._keep)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or self._begun)

    def get(self, key: Hashable, painter: Painter) -> QPixmap | str | None:
        """The picture, or why there is none, or None until `made` says that it is ready."""
        if key in self._kept:
            self._kept.move_to_end(key)
            return self._kept[key]
        with self._changed:
            if not (key in self._begun or self._closed):
                self._waiting[key] = painter
                self._waiting.move_to_end(key)
                if len(self._waiting) > self._most_waiting:  # It was scrolled past long ago.
                    self._waiting.popitem(last=False)
                if not self._is_working:
                    self._is_working = True
                    self._thread = threading.Thread(
                        target=self._work, args=[self._thread], name="pictures", daemon=True
                    )
                    self._thread.start()
                self._changed.notify()
        return None

    def _work(self, previous: threading.Thread | None) -> None:
        if previous:
            previous.join()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed, _IDLE_SECONDS)
                if self._closed or not self._waiting:
                    self._is_working = False
                    break
                key, painter = self._waiting.popitem()
                self._begun.add(key)
            try:
                self._finished.emit(key, painter())
            except Exception as error:
                self._finished.emit(key, explain(error))
        self._on_idle()

    def _keep(self, key: Hashable, picture: Image.Image | str) -> None:
        self._kept[key] = picture if isinstance(picture, str) else pixmap_of(picture)
        self._begun.discard(key)
        if len(self._kept) > self._most_kept:
            self._kept.popitem(last=False)
        self.made.emit()

    def shut_down(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._thread:
            self._thread.join()
