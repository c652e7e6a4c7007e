"""Playtests of the open map, from the window."""

from collections.abc import Callable

from compiler.background import Background
from engine.audio.bank import Bank
from studio.playtest import Playtest


class WindowPlaytester:
    def __init__(
        self,
        background: Background,
        post: Callable[[Callable[[], None]], None],
        on_change: Callable[[], None],
        on_failure: Callable[[str], None],
    ) -> None:
        self._background, self._post, self._on_change, self._on_failure = background, post, on_change, on_failure
        self.current: Playtest | None = None
        self._ending: list[Playtest] = []
        self.on_start: Callable[[], None] = lambda: None

    @property
    def is_running(self) -> bool:
        return self.current is not None

    @property
    def status(self) -> str:
        return "" if self.current is None else "Playtest running" if self.current.playing else "Starting the playtest…"

    def start(self) -> None:
        self.stop()
        self.current = playtest = Playtest(on_change=lambda: self._post(self._changed))
        self._background.package(lambda package: playtest.play(package) if package else playtest.stop())
        self.on_start()
        self._on_change()

    def hear(self, bank: Bank) -> None:
        if self.current is not None:
            self.current.hear(bank)

    def stop(self) -> None:
        if self.current is not None:
            self.current.stop()
            self._ending, self.current = [*(old for old in self._ending if not old.ended.is_set()), self.current], None
            self._on_change()

    def close(self) -> None:
        self.stop()
        for playtest in self._ending:
            playtest.join()

    def _changed(self) -> None:
        if self.current is not None and (refusal := self.current.bank_refusal):
            self.current.bank_refusal = ""
            self._on_failure(f"The playtest kept the sounds that it had: {refusal}")
        if self.current is not None and self.current.ended.is_set():
            failure = self.current.failure
            self.stop()
            if failure:
                self._on_failure(f"The playtest stopped: {failure}")
        self._on_change()
