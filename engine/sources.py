"""Digests of our own code, by which caches know when they are stale."""

import functools
import hashlib
import importlib.util
import re
from pathlib import Path

_OWN_IMPORT = re.compile(rb"^(?:from|import) ((?:engine|library|compiler)[\w.]*) (?:import|as)", re.MULTILINE)


@functools.cache
def source_digest(module: str) -> str:
    """Covers the module and all that it imports, since numba's own cache misses a change in a callee."""
    spec = importlib.util.find_spec(module)
    assert spec is not None and spec.origin is not None
    source = Path(spec.origin).read_bytes()
    imported = sorted({name.decode() for name in _OWN_IMPORT.findall(source)} - {module})
    return hashlib.sha256(source + "".join(map(source_digest, imported)).encode()).hexdigest()[:20]
