"""The main window."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QProgressBar, QToolButton

from compiler.background import Background
from engine.errors import StudioError
from engine.folders import data_folder
from library.project.open_map import OpenMap
from library.ui.actions import Action, ActionSet, finish_typing
from library.ui.dialogs import report
from library.ui.history_panel import HistoryPanel
from library.ui.keys_dialog import KeysDialog
from library.ui.palette import CommandPalette
from library.ui.panel import Dock
from library.ui.text import plain_label, printable
from map_studio.ui.panel import MapStudio
from studio.ui.docks import Docks
from studio.ui.files import Files
from studio.ui.playtester import WindowPlaytester

_TOOLBAR = (
    ("open", "save"),
    ("undo", "redo"),
    ("add-spawn", "delete", "frame"),
    ("clip", "vertex", "edge", "face", "rotate", "scale", "subtract", "paint"),
    ("aim", "rings", "gauge", "ruler"),
    ("show-grid", "show-unseen", "collision", "navigation"),
    ("walk", "playtest", "stop"),
)
_LABELLED = ("walk", "playtest")
_MESSAGE_MS = 6000


class StudioWindow(QMainWindow):
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self._closed = False
        self.settings = QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)
        self.map = OpenMap(lambda reason: self.post(lambda: self.tell(reason)))
        self.background = Background(self.map, self.post, self.report)
        self.playtester = WindowPlaytester(self.background, self.post, self._refresh, self.report)
        self.studio = MapStudio(self.map, self.background, self.playtester)
        self.files = Files(self, self.map, self.background, self.settings, self._map_opened, self.tell)
        self.history = HistoryPanel(self.map)

        self.resize(self.screen().availableSize().boundedTo(QSize(1500, 920)))
        self.setAcceptDrops(True)
        self.docks = Docks(
            self, "Map Studio", self.studio.panes, [*self.studio.docks(), Dock("History", self.history, "lower right")]
        )
        self.commands = ActionSet(
            self,
            ("File", "Edit", "Select", "Transform", "Brush", "Surface", "Asset", "Gameplay", "View", "Play", "Window"),
            self._action_failed,
        )
        self.command_palette = CommandPalette(self, self.commands)
        for actions in (self.files.actions(), self._own_actions(), self.studio.actions(), self.docks.actions()):
            self.commands.add(actions)
        self.studio.offer(self.commands)
        self._restore_keys()
        self._build_toolbar()
        self._build_status_bar()
        for name, restore in (("geometry", self.restoreGeometry), ("docks", self.docks.restore)):
            if isinstance(state := self.settings.value(name), QByteArray):
                restore(state)

        self.studio.panes.hinted.connect(lambda: self.commands.refresh() if self.studio.scene.tool == "clip" else None)
        self.studio.panes.show_count(int(str(self.settings.value("panes", 1))))
        self.studio.panes.refused.connect(self.tell)
        self.studio.view.mode_changed.connect(self._refresh)
        for menu in self.menuBar().actions():
            menu.hovered.connect(self.commands.refresh)
        self.map.listeners.append(self._refresh)
        self.studio.scene.listeners.append(self._refresh)
        self.background.listeners.append(self._refresh)
        self._refresh()
        self.studio.view.setFocus()

    def post(self, work: Callable[[], None]) -> None:
        """Runs a function on the window's thread. Safe from any other."""
        self._posted.emit(work)

    def _run_posted(self, work: Callable[[], None]) -> None:
        if not self._closed:
            work()

    def tell(self, message: str) -> None:
        self.statusBar().showMessage(printable(message), _MESSAGE_MS)

    def report(self, message: str) -> None:
        self.studio.view.stop_walking()
        report(self, message[:1].upper() + message[1:])

    def _action_failed(self, action: Action, reason: str) -> None:
        """A refused edit has lost nothing, and need not interrupt."""
        if action.menu.startswith("File") or action.title.startswith("Import"):
            self.report(reason)
        else:
            self.tell(f"{action.title.rstrip('…')}: {reason}.")

    def open(self, path: Path, textures: Path | None = None, *, starting: bool = False) -> None:
        try:
            self.files.open(path, textures, starting=starting)
        except StudioError as error:
            report(self, str(error))

    def _own_actions(self) -> Iterator[Action]:
        yield Action("undo", "Edit", "Undo", self.map.undo, ("Ctrl+Z",), "undo", lambda: self.map.history.can_undo)
        yield Action(
            "redo", "Edit", "Redo", self.map.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), "redo", lambda: self.map.history.can_redo
        )
        yield Action(
            "palette", "View", "Command palette…", self.command_palette.open, ("Ctrl+Shift+P", "Ctrl+P"), "magnify"
        )
        yield Action("keys", "Window", "Keys…", self._edit_keys, icon="keyboard-outline")

    def _restore_keys(self) -> None:
        with contextlib.suppress(ValueError):
            self.commands.use_keys(
                msgspec.json.decode(str(self.settings.value("keys", "{}")), type=dict[str, list[str]])
            )

    def _edit_keys(self) -> None:
        dialog = KeysDialog(self, self.commands)
        dialog.exec()
        dialog.deleteLater()
        self.settings.setValue("keys", msgspec.json.encode(self.commands.rebound).decode())
        self.settings.sync()

    def _build_toolbar(self) -> None:
        bar = self.addToolBar("Tools")
        bar.setMovable(False)
        bar.setIconSize(QSize(20, 20))
        bar.toggleViewAction().setVisible(False)
        for group in _TOOLBAR:
            for name in group:
                bar.addAction(self.commands.widgets[name])
                if name in _LABELLED and isinstance(
                    button := bar.widgetForAction(self.commands.widgets[name]), QToolButton
                ):
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            bar.addSeparator()
        bar.addAction(self.commands.widgets["palette"])

    def _build_status_bar(self) -> None:
        hint, self._activity, self._grid = plain_label(), plain_label(), plain_label()
        hint.setMinimumWidth(1)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setMaximumSize(120, 8)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(hint, 1)
        for widget in (self._activity, self._progress, self._grid):
            self.statusBar().addPermanentWidget(widget)
        self.studio.panes.hinted.connect(hint.setText)
        for action in self.commands.widgets.values():
            action.triggered.connect(self._refresh)

    def _map_opened(self) -> None:
        self.background.forget_results()
        self.studio.scene.forget_map()
        self.studio.show_start()
        self.studio.view.update_hint()

    def _refresh(self) -> None:
        if self._closed:
            return
        self.setWindowTitle(f"{printable(self.map.name)}{' •' if self.map.is_unsaved else ''} — SHADOWFRAG Studio")
        self.commands.refresh()
        working, view = self.background.activity, self.studio.view
        waiting = "Opening the map…" if self.background.is_loading or self.background.preview is None else ""
        self._activity.setText(self.playtester.status or (working.stage if working else waiting))
        self._progress.setVisible(working is not None)
        if working:
            self._progress.setRange(0, working.total)
            self._progress.setValue(working.done)
            waiting = waiting and f"{working.stage}: {working.done} of {working.total}"
        if not (waiting or len(self.map.document.objects)):
            waiting = "Drag on the grid to draw a box, or open a map with Ctrl+O."
        if waiting != view.notice:
            view.notice = waiting
            view.update()
        self._grid.setText(printable(self.studio.scene.summary))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            QTimer.singleShot(0, self, lambda: self._run_posted(self.files.check_disk))
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.studio.view.stop_walking()
        finish_typing(self)
        event.setAccepted(self._closed or self.files.may_drop())
        if event.isAccepted():
            self.shut_down()

    def shut_down(self, *, keep_unsaved: bool = False) -> None:
        """Ends every thread and process, without asking."""
        if self._closed:
            return
        self._closed = True
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("panes", self.studio.panes.shown_count)
        self.settings.setValue("docks", self.docks.state())
        self.settings.sync()
        self.map.close(keep_unsaved=keep_unsaved)
        self.playtester.close()
        self.background.close()
        self.studio.shut_down()
        for floating in self.docks.manager.floatingWidgets():
            floating.hide()
