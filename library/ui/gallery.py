"""A searchable grid of pictures. Only those in view are made, so thousands cost no more than a few."""

import textwrap
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDropEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
)
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from engine.ui.theme import DIM, SEVERITY_COLOURS, TEXT
from library.ui.icons import icon
from library.ui.pictures import Painter, Pictures
from library.ui.text import printable, tooltip

_MARGIN = 4
_CAPTION = 16
_ROOMY_SIDE = 96
"""Under a smaller picture, a name has two lines."""


class Card(NamedTuple):
    name: str
    picture_key: Hashable
    painter: Painter
    details: str = ""
    """Searched, and shown in the tooltip."""
    badge: str = ""


def local_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


class _Cards(QStyledItemDelegate):
    def __init__(self, gallery: "Gallery", side: int) -> None:
        super().__init__(gallery)
        self._gallery, self._side, self._lines = gallery, side, 1 + (side < _ROOMY_SIDE)

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(self._side + 2 * _MARGIN, self._side + 2 * _MARGIN + self._lines * _CAPTION)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        card, area = self._gallery.shown[index.row()], option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, option.palette.highlight())
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(area, option.palette.button())
        square = QRect(area.x() + _MARGIN, area.y() + _MARGIN, self._side, self._side)
        painter.fillRect(square, option.palette.window())
        picture = self._gallery.picture_of(card)
        if isinstance(picture, QPixmap):
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(square, picture)
        elif picture:
            icon("alert", SEVERITY_COLOURS["warning"]).paint(painter, square.adjusted(16, 16, -16, -16))
        metrics, centre = option.fontMetrics, Qt.AlignmentFlag.AlignCenter
        if card.badge:
            plate = QRect(square.x(), square.y(), min(metrics.horizontalAdvance(card.badge) + 8, self._side), _CAPTION)
            painter.fillRect(plate, QColor(SEVERITY_COLOURS["warning"]))
            painter.setPen(QColor(20, 20, 24))
            painter.drawText(plate, centre, card.badge)
        painter.setPen(QColor(TEXT))
        lines, width = [printable(card.name)], area.width() - 2
        if self._lines > 1 and metrics.horizontalAdvance(lines[0]) > width:
            lines = textwrap.wrap(lines[0], (len(lines[0]) + 1) // 2, break_long_words=" " not in lines[0])
            lines[1:] = [" ".join(lines[1:])]
        for number, line in enumerate(lines):
            place = QRect(area.x(), square.bottom() + 2 + number * _CAPTION, area.width(), _CAPTION)
            painter.drawText(place, centre, metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, width))


class _Grid(QListView):
    """A card is carried by our own mouse events and not by QDrag, so that the view can show it in place."""

    def __init__(self, gallery: "Gallery") -> None:
        super().__init__(uniformItemSizes=True, isWrapping=True)
        self.setMouseTracking(True)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._gallery, self._hovered = gallery, ""
        self._pressed: tuple[str, QPoint] | None = None
        self._carrying = False

    def _card_at(self, place: QPoint) -> Card | None:
        index = self.indexAt(place)
        return self._gallery.shown[index.row()] if index.isValid() else None

    def _hover(self, name: str) -> None:
        if name != self._hovered:
            self._hovered = name
            self._gallery.hovered.emit(name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        card = self._card_at(place := event.position().toPoint())
        self._pressed = (card.name, place) if card and event.button() == Qt.MouseButton.LeftButton else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        if not event.buttons():
            self._hover(card.name if (card := self._card_at(place)) else "")
            super().mouseMoveEvent(event)
        elif self._pressed:
            self._carrying |= (place - self._pressed[1]).manhattanLength() > QApplication.startDragDistance()
            if self._carrying:
                self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
                self._gallery.carried.emit(self._pressed[0], event.globalPosition().toPoint())

    def _let_go(self, dropped: bool) -> None:
        carrying, self._carrying, self._pressed = self._carrying, False, None
        self.viewport().unsetCursor()
        if carrying:
            self._gallery.released.emit(dropped)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        card, pressed = self._card_at(event.position().toPoint()), self._pressed
        self._let_go(dropped=True)
        super().mouseReleaseEvent(event)
        if card and pressed and card.name == pressed[0]:
            self._gallery.clicked.emit(card.name)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._carrying:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._carrying and event.key() == Qt.Key.Key_Escape:
            self._let_go(dropped=False)
        elif not self._carrying:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover("")
        if isinstance(event, QHelpEvent) and (card := self._card_at(event.pos())):
            failure = picture if isinstance(picture := self._gallery.picture_of(card), str) else ""
            QToolTip.showText(
                event.globalPos(), tooltip("\n".join(filter(None, (card.name, card.details, failure)))), self
            )
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._gallery.shown:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(DIM))
                text = "Nothing matches the search." if self._gallery.cards else self._gallery.when_empty
                painter.drawText(
                    self.viewport().rect().adjusted(12, 0, -12, 0),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                    text,
                )


class Gallery(QWidget):
    """Signals give a card's name. `hovered` gives "" when the pointer leaves the cards."""

    clicked = Signal(str)
    activated = Signal(str)
    hovered = Signal(str)
    current_changed = Signal()
    carried = Signal(str, QPoint)
    released = Signal(bool)
    """Whether the card was dropped, and not put back with Esc."""
    files_dropped = Signal(object)
    wanted = Signal()
    """It has something new to show, and asks to be brought to the front."""

    def __init__(self, pictures: Pictures, side: int, search_hint: str, when_empty: str) -> None:
        super().__init__()
        self.cards: list[Card] = []
        self.shown: list[Card] = []
        self.when_empty, self.pictures, self.is_ready = when_empty, pictures, True
        self.search = QLineEdit(placeholderText=search_hint, clearButtonEnabled=True)
        self.grid, self._model, self.bar = _Grid(self), QStringListModel(self), QHBoxLayout()
        self.grid.setModel(self._model)
        self.grid.setItemDelegate(_Cards(self, side))
        self.bar.addWidget(self.search, 1)
        self.bar.setSpacing(2)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(4, 4, 4, 0)
        self.column.setSpacing(4)
        self.column.addLayout(self.bar)
        self.column.addWidget(self.grid, 1)
        self.search.textChanged.connect(self._filter)
        self.grid.doubleClicked.connect(lambda index: self.activated.emit(self.shown[index.row()].name))
        self.grid.selectionModel().selectionChanged.connect(self.current_changed)
        pictures.made.connect(self.grid.viewport().update)

    def picture_of(self, card: Card) -> QPixmap | str | None:
        return self.pictures.get(card.picture_key, card.painter) if self.is_ready else None

    @property
    def current(self) -> str:
        """The selected card's name, or ""."""
        return next((self.shown[index.row()].name for index in self.grid.selectedIndexes()), "")

    def index_of(self, name: str) -> QModelIndex:
        return self._model.index(next((row for row, card in enumerate(self.shown) if card.name == name), -1))

    def choose(self, name: str) -> None:
        if not self.index_of(name).isValid() and any(card.name == name for card in self.cards):
            self.search.clear()
        self.grid.setCurrentIndex(self.index_of(name))

    def set_cards(self, cards: Iterable[Card]) -> None:
        self.cards = list(cards)
        self._filter()

    def _filter(self) -> None:
        words, current, earlier = self.search.text().casefold().split(), self.current, self.shown
        shown = [card for card in self.cards if all(word in f"{card.name} {card.details}".casefold() for word in words)]
        if [card.name for card in shown] == [card.name for card in earlier]:
            self.shown = shown
            self.grid.viewport().update()
            return
        self.grid.clearSelection()
        self.shown = shown
        self._model.setStringList([printable(card.name) for card in shown])
        self.grid.setCurrentIndex(self.index_of(current))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.files_dropped.emit(local_files(event))
