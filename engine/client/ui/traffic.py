"""The network's figures, over the last second."""

from collections import Counter

from PySide6.QtCore import QRectF

from engine.client.ui.ink import DIM, LEFT, RIGHT, WHITE, Ink
from engine.client.visit import Visit

_KINDS = ("scenes", "records", "cosmetics", "control", "inputs")


class Traffic:
    def __init__(self) -> None:
        self._since, self._counted, self._rates = 0.0, Counter[str](), dict[str, float]()
        self._oldest = self._lately_oldest = self._scenes = 0.0

    def paint(self, ink: Ink, visit: Visit, now: float) -> None:
        line = visit.line
        if not (line.scene and visit.playing):
            return
        age = line.scene.round_trip / 2 + now - line.scene_arrival
        self._oldest = max(self._oldest, age)
        if now - self._since >= 1:
            totals = Counter({kind: line.payload_bytes[kind] for kind in _KINDS} | {"count": visit.scenes})
            self._scenes = (totals["count"] - self._counted["count"]) / (now - self._since)
            self._rates = {kind: (totals[kind] - self._counted[kind]) / (now - self._since) for kind in _KINDS}
            self._since, self._counted, self._lately_oldest, self._oldest = now, totals, self._oldest, 0.0
        rows = {
            "Round trip": f"{line.scene.round_trip * 1000:.0f} ms",
            "Scene age, at worst": f"{self._lately_oldest * 1000:.0f} ms",
            "Scenes a second, of 64": f"{self._scenes:.0f}",
            "Corrections": str(visit.playing.prediction.corrections),
            "Input epoch": str(line.epoch),
            **{kind.capitalize(): f"{rate / 1000:.1f} kB/s" for kind, rate in self._rates.items()},
        }
        box = QRectF(ink.area.right() - 246, 160, 230, 16 + 20 * len(rows))
        ink.plate(box)
        for row, (label, figure) in enumerate(rows.items()):
            ink.write(box.left() + 12, box.top() + 18 + 20 * row, label, DIM, 13, LEFT)
            ink.write(box.right() - 12, box.top() + 18 + 20 * row, figure, WHITE, 13, RIGHT)
