"""Long work that the user waits for. It runs on a thread, so the window keeps drawing, and it can be cancelled."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout, QWidget

from engine.errors import StudioError
from library.ui.dialogs import owner_of
from library.ui.text import plain_label, printable

T = TypeVar("T")
Progress = Callable[[str, int, int], None]

_QUIET_SECONDS = 0.2


class CancelledError(StudioError):
    pass


class _Waiting(QDialog):
    def __init__(self, parent: QWidget, title: str, cancelled: threading.Event) -> None:
        super().__init__(owner_of(parent), Qt.WindowType.Dialog)
        self.setWindowTitle(printable(title))
        self.setMinimumWidth(380)
        self.label, self.bar, self._cancelled = plain_label(), QProgressBar(textVisible=False), cancelled
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        for widget in (self.label, self.bar, self._buttons):
            column.addWidget(widget)

    def reject(self) -> None:
        """It stays until the work has noticed."""
        self._cancelled.set()
        self._buttons.setEnabled(False)


def run_task(parent: QWidget, title: str, work: Callable[[Progress], T]) -> T:
    """`work` is given a function to report its stage and count to, which raises CancelledError once that is wanted."""
    cancelled, latest = threading.Event(), [(title, 0, 0)]

    def progress(stage: str, done: int, total: int) -> None:
        latest[0] = stage, done, total
        if cancelled.is_set():
            raise CancelledError("it was cancelled, and nothing has changed")

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work, progress)
        if wait([future], _QUIET_SECONDS).not_done:
            dialog = _Waiting(parent, title, cancelled)

            def refresh() -> None:
                stage, done, total = latest[0]
                dialog.label.setText(printable(f"{stage}: {done:,} of {total:,}" if total else f"{stage}…"))
                dialog.bar.setRange(0, total)
                dialog.bar.setValue(done)
                if future.done():
                    dialog.accept()

            timer = QTimer(dialog, interval=30)
            timer.timeout.connect(refresh)
            timer.start()
            dialog.exec()
            timer.stop()
            cancelled.set()  # For when the program is ending under the dialog.
            dialog.deleteLater()
    return future.result()
