"""How the selected cues play."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QScrollArea, QVBoxLayout, QWidget

from engine.audio.events import BUSES
from library.ui.actions import reporting
from library.ui.fields import NumberBox, row_of
from library.ui.text import plain_label, printable
from sound_studio import edits
from sound_studio.desk import Desk
from sound_studio.ui.distance_pad import DistancePad

_TIPS = {
    "volume_variation": "Each time, the volume is moved by up to this, either way.",
    "pitch_variation": "Each time, the pitch is moved by up to this many semitones, either way.",
    "voices": "With this many sounding, the oldest makes way for a new one.",
    "priority": "When all 64 voices are sounding, the lowest priority makes way.",
    "near": "It is at full level within this distance.",
    "far": "It is silent beyond this distance.",
    "rolloff": "The power of distance by which it falls between the two.",
}


class CueForm(QScrollArea):
    def __init__(self, desk: Desk) -> None:
        super().__init__(widgetResizable=True)
        self._desk, self._page, self.pad = desk, QWidget(), DistancePad(desk)
        self._bus, self._shuffle, form = QComboBox(), QCheckBox("Shuffle"), QFormLayout()
        self.boxes = boxes = {
            "volume": NumberBox(-60, 12, 0.5, 1, "dB"),
            "volume_variation": NumberBox(0, 12, 0.5, 1, "dB"),
            "pitch_variation": NumberBox(0, 12, 0.1, 2, "st"),
            "voices": NumberBox(1, 64, 1, 0),
            "priority": NumberBox(0, 100, 5, 0),
            "near": NumberBox(0.1, 10_000, 1, 1, "m"),
            "far": NumberBox(0.1, 10_000, 5, 1, "m"),
            "rolloff": NumberBox(0.1, 4, 0.1, 2),
        }
        self._bus.addItems(BUSES)
        self._bus.setToolTip("Speech ducks effects and ambience, and never the others.")
        self._shuffle.setToolTip("Every take is heard before any again, and none twice running.")
        form.setVerticalSpacing(4)
        self._heading = plain_label()
        self._heading.setStyleSheet("font-weight: bold")
        self._heading.setMinimumWidth(1)
        form.addRow(self._heading)
        form.addRow("Bus", self._bus)
        form.addRow("Volume", row_of(boxes["volume"], self._shuffle))
        form.addRow("Variation", row_of(boxes["volume_variation"], boxes["pitch_variation"]))
        form.addRow("Voices, priority", row_of(boxes["voices"], boxes["priority"]))
        form.addRow("Full, silent at", row_of(boxes["near"], boxes["far"]))
        form.addRow("Rolloff", boxes["rolloff"])
        column = QVBoxLayout(self._page)
        column.addLayout(form)
        column.addWidget(self.pad, 1)
        for name, box in boxes.items():
            box.setToolTip(_TIPS.get(name, ""))
            box.valueChanged.connect(
                lambda value, name=name, box=box: reporting(self, self._set)(
                    name, value if box.decimals() else round(value)
                )
            )
        self._bus.textActivated.connect(reporting(self, partial(self._set, "bus")))
        self._shuffle.toggled.connect(reporting(self, partial(self._set, "shuffle")))
        self.setWidget(self._page)
        desk.listeners.append(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        cue = self._desk.open.sounds.get(self._desk.cue_name)
        self._page.setEnabled(cue is not None)
        if cue and self.isVisible():
            others = len(self._desk.cue_names) - 1
            self._heading.setText(printable(self._desk.cue_name) + f", and {others} more" * (others > 0))
            for name, box in self.boxes.items():
                box.show_value(getattr(cue.playback, name))
            self._bus.setCurrentText(cue.playback.bus)
            with QSignalBlocker(self._shuffle):
                self._shuffle.setChecked(cue.playback.shuffle)

    def _set(self, name: str, value: object) -> None:
        sounds, names = self._desk.open, self._desk.cue_names
        label = f"Set the {name.replace('_', ' ')} of {names[0] if len(names) == 1 else f'{len(names)} cues'}"
        try:
            if name == "volume" and isinstance(value, float):
                changed = edits.turn_up(
                    sounds.sounds, names, value - sounds.sounds[self._desk.cue_name].playback.volume
                )
            else:
                changed = edits.set_playback(sounds.sounds, names, name, value)
            sounds.edit(label, changed, (name, tuple(names)))
        finally:
            self._refresh()
