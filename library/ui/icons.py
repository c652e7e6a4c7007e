"""Icons that suit the theme."""

import functools

import qtawesome
from PySide6.QtGui import QIcon

from engine.ui.theme import TEXT


@functools.cache
def icon(name: str, colour: str = TEXT) -> QIcon:
    """By its Material Design name."""
    found: QIcon = qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled="#555b69")
    return found
