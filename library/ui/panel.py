"""What a panel gives the shell."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from PySide6.QtWidgets import QWidget

from library.ui.actions import Action, ActionSet


class Dock(NamedTuple):
    title: str
    widget: QWidget
    place: Literal["left", "lower left", "right", "lower right", "bottom"]
    extent: int = 0
    """The pixels that it would like: across if it is at a side, and down if it is at the bottom or lower."""


class Panel(Protocol):
    """One is shown at a time, with its own docks, actions and keys."""

    title: str
    toolbar: tuple[tuple[str, ...], ...]
    """Groups of its actions' ids."""

    def docks(self) -> list[Dock]: ...

    def actions(self) -> Iterator[Action]: ...

    def offer(self, commands: ActionSet) -> None:
        """Puts the actions that belong in its docks there."""

    def set_shown(self, shown: bool) -> None: ...

    def reread(self) -> None:
        """The project's library may have changed."""

    def wants(self, paths: list[Path]) -> bool:
        """Whether files that were dropped on the window are its kind."""

    def take(self, paths: list[Path]) -> None: ...

    def shut_down(self) -> None: ...
