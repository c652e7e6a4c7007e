"""Decorators that compile hot loops with numba.

Kernels release the GIL, use no fast-math and never allocate: callers pass them their working arrays. That lets
numba leave out reference counting, which otherwise costs more than the work in a movement step.
"""

import functools
import hashlib
import importlib.util
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from engine.folders import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_OWN_IMPORT = re.compile(rb"^(?:from|import) ((?:engine|library|compiler)[\w.]*) (?:import|as)", re.MULTILINE)


@functools.cache
def source_digest(module: str) -> str:
    """Covers the module and all that it imports, since numba's own cache misses a change in a callee."""
    spec = importlib.util.find_spec(module)
    assert spec is not None and spec.origin is not None
    source = Path(spec.origin).read_bytes()
    imported = sorted({name.decode() for name in _OWN_IMPORT.findall(source)} - {module})
    return hashlib.sha256(source + "".join(map(source_digest, imported)).encode()).hexdigest()[:20]


def kernel_folder() -> Path:
    return Path(os.environ.get("SFSTUDIO_KERNELS") or cache_folder() / "kernels")


def kernel(function: F) -> F:
    """A compiled function that Python calls. Its machine code is cached on disk."""
    numba.config.CACHE_DIR = str(kernel_folder() / source_digest(function.__module__))
    return cast(F, numba.njit(cache=True, **_OPTIONS)(function))


def helper(function: F) -> F:
    """A compiled function that only other compiled functions may call."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: F) -> F:
    """A helper small enough to copy into every caller."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))
