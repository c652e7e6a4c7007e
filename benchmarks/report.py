"""Timing, and rows of the results table."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""

    def __str__(self) -> str:
        target, shortfall = "", 0.0
        if self.at_most is not None:
            target, shortfall = f"≤ {_figure(self.at_most)} {self.unit}", self.value / self.at_most
        elif self.at_least is not None:
            target, shortfall = f"≥ {_figure(self.at_least)} {self.unit}", self.at_least / self.value
        verdict = "" if not target else "met" if shortfall <= 1 else f"**missed by {shortfall:.2f}×**"
        return f"| {self.work} | {_figure(self.value)} {self.unit} | {target} | {verdict} | {self.note} |"


HEADER = "| Work | Measured | Target | | Beside |\n| --- | --- | --- | --- | --- |"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)
