"""Keeps the open map in step with its file, while another program is saving that."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from compiler.background import Background
from library.project.map_files import LoadedMap
from library.project.open_map import OpenMap
from library.project.teamwork import conflict_files, conflict_notice
from library.storage.files import Stamp, stamp_of

_LOOK_MS = 150


class Following(QObject):
    """It reads a file once that has stopped changing. `on_change` is called after the map has."""

    conflicts_changed = Signal()

    def __init__(self, parent: QObject, open_map: OpenMap, background: Background, tell: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._map, self._background, self._tell = open_map, background, tell
        self.is_on, self.conflict_notice = True, ""
        self._folder_seen: object = None
        self._conflicts: list[Path] = []
        self.on_change: Callable[[], object] = lambda: None
        self._seen: Stamp = None
        self._tried: Stamp = None
        (timer := QTimer(self, interval=_LOOK_MS)).timeout.connect(self._look)
        timer.start()

    def toggle(self) -> None:
        self.is_on = not self.is_on

    def _look(self) -> None:
        source, earlier = self._map.source, self._seen
        self._seen = stamp_of(source) if source else None
        if self._folder_seen != (folder := (source, source and stamp_of(source.parent))):
            self._folder_seen, was, self._conflicts = folder, self._conflicts, conflict_files(source) if source else []
            if self._conflicts != was:
                self.conflict_notice = conflict_notice(source)
                self._tell(self.conflict_notice)
                self.conflicts_changed.emit()
        is_settled = self._seen == earlier and self._seen not in (None, self._tried, self._map.stamp)
        if source and is_settled and self.is_on and not (self._background.is_loading or self._map.is_dragging):
            self._tried = self._seen
            if self._map.path is None or self._map.changed_on_disk():
                self._background.load(source, self._map.textures, self._take)

    def _take(self, result: LoadedMap | str) -> None:
        name = self._map.name
        if isinstance(result, LoadedMap) and result.source and result.stamp != stamp_of(result.source):
            return  # It has been saved again since, perhaps from here.
        if isinstance(result, str):
            self._tell(f"The file changed on disk, and cannot be read: {result.replace(str(self._map.source), name)}")
        elif result.source != self._map.source or self._map.is_dragging:
            self._tried = None
        elif self._map.reload(result):
            self._tell(self.conflict_notice or f"{name} changed on disk, and was read again. Undo brings it back.")
            self.on_change()
        else:
            advice = " Saving offers to merge the two." * bool(self._map.path and self._map.can_merge)
            self._tell(f"{name} changed on disk. It was not read again, since it has been edited here too.{advice}")
