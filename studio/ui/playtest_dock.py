"""The Playtest dock: the invite, who is playing, and the notes that they have left."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLineEdit, QListWidget, QListWidgetItem, QPushButton, QWidget

from engine.arrays import Vec, place_name
from library.ui.actions import ActionSet
from library.ui.text import plain_label, tooltip
from map_studio.scene import Scene
from studio.playtest_log import Remark
from studio.ui.playtester import WindowPlaytester


class _Notes(QListWidget):
    delete_asked = Signal()

    def event(self, event: QEvent) -> bool:
        """Delete means the note, and not whatever is selected in the map."""
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.delete_asked.emit()
            return True
        return super().event(event)


class PlaytestDock(QWidget):
    wanted = Signal()

    def __init__(self, playtester: WindowPlaytester, scene: Scene, look_at: Callable[[Vec], None]) -> None:
        super().__init__()
        self._playtester, self._scene, self._remarks = playtester, scene, tuple[Remark, ...]()
        self.invite, self.lobby, self.notes = QLineEdit(readOnly=True), QListWidget(), _Notes()
        self._copy, self._buttons, done = QPushButton("Copy the invite"), QHBoxLayout(), QPushButton("Delete the note")
        self._headings, grid = (plain_label(), plain_label()), QGridLayout(self)
        self.notes.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._copy.setToolTip("Whoever has it can join, with: sfstudio join INVITE")
        grid.addLayout(self._buttons, 0, 0, 1, 3)
        for widget in (self.invite, self._copy):
            self._buttons.addWidget(widget)
        for column, widgets in enumerate(zip(self._headings, (self.lobby, self.notes))):
            grid.addWidget(widgets[0], 1, column)
            grid.addWidget(widgets[1], 2, column, 1, 1 + column)
            grid.setColumnStretch(column, 1 + 2 * column)
        grid.addWidget(done, 1, 2)
        self._copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(self.invite.text()))
        self.notes.itemClicked.connect(lambda item: look_at(self._remarks[self.notes.row(item)].place))
        self.notes.itemSelectionChanged.connect(lambda: done.setEnabled(bool(self.notes.selectedItems())))
        done.setEnabled(False)
        for asked in (self.notes.delete_asked, done.clicked):
            asked.connect(self._delete)
        playtester.listeners.append(self._show)
        self._show()

    def offer(self, commands: ActionSet) -> None:
        for place, name in enumerate(("set-up-match", "watch-playtest")):
            button = commands.button(name)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            self._buttons.insertWidget(place, button)

    def _delete(self) -> None:
        self._playtester.forget_remarks([self._remarks[self.notes.row(item)] for item in self.notes.selectedItems()])

    def _show(self) -> None:
        playtest, remarks = self._playtester.current, self._playtester.log.kept.remarks
        invite = (
            str(playtest.invite)
            if playtest and playtest.invite and playtest.options and playtest.options.shares
            else ""
        )
        if invite != self.invite.text():
            self.invite.setText(invite)
            self.invite.setCursorPosition(0)
            if invite:
                self.wanted.emit()
        self.invite.setPlaceholderText("Only this machine can join. To invite people, share the match in its set-up.")
        self._copy.setEnabled(bool(invite))
        self.lobby.clear()
        self.lobby.addItems([f"{name}  ·  {trip} ms" for name, trip in (playtest.lobby if playtest else ())])
        self._headings[0].setText("Playing" if playtest else "No playtest is running")
        self._headings[1].setText("Notes" if remarks else "In a match, N leaves a note where the player stands")
        if remarks != self._remarks:
            self._remarks = remarks
            self.notes.clear()
            for own in remarks:
                item = QListWidgetItem(f"{own.text}  —  {own.author}, at {place_name(own.place)}", self.notes)
                item.setToolTip(tooltip(own.text))
            self._scene.show_notes([(own.place, f"{own.author}: {own.text}") for own in remarks])
