"""Unlimited undo, as a list of labelled snapshots."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

_revisions = itertools.count(1)


@dataclass(frozen=True)
class Step(Generic[T]):
    label: str
    value: T


class History(Generic[T]):
    def __init__(self, label: str, value: T) -> None:
        self.steps = [Step(label, value)]
        self.position = 0
        self.revision = next(_revisions)
        """Rises with every change, undo included, and is never shared with another history."""
        self._merge_key: object = None

    @property
    def current(self) -> T:
        return self.steps[self.position].value

    @property
    def can_undo(self) -> bool:
        return self.position > 0

    @property
    def can_redo(self) -> bool:
        return self.position < len(self.steps) - 1

    def commit(self, label: str, value: T, merge_key: object = None) -> None:
        """Successive commits with one `merge_key` make one step."""
        merges = merge_key is not None and merge_key == self._merge_key
        self.position += not merges
        self.steps[self.position :] = [Step(label, value)]
        self._merge_key = merge_key
        self.touch()

    def amend(self, value: T) -> None:
        """Changes what the current step restores, without making a step or a revision."""
        self.steps[self.position] = Step(self.steps[self.position].label, value)

    def go_to(self, position: int) -> None:
        if 0 <= position < len(self.steps) and position != self.position:
            self.position, self._merge_key = position, None
            self.touch()

    def touch(self) -> None:
        """Makes background results stale."""
        self.revision = next(_revisions)

    def end_merging(self) -> None:
        self._merge_key = None


class Undoable(ABC, Generic[T]):
    """An open document. `listeners` are called after every change."""

    history: History[T]
    listeners: list[Callable[[], None]]

    @abstractmethod
    def go_to(self, position: int) -> None: ...

    def undo(self) -> None:
        self.go_to(self.history.position - 1)

    def redo(self) -> None:
        self.go_to(self.history.position + 1)

    def _notify(self) -> None:
        for listener in self.listeners:
            listener()
