"""How our processes hold memory."""

import ctypes
import gc
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8


def tune_memory() -> None:
    """For the start of a process.

    At Python's usual threshold, full collections take a fifth of the time that numba needs to load. And glibc would
    give each thread a heap of its own, which keeps the most that it ever held.
    """
    gc.set_threshold(20_000)
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def keep_freed_memory() -> None:
    """Until `give_back_memory`. Writing a large array takes many times as long in pages that are new to the process."""
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_MAX, 0)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, -1)


def give_back_memory() -> None:
    """For when a burst of work is over."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
