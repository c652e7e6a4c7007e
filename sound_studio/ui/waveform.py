"""The take in hand, with its handles."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QWidget

from engine.audio.bank import RATE
from engine.audio.events import event_of
from engine.ui.theme import ACCENT, DIM, SEVERITY_COLOURS, TEXT
from library.documents.sounds import Take
from library.sounds.rendering import envelope
from library.ui.actions import reporting
from library.ui.text import printable
from sound_studio import edits
from sound_studio.desk import Desk
from sound_studio.handles import Handle, dragged, handles_of
from sound_studio.pictures import Outline
from sound_studio.ui.wave_painting import Span, paint_ruler, paint_spectrogram, paint_wave, time_text

A_COLOUR, B_COLOUR = "#b9a0e8", "#63b3f5"
_COLOURS = {"fade": SEVERITY_COLOURS["warning"], "loop": "#6fd39a"}
_RULER, _MARGIN, _GRIP = 24, 18, 8
_SNAP_PIXELS, _LONGEST_SNAP = 6, RATE // 50
_CLOSEST = 1 / 24
"""Frames to a pixel."""
_HINT = (
    "Click plays from there  ·  the wheel zooms  ·  middle-drag or Shift+wheel scrolls  ·  Space plays  ·  B compares"
)


class Waveform(QWidget):
    hinted = Signal(str)
    scrolled = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(200, 140)
        self._desk, self.spectrogram, self.snaps = desk, False, True
        self._zoomed: dict[str, Span] = {}
        """By source. One that is not here is shown whole."""
        self._hovered: Handle | None = None
        self._draft: Take | None = None
        self._grip, self._panned_from = 0.0, 0.0
        self._picture: tuple[object, QPixmap] = None, QPixmap()
        self._ticker = QTimer(self, interval=16)
        self._ticker.timeout.connect(self.update)
        desk.listeners.append(self.update)

    @property
    def take(self) -> Take | None:
        return self._draft or self._desk.shown

    @property
    def whole(self) -> Span:
        scale = max((self.take.frames if self.take else RATE) / max(self.width() - 2 * _MARGIN, 1), _CLOSEST)
        return Span(-_MARGIN * scale, scale)

    @property
    def span(self) -> Span:
        return self._zoomed.get(self.take.source if self.take else "", self.whole)

    def show_span(self, first: float, frames_per_pixel: float) -> None:
        if take := self.take:
            scale = max(frames_per_pixel, _CLOSEST)
            first = max(min(first, take.frames - (self.width() - _MARGIN) * scale), -_MARGIN * scale)
            self._zoomed = {take.source: Span(first, scale)} if scale < self.whole.frames_per_pixel else {}
            self.scrolled.emit()
            self.update()

    def zoom(self, factor: float, x: float | None = None) -> None:
        x, scale = self.width() / 2 if x is None else x, max(self.span.frames_per_pixel / factor, _CLOSEST)
        self.show_span(self.span.frame_at(x) - x * scale, scale)

    def grips(self) -> dict[Handle, QPointF]:
        """Each kind has a height of its own, so that two at one frame can be told apart."""
        if (take := self.take) is None or self._desk.on_a:
            return {}
        heights = {"loop": _RULER / 2, "fade": _RULER + 12}
        return {
            handle: QPointF(self.span.x_of(frame), heights.get(handle[:4], self.height() - 22))
            for handle, frame in handles_of(take, event_of(self._desk.cue_name).loops).items()
        }

    def _handle_at(self, place: QPointF) -> Handle | None:
        """The trim is a line, which can be held anywhere."""
        distances = {
            handle: abs(grip.x() - place.x())
            + (_GRIP / 2 if handle in ("start", "end") else abs(grip.y() - place.y()) / 4)
            for handle, grip in self.grips().items()
            if abs(grip.x() - place.x()) <= _GRIP
            and (handle in ("start", "end") or abs(grip.y() - place.y()) <= 1.5 * _GRIP)
        }
        return min(distances, key=lambda handle: distances[handle], default=None)

    def paintEvent(self, event: QPaintEvent) -> None:
        take, outline, playhead = self.take, self._desk.outline(), self._desk.playhead
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if take is None or not isinstance(outline, Outline):
                text = outline if isinstance(outline, str) else "Reading…" if take else self._when_empty()
                painter.setPen(QColor(DIM))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, printable(text))
                return
            painter.drawPixmap(0, 0, self._picture_of(take, outline))
            self._paint_edits(painter, take)
            if playhead is not None:
                painter.setPen(QPen(QColor("white"), 1))
                painter.drawLine(QLineF(self.span.x_of(playhead), 0, self.span.x_of(playhead), self.height()))
        self._ticker.stop() if playhead is None else self._ticker.start()

    def _when_empty(self) -> str:
        return (
            "Nothing is published for this cue." if self._desk.on_a else "This cue has no take. Drop sound files here."
        )

    def _picture_of(self, take: Take, outline: Outline) -> QPixmap:
        key = (take, outline, self.span, self.size(), self.spectrogram, self._desk.on_a)
        if key != self._picture[0]:
            picture, area = QPixmap(self.size() * self.devicePixelRatio()), self.rect().adjusted(0, _RULER, 0, 0)
            picture.setDevicePixelRatio(self.devicePixelRatio())
            picture.fill(self.palette().base().color())
            with QPainter(picture) as painter:
                painter.fillRect(0, 0, self.width(), _RULER, self.palette().window())
                paint_ruler(painter, QRect(0, 0, self.width(), _RULER), self.span)
                if self.spectrogram:
                    paint_spectrogram(painter, area, self.span, take, outline)
                else:
                    paint_wave(
                        painter, area, self.span, take, outline, QColor(A_COLOUR if self._desk.on_a else B_COLOUR)
                    )
            self._picture = key, picture
        return self._picture[1]

    def _paint_edits(self, painter: QPainter, take: Take) -> None:
        span, grips, bottom = self.span, self.grips(), self.height()
        for left, right in ((0.0, span.x_of(take.start)), (span.x_of(take.stop), float(self.width()))):
            painter.fillRect(QRectF(left, _RULER, max(right - left, 0), bottom), QColor(16, 17, 22, 185))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(_COLOURS["fade"]), 1.5))
        for first, length in ((take.start, take.fade_in), (take.stop - take.fade_out, take.fade_out)):
            low, high = max(first, span.first), min(first + length, span.frame_at(self.width()))
            frames = np.linspace(low, high, 48 if high > low else 0)
            heights = bottom - (bottom - _RULER - 12) * envelope(take, frames)
            painter.drawPolyline([QPointF(span.x_of(frame), y) for frame, y in zip(frames.tolist(), heights.tolist())])
        if "loop start" in grips:
            band = QRectF(QPointF(grips["loop start"].x(), 0), QPointF(grips["loop end"].x(), _RULER))
            painter.fillRect(band, QColor(111, 211, 154, 50))
        for handle, grip in grips.items():
            colour = QColor("white" if handle == self._hovered else _COLOURS.get(handle[:4], TEXT))
            painter.setPen(QPen(colour, 1))
            painter.setBrush(QColor(ACCENT) if handle == self._hovered else colour)
            if handle.startswith("fade"):
                painter.drawEllipse(grip, 5, 5)
            else:
                painter.drawLine(QLineF(grip.x(), _RULER, grip.x(), bottom))
                painter.drawRoundedRect(QRectF(grip.x() - 4, grip.y() - 11, 8, 22), 2, 2)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if turn.x() or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.show_span(self.span.frame_at(-(turn.x() or turn.y())), self.span.frames_per_pixel)
        else:
            self.zoom(1.4 ** (turn.y() / 120), event.position().x())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._panned_from, take = event.position().x(), self.take
        if event.button() != Qt.MouseButton.LeftButton or take is None:
            return
        self._hovered = self._handle_at(event.position())
        if self._hovered:
            self._draft, self._grip = take, self.grips()[self._hovered].x() - event.position().x()
        else:
            self._desk.play((self.span.frame_at(event.position().x()) - take.start) / RATE / 2 ** (take.pitch / 12))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, take = event.position().x(), self._desk.take
        if event.buttons() & Qt.MouseButton.MiddleButton:
            self.show_span(self.span.frame_at(self._panned_from - x), self.span.frames_per_pixel)
            self._panned_from = x
        elif self._draft and self._hovered and take:
            snaps = self.snaps != bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            self._draft = dragged(take, self._hovered, self._frame_near(x + self._grip, self._hovered, snaps))
        elif not event.buttons():
            self._hovered = self._handle_at(event.position())
        self.setCursor(Qt.CursorShape.SizeHorCursor if self._hovered else Qt.CursorShape.ArrowCursor)
        self.hinted.emit(self._hint())
        self.update()

    def _frame_near(self, x: float, handle: Handle, snaps: bool) -> int:
        """A loop's ends snap to rising crossings, so that they meet going the same way."""
        frame, outline = round(self.span.frame_at(x)), self._desk.outline()
        if not (snaps and isinstance(outline, Outline) and 0 < frame < len(outline.samples)):
            return frame
        reach = min(max(round(_SNAP_PIXELS * self.span.frames_per_pixel), 1), _LONGEST_SNAP)
        return outline.nearest_crossing(frame, reach, rising=handle.startswith("loop"))

    def _hint(self) -> str:
        if not (self.take and self._hovered and (frame := handles_of(self.take, True).get(self._hovered)) is not None):
            return _HINT
        snapping = f"Ctrl {'frees it from' if self.snaps else 'snaps it to'} zero crossings"
        return f"The {self._hovered}: frame {frame:,}, {time_text(frame)}  ·  {snapping}  ·  Esc cancels"

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (draft := self._draft):
            self._draft, desk = None, self._desk
            changed = edits.replace_take(desk.open.sounds, desk.place, [draft])
            reporting(self, desk.open.edit)(f"Move the {self._hovered} of {draft.name}", changed)
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = self._hovered if self._draft else None
        self.hinted.emit(self._hint())
        self.update()

    def showEvent(self, event: QEvent) -> None:
        self.hinted.emit(_HINT)

    def event(self, event: QEvent) -> bool:
        """No shortcut may change the take under a drag."""
        if event.type() == QEvent.Type.ShortcutOverride and self._draft:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._draft = None
            self.update()
