"""The Results dock: what the latest playtest or simulation came to, and its heatmaps."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QProgressBar, QPushButton, QVBoxLayout, QWidget

from compiler.background import Background
from compiler.questions import Heat, Heatmap
from engine.arrays import Array
from engine.match.outcomes import GRAIN, cubes_in
from engine.package.rules import MODES
from engine.ui.theme import SEVERITY_COLOURS
from library.ui.text import plain_label
from studio.ui.outcome_plots import OutcomePlots, bars_of
from studio.ui.playtester import WindowPlaytester

_LAYERS = {
    "": "No heatmap",
    "deaths": "Where players died",
    "kills": "Where their killers stood",
    "travel": "Where they went",
    "stuck": "Where bots were stuck",
    "unused": "Floor that nobody used",
}


class ResultsDock(QWidget):
    wanted = Signal()

    def __init__(
        self, playtester: WindowPlaytester, background: Background, look_down_on: Callable[[Array], None]
    ) -> None:
        super().__init__()
        self._playtester, self._background = playtester, background
        self.layer, self.plots, self.button = QComboBox(), OutcomePlots(), QPushButton()
        self.overview, self.other = QPushButton("Look from above"), QPushButton()
        self.summary, self.staleness, self._progress = plain_label(), plain_label(), QProgressBar(textVisible=False)
        for name, title in _LAYERS.items():
            self.layer.addItem(title, name)
        self.layer.setToolTip("F11 shows the next")
        self.summary.setWordWrap(True)
        self.staleness.setStyleSheet(f"color: {SEVERITY_COLOURS['warning']}")
        self._progress.setMaximumHeight(8)
        self.button.setToolTip("Bots play many matches of the present set-up, on all cores  (F12)")
        row, left, right = QHBoxLayout(self), QVBoxLayout(), QVBoxLayout()
        for column, widgets in (
            (left, (self.button, self.layer, self.overview, self._progress)),
            (right, (self.summary, self.staleness, self.plots)),
        ):
            for widget in widgets:
                column.addWidget(widget)
            column.addStretch()
            row.addLayout(column, int(column is right))
        self.overview.clicked.connect(lambda: look_down_on(self._played_box()))
        left.insertWidget(1, self.other)
        self.other.clicked.connect(self._show_other)
        self.button.clicked.connect(self.simulate)
        self.layer.currentIndexChanged.connect(self._ask)
        playtester.listeners.append(self._ask)
        background.listeners.append(self._show)
        self._show()

    def simulate(self) -> None:
        if self._playtester.simulator.progress:
            self._playtester.simulator.cancel()
            return
        self.wanted.emit()
        self.layer.setCurrentIndex(self.layer.currentIndex() or 1)
        self._playtester.simulator.start(self._playtester.setup)

    def next_layer(self) -> None:
        """With nothing to show yet, it has bots make something."""
        self.wanted.emit()
        self.layer.setCurrentIndex((self.layer.currentIndex() + 1) % self.layer.count())
        if not (
            self._playtester.log.kept.outcomes or self._playtester.simulator.progress or self._playtester.is_running
        ):
            self.simulate()

    def _show_other(self) -> None:
        self._playtester.log.show_other()
        self._ask()

    def _played_box(self) -> Array:
        outcomes = self._playtester.log.kept.outcomes
        places = cubes_in(outcomes.places["travel"] if outcomes else b"")[:, :3] * GRAIN
        return np.array([places.min(axis=0), places.max(axis=0)])

    def _ask(self) -> None:
        outcomes, shown, question = self._playtester.log.kept.outcomes, self.layer.currentData(), None
        if outcomes and (shown or self.isVisible()):
            question = Heat(shown, outcomes.places["travel"], outcomes.places.get(shown, b""), outcomes.fingerprint)
        self._background.ask("heat", question)
        self._show()

    def _show(self) -> None:
        kept, working, heatmap = (
            self._playtester.log.kept,
            self._playtester.simulator.progress,
            self._background.answers.get("heat"),
        )
        outcomes, measured = kept.outcomes, heatmap if isinstance(heatmap, Heatmap) else None
        self.button.setText("Cancel" if working else "Simulate")
        self.overview.setEnabled(bool(outcomes and outcomes.places["travel"]))
        self.other.setText("Show the playtest's" if kept.is_simulated else "Show the simulation's")
        self.other.setVisible(bool(kept.other))
        self._progress.setVisible(bool(working))
        is_stale = bool(outcomes and measured and measured.fingerprint != outcomes.fingerprint)
        self.staleness.setText("The map has changed since" * is_stale)
        self.staleness.setVisible(is_stale)
        self.plots.show_bars(bars_of(outcomes, measured.unused if measured else None) if outcomes else [])
        if working:
            self._progress.setRange(0, working[2])
            self._progress.setValue(working[1])
            self.summary.setText(f"{working[0]}: {working[1]} of {working[2]} runs" if working[2] else f"{working[0]}…")
        elif outcomes:
            how = "simulated" if kept.is_simulated else "played"
            captures = f", {outcomes.captures:,} capture{'s' * (outcomes.captures != 1)}" * (
                outcomes.mode in ("ctf", "shogun")
            )
            self.summary.setText(
                f"{MODES.get(outcomes.mode)}, {how}: {outcomes.players} players, "
                f"{outcomes.seconds / 60:,.1f} minutes, {outcomes.kills:,} kills{captures}, {outcomes.stuck:,} stuck"
            )
            self.summary.setToolTip(f"Gameplay fingerprint {outcomes.fingerprint[:16]}")
        else:
            self.summary.setText("Play a match (F5), or simulate some, to see where players go and die, and who wins.")

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ask()
