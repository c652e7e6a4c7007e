"""Where the program's own faults are written down, for a report."""

import contextlib
import logging
import logging.handlers
import sys
import time

from engine.folders import data_folder

_LOG_BYTES = 1 << 20


def log_fault(error: BaseException) -> str:
    """Returns the words that point to the log, if it could be written."""
    path = data_folder() / "errors.log"
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = logging.handlers.RotatingFileHandler(path, "a", _LOG_BYTES, 1, "utf-8", errors="backslashreplace")
        heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')} in {sys.argv[0]}"
        with contextlib.closing(handler):
            handler.emit(logging.makeLogRecord({"msg": heading, "exc_info": (type(error), error, error.__traceback__)}))
        return f" (the details are in {path})"
    return ""
