"""The sound device. With none, miniaudio's null device keeps time, so that all but listening works."""

import atexit
import contextlib
import os
import sys
from collections.abc import Iterator

from engine.audio.bank import RATE
from engine.errors import StudioError

NO_DEVICE = "No sound device was found, so nothing can be heard"
_PERIOD_FRAMES, _PERIODS = 256, 3
_PREFIX = 64


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """ALSA and JACK print a screenful while they look for devices."""
    sys.stderr.flush()
    kept = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


class Device:
    """Runs a native callback, which finds `memory`'s address just before the device that it is given.

    With no callback it is opened and not started, to see what there is. SFSTUDIO_AUDIO=none asks for the null device.
    """

    def __init__(self, callback: int = 0, memory: int = 0, prefix: int = _PREFIX) -> None:
        from _miniaudio import ffi, lib

        self._lib, self._context = lib, ffi.new("ma_context *")
        self._block = ffi.new("int64_t[]", (prefix + ffi.sizeof("ma_device")) // 8 + 1)
        self._block[0], self._device = memory, ffi.cast("ma_device *", self._block + prefix // 8)
        config = lib.ma_device_config_init(lib.ma_device_type_playback)
        config.sampleRate, config.periodSizeInFrames, config.periods = RATE, _PERIOD_FRAMES, _PERIODS
        config.playback.format, config.playback.channels = lib.ma_format_f32, 2
        config.dataCallback = ffi.cast("void (*)(ma_device *, void *, const void *, ma_uint32)", callback)
        null = ffi.new("ma_backend[]", [lib.ma_backend_null])
        choices = [(ffi.NULL, 0), (null, 1)][os.environ.get("SFSTUDIO_AUDIO") == "none" :]
        with _quietly():
            if not any(
                self._opens(backends, count, ffi.addressof(config), bool(callback)) for backends, count in choices
            ):
                raise StudioError("no sound device could be opened")
        backend = ffi.string(lib.ma_get_backend_name(self._context.backend)).decode()
        self.name = None if self._context.backend == lib.ma_backend_null else f"the default device, through {backend}"
        self._is_open = True
        atexit.register(self.close)  # A device that outlives the interpreter crashes it.

    def _opens(self, backends: object, count: int, config: object, start: bool) -> bool:
        from _miniaudio import ffi, lib

        if lib.ma_context_init(backends, count, ffi.NULL, self._context) != lib.MA_SUCCESS:
            return False
        if lib.ma_device_init(self._context, config, self._device) == lib.MA_SUCCESS:
            if not start or lib.ma_device_start(self._device) == lib.MA_SUCCESS:
                return True
            lib.ma_device_uninit(self._device)
        lib.ma_context_uninit(self._context)
        return False

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._lib.ma_device_uninit(self._device)
            self._lib.ma_context_uninit(self._context)
            atexit.unregister(self.close)
