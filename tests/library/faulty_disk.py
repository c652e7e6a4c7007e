"""The real disk, with a record of what a power cut would leave, and a way to fail any operation."""

import errno
import os
import random
import shutil
from contextlib import contextmanager
from unittest import mock

from library.storage import disk


class PowerCut(BaseException):
    pass


class _File:
    def __init__(self, synced=b""):
        self.synced = synced


class FaultyDisk:
    """`fault` is called before each operation with its number and its name, and `after` once it has been done."""

    def __init__(self, root, fault=lambda number, name: None, after=lambda number: None):
        self.root, self._fault, self._after, self.count = root, fault, after, 0
        self._files = {path: _File(path.read_bytes()) for path in root.rglob("*") if path.is_file()}
        self._listings = {folder: [self._listing(folder)] for folder in (root, *root.rglob("*")) if folder.is_dir()}

    def _listing(self, folder):
        return {path.name: self._files.get(path) for path in folder.iterdir()}

    def _note(self, name, path, other=None):
        if name == "sync_file":
            self._files.setdefault(path, _File()).synced = path.read_bytes()
        elif name == "sync_folder":
            self._listings[path] = [self._listing(path)]
        elif path.parent.is_dir():
            if name == "create":
                self._files[path] = _File()
            elif name == "rename":
                self._files[other] = self._files.pop(path)
            elif name == "make_folder":
                self._listings[path] = [{}]
            self._listings[path.parent].append(self._listing(path.parent))

    def _operation(self, name, real):
        def run(path, *rest):
            self.count += 1
            try:
                self._fault(self.count, name)
            except BaseException:
                if name == "create":  # It fails part of the way through.
                    real(path, rest[0][: len(rest[0]) // 2])
                    self._note(name, path)
                raise
            if not name.startswith("sync"):
                real(path, *rest)
            self._note(name, path, *rest)
            self._after(self.count)

        return run

    @contextmanager
    def in_use(self):
        names = ("create", "sync_file", "sync_folder", "rename", "remove", "make_folder", "remove_folder")
        with mock.patch.multiple(disk, **{name: self._operation(name, getattr(disk, name)) for name in names}):
            yield self

    def cut_power(self, seed):
        """Unsynced data is lost. With seed 0 so is every unsynced name, and otherwise each folder keeps some."""
        chance = random.Random(seed)

        def rebuild(folder):
            folder.mkdir()
            for name, file in (chance.choice(self._listings[folder]) if seed else self._listings[folder][0]).items():
                (folder / name).write_bytes(file.synced) if file else rebuild(folder / name)

        shutil.rmtree(self.root)
        rebuild(self.root)


def failing(kind, first):
    """A fault that begins at an operation. "blip" is that one alone, and a full disk still renames and removes."""

    def fault(number, name):
        if kind == "death" and number >= first:
            raise PowerCut
        lasts = kind == "denied" or (kind == "full" and name in ("create", "sync_file", "make_folder"))
        if number == first or (number > first and lasts):
            code = errno.ENOSPC if kind == "full" else errno.EACCES
            raise OSError(code, os.strerror(code))

    return fault
