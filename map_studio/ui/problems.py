"""The list of problems."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from compiler.background import Background
from compiler.checks.problem import Problem
from library.ui.text import printable, tooltip
from library.ui.theme import DIM, SEVERITY_COLOURS, icon

_ICONS = {"error": "close-circle", "warning": "alert", "note": "information-outline"}


class ProblemList(QListWidget):
    chosen = Signal(object)

    def __init__(self, background: Background) -> None:
        super().__init__()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._background = background
        self._shown: tuple[list[Problem], bool] | None = None
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)
        background.listeners.append(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        problems = self._background.problems
        shown = problems, bool(problems) or (self._background.problems_are_current and not self._background.is_loading)
        if shown == self._shown:
            return
        self._shown = shown
        self.clear()
        for problem in problems:
            item = QListWidgetItem(
                icon(_ICONS[problem.severity], SEVERITY_COLOURS[problem.severity]), printable(problem.message), self
            )
            item.setToolTip(tooltip(f"{problem.code}: {problem.message}"))
        if not problems:
            picture, text = (
                (icon("check-circle-outline", "#6cc788"), "No problems found.")
                if shown[1]
                else (icon("timer-sand", DIM), "Checking…")
            )
            QListWidgetItem(picture, text, self).setFlags(Qt.ItemFlag.ItemIsEnabled)

    def _choose(self, item: QListWidgetItem) -> None:
        if self._shown and self._shown[0]:
            self.chosen.emit(self._shown[0][self.row(item)])
