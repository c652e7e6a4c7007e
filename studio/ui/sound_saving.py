"""Keeps the open sounds those of the open map's project, and drops no unsaved change to them without asking."""

import time
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

from engine.errors import StudioError, explain
from library.project.open_map import ChangedOnDiskError, OpenMap
from library.project.open_sounds import OpenSounds
from library.project.sound_files import sounds_path
from library.ui.actions import reporting
from library.ui.dialogs import ask, report


class SoundSaving:
    def __init__(self, window: QWidget, sounds: OpenSounds, open_map: OpenMap, tell: Callable[[str], None]) -> None:
        self._window, self._sounds, self._map, self._tell = window, sounds, open_map, tell
        self._has_offered, self._soon = False, QTimer(window, singleShot=True, interval=50)
        self._soon.timeout.connect(reporting(window, self._follow))
        open_map.listeners.append(lambda: self._soon.start() if open_map.project != sounds.project else None)
        self._soon.start()

    def save(self) -> bool:
        try:
            try:
                self._sounds.save()
            except ChangedOnDiskError as error:
                question = f"{error} Undo can bring back your version, but not that one."
                if (answer := ask(self._window, question, "Use its version", "Overwrite", "Cancel")) == "Cancel":
                    return False
                self._sounds.save("ours" if answer == "Overwrite" else "theirs")
        except (StudioError, OSError) as error:
            report(self._window, f"The sounds were not saved, and are still open.\n\n{explain(error)}")
            return False
        self._tell(f"Saved {sounds_path(self._sounds.project)}")
        return True

    def _ask_to_save(self, way_out: str) -> bool:
        question = f"The sounds of {self._sounds.project.root.name} have changes that are not saved."
        answer = ask(self._window, question, "Save", "Discard changes", way_out)
        return self.save() if answer == "Save" else answer != way_out

    def may_drop(self) -> bool:
        return not self._sounds.is_unsaved or self._ask_to_save("Cancel")

    def _follow(self) -> None:
        if QApplication.activeModalWidget():
            return self._soon.start()
        if self._map.project != self._sounds.project:
            self._sounds.close(keep_unsaved=self._sounds.is_unsaved and not self._ask_to_save("Ask when it is opened"))
            self._sounds.open(self._map.project)
        elif self._has_offered:
            return None
        self._has_offered = True
        return self._offer_recovery()

    def _offer_recovery(self) -> None:
        for orphan in self._sounds.orphans():
            when = time.strftime("%d %B at %H:%M", time.localtime(orphan.time))
            question = f"The sounds have changes that were never saved, last edited on {when}."
            if (answer := ask(self._window, question, "Recover", "Discard", "Not now")) == "Recover":
                return self._sounds.recover(orphan)
            if answer == "Discard":
                orphan.discard()
        return None
