"""A listener from above, who faces up. While the source is held, the cue plays from there."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from engine.arrays import Vec
from engine.audio.bank import Playback
from engine.audio.events import event_of
from engine.audio.mixing import distance_gain
from engine.ui.theme import ACCENT, DIM, SEVERITY_COLOURS, TEXT
from library.sounds.signals import decibels
from sound_studio.desk import Desk

_REACH = 1.15
"""The pad's edge, as a share of the distance at which the cue is silent."""


class DistancePad(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setMinimumHeight(130)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip("Drag the source around the listener to hear the cue from there.")
        self._desk, self._source = desk, QPointF(0.35, -0.35)
        """In radii of the pad. Distance goes as the square of this, which gives room to what is near."""
        self._repeat = QTimer(self, interval=30)
        self._repeat.timeout.connect(lambda: desk.play_cue(self.position))
        desk.listeners.append(self.update)

    @property
    def _playback(self) -> Playback:
        cue = self._desk.open.sounds.get(self._desk.cue_name)
        return cue.playback if cue else Playback()

    @property
    def _radius(self) -> float:
        return min(self.width() / 4, self.height() / 2) - 3

    @property
    def centre(self) -> QPointF:
        return QPointF(self._radius + 3, self.height() / 2)

    @property
    def position(self) -> Vec:
        x, z = (self._source * math.hypot(*self._source.toTuple()) * _REACH * self._playback.far).toTuple()
        return x, 0.0, z

    def paintEvent(self, event: QPaintEvent) -> None:
        own, centre, radius = self._playback, self.centre, self._radius
        distance, graph = math.hypot(*self.position), QRectF(2 * radius + 16, centre.y() - radius, 0, 2 * radius - 20)
        graph.setRight(self.width() - 2)

        def on_graph(metres: float) -> QPointF:
            gain, across = distance_gain(metres, own.near, own.far, own.rolloff), math.sqrt(metres / _REACH / own.far)
            return QPointF(graph.left() + graph.width() * across, graph.bottom() - (graph.height() - 5) * gain)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(graph, self.palette().base())
            rings = (
                (_REACH * own.far, self.palette().base().color()),
                (own.far, QColor(63, 143, 217, 35)),
                (own.near, QColor(63, 143, 217, 110)),
            )
            painter.setPen(Qt.PenStyle.NoPen)
            for metres, colour in rings:
                painter.setBrush(colour)
                painter.drawEllipse(centre, *[radius * math.sqrt(metres / _REACH / own.far)] * 2)
            painter.setBrush(QColor(TEXT))
            painter.drawPolygon([centre + QPointF(*corner) for corner in ((0, -7), (5, 5), (0, 2), (-5, 5))])
            painter.setPen(QPen(QColor(ACCENT), 1.5))
            painter.drawPolyline([on_graph((step / 60) ** 2 * _REACH * own.far) for step in range(61)])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(SEVERITY_COLOURS["warning"]))
            painter.drawEllipse(centre + self._source * radius, 6, 6)
            painter.drawEllipse(on_graph(distance), 3, 3)
            gain = distance_gain(distance, own.near, own.far, own.rolloff)
            painter.setPen(QColor(DIM))
            painter.drawText(
                QPointF(graph.left(), graph.bottom() + 16),
                f"{distance:.1f} m, {f'{decibels(gain):.1f} dB' if gain else 'silent'}",
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._desk.play_cue(self.position)
        self._repeat.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        offset = (event.position() - self.centre) / self._radius
        self._source = offset / max(math.hypot(*offset.toTuple()), 1)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._repeat.stop()
        if event_of(self._desk.cue_name).loops:
            self._desk.stop_cue()
