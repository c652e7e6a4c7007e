"""Child processes that talk to their parent over their standard streams, and end when it does.

Messages are pickled, which is safe here because both ends of the pipe are this program.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

from engine.errors import explain
from engine.memory import tune_memory

_GRACE_SECONDS = 1.5


def _receive_all(stream: IO[bytes], deliver: Callable[[Any], None]) -> None:
    while True:
        try:
            message = pickle.load(stream)
        except (EOFError, OSError, pickle.UnpicklingError):
            return
        deliver(message)
        del message  # It may be hundreds of megabytes, and the next may be long in coming.


class Child:
    """Runs a module. `deliver` is called on another thread with each message, and with None at the end."""

    def __init__(self, module: str, deliver: Callable[[Any], None], grace: float = 2 * _GRACE_SECONDS) -> None:
        self._grace = grace
        # -P keeps a folder named like one of our packages, in the working directory, from shadowing it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.pid = self._process.pid
        self._outbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads = [
            threading.Thread(target=self._write, daemon=True),
            threading.Thread(target=self._read, args=[deliver], daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def send(self, message: object) -> None:
        """Never blocks."""
        self._outbox.put(message)

    def stop(self) -> None:
        """Asks the child to end, and kills it if it does not."""
        self._outbox.put(None)

    def join(self) -> None:
        self.stop()
        for thread in self._threads:
            thread.join()

    def _write(self) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError), self._process.stdin as stream:
            while (message := self._outbox.get()) is not None:
                pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
                stream.flush()
                del message
        try:
            self._process.wait(self._grace)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def _read(self, deliver: Callable[[Any], None]) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as stream:
            _receive_all(stream, deliver)
        self.stop()
        self._process.wait()
        deliver(None)


class Parent:
    """The child's end. When the parent goes, None arrives in the inbox, and the process is ended shortly after."""

    def __init__(self, grace: float = _GRACE_SECONDS) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group, and is the parent's to handle.
        tune_memory()
        sys.excepthook = lambda kind, error, trace: print(f"sfstudio: {explain(error)}", file=sys.stderr)
        threading.excepthook = lambda fault: sys.excepthook(fault.exc_type, fault.exc_value or fault.exc_type(), None)
        self._output, self._lock = os.fdopen(os.dup(1), "wb"), threading.Lock()
        os.dup2(2, 1)  # A stray print must not corrupt the messages.
        self.inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.gone = threading.Event()
        threading.Thread(target=self._read, args=[os.fdopen(os.dup(0), "rb"), grace], daemon=True).start()

    def _read(self, stream: IO[bytes], grace: float) -> None:
        _receive_all(stream, self.inbox.put)
        self.gone.set()
        self.inbox.put(None)
        threading.Event().wait(grace)
        os._exit(0)

    def send(self, message: object) -> None:
        with self._lock, contextlib.suppress(OSError):
            pickle.dump(message, self._output, pickle.HIGHEST_PROTOCOL)
            self._output.flush()
