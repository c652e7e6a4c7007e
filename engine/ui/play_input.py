"""Turns a widget's keys and mouse into the player's controls, while it is active."""

import contextlib
import time
from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from engine.match.controls import DEGREES_PER_PIXEL, Controls
from engine.ui.pointer import PointerLock
from engine.ui.preferences import MOVING, Preferences, stored_preferences
from engine.ui.raw_mouse import RawMouse

_NAMES: dict[int, str] = {
    Qt.Key.Key_Shift: "Shift",
    Qt.Key.Key_Control: "Ctrl",
    Qt.Key.Key_Alt: "Alt",
    Qt.Key.Key_Backtab: "Tab",
}
_DIGIT_ROW = range(10, 20)
"""X's codes for 1 to 0, which give other symbols while Shift is held for chi."""
_PRESSES = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_RAW_SECONDS = 0.5
"""For so long after the mouse has reported for itself, the pointer's travel is the same movement again."""


def name_of(event: QKeyEvent | QMouseEvent) -> str:
    if isinstance(event, QMouseEvent):
        return f"Mouse {event.button().value.bit_length()}"
    if event.nativeScanCode() in _DIGIT_ROW:
        return str((event.nativeScanCode() - _DIGIT_ROW.start + 1) % 10)
    return _NAMES.get(event.key()) or QKeySequence(event.key()).toString()


class PlayInput(QObject):
    escaped = Signal()
    pressed = Signal(str, str)
    """A key that does not work the controls, and its action or ""."""
    released = Signal(str)
    scrolled = Signal(int)

    def __init__(self, widget: QWidget, controls: Controls, worked: Collection[str] = MOVING) -> None:
        super().__init__(widget)
        self._widget, self._controls, self._pointer, self._worked = widget, controls, PointerLock(widget), worked
        self.is_active, self.preferences, self._actions = False, Preferences(), dict[str, str]()
        self._raw: RawMouse | None = None
        self._raw_until = 0.0
        widget.installEventFilter(self)

    @property
    def has_pointer(self) -> bool:
        return self._pointer.held

    def hint(self, escape_does: str) -> str:
        if not self._pointer.held:
            return "Click to take control"
        run, leap, chi, warp = (
            "".join(map(self.preferences.key_of, own))
            for own in (("forward", "left", "back", "right"), ["jump"], ["chi"], ["warp"])
        )
        return f"{run} runs  ·  {leap} leaps  ·  {chi} chi  ·  {warp} warp  ·  Esc {escape_does}"

    def begin(self) -> None:
        self.is_active, self.preferences = True, stored_preferences()
        self._actions, self._controls.degrees_per_pixel = (
            self.preferences.actions(),
            DEGREES_PER_PIXEL * self.preferences.sensitivity,
        )
        self._widget.setFocus()
        self._pointer.hold()
        with contextlib.suppress(OSError):
            self._raw = self._raw or RawMouse(self._move_raw)

    def end(self) -> None:
        self.is_active = False
        self._let_go()

    def _let_go(self) -> None:
        self._controls.release()
        self._pointer.let_go()
        self.released.emit("")
        if self._raw:
            self._raw.close()
            self._raw = None

    def _look(self, right: float, down: float) -> None:
        self._controls.look(right, -down if self.preferences.inverts else down)

    def _move_raw(self, right: float, down: float) -> None:
        self._raw_until = time.monotonic() + _RAW_SECONDS
        self._look(right, down)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if not self.is_active:
            return False
        if kind == QEvent.Type.FocusOut:
            self._let_go()
        elif kind == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(not Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F12)  # Only those reach the editor.
        elif kind == QEvent.Type.MouseButtonPress and not self._pointer.held:
            self.begin()
        elif kind == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._follow_pointer(event)
        elif isinstance(event, QMouseEvent) or (isinstance(event, QKeyEvent) and not event.isAutoRepeat()):
            self._work(name_of(event), kind in _PRESSES)
        elif isinstance(event, QWheelEvent) and event.angleDelta().y():
            self.scrolled.emit(-1 if event.angleDelta().y() > 0 else 1)
        return isinstance(event, QMouseEvent | QKeyEvent | QWheelEvent)

    def _follow_pointer(self, event: QMouseEvent) -> None:
        if self._pointer.held:
            travel = self._pointer.travel(event.globalPosition().toPoint())
            if self._raw:
                self._raw.read()
            if time.monotonic() > self._raw_until:
                self._look(*travel)

    def _work(self, key: str, is_down: bool) -> None:
        action = self._actions.get(key, "")
        if key == "Esc" and is_down:
            self.escaped.emit()
        elif action in self._worked:
            (self._controls.press if is_down else self._controls.release)(action)
        elif is_down:
            self.pressed.emit(key, action)
        elif action:
            self.released.emit(action)
