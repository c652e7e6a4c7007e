"""The one exception that is shown to users as it stands."""

from pathlib import Path


class StudioError(Exception):
    """Something could not be done, for a reason that the message explains."""


def file_error(path: Path | str, cause: object, line: int | None = None) -> StudioError:
    """An error that names the file, the line where there is one, and the cause."""
    return StudioError(f"{path}: {cause}" if line is None else f"{path}, line {line}: {cause}")


def explain(error: BaseException) -> str:
    """The sentence that tells a user what went wrong. A fault of ours is also written to the log."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, StudioError):
        return str(error)
    from engine.log import log_fault

    return f"unexpected {type(error).__name__}: {error}{log_fault(error)}"
