"""The list of problems, with their fixes and waivers."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from compiler.background import Background
from compiler.checks.problem import Problem
from engine.package.rules import MODES
from engine.ui.theme import DIM, SEVERITY_COLOURS
from library.project.open_map import OpenMap
from library.ui.actions import Action, reporting
from library.ui.dialogs import ask_texts
from library.ui.icons import icon
from library.ui.text import printable, tooltip
from map_studio import fixes

_ICONS = {"error": "close-circle", "warning": "alert", "note": "information-outline"}
_NONE_FOUND = "No problems found.\nFlights are sampled, so an escape or a trap may still exist."
_BUTTON_WIDTH = 210


class ProblemList(QWidget):
    chosen = Signal(object)

    def __init__(self, open_map: OpenMap, background: Background) -> None:
        super().__init__()
        self._map, self._background = open_map, background
        self._shown: tuple[list[Problem], bool] | None = None
        self._problem_of: dict[QTreeWidgetItem, Problem] = {}
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setWordWrap(True)
        self.tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tree.itemClicked.connect(self._choose)
        self.tree.itemActivated.connect(self._choose)
        self.tree.currentItemChanged.connect(self._update_buttons)
        self.fix, self.waive, self._modes = QPushButton(), QPushButton(), QPushButton()
        self.fix.clicked.connect(reporting(self, lambda *_: self._apply_fix()))
        self.waive.clicked.connect(reporting(self, lambda *_: self._toggle_waiver()))
        self._modes.setToolTip("The modes that this map is meant for. It is checked for what each needs.")
        self._modes.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(self._list_modes, menu))
        row, column = QHBoxLayout(self), QVBoxLayout()
        for button in (self.fix, self.waive, self._modes):
            button.setFixedWidth(_BUTTON_WIDTH)
            column.addWidget(button)
        column.addStretch()
        column.setContentsMargins(0, 6, 6, 0)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.tree)
        row.addLayout(column)
        background.listeners.append(self._refresh)
        open_map.listeners.append(self._update_buttons)
        self._refresh()

    def problem_actions(self) -> Iterator[Action]:
        yield Action("fix", "Gameplay|", "Fix the chosen problem", self._apply_fix, enabled=self.fix.isEnabled)
        yield Action(
            "waive", "Gameplay", "Waive the chosen problem…", self._toggle_waiver, enabled=self.waive.isEnabled
        )
        for mode, title in MODES.items():
            checked = partial(lambda mode: mode in self._map.document.settings.modes, mode)
            yield Action(
                f"mode-{mode}",
                "Gameplay/Meant for",
                f"Meant for {title}",
                partial(self._toggle_mode, mode),
                checked=checked,
            )

    @property
    def _current(self) -> Problem | None:
        item = self.tree.currentItem()
        return self._problem_of.get(item) if item else None

    def _list_modes(self, menu: QMenu) -> None:
        menu.clear()
        for mode, title in MODES.items():
            action = menu.addAction(title, partial(self._toggle_mode, mode))
            action.setCheckable(True)
            action.setChecked(mode in self._map.document.settings.modes)

    def _toggle_mode(self, mode: str) -> None:
        self._map.edit(
            "Choose modes", fixes.set_modes(self._map.document, {mode} ^ set(self._map.document.settings.modes))
        )

    def _apply_fix(self) -> None:
        if self._current and (fix := self._current.fix):
            document, keys = fixes.apply_fix(self._map.document, fix)
            self._map.edit(fix.label, document, [key for key in keys if not document.objects[key].locked])

    def _toggle_waiver(self) -> None:
        if (problem := self._current) and problem.waiver:
            self._map.edit("Stop waiving", fixes.unwaive(self._map.document, problem))
        elif problem and (answers := ask_texts(self, "Waive a problem", {"Why it is fine": ""})):
            self._map.edit("Waive", fixes.waive(self._map.document, problem, answers[0]))

    def _update_buttons(self) -> None:
        problem, modes = self._current, self._map.document.settings.modes
        self.fix.setText(problem.fix.label if problem and problem.fix else "Fix")
        self.fix.setEnabled(bool(problem and problem.fix) and self._background.problems_are_current)
        self.waive.setText(
            "Stop waiving"
            if problem and problem.waiver
            else "Waive all of this kind…"
            if problem and problem.more
            else "Waive…"
        )
        self.waive.setEnabled(problem is not None)
        self._modes.setText(
            f"Meant for: {MODES[modes[0]] if len(modes) == 1 else f'{len(modes)} modes' if modes else 'no mode yet'}"
        )

    def _add(self, parent: QTreeWidget | QTreeWidgetItem, problem: Problem) -> None:
        text = f"{problem.message}  Waived: {problem.waiver.reason}" if problem.waiver else problem.message
        item = QTreeWidgetItem(parent, [printable(text)])
        item.setIcon(0, icon(_ICONS[problem.severity], DIM if problem.waiver else SEVERITY_COLOURS[problem.severity]))
        item.setToolTip(0, tooltip(f"{problem.code}: {text}"))
        self._problem_of[item] = problem
        for own in problem.more:
            self._add(item, own)

    def _refresh(self) -> None:
        problems, waived = self._background.problems, self._background.waived
        shown = (
            problems + waived,
            bool(problems) or (self._background.problems_are_current and not self._background.is_loading),
        )
        if shown != self._shown:
            self._shown = shown
            self._fill(problems, waived, shown[1])
        self._update_buttons()

    def _fill(self, problems: list[Problem], waived: list[Problem], is_known: bool) -> None:
        """Keeps the choice, the open groups and the scroll, so that a mapper can work down the list."""
        current, scrolled = self._current, self.tree.verticalScrollBar().value()
        opened = {problem.code for item, problem in self._problem_of.items() if item.isExpanded()}
        self._problem_of = {}
        self.tree.clear()
        for problem in problems:
            self._add(self.tree, problem)
        if not problems:
            item = QTreeWidgetItem(self.tree, [_NONE_FOUND if is_known else "Checking…"])
            item.setIcon(0, icon("check-circle-outline", "#6cc788") if is_known else icon("timer-sand", DIM))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        if waived:
            group = QTreeWidgetItem(self.tree, [f"{len(waived)} waived"])
            for problem in waived:
                self._add(group, problem)
        for item, problem in self._problem_of.items():
            item.setExpanded(problem.code in opened)
            if current and (problem.message, problem.waiver) == (current.message, current.waiver):
                self.tree.setCurrentItem(item)
        self.tree.verticalScrollBar().setValue(scrolled)

    def _choose(self, item: QTreeWidgetItem) -> None:
        if item in self._problem_of:
            self.chosen.emit(self._problem_of[item])
