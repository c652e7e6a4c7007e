"""One of Map Studio's views. It passes input to the tools, and the 3D one is where walk mode happens."""

import textwrap
import time
from itertools import chain

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QCursor,
    QEnterEvent,
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QSinglePointEvent,
    QWheelEvent,
)

from compiler.background import Background
from engine.errors import StudioError
from engine.match.controls import Controls
from engine.net.clock import StepClock
from engine.render.camera import Size
from engine.render.frame import Frame
from engine.ui.hud import paint_hud
from engine.ui.play_input import PlayInput
from engine.ui.pointer import PointerLock
from engine.ui.theme import ACCENT
from engine.ui.viewport import Viewport, paint_label
from library.ui.stage import Guest
from map_studio import edits
from map_studio.marks import PLAIN, Canvas
from map_studio.tools.gesture import Button, Pointer
from map_studio.tools.mouse import Mouse
from map_studio.tools.viewing import Flight, zoom
from map_studio.ui.mark_painting import paint_legend, paint_marks
from map_studio.walk import Walk
from map_studio.workspace import Workspace

_BUTTONS: dict[Qt.MouseButton, Button] = {
    Qt.MouseButton.LeftButton: "left",
    Qt.MouseButton.MiddleButton: "middle",
    Qt.MouseButton.RightButton: "right",
}
_WITH_LEGENDS = ("reach", "heat", "comparison")
_NOTE, _NOTE_LETTERS = (255, 200, 90, 255), 48
_MODIFIER_KEYS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt)


def _pointer_at(place: QPointF, held: Qt.KeyboardModifier) -> Pointer:
    modifier = Qt.KeyboardModifier
    return Pointer(
        (place.x(), place.y()),
        *(own in held for own in (modifier.AltModifier, modifier.ControlModifier, modifier.ShiftModifier)),
    )


def _pointer(event: QSinglePointEvent) -> Pointer:
    return _pointer_at(event.position(), event.modifiers())


class MapView(Viewport):
    hinted = Signal(str)
    told = Signal(str)
    walk_asked = Signal()
    mode_changed = Signal()
    entered = Signal()
    camera_moved = Signal()
    tool_changed = Signal()
    """What the tool shows has changed, though the document has not."""
    marks_changed = Signal()

    def __init__(self, workspace: Workspace, background: Background, title: str = "") -> None:
        super().__init__()
        self._title, self._fly_keys = title, dict[int, str]()
        self.workspace, self._background = workspace, background
        self._mouse, self._flight, self._lock = Mouse(workspace), Flight(workspace), PointerLock(self)
        self._controls, self._clock, self._flown = Controls(), StepClock(), 0.0
        self._play_input = PlayInput(self, self._controls)
        self._play_input.escaped.connect(self.stop_walking)
        self._play_input.pressed.connect(self._pressed_while_walking)
        self.walk: Walk | None = None
        self.guest: Guest | None = None
        self._wants_to_walk, self._double_clicked, self._showing = False, False, object()
        self._ticker = QTimer(self, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._ticker.timeout.connect(self._tick)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._last_place = QPoint()
        self._repeater = QTimer(self, interval=20)
        self._repeater.timeout.connect(self._repeat)
        self.camera_moved.connect(self.invalidate)
        self.mode_changed.connect(self.update_hint)
        workspace.map.listeners.append(self._map_changed)
        background.listeners.append(self._results_changed)

    @property
    def pointer_pixel(self) -> tuple[float, float]:
        """Where the pointer is or, if it is outside the view, the middle."""
        place = self.mapFromGlobal(QCursor.pos())
        is_here = self.underMouse() or place == self._last_place  # The palette takes the pointer without moving it.
        place = place if self.rect().contains(place) and is_here else self.rect().center()
        return place.x(), place.y()

    def fly_with(self, direction: str, keys: tuple[str, ...]) -> None:
        others = {key: own for key, own in self._fly_keys.items() if own != direction}
        self._fly_keys = others | {QKeySequence(own)[0].key(): direction for own in keys}  # type: ignore[index]
        names = {own: QKeySequence(key).toString() for key, own in self._fly_keys.items()}
        self.workspace.scene.fly_keys = "".join(
            names.get(own, "") for own in ("forward", "left", "back", "right", "up", "down")
        )

    def compose(self, size: Size) -> Frame:
        if self.walk:
            return self.walk.view.frame(self.walk.player, size, self._play_input.preferences.field_of_view)
        if self.guest:
            return self.guest.frame(self.workspace.camera, size)
        overlays = self._background.overlays
        if self.workspace.is_flat:
            return self.workspace.frame(
                size, [own for name in _WITH_LEGENDS if name in overlays for own in overlays[name].sketches[:1]]
            )
        return self.workspace.frame(size, chain.from_iterable(picture.sketches for picture in overlays.values()))

    def decorate(self, painter: QPainter) -> None:
        if self.walk:
            player, seconds = self.walk.player, self.walk.recorded_seconds
            hint = self._play_input.hint("returns  ·  R records a run")
            hint = hint if seconds is None else f"Recording {seconds:.1f} s  ·  R keeps the run  ·  Esc drops it"
            paint_hud(painter, self.rect(), player.pose.state, player.controller.profile, hint)
        elif self.guest:
            self.guest.paint(painter, self.rect())
        else:
            self._decorate_editing(painter)

    def _decorate_editing(self, painter: QPainter) -> None:
        if self._mouse.gesture and (corners := self._mouse.gesture.rectangle):
            painter.setPen(QColor(ACCENT))
            painter.setBrush(QColor(63, 143, 217, 50))
            painter.drawRect(QRectF(QPointF(*corners[0]), QPointF(*corners[1])))
        if self.shown and self._background.preview:
            canvas = Canvas(self.shown.camera, self.view_size)
            self._mouse.draw(canvas)
            reach = None if self.workspace.is_flat else self._background.overlays.get("reach")
            if reach and reach.origin:
                canvas.knobs(reach.origin, PLAIN, 5)
                canvas.label(reach.origin, "Reach from here", lift=18)
            for place, text in self.workspace.scene.notes:
                canvas.knobs(place, _NOTE, 5)
                canvas.label(place, textwrap.shorten(text, _NOTE_LETTERS, placeholder="…"), _NOTE, 18)
            paint_marks(painter, canvas.marks, self.rect())
            pictures = () if self.workspace.is_flat else map(self._background.overlays.get, _WITH_LEGENDS)
            paint_legend(painter, [entry for own in pictures if own for entry in own.legend], self.rect())
        if self._title:
            paint_label(painter, self.rect().adjusted(14, 10, 0, 0), Qt.AlignmentFlag.AlignTop, self._title, 3)

    def update_hint(self) -> None:
        self.hinted.emit(
            "Walking  ·  Esc returns to the editor" if self.walk else self._hint(Pointer(self.pointer_pixel))
        )

    def _hint(self, pointer: Pointer) -> str:
        if self.guest and not self._mouse.gesture:
            return self.guest.hint(self.workspace.camera, self.view_size, pointer.pixel)
        return self._mouse.hint(pointer)

    def start_walking(self) -> None:
        """At once or, if an edit is still being compiled, as soon as it is."""
        if not self._background.can_move:
            self.told.emit("Walking needs the kernels, which are still being compiled.")
            return
        self.cancel_drag()
        self._wants_to_walk = True
        self.walk_asked.emit()
        self._results_changed()

    def stop_walking(self) -> None:
        self._wants_to_walk = False
        if self.walk:
            self.walk, self.continuous = None, False
            self._play_input.end()
            self.mode_changed.emit()
            self.invalidate()

    def _pressed_while_walking(self, key: str, action: str) -> None:
        if key != "R" or not self.walk:
            return
        if self.walk.recorded_seconds is None:
            self.walk.start_recording()
        elif run := self.walk.finish_recording():
            self.workspace.map.edit("Record run", *edits.add(self.workspace.map.document, run))

    def cancel_drag(self) -> bool:
        self._lock.let_go()
        self._flight.held.clear()
        if cancelled := self._mouse.cancel():
            self.tool_changed.emit()
        return cancelled

    def _map_changed(self) -> None:
        self.stop_walking()
        self.invalidate()

    def _results_changed(self) -> None:
        background = self._background
        if self._wants_to_walk and background.preview_is_current and background.preview:
            self._wants_to_walk = False
            try:
                self.walk = Walk(background.preview, self.workspace.camera, self._controls)
            except StudioError as error:
                self.told.emit(str(error))
                self.mode_changed.emit()
                return
            self._clock, self.continuous = StepClock(), True
            self._play_input.begin()
            self._ticker.start()
            self.mode_changed.emit()
        if self.walk and background.preview:
            self.walk.view.scenery = background.preview.scenery
        if (showing := (background.preview, background.overlays, self.walk)) != self._showing:
            self._showing = showing
            self.invalidate()

    def _tick(self) -> None:
        now = time.monotonic()
        if self.walk:
            for _ in range(self._clock.due()):
                self.walk.step()
        elif self._flight.held:
            self._flight.advance(min(now - self._flown, 0.1))
            if not self._mouse.gesture:
                self._mouse.move(None)  # A highlight that jumps from wall to wall would only distract.
            self.invalidate()
        else:
            self._ticker.stop()
        self._flown = now

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.workspace.size = self.view_size
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if self.guest and event.button() == Qt.MouseButton.LeftButton:
            self.guest.press(self.workspace.camera, self.view_size, _pointer(event).pixel)
        elif event.button() in _BUTTONS and self._background.preview:
            self._mouse.press(_BUTTONS[event.button()], _pointer(event))
            if self._mouse.gesture and self._mouse.gesture.holds_pointer:
                self._lock.hold()
            elif self._mouse.gesture and self._mouse.gesture.repeats:
                self._last_place = event.position().toPoint()
                self._repeater.start()

    def _repeat(self) -> None:
        if self._mouse.gesture and self._mouse.gesture.repeats:
            self._follow(_pointer_at(QPointF(self._last_place), QGuiApplication.queryKeyboardModifiers()))
        else:
            self._repeater.stop()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self._double_clicked = event.button() == Qt.MouseButton.LeftButton and not self.guest

    def enterEvent(self, event: QEnterEvent) -> None:
        self.entered.emit()

    def leaveEvent(self, event: QEvent) -> None:
        if not self._mouse.gesture:
            self._mouse.move(None)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lock.held and self._mouse.gesture:
            self._mouse.gesture.turn(*self._lock.travel(event.globalPosition().toPoint()))
            self.camera_moved.emit()
            self.hinted.emit(self._mouse.gesture.status)
        elif self.guest and Qt.MouseButton.LeftButton in event.buttons():
            self.guest.drag(self.view_size, _pointer(event).pixel)
        elif self._background.preview:
            self._last_place = event.position().toPoint()
            self._follow(_pointer(event))

    def _follow(self, pointer: Pointer) -> None:
        scene = self.workspace.scene
        camera, plane, ghost, hover = self.workspace.camera, scene.clip_plane, scene.ghost, self._mouse.hover
        self._mouse.move(pointer)
        if camera != self.workspace.camera:
            self.camera_moved.emit()
        elif plane is not scene.clip_plane or ghost is not scene.ghost:
            self.tool_changed.emit()
        elif self._mouse.gesture:
            self.marks_changed.emit()
        elif hover != self._mouse.hover:
            self.update()
        self.hinted.emit(self._hint(pointer))

    def _modifiers_changed(self) -> None:
        if self.underMouse() and not self._mouse.gesture and self._background.preview:
            self._follow(_pointer_at(QPointF(*self.pointer_pixel), QGuiApplication.queryKeyboardModifiers()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        twice, self._double_clicked = self._double_clicked and not self._mouse.gesture, False
        try:
            if event.button() in _BUTTONS:
                self._mouse.release(_BUTTONS[event.button()], clicks=not twice)
            if twice:
                self._mouse.double_click(_pointer(event))
        except StudioError as error:
            self.workspace.map.show_draft(None)
            self.told.emit(f"Not changed: {error}.")
        if not self._mouse.gesture:
            self._lock.let_go()
            self.marks_changed.emit()
        self.hinted.emit(self._hint(_pointer(event)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = (event.angleDelta().y() or event.angleDelta().x()) / 120
        if self._lock.held:
            self._flight.change_speed(notches)
            self.hinted.emit(f"Flying at {self._flight.speed:.3g} m/s")
        elif self.workspace.scene.tool == "terrain" and _pointer(event).ctrl:
            self.workspace.scene.resize_brush(notches)
            self.marks_changed.emit()
        elif not self._mouse.gesture:
            zoom(self.workspace, _pointer(event), notches)
            self.camera_moved.emit()

    def event(self, event: QEvent) -> bool:
        # No action may change the document under a drag, and Esc belongs to the drag.
        if event.type() == QEvent.Type.ShortcutOverride and self._mouse.gesture and not self._lock.held:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._flight.hurried = event.key() == Qt.Key.Key_Shift or Qt.KeyboardModifier.ShiftModifier in event.modifiers()
        if event.key() == Qt.Key.Key_Escape:
            self.cancel_drag()
        elif event.key() in _MODIFIER_KEYS:
            self._modifiers_changed()
        elif (
            event.key() in self._fly_keys
            and not self.workspace.is_flat
            and Qt.KeyboardModifier.ControlModifier not in event.modifiers()
            and not self._flight.held >= {self._fly_keys[event.key()]}
        ):
            self._flight.held.add(self._fly_keys[event.key()])
            if not self._ticker.isActive():
                self._flown = time.monotonic()
                self._ticker.start()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MODIFIER_KEYS:
            self._flight.hurried &= event.key() != Qt.Key.Key_Shift
            self._modifiers_changed()
        elif not event.isAutoRepeat():
            self._flight.held.discard(self._fly_keys.get(event.key(), ""))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.cancel_drag()
