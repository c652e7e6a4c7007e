"""Whether windows can be opened. Qt aborts the process when they cannot, so this is asked first."""

import os
import sys

from engine.errors import StudioError


def require_display() -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise StudioError("a window cannot be opened: there is no display (DISPLAY is not set)")
