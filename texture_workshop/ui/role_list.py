"""The map's roles, by how much of it they cover."""

from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, QStringListModel, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from engine.ui.theme import ACCENT, DIM, TEXT
from library.documents.materials import Role
from library.ui.pictures import Pictures
from library.ui.text import printable
from texture_workshop.bench import Bench
from texture_workshop.shares import surface_shares

_SWATCH, _MARGIN = 40, 4
_Index = QModelIndex | QPersistentModelIndex


def _share_text(share: float) -> str:
    return "–" if not share else "<1%" if share < 0.01 else f"{share:.0%}"


class _Rows(QStyledItemDelegate):
    def __init__(self, roles: "RoleList") -> None:
        super().__init__(roles)
        self._roles = roles

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(120, _SWATCH + 2 * _MARGIN)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        (role, share), area = self._roles.rows[index.row()], option.rect.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        chosen, align = option.state & QStyle.StateFlag.State_Selected, Qt.AlignmentFlag
        if chosen:
            painter.fillRect(option.rect, option.palette.highlight())
        if isinstance(picture := self._roles.swatch_of(role), QPixmap):
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(QRect(area.topLeft(), QSize(_SWATCH, _SWATCH)), picture)
        words = area.adjusted(_SWATCH + 8, 0, 0, -5)
        painter.fillRect(
            words.left(), area.bottom() - 1, round(words.width() * share), 2, QColor(TEXT if chosen else ACCENT)
        )
        lines = (
            (role.name, TEXT, align.AlignTop, 38),
            (role.material.name if role.material else "stand-in", DIM, align.AlignBottom, 0),
        )
        for text, colour, place, spare in lines:
            painter.setPen(QColor(TEXT if chosen else colour))
            painter.drawText(
                words,
                place,
                option.fontMetrics.elidedText(printable(text), Qt.TextElideMode.ElideMiddle, words.width() - spare),
            )
        painter.drawText(words, align.AlignTop | align.AlignRight, _share_text(share))


class RoleList(QWidget):
    def __init__(self, bench: Bench, pictures: Pictures) -> None:
        super().__init__()
        self._bench, self._pictures, self._model = bench, pictures, QStringListModel(self)
        self.rows: list[tuple[Role, float]] = []
        self._search, self.view = (
            QLineEdit(placeholderText="Search roles", clearButtonEnabled=True),
            QListView(uniformItemSizes=True),
        )
        self.view.setModel(self._model)
        self.view.setItemDelegate(_Rows(self))
        self.view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 4, 4, 0)
        column.addWidget(self._search)
        column.addWidget(self.view)
        self._soon, self._showing = QTimer(self, singleShot=True, interval=0), False
        self._soon.timeout.connect(self._refresh)
        self._search.textChanged.connect(self._refresh)
        self.view.selectionModel().currentChanged.connect(self._chosen)
        pictures.made.connect(self.view.viewport().update)
        bench.listeners.append(self.refresh_soon)

    def swatch_of(self, role: Role) -> QPixmap | str | None:
        return self._pictures.get(role, partial(self._bench.wardrobe.swatch, role, 2 * _SWATCH))

    def index_of(self, name: str) -> QModelIndex:
        return self._model.index(next((row for row, (role, _) in enumerate(self.rows) if role.name == name), -1))

    def refresh_soon(self) -> None:
        self._soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_soon()

    def _chosen(self, index: QModelIndex) -> None:
        if index.isValid() and not self._showing:
            self._bench.choose(self.rows[index.row()][0].name)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        preview, words, earlier = self._bench.latest_preview(), self._search.text().casefold().split(), self.rows
        shares = surface_shares(preview) if preview else {}
        rows = [(role, shares.get(role.name, 0.0)) for role in self._bench.map.document.roles]
        self.rows = sorted(
            (row for row in rows if all(word in row[0].name.casefold() for word in words)), key=lambda row: -row[1]
        )
        if self._bench.role is None and self.rows and preview:
            self._bench.choose(self.rows[0][0].name)
        self._showing = True
        if len(self.rows) != len(earlier):
            self._model.setStringList([""] * len(self.rows))
        if (index := self.index_of(self._bench.role_name)) != self.view.currentIndex():
            self.view.setCurrentIndex(index)
        self._showing = False
        self.view.viewport().update()
