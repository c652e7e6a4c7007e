"""Simulations of the open map, from the window."""

import threading
from collections.abc import Callable
from functools import partial

import msgspec

from compiler.background import Background
from engine.errors import StudioError, explain
from engine.match.outcomes import Outcomes, pooled
from engine.match.setup import Setup
from engine.movement.profile import STEPS_PER_SECOND
from library.ui.tasks import CancelledError
from studio.simulations import prove_flights, simulate_runs

_RUNS, _RUN_SECONDS = {"shogun": 4}, {"shogun": 2400}
_USUAL_RUNS, _USUAL_RUN_SECONDS = 12, 300


class Simulator:
    def __init__(
        self,
        background: Background,
        post: Callable[[Callable[[], None]], None],
        notify: Callable[[], None],
        on_outcomes: Callable[[Outcomes], None],
        on_failure: Callable[[str], None],
    ) -> None:
        self._background, self._post, self._notify = background, post, notify
        self._on_outcomes, self._on_failure = on_outcomes, on_failure
        self.progress: tuple[str, int, int] | None = None
        self._job: tuple[threading.Thread | None, threading.Event] = None, threading.Event()

    def close(self) -> None:
        self.cancel()
        if self._job[0]:
            self._job[0].join()

    def start(self, setup: Setup) -> None:
        """With a bot in the mapper's place."""
        self.cancel()
        setup, cancelled = msgspec.structs.replace(setup, bots=max(setup.bots + 1, 2)), threading.Event()

        def begin(package: bytes | None) -> None:
            if package and not cancelled.is_set():
                self._job = (
                    (thread := threading.Thread(target=self._run, args=[package, setup, cancelled])),
                    cancelled,
                )
                thread.start()
            else:
                self._simulated(cancelled, None, "")

        self._job, self.progress = (self._job[0], cancelled), ("Compiling the map", 0, 0)
        self._background.package(begin)
        self._notify()

    def cancel(self) -> None:
        self._job[1].set()
        self.progress = None
        self._notify()

    def _run(self, package: bytes, setup: Setup, cancelled: threading.Event) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            if cancelled.is_set():
                raise CancelledError
            if (stage, done, total) != self.progress:
                self._post(partial(self._progressed, cancelled, (stage, done, total)))

        runs, seconds = _RUNS.get(setup.mode, _USUAL_RUNS), _RUN_SECONDS.get(setup.mode, _USUAL_RUN_SECONDS)
        try:
            results = simulate_runs(
                package, prove_flights(package, progress), setup, seconds * STEPS_PER_SECOND, runs, progress
            )
            self._post(partial(self._simulated, cancelled, pooled([own[0] for own in results]), ""))
        except (StudioError, OSError) as error:
            self._post(partial(self._simulated, cancelled, None, explain(error)))

    def _progressed(self, cancelled: threading.Event, progress: tuple[str, int, int]) -> None:
        if not cancelled.is_set():
            self.progress = progress
            self._notify()

    def _simulated(self, cancelled: threading.Event, outcomes: Outcomes | None, failure: str) -> None:
        if cancelled.is_set():
            return
        if outcomes:
            self._on_outcomes(outcomes)
        elif failure:
            self._on_failure(f"The simulation stopped: {failure}")
        self.cancel()
