"""Named jobs on one thread. The earlier names come first, and interrupt the later ones."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engine.errors import explain
from library.sounds.sources import Progress

Work = Callable[[Progress], Any]


class _InterruptedError(Exception):
    pass


class Outcome(NamedTuple):
    key: object
    value: Any = None
    failure: str = ""


class Preparer:
    """`on_change` is called on the thread, which lives only while there is work."""

    def __init__(self, names: Sequence[str], on_change: Callable[[], None]) -> None:
        self._names, self._on_change, self._lock = names, on_change, threading.Lock()
        self._wanted: dict[str, tuple[object, Work]] = {}
        self._done: dict[str, Outcome] = {}
        self._thread: threading.Thread | None = None
        self.progress, self._is_closed = ("", 0, 0), False

    @property
    def is_busy(self) -> bool:
        return self._thread is not None

    def get(self, name: str, key: object, work: Work) -> Outcome | None:
        """None until the job has been done for this key. It takes the place of any that was asked for before."""
        with self._lock:
            if name in self._done and self._done[name].key == key:
                self._wanted.pop(name, None)
                return self._done[name]
            if name not in self._wanted or self._wanted[name][0] != key:
                self._wanted[name] = key, work
            if self._thread is None and not self._is_closed:
                self._thread = threading.Thread(target=self._run, name="sounds", daemon=True)
                self._thread.start()
        return None

    def _first(self) -> tuple[str, tuple[object, Work]] | None:
        return next(((name, self._wanted[name]) for name in self._names if name in self._wanted), None)

    def _run(self) -> None:
        def report(stage: str, done: int, total: int) -> None:
            self.progress = stage, done, total
            with self._lock:
                if (first := self._first()) is None or job is None or first[1] is not job[1]:
                    raise _InterruptedError

        while True:
            with self._lock:
                if (job := self._first()) is None:
                    self._thread = None
                    return
            name, (key, work) = job
            try:
                outcome = Outcome(key, work(report))
            except _InterruptedError:
                continue
            except Exception as error:
                outcome = Outcome(key, None, explain(error))
            with self._lock:
                self._done[name], self.progress = outcome, ("", 0, 0)
                if self._wanted.get(name) is job[1]:
                    del self._wanted[name]
            self._on_change()

    def close(self) -> None:
        with self._lock:
            thread, self._wanted, self._is_closed = self._thread, {}, True
        if thread:
            thread.join()
