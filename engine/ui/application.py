"""The process's one QApplication."""

import os
import sys

from PySide6.QtWidgets import QApplication

from engine.display import require_display


def application() -> QApplication:
    if isinstance(existing := QApplication.instance(), QApplication):
        return existing
    require_display()
    if os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb")  # Under Wayland, Qt cannot hold the pointer for mouse look.
    created = QApplication(["sfstudio"])
    created.setApplicationName("SHADOWFRAG Studio")
    return created
