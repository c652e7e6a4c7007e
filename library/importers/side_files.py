"""The files that a model names: materials, buffers and images."""

import re
from pathlib import Path

from engine.errors import StudioError
from library.storage.files import read_file


def read_side_file(folder: Path, name: str) -> bytes:
    """Reads by relative path only. Of an absolute path, as exporters write them, only the file's name is used."""
    name = name.replace("\\", "/")
    if re.match(r"[A-Za-z][\w+.-]+://", name):
        raise StudioError(f"{name} is an address, and side files are read only from disk")
    if re.match(r"/|[A-Za-z]:", name):
        name = name.rpartition("/")[2]
    path = folder / name
    if "\0" in name or not path.is_file():
        raise StudioError(f"{name} is missing")
    return read_file(path)
