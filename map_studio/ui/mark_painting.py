"""Paints a view's marks."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.render.sketch import Colour
from library.ui.text import printable
from map_studio.marks import PLAIN, Fill, Knobs, Label, Lines, Mark

_SHADE = QColor(16, 18, 24, 205)


def _paint_labels(painter: QPainter, labels: Iterable[Label], area: QRect) -> None:
    """One that would cover another goes above it."""
    taken: list[QRect] = []
    for pixel, colour, text in labels:
        plate = painter.fontMetrics().boundingRect(printable(text)).adjusted(-5, -1, 5, 1)
        plate.moveCenter(QPointF(*pixel).toPoint())
        plate.moveLeft(max(min(plate.left(), area.right() - plate.width()), 0))
        while any(plate.intersects(other) for other in taken):
            plate.translate(0, -4)
        taken.append(plate)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_SHADE)
        painter.drawRoundedRect(plate, 4, 4)
        painter.setPen(QColor(*colour).lighter(120))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, printable(text))


def paint_marks(painter: QPainter, marks: list[Mark], area: QRect) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for mark in marks:
        colour = QColor(*mark.colour)
        if isinstance(mark, Lines):
            lines = [QLineF(*ends) for ends in mark.pixels.reshape(-1, 4).tolist()]
            for pen in (QPen(QColor(16, 18, 24, colour.alpha() // 2), mark.width + 1.6), QPen(colour, mark.width)):
                painter.setPen(pen)
                painter.drawLines(lines)
        elif isinstance(mark, Fill):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawPolygon([QPointF(*pixel) for pixel in mark.pixels.tolist()])
        elif isinstance(mark, Knobs):
            painter.setPen(_SHADE)
            painter.setBrush(colour)
            corners, side = (mark.pixels - mark.radius).round() + 0.5, 2 * mark.radius
            painter.drawRects([QRectF(x, y, side, side) for x, y in corners.tolist()])
    _paint_labels(painter, (mark for mark in marks if isinstance(mark, Label)), area)


def paint_legend(painter: QPainter, legend: Sequence[tuple[str, Colour]], area: QRect) -> None:
    """In the top right corner."""
    if not legend:
        return
    metrics = painter.fontMetrics()
    width, row = max(metrics.horizontalAdvance(text) for text, _ in legend) + 42, metrics.height() + 3
    plate = QRect(area.right() - width - 10, area.top() + 10, width, row * len(legend) + 12)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_SHADE)
    painter.drawRoundedRect(plate, 5, 5)
    for index, (text, colour) in enumerate(legend):
        line = QRect(plate.left() + 30, plate.top() + 6 + index * row, width, row)
        painter.setPen(QColor(255, 255, 255, colour[3] // 3))
        painter.setBrush(QColor(*colour))
        painter.drawRect(plate.left() + 10, line.center().y() - 5, 12, 12)
        painter.setPen(QColor(*PLAIN))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, text)
