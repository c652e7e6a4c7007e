"""The mouse's own counts, before the desktop accelerates them. Qt has no way to them, so this asks XInput 2."""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_ubyte, c_uint, c_ulong, c_void_p

from PySide6.QtCore import QSocketNotifier

_GENERIC_EVENT, _RAW_MOTION, _ALL_MASTERS, _VALUATOR_CLASS, _RELATIVE = 35, 17, 1, 2, 0
_EVENT_BYTES = 192
REMOTE_POINTER = b"XTEST"
"""A remote desktop moves this device to places, and not by amounts."""


def _structure(*fields: tuple[str, type]) -> type[ctypes.Structure]:
    return type("XStructure", (ctypes.Structure,), {"_fields_": fields})


def _ints(*names: str) -> list[tuple[str, type]]:
    return [(name, c_int) for name in names]


_HEAD = [("type", c_int), ("serial", c_ulong), ("sent", c_int), ("display", c_void_p), *_ints("extension", "kind")]
_Cookie = _structure(*_HEAD, ("cookie", c_uint), ("data", c_void_p))
_Valuators = _structure(("length", c_int), ("mask", POINTER(c_ubyte)), ("values", POINTER(c_double)))
_RawEvent = _structure(
    *_HEAD,
    ("time", c_ulong),
    *_ints("device", "source", "detail", "flags"),
    ("valuators", _Valuators),
    ("raw", POINTER(c_double)),
)
_Mask = _structure(*_ints("device", "length"), ("mask", c_char_p))
_Class = _structure(
    *_ints("type", "source", "number"), ("label", c_ulong), ("range", c_double * 3), *_ints("resolution", "mode")
)
_Device = _structure(
    ("id", c_int),
    ("name", c_char_p),
    *_ints("use", "attachment", "enabled", "count"),
    ("classes", POINTER(POINTER(_Class))),
)


class RawMouse:
    """Raises OSError where there is no XInput 2. `on_move` is not called for tablets, nor for the `unfit` device."""

    def __init__(self, on_move: Callable[[float, float], None], unfit: bytes = REMOTE_POINTER) -> None:
        self._x11, self._xi = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXi.so.6")
        self._x11.XOpenDisplay.restype, self._x11.XDefaultRootWindow.restype = c_void_p, c_ulong
        self._xi.XIQueryDevice.restype = POINTER(_Device)
        self._display, self._on_move = c_void_p(self._x11.XOpenDisplay(None)), on_move
        if not self._display:
            raise OSError("there is no X display")
        if self._xi.XIQueryVersion(self._display, byref(c_int(2)), byref(c_int(2))):
            self._x11.XCloseDisplay(self._display)
            raise OSError("the display has no XInput 2")
        devices = self._xi.XIQueryDevice(self._display, 0, byref(count := c_int()))
        self._mice = {
            device.id
            for device in devices[: count.value]
            if unfit not in device.name
            and any(
                own[0].type == _VALUATOR_CLASS and own[0].number == 0 and own[0].mode == _RELATIVE
                for own in device.classes[: device.count]
            )
        }
        self._xi.XIFreeDeviceInfo(devices)
        root, mask = c_ulong(self._x11.XDefaultRootWindow(self._display)), (1 << _RAW_MOTION).to_bytes(4, "little")
        self._xi.XISelectEvents(self._display, root, byref(_Mask(_ALL_MASTERS, len(mask), mask)), 1)
        self._x11.XSync(self._display, 0)
        self._notifier = QSocketNotifier(self._x11.XConnectionNumber(self._display), QSocketNotifier.Type.Read)
        self._notifier.activated.connect(self.read)

    def read(self) -> None:
        event = ctypes.create_string_buffer(_EVENT_BYTES)
        cookie = _Cookie.from_buffer(event)
        while self._x11.XPending(self._display):
            self._x11.XNextEvent(self._display, event)
            if cookie.type == _GENERIC_EVENT and self._x11.XGetEventData(self._display, event):
                if cookie.kind == _RAW_MOTION and (own := _RawEvent.from_address(cookie.data)).source in self._mice:
                    has_x, has_y = (own.valuators.length and own.valuators.mask[0] >> axis & 1 for axis in (0, 1))
                    self._on_move(own.raw[0] if has_x else 0.0, own.raw[has_x] if has_y else 0.0)
                self._x11.XFreeEventData(self._display, event)

    def close(self) -> None:
        self._notifier.setEnabled(False)
        self._x11.XCloseDisplay(self._display)
