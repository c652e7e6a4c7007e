"""The process's one QApplication."""

import gc
import os
import sys

from PySide6.QtWidgets import QApplication

from engine.display import require_display
from engine.ui.theme import apply_theme


def application() -> QApplication:
    if isinstance(existing := QApplication.instance(), QApplication):
        return existing
    require_display()
    if os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb")  # Under Wayland, Qt cannot hold the pointer for mouse look.
    # A full collection stops every thread for a quarter of a second on a large map, which makes few cycles anyway.
    gc.set_threshold(20_000, 20, 200)
    sys.setswitchinterval(0.001)  # So that a busy thread delays input by less.
    created = QApplication(["sfstudio"])
    created.setApplicationName("SHADOWFRAG Studio")
    apply_theme(created)
    return created
