"""Turns a widget's keys and mouse into the player's controls, while it is active."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from engine.movement.controls import Controls
from engine.ui.pointer import PointerLock

_KEYS: dict[int, str] = {
    Qt.Key.Key_W: "forward",
    Qt.Key.Key_S: "back",
    Qt.Key.Key_A: "left",
    Qt.Key.Key_D: "right",
    Qt.Key.Key_Up: "forward",
    Qt.Key.Key_Down: "back",
    Qt.Key.Key_Left: "left",
    Qt.Key.Key_Right: "right",
    Qt.Key.Key_Space: "jump",
    Qt.Key.Key_Shift: "chi",
    Qt.Key.Key_Q: "warp",
}


class PlayInput(QObject):
    escaped = Signal()
    pressed = Signal(int)
    """A key that does not move the player."""

    def __init__(self, widget: QWidget, controls: Controls) -> None:
        super().__init__(widget)
        self._widget, self._controls, self._pointer = widget, controls, PointerLock(widget)
        self._active = False
        widget.installEventFilter(self)

    def hint(self, escape_does: str) -> str:
        if not self._pointer.held:
            return "Click to take control"
        return f"WASD runs  ·  Space leaps  ·  Shift chi  ·  Q warp  ·  Esc {escape_does}"

    def begin(self) -> None:
        self._active = True
        self._widget.setFocus()
        self._pointer.hold()

    def end(self) -> None:
        self._active = False
        self._let_go()

    def _let_go(self) -> None:
        self._controls.release()
        self._pointer.let_go()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if not self._active:
            return False
        if isinstance(event, QKeyEvent):
            return self._key(event)
        if kind == QEvent.Type.FocusOut:
            self._let_go()
        elif kind == QEvent.Type.MouseButtonPress:
            self.begin()
        elif kind == QEvent.Type.MouseMove and isinstance(event, QMouseEvent) and self._pointer.held:
            self._controls.look(*self._pointer.travel(event.globalPosition().toPoint()))
        return isinstance(event, QMouseEvent) or kind == QEvent.Type.Wheel

    def _key(self, event: QKeyEvent) -> bool:
        key, pressed = event.key(), event.type() == QEvent.Type.KeyPress
        if event.type() == QEvent.Type.ShortcutOverride:
            # Only function keys still reach the editor's actions.
            event.setAccepted(not Qt.Key.Key_F1 <= key <= Qt.Key.Key_F12)
        elif key == Qt.Key.Key_Escape and pressed:
            self.escaped.emit()
        elif key in _KEYS and not event.isAutoRepeat():
            (self._controls.press if pressed else self._controls.release)(_KEYS[key])
        elif pressed and not event.isAutoRepeat():
            self.pressed.emit(key)
        return True
