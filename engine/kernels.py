"""Decorators that compile hot loops with numba.

Kernels release the GIL, use no fast-math and never allocate: callers pass them their working arrays. That lets
numba leave out reference counting, which otherwise costs more than the work in a movement step.
"""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.ccallback import CFunc
from numba.core.runtime import rtsys
from numba.core.sigutils import normalize_signature
from numba.extending import intrinsic

from engine.folders import cache_folder
from engine.sources import source_digest

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel_folder() -> Path:
    return Path(os.environ.get("SFSTUDIO_KERNELS") or cache_folder() / "kernels")


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's own first imports its whole compiler, and scipy.linalg: half a second of every process's start."""

    def __init__(self, function: Callable[..., Any]) -> None:
        numba.config.CACHE_DIR = str(kernel_folder() / source_digest(function.__module__))
        super().__init__(function)

    def load_overload(self, signature: object, context: object) -> object:
        rtsys.initialize(context)
        return self._load_overload(signature, context)


def kernel(function: F) -> F:
    """A compiled function that Python calls. Its machine code is cached on disk."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


def helper(function: F) -> F:
    """A compiled function that only other compiled functions may call."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: F) -> F:
    """A helper small enough to copy into every caller."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """For kernels: asks the processor to begin fetching a row, which need not exist."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table, whole = context.make_array(array)(context, builder, arguments[0]), ir.IntType(32)
        place = builder.gep(table.data, [context.cast(builder, arguments[1], index, numba.intp)])
        place = builder.bitcast(place, cgutils.voidptr_t)
        form = ir.FunctionType(ir.VoidType(), [place.type, whole, whole, whole])
        hint = cgutils.get_or_insert_function(builder.module, form, "llvm.prefetch.p0")
        builder.call(hint, [place, whole(0), whole(3), whole(1)])  # To be read, kept near, and data.

    return numba.void(array, index), emit


@functools.cache
def callback(function: Callable[..., Any], signature: str) -> Any:
    """A compiled function that C calls. It is compiled, or loaded, when it is first asked for."""
    compiled = CFunc(function, normalize_signature(signature), {}, {"_nrt": False, "error_model": "numpy"})
    compiled._cache = _Cache(function)
    compiled.compile()
    return compiled
