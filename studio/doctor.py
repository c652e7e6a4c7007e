"""What this machine has for the studio, and what it lacks."""

import ctypes
import platform
import sys
from importlib.metadata import version
from typing import Any

from engine.audio.device import Device
from engine.errors import StudioError
from engine.render.driver import open_renderer

_WINDOW_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}


def studio_version() -> str:
    return version("shadowfrag-studio")


def missing_window_libraries() -> list[str]:
    missing = []
    for library, package in _WINDOW_LIBRARIES.items() if sys.platform == "linux" else ():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(f"{library}, which windows need (on Debian and Ubuntu: apt install {package})")
    return missing


def examine() -> dict[str, Any]:
    device, missing = None, missing_window_libraries()
    try:
        renderer = open_renderer()
        device = renderer.gpu.name
        renderer.close()
    except StudioError as error:
        missing.append(str(error))
    (sound := Device()).close()
    return {
        "version": studio_version(),
        "python": platform.python_version(),
        "vulkan_device": device,
        "audio_device": sound.name,
        "missing": missing,
    }
