"""Every operation that changes the disk. Tests fail each of them in turn."""

import errno
import os
import sys
from pathlib import Path


def create(path: Path, data: bytes) -> None:
    """A file that is not there yet. It may be lost or empty after a power cut until it is synced."""
    with path.open("xb") as file:
        file.write(data)


def sync_file(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def sync_folder(path: Path) -> None:
    """Makes the names in it last. Windows, and some file systems, neither can nor need to."""
    if sys.platform == "win32":
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(descriptor)


def rename(source: Path, target: Path) -> None:
    source.replace(target)


def remove(path: Path) -> None:
    path.unlink(missing_ok=True)


def make_folder(path: Path) -> None:
    path.mkdir(exist_ok=True)


def remove_folder(path: Path) -> None:
    path.rmdir()
