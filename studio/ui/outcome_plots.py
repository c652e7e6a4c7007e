"""Plots what some matches came to."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from engine.match.outcomes import Outcomes, likely_share
from engine.render.figures import TEAM_COLOURS
from engine.ui.theme import ACCENT, DIM, TEXT

_ROW, _LABELS = 21, 96


class Bar(NamedTuple):
    label: str
    text: str
    share: float = 0.0
    likely: tuple[float, float] | None = None
    colour: QColor = QColor(ACCENT)
    ticks: tuple[float, ...] = ()


def _share_bar(label: str, count: int, total: int, colour: QColor = Bar._field_defaults["colour"]) -> Bar:
    low, high = likely_share(count, total)
    text = f"{count:,} of {total:,}, likely {low:.0%} to {high:.0%}" if total else "none yet"
    return Bar(label, text, count / max(total, 1), (low, high) if total else None, colour)


def bars_of(outcomes: Outcomes, unused: float | None) -> list[Bar]:
    bars, rounds, contacts = [], sum(outcomes.rounds.values()), np.array(outcomes.first_contacts)
    for team in ("red", "blue") if outcomes.mode in ("ctf", "demolition", "shogun") else ():
        bars.append(
            _share_bar(f"{team.capitalize()} wins", outcomes.rounds.get(team, 0), rounds, QColor(*TEAM_COLOURS[team]))
        )
    if len(contacts):
        text = f"{np.median(contacts):.1f} s, from {contacts.min():.1f} to {contacts.max():.1f}"
        bars.append(Bar("First contact", text, ticks=tuple(contacts / max(contacts.max(), 0.1))))
    else:
        bars.append(Bar("First contact", "none yet"))
    bars.append(_share_bar("Spawn kills", outcomes.spawn_kills, outcomes.kills))
    return [*bars, Bar("Unused floor", "…" if unused is None else f"{unused:.0%}", unused or 0.0)]


class OutcomePlots(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: list[Bar] = []
        self.setToolTip("A line across a bar is its 95% interval. Each tick is one round's first contact.")

    def show_bars(self, bars: list[Bar]) -> None:
        self.bars = bars
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(330, 5 * _ROW)

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            words = max((painter.fontMetrics().horizontalAdvance(bar.text) for bar in self.bars), default=0) + 10
            for row, bar in enumerate(self.bars):
                track = QRectF(_LABELS, row * _ROW + 5, max(self.width() - _LABELS - words, 30), _ROW - 10)
                painter.fillRect(track, QColor(255, 255, 255, 18))
                painter.fillRect(track.adjusted(0, 0, -track.width() * (1 - bar.share), 0), bar.colour)
                painter.setPen(QPen(QColor(TEXT), 1))
                marks = [track.left() + track.width() * own for own in bar.likely or bar.ticks]
                painter.drawLines([QLineF(x, track.top(), x, track.bottom()) for x in marks])
                if bar.likely:
                    painter.drawLine(QLineF(marks[0], track.center().y(), marks[1], track.center().y()))
                painter.drawText(QRectF(track.right() + 8, row * _ROW, words, _ROW), middle, bar.text)
                painter.setPen(QColor(DIM))
                painter.drawText(QRectF(0, row * _ROW, _LABELS, _ROW), middle, bar.label)
