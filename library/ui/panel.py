"""What a panel gives the shell."""

from typing import Literal, NamedTuple

from PySide6.QtWidgets import QWidget


class Dock(NamedTuple):
    title: str
    widget: QWidget
    place: Literal["left", "lower left", "right", "lower right", "bottom"]
