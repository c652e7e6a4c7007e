"""How finely the views draw. The studio and the client read the same choice."""

from typing import Literal, NamedTuple

from PySide6.QtCore import QSettings

from engine.folders import data_folder

Preset = Literal["automatic", "fast", "fine"]
PRESETS: tuple[Preset, ...] = ("automatic", "fast", "fine")
SCALES = (50, 75, 100, 150)


def user_settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


class Graphics(NamedTuple):
    preset: Preset = "automatic"
    scale: int = 100
    """The picture's pixels, as a percentage of the screen's along each side."""

    def store(self, settings: QSettings) -> None:
        settings.setValue("quality", self.preset)
        settings.setValue("scale", self.scale)
        settings.sync()


def stored_graphics() -> Graphics:
    settings, usual = user_settings(), Graphics()
    return Graphics(
        next((own for own in PRESETS if own == settings.value("quality")), usual.preset),
        next((own for own in SCALES if str(own) == str(settings.value("scale"))), usual.scale),
    )
