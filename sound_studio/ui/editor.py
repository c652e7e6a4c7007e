"""The centre of Sound Studio: what is in hand, its waveform, and the meters of A and B."""

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QScrollBar, QVBoxLayout, QWidget

from compiler.banks import NOTICED_LOWERING
from engine.audio.events import event_of
from engine.ui.theme import DIM, SEVERITY_COLOURS, TEXT
from library.sounds.signals import QUIETEST
from library.ui.text import plain_label, printable
from sound_studio.desk import Desk
from sound_studio.ui.wave_painting import time_text
from sound_studio.ui.waveform import A_COLOUR, B_COLOUR, Waveform

_ROW, _FLOOR = 26, -60


class Meters(QWidget):
    """Of each side's clip as the bank has it. A click listens to that side."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.setFixedHeight(2 * _ROW)
        desk.listeners.append(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        desk, middle, column = self._desk, Qt.AlignmentFlag.AlignVCenter, (self.width() - 8) / 3
        sides = (("A", "published", desk.published, A_COLOUR), ("B", "in hand", desk.take, B_COLOUR))
        with QPainter(self) as painter:
            for row, (side, title, take, colour) in enumerate(sides):
                top, is_heard, clip = row * _ROW, desk.on_a == (side == "A"), desk.clip(side)
                if is_heard:
                    painter.fillRect(0, top, self.width(), _ROW, self.palette().button())
                painter.setPen(QColor(colour if is_heard else DIM))
                length = f", {time_text(len(clip.pcm) // 2)}" if clip else ""
                text = printable(f"{side}, {title}: {take.name if take else 'nothing'}{length}")
                text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, round(column * 1.3) - 12)
                painter.drawText(QRectF(8, top, column * 1.3, _ROW), middle, text)
                readings = ((clip.measures.peak, "dB peak"), (clip.measures.loudness, "LUFS")) if clip else ()
                for index, (level, unit) in enumerate(readings):
                    bar = QRectF(8 + column * (1.3 + 0.85 * index), top + 4, column * 0.85 - 6, _ROW - 8)
                    painter.fillRect(bar, self.palette().base())
                    is_over = clip and clip.measures.lowered > NOTICED_LOWERING and not index
                    filled = bar.adjusted(0, 0, -bar.width() * min(max(level / _FLOOR, 0), 1), 0)
                    painter.fillRect(filled, QColor(SEVERITY_COLOURS["error"] if is_over else colour).darker(210))
                    painter.setPen(QColor(TEXT))
                    painter.drawText(
                        bar.adjusted(6, 0, 0, 0), middle, f"{level:z.1f} {unit}" if level > QUIETEST else "silent"
                    )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._desk.on_a = event.position().y() < _ROW
        self._desk.play()


class Editor(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self.waveform, self._scroll = desk, Waveform(desk), QScrollBar(Qt.Orientation.Horizontal)
        self._heading, self.notice = plain_label(), plain_label()
        self._heading.setStyleSheet("padding: 6px 8px")
        self.notice.setStyleSheet(f"padding: 0 8px 6px; color: {SEVERITY_COLOURS['warning']}")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for label in (self._heading, self.notice):
            label.setWordWrap(True)
        for widget in (self._heading, self.notice, self.waveform, self._scroll, Meters(desk)):
            column.addWidget(widget, widget is self.waveform)
        self.setFocusProxy(self.waveform)
        self._scroll.valueChanged.connect(
            lambda first: self.waveform.show_span(first, self.waveform.span.frames_per_pixel)
        )
        self.waveform.scrolled.connect(self._show_scroll)
        desk.listeners.append(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        desk, event = self._desk, event_of(self._desk.cue_name)
        parts = [f"{desk.open.project.root.name}  ›  {desk.cue_name}", event.when]
        self._heading.setText(
            printable("  ·  ".join(parts + ["reserved, and silent in the game"] * (not event.active)))
        )
        no_device, _ = desk.device_notice(), desk.built()
        notices = [
            no_device and f"{no_device}. All else works.",
            desk.failure and f"No bank can be made: {desk.failure}.",
        ]
        self.notice.setText(printable("\n".join(filter(None, notices))))
        self.notice.setVisible(any(notices))
        self._show_scroll()

    def _show_scroll(self) -> None:
        span, take = self.waveform.span, self.waveform.take
        shown = round(self.waveform.width() * span.frames_per_pixel)
        with QSignalBlocker(self._scroll):
            self._scroll.setRange(0, max(take.frames - shown, 0) if take else 0)
            self._scroll.setPageStep(shown)
            self._scroll.setSingleStep(max(shown // 10, 1))
            self._scroll.setValue(round(span.first))
