"""The bars above and below the window."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QProgressBar, QStatusBar, QToolBar, QToolButton

from compiler.jobs import Working
from library.ui.actions import ActionSet
from library.ui.text import plain_label, printable, tooltip


class ToolBar(QToolBar):
    def __init__(self, commands: ActionSet, groups: Iterable[Iterable[str]], labelled: Collection[str]) -> None:
        super().__init__("Tools")
        self.setMovable(False)
        self.setIconSize(QSize(20, 20))
        self.toggleViewAction().setVisible(False)
        for group in groups:
            for name in group:
                self.addAction(action := commands.widgets[name])
                if name in labelled and isinstance(button := self.widgetForAction(action), QToolButton):
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
                    action.setIconText(action.text().split()[0].rstrip(","))
            self.addSeparator()

    def tidy(self) -> None:
        """Shows a separator only after a group that has something in it."""
        filled = False
        for action in self.actions():
            if action.isSeparator():
                action.setVisible(filled)
            filled = not action.isSeparator() and (filled or action.isVisible())


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.hint, self._activity, self._summary = plain_label(), plain_label(), plain_label()
        self.hint.setMinimumWidth(1)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setMaximumSize(120, 8)
        self.addWidget(self.hint, 1)
        for widget in (self._activity, self._progress, self._summary):
            self.addPermanentWidget(widget)

    def show_state(self, doing: str, working: Working | None, conflicts: str, summary: str) -> None:
        self._activity.setText(doing or "⚠ Merge conflicts: see Compare" * bool(conflicts))
        self._activity.setToolTip(tooltip(conflicts) if conflicts else "")
        self._summary.setText(printable(summary))
        self._progress.setVisible(working is not None)
        if working:
            self._progress.setRange(0, working.total)
            self._progress.setValue(working.done)
