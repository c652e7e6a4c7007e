"""The main window."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from compiler.background import Background
from engine.errors import StudioError
from engine.ui.graphics import user_settings
from library.project.open_map import OpenMap
from library.project.open_sounds import OpenSounds
from library.project.packs import PACK_SUFFIX
from library.project.project import Project
from library.ui.actions import Action, ActionSet, finish_typing, reporting
from library.ui.dialogs import report
from library.ui.gallery import local_files
from library.ui.history_panel import HistoryPanel
from library.ui.keys_dialog import KeysDialog
from library.ui.palette import CommandPalette
from library.ui.panel import Dock, Panel
from library.ui.text import printable
from map_studio.ui.look_actions import wants_light
from map_studio.ui.panel import MapStudio
from sound_studio.ui.panel import SoundStudio
from studio.ui.bars import StatusBar, ToolBar
from studio.ui.docks import Docks
from studio.ui.files import Files
from studio.ui.play_actions import PlayActions
from studio.ui.playtest_dock import PlaytestDock
from studio.ui.playtester import WindowPlaytester
from studio.ui.publishing import Publishing
from studio.ui.results_dock import ResultsDock
from studio.ui.sound_saving import SoundSaving
from texture_workshop.ui.panel import TextureWorkshop

_MENUS = (
    "File",
    "Edit",
    "Select",
    "Transform",
    "Brush",
    "Terrain",
    "Surface",
    "Asset",
    "Gameplay",
    "Material",
    "Sound",
    "Compare",
    "View",
    "Play",
    "Project",
    "Window",
)
_PANEL_ICONS = ("cube-outline", "texture-box", "waveform")
_FRAME = QSize(8, 36)
_MESSAGE_MS = 6000


class StudioWindow(QMainWindow):
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self._closed = False
        self.settings = user_settings()
        self.map = OpenMap(lambda reason: self.post(lambda: self.tell(reason)))
        self.background = Background(self.map, self.post, self.report, wants_light())
        self.playtester = WindowPlaytester(self.map, self.background, self.post, self.report)
        self.studio = MapStudio(self.map, self.background, self.playtester)
        self.playtester.camera_start = self.studio.camera_start
        self.playtest_dock = PlaytestDock(self.playtester, self.studio.scene, self.studio.look_at_feet)
        self.results = ResultsDock(self.playtester, self.background, self.studio.look_down_on)
        self.play_actions = PlayActions(self, self.map, self.playtester, self.results)
        self.files = Files(self, self.map, self.background, self.settings, self._map_opened, self.tell)
        self.files.following.on_change = self.playtester.update
        self.files.following.conflicts_changed.connect(self._refresh)
        self.files.following.conflicts_changed.connect(self.studio.comparison.show_conflicts)
        self.workshop = TextureWorkshop(self.map, self.background, self.studio.panes, self.post)
        self.sounds = OpenSounds(self.map.project, lambda reason: self.post(lambda: self.tell(reason)))
        self.sound_saving = SoundSaving(self, self.sounds, self.map, self.tell)
        self.sound_studio = SoundStudio(self.sounds, self.playtester.hear, self.post, self.tell)
        self.playtester.on_start = self.sound_studio.desk.apply
        self.publishing = Publishing(self, self.map, self._unsaved, self._project_changed, self.tell)
        self.panels: dict[str, Panel] = {own.title: own for own in (self.studio, self.workshop, self.sound_studio)}
        self._centre = QStackedWidget()
        for widget in (self.studio.panes, self.sound_studio.editor):
            self._centre.addWidget(widget)
        self.panel: Panel = self.studio
        self.history = HistoryPanel(self.map)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1500, 920)))
        if isinstance(geometry := self.settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.setAcceptDrops(True)
        layouts = {title: panel.docks() for title, panel in self.panels.items()}
        layouts[self.studio.title].append(Dock("History", self.history, "lower right"))
        layouts[self.studio.title] += [
            Dock("Playtest", self.playtest_dock, "bottom"),
            Dock("Results", self.results, "bottom"),
        ]
        layouts[self.sound_studio.title].append(Dock("Sound history", HistoryPanel(self.sounds), "bottom"))
        self.docks = Docks(self, self._centre, layouts, self.settings)
        self.commands = ActionSet(self, _MENUS, self._action_failed)
        self.command_palette = CommandPalette(self, self.commands)
        self._add_actions()
        self._build_bars()
        self.studio.panes.hinted.connect(lambda: self.commands.refresh() if self.studio.scene.tool == "clip" else None)
        self.studio.panes.show_count(int(str(self.settings.value("panes", 1))))
        self.studio.panes.told.connect(self.tell)
        self.studio.view.walk_asked.connect(lambda: self._centre.setCurrentWidget(self.studio.panes))
        self.studio.view.mode_changed.connect(self._walk_changed)
        for menu in self.menuBar().actions():
            menu.hovered.connect(self.commands.refresh)
        for listeners in (self.map.listeners, self.studio.scene.listeners, self.background.listeners):
            listeners.append(self._refresh)
        self.sounds.listeners.append(self._refresh)
        self.playtester.listeners.append(self._refresh)
        self.show_panel(self.studio.title)

    def _add_actions(self) -> None:
        for actions in (self.files.actions(self._save), self._own_actions(), self.publishing.actions()):
            self.commands.add(actions)
        self.commands.add(self.studio.camera_actions(), (self.studio.title, self.workshop.title))
        self.commands.add([*self.studio.playtest_actions(), self.sound_studio.apply_action()])
        self.commands.add(self.play_actions.actions(), (self.studio.title,))
        self.playtest_dock.offer(self.commands)
        for title, panel in self.panels.items():
            self.commands.add(panel.actions(), (title,))
            panel.offer(self.commands)
        for action, panels in self.docks.actions():
            self.commands.add([action], panels)
        self._restore_keys()

    def show_panel(self, title: str) -> None:
        if title != self.commands.panel:
            self.studio.view.stop_walking()
            self.panel.set_shown(False)
            self.panel = self.panels[title]
            self.docks.show_panel(title)
            self.commands.show_panel(title)
            self.panel.set_shown(True)
            self._tools.tidy()
            self._walk_changed()

    def _walk_changed(self) -> None:
        """A walk from Sound Studio has the centre until it ends."""
        desk, walk = self.sound_studio.desk, self.studio.view.walk
        if walk:
            walk.sound_through(desk.cues)
            desk.apply()
        else:
            desk.cues.end_loops()
        shows_map = walk or self.panel is not self.sound_studio
        self._centre.setCurrentWidget(self.studio.panes if shows_map else self.sound_studio.editor)
        self.studio.view.update_hint()
        (self.studio.view if shows_map else self.sound_studio.editor).setFocus()
        self._refresh()

    @property
    def _edited(self) -> OpenMap | OpenSounds:
        """What Save and Undo mean."""
        return self.sounds if self.panel is self.sound_studio else self.map

    def _unsaved(self) -> dict[str, Callable[[], bool]]:
        return {
            **({self.map.name: self.files.save} if self.map.is_unsaved else {}),
            **({"the sounds": self.sound_saving.save} if self.sounds.is_unsaved else {}),
        }

    def _undo(self) -> None:
        """A path that is being laid gives up its points first."""
        if self.panel is self.studio and self.studio.scene.terrain.points:
            self.studio.scene.terrain.points.pop()
            self.studio.panes.repaint_marks()
        else:
            history = self._edited.history
            self.tell(f"Undone: {history.steps[history.position].label}")
            self._edited.undo()

    def _save(self) -> None:
        self.sound_saving.save() if self._edited is self.sounds else self.files.save()

    def _project_changed(self) -> None:
        self.sounds.reread()
        self.playtester.reread()
        self.panel.reread()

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
        if action.menu.startswith(("File", "Project")) or action.title.endswith("…"):
            self.report(reason)
        else:
            self.tell(f"{action.title.rstrip('…')}: {reason}.")

    def open(self, path: Path, textures: Path | None = None, *, starting: bool = False) -> None:
        try:
            self.files.open(path, textures, starting=starting)
        except StudioError as error:
            report(self, str(error))

    def _own_actions(self) -> Iterator[Action]:
        yield Action(
            "undo",
            "Edit",
            "Undo",
            self._undo,
            ("Ctrl+Z",),
            "undo",
            lambda: self._edited.history.can_undo,
        )
        yield Action(
            "redo",
            "Edit",
            "Redo",
            lambda: self._edited.redo(),
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            "redo",
            lambda: self._edited.history.can_redo,
        )
        yield Action(
            "palette", "View", "Command palette…", self.command_palette.open, ("Ctrl+Shift+P", "Ctrl+P"), "magnify"
        )
        for number, (title, picture) in enumerate(zip(self.panels, _PANEL_ICONS), start=1):
            shown = partial(lambda title: self.panel.title == title, title)
            yield Action(
                f"panel-{number}",
                "Window",
                title,
                partial(self.show_panel, title),
                (f"F{number}",),
                picture,
                checked=shown,
            )
        yield Action("keys", "Window|", "Keys…", self._edit_keys, icon="keyboard-outline")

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

    def _build_bars(self) -> None:
        switches = tuple(f"panel-{number}" for number in range(1, len(self.panels) + 1))
        own = (group for panel in self.panels.values() for group in panel.toolbar)
        playing = "walk", "playtest", "stop", "apply-sounds"
        groups = switches, ("save", "undo", "redo"), *own, playing, ("publish", "palette")
        self._tools, self._status = ToolBar(self.commands, groups, (*switches, "walk", "playtest")), StatusBar()
        self.addToolBar(self._tools)
        self.setStatusBar(self._status)
        hint, editor = self._status.hint, self.sound_studio.editor
        self.studio.panes.hinted.connect(lambda text: None if editor.isVisible() else hint.setText(text))
        editor.waveform.hinted.connect(hint.setText)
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
        marks, history = " •" * self.map.is_unsaved + ", sounds •" * self.sounds.is_unsaved, self._edited.history
        home = "no project" if self.map.project == Project.personal() else self.map.project.root.name
        self.setWindowTitle(f"{printable(self.map.name)}{marks} — {printable(home)} — SHADOWFRAG Studio")
        step = f": {printable(history.steps[history.position].label).replace('&', '&&')}" * history.can_undo
        self.commands.widgets["undo"].setText(f"Undo{step}")
        self.commands.refresh()
        working, view = self.background.activity, self.studio.view
        waiting = "Opening the map…" if self.background.is_loading or self.background.preview is None else ""
        doing = self.playtester.status or (working.stage if working else waiting)
        summary = self.studio.scene.summary if self.panel is self.studio else ""
        self._status.show_state(doing, working, self.files.following.conflict_notice, summary)
        if working:
            waiting = waiting and f"{working.stage}: {working.done} of {working.total}"
        if not (waiting or len(self.map.document.objects)):
            waiting = "Drag on the grid to draw a box, or open a map with Ctrl+O."
        if waiting != view.notice:
            view.notice = waiting
            view.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            QTimer.singleShot(0, self, lambda: self._run_posted(self._project_changed))
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        """Later, so that a question does not hold up the program that the files came from."""
        QTimer.singleShot(0, self, partial(reporting(self, self.take_files), local_files(event)))

    def take_files(self, paths: list[Path]) -> None:
        if taker := next((panel for panel in (self.panel, *self.panels.values()) if panel.wants(paths)), None):
            self.show_panel(taker.title)
            taker.take(paths)
        elif paths[0].suffix.lower() == ".sfdemo":
            self.play_actions.watch(paths[0])
        elif paths[0].suffix.lower() == PACK_SUFFIX:
            self.publishing.install(paths[0])
        else:
            self.open(paths[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        self.studio.view.stop_walking()
        finish_typing(self)
        event.setAccepted(self._closed or (self.files.may_drop() and self.sound_saving.may_drop()))
        if event.isAccepted():
            self.shut_down()

    def shut_down(self, *, keep_unsaved: bool = False) -> None:
        """Ends every thread and process, without asking."""
        if self._closed:
            return
        self._closed = True
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("panes", self.studio.panes.shown_count)
        self.docks.remember()
        self.settings.sync()
        self.map.close(keep_unsaved=keep_unsaved)
        self.sounds.close(keep_unsaved=keep_unsaved)
        self.playtester.close()
        self.play_actions.close()
        self.background.close()
        for panel in self.panels.values():
            panel.shut_down()
        for floating in self.docks.manager.floatingWidgets():
            floating.hide()
