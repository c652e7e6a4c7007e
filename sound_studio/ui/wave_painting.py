"""Paints a stretch of a take: its wave or its spectrogram, and a ruler."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from compiler.banks import NOTICED_LOWERING
from engine.arrays import Array
from engine.audio.bank import RATE
from engine.audio.mixer import amplitude
from engine.ui.theme import DIM, SEVERITY_COLOURS
from library.documents.sounds import Take
from library.sounds.rendering import envelope
from library.sounds.signals import butterworth
from sound_studio.pictures import LOWEST_HERTZ, Outline, row_hertz

_RANGE_DECIBELS = 90
_HEAT = [(12, 12, 20), (45, 20, 100), (150, 40, 110), (235, 110, 50), (252, 210, 90), (255, 255, 230)]
_HEAT_TABLE = [
    QColor(*(round(np.interp(level, np.linspace(0, 255, len(_HEAT)), channel)) for channel in zip(*_HEAT))).rgb()
    for level in range(256)
]
_FAINT = QColor(255, 255, 255, 22)


class Span(NamedTuple):
    """The frames that are in view."""

    first: float
    frames_per_pixel: float

    def x_of(self, frame: float) -> float:
        return min(max((frame - self.first) / self.frames_per_pixel, -1e5), 1e5)

    def frame_at(self, x: float) -> float:
        return self.first + x * self.frames_per_pixel

    def edges(self, width: int, frames: int) -> tuple[int, Array]:
        """The first column that has sound in it, and the frames that bound all such columns."""
        left, right = max(math.ceil(self.x_of(0)), 0), min(math.ceil(self.x_of(frames)), width)
        return left, self.first + np.arange(left, max(right, left + 1) + 1) * self.frames_per_pixel


def _gains(take: Take, frames: Array) -> Array:
    """What is trimmed away is shown unfaded."""
    is_kept = (frames >= take.start) & (frames < take.stop)
    return np.asarray(np.where(is_kept, envelope(take, frames), 1) * amplitude(take.gain))


def paint_wave(painter: QPainter, area: QRect, span: Span, take: Take, outline: Outline, colour: QColor) -> None:
    middle, half = area.center().y(), area.height() / 2 - 2
    for decibels in (0, -6, -12):
        painter.setPen(_FAINT)
        for y in (middle - half * amplitude(decibels), middle + half * amplitude(decibels)):
            painter.drawLine(QLineF(0, y, area.width(), y))
        painter.setPen(QColor(DIM))
        painter.drawText(QPointF(area.width() - 70, middle + half * amplitude(decibels) - 3), f"{decibels} dB")
    left, edges = span.edges(area.width(), take.frames)
    if span.frames_per_pixel < 1:
        frames = np.arange(max(int(edges[0]) - 1, 0), min(int(edges[-1]) + 2, take.frames))
        heights = middle - half * (outline.samples[frames] * _gains(take, frames)).clip(-1, 1)
        points = [QPointF(span.x_of(frame), y) for frame, y in zip(frames.tolist(), heights.tolist())]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour, 1))
        painter.drawPolyline(points)
        painter.setPen(QPen(colour, 4))
        painter.drawPoints(points if span.frames_per_pixel < 1 / 6 else [])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        return
    lows, highs = (own * _gains(take, edges[:-1]) for own in outline.extremes(edges))
    lows[1:], highs[1:] = np.minimum(lows[1:], highs[:-1]), np.maximum(highs[1:], lows[:-1])  # No gaps on a slope.
    is_over = np.maximum(highs, -lows) > amplitude(NOTICED_LOWERING)
    columns = np.stack([np.arange(len(lows)) + left, *(middle - half * own.clip(-1, 1) for own in (highs, lows))], 1)
    for chosen, pen in ((~is_over, colour), (is_over, QColor(SEVERITY_COLOURS["error"]))):
        painter.setPen(pen)
        painter.drawLines([QLineF(x, top, x, bottom + 0.5) for x, top, bottom in columns[chosen].tolist()])


def paint_spectrogram(painter: QPainter, area: QRect, span: Span, take: Take, outline: Outline) -> None:
    left, edges = span.edges(area.width(), take.frames)
    centres, hertz = edges[:-1:2], row_hertz(max(area.height() // 2, 2))
    filters = np.abs(butterworth(take.high_pass, take.low_pass)(hertz)).astype(np.float32)[:, None]
    heard = outline.spectra(centres, hertz) * filters * _gains(take, centres).astype(np.float32)
    levels = np.ascontiguousarray((1 + np.log10(heard + 1e-9) * (20 / _RANGE_DECIBELS)).clip(0, 1) * 255, np.uint8)
    image = QImage(levels.data, len(centres), len(hertz), len(centres), QImage.Format.Format_Indexed8)
    image.setColorTable(_HEAT_TABLE)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(QRectF(left, area.top(), len(edges) - 1, area.height()), image)
    painter.setPen(QColor(255, 255, 255, 170))
    for mark, label in ((100, "100 Hz"), (1000, "1 kHz"), (10_000, "10 kHz")):
        y = area.top() + area.height() * math.log(RATE / 2 / mark) / math.log(RATE / 2 / LOWEST_HERTZ)
        painter.drawText(QRectF(0, y - 10, area.width() - 4, 20), Qt.AlignmentFlag.AlignRight, label)


def time_text(frames: float, decimals: int = 3) -> str:
    minutes, seconds = divmod(round(frames / RATE, decimals), 60)
    return (
        f"{minutes:.0f}:{seconds:0{decimals + 2 + bool(decimals)}.{decimals}f}"
        if minutes
        else f"{seconds:.{decimals}f} s"
    )


def paint_ruler(painter: QPainter, area: QRect, span: Span) -> None:
    least = 80 * span.frames_per_pixel / RATE
    power = math.floor(math.log10(least))
    step = next(own * 10.0**power for own in (1, 2, 5, 10) if own * 10.0**power >= least) * RATE
    painter.setPen(QColor(DIM))
    for tick in range(max(math.ceil(span.first / step), 0), int(span.frame_at(area.width()) / step) + 1):
        x = span.x_of(tick * step)
        painter.drawLine(QLineF(x, area.bottom() - 5, x, area.bottom()))
        if (
            x + 3 + painter.fontMetrics().horizontalAdvance(text := time_text(tick * step, max(-power, 0)))
            < area.width()
        ):
            painter.drawText(QPointF(x + 3, area.bottom() - 5), text)
