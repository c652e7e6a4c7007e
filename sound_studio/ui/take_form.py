"""The fields of the take in hand. All but its places are given to the whole selection."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QScrollArea, QWidget

from engine.audio.bank import RATE
from engine.audio.events import event_of
from engine.errors import StudioError
from library.documents.sounds import CURVES, Take
from library.ui.actions import reporting
from library.ui.fields import NumberBox, row_of
from library.ui.text import plain_label, printable
from sound_studio import edits
from sound_studio.desk import Desk
from sound_studio.handles import Handle, dragged, handles_of

_MOST_FRAMES = 3600 * RATE
_PLACES: tuple[Handle, ...] = ("start", "end", "loop start", "loop end")


class TakeForm(QScrollArea):
    def __init__(self, desk: Desk) -> None:
        super().__init__(widgetResizable=True)
        self._desk, self._page, self._heading = desk, QWidget(), plain_label()
        self._form = form = QFormLayout(self._page)
        self._heading.setStyleSheet("font-weight: bold")
        self._heading.setMinimumWidth(1)
        self.boxes = boxes = {
            **{str(name): NumberBox(0, _MOST_FRAMES, 48, 0) for name in _PLACES},
            **{name: NumberBox(0, _MOST_FRAMES, 48, 0, "frames") for name in ("fade_in", "fade_out", "loop_blend")},
            **{name: NumberBox(0, 22_000, 50, 0, "Hz") for name in ("high_pass", "low_pass")},
            "gain": NumberBox(-60, 60, 0.5, 2, "dB"),
            "pitch": NumberBox(-24, 24, 0.5, 2, "semitones"),
        }
        self._curves = {name: QComboBox() for name in ("in_curve", "out_curve")}
        self._loop_row = row_of(boxes["loop start"], boxes["loop end"])
        form.setVerticalSpacing(4)
        form.addRow(self._heading)
        form.addRow("Gain", boxes["gain"])
        form.addRow("Keep frames", row_of(boxes["start"], boxes["end"]))
        form.addRow("Fade in", row_of(boxes["fade_in"], self._curves["in_curve"]))
        form.addRow("Fade out", row_of(boxes["fade_out"], self._curves["out_curve"]))
        form.addRow("Loop frames", self._loop_row)
        form.addRow("Blend the join", boxes["loop_blend"])
        form.addRow("High-, low-pass", row_of(boxes["high_pass"], boxes["low_pass"]))
        form.addRow("Pitch", boxes["pitch"])
        for name, box in boxes.items():
            box.valueChanged.connect(reporting(self, partial(self._set, name)))
            box.setSpecialValueText("off" if name.endswith("pass") else "")
            box.setToolTip("48 frames are a millisecond." if box.maximum() == _MOST_FRAMES else "")
        for name, choice in self._curves.items():
            choice.addItems(CURVES)
            choice.textActivated.connect(reporting(self, partial(self._set, name)))
        self.setWidget(self._page)
        desk.listeners.append(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        take, count, loops = self._desk.shown, len(self._desk.places), event_of(self._desk.cue_name).loops
        self._page.setEnabled(take is not None and not self._desk.on_a)
        others = f", and {count - 1:,} more" * (count > 1 and not self._desk.on_a)
        self._heading.setText(printable(f"{take.name}{others}") if take else "No take")
        self._form.setRowVisible(self._loop_row, loops)
        self._form.setRowVisible(self.boxes["loop_blend"], loops)
        if take:
            places = dict[str, int](handles_of(take, True).items())
            for name, box in self.boxes.items():
                box.show_value(places.get(name, 0) if name in _PLACES else getattr(take, name))
            for name, choice in self._curves.items():
                choice.setCurrentText(getattr(take, name))

    def _set(self, name: str, value: float | str) -> None:
        """A gain moves each take by as much, which keeps their balance."""
        desk, leader = self._desk, self._desk.take
        handle = next((own for own in _PLACES if own == name), None)

        def changed(take: Take, place: edits.TakeId) -> Take:
            if isinstance(value, str) or leader is None:
                return edits.with_fields(take, **{name: value})
            if handle:
                if handles_of(moved := dragged(take, handle, round(value)), True).get(handle) != round(value):
                    raise StudioError(f"the {handle} cannot go to frame {value:,.0f}")
                return moved
            if name == "gain":
                return edits.with_fields(take, gain=min(max(round(take.gain + value - leader.gain, 2), -60), 60))
            is_length = isinstance(getattr(take, name), int)
            return edits.with_fields(take, **{name: min(round(value), take.stop - take.start) if is_length else value})

        places = [desk.place] if handle else desk.places
        try:
            desk.open.edit(
                f"Set the {name.replace('_', ' ')}",
                edits.change_takes(desk.open.sounds, places, changed),
                (name, tuple(places)),
            )
        finally:
            self._refresh()
