"""Many bot matches, on all cores."""

import contextlib
import os
import queue
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from compiler.pipeline import Progress
from compiler.warm_up import compile_for_matches
from engine.arrays import Array
from engine.errors import StudioError
from engine.match.setup import Setup
from engine.processes import Child

if TYPE_CHECKING:
    from engine.match.outcomes import Outcomes

_MEMORY_BYTES, _PACKAGES_EACH = 4 << 30, 4
"""A process needs a few times its package's size, so a landscape gets fewer of them."""
_POLL_SECONDS = 0.1
FLIGHTS_MODULE = "compiler.navigation.bot_links"


def _next_of(answers: "queue.SimpleQueue[Any]", progress: Callable[[], None]) -> Any:
    while True:
        progress()
        with contextlib.suppress(queue.Empty):
            return answers.get(timeout=_POLL_SECONDS)


def await_match_kernels(progress: Progress) -> None:
    done = queue.SimpleQueue[None]()
    child = compile_for_matches(lambda: done.put(None))
    try:
        _next_of(done, partial(progress, "Compiling the kernels of a match (first run only)", 0, 0))
    finally:
        if child:
            child.join()


def prove_flights(package: bytes, progress: Progress) -> Array:
    """In a process, so that it can be cancelled."""
    await_match_kernels(progress)
    answers = queue.SimpleQueue[Any]()
    (child := Child(FLIGHTS_MODULE, answers.put)).send((package, None))
    try:
        if (answer := _next_of(answers, partial(progress, "Proving moves", 0, 0))) is None:
            raise StudioError("proving the map's moves ended unexpectedly")
    finally:
        child.join()
    flights: Array = answer["flights"]
    return flights


def simulate_runs(
    package: bytes,
    flights: Array,
    setup: Setup,
    steps: int,
    runs: int,
    progress: Progress,
    processes: int | None = None,
) -> list[tuple["Outcomes", str, Array]]:
    """For each seed from the set-up's on: what happened, the state's hash and the steps' times."""
    count = max(min(processes or os.cpu_count() or 1, runs, _MEMORY_BYTES // (_PACKAGES_EACH * len(package))), 1)
    answers, seeds = queue.SimpleQueue[tuple[int, Any]](), iter(range(setup.seed, setup.seed + runs))
    done: dict[int, tuple[Outcomes, str, Array]] = {}
    children = [
        Child("engine.host.simulation", partial(lambda index, own: answers.put((index, own)), index))
        for index in range(count)
    ]
    try:
        for child in children:
            child.send((package, flights, setup, steps))
            child.send(next(seeds))
        while len(done) < runs:
            index, answer = _next_of(answers, partial(progress, "Simulating", len(done), runs))
            if not isinstance(answer, tuple):
                raise StudioError(answer or "a simulation ended unexpectedly")
            done[answer[0]] = answer[1]
            if (seed := next(seeds, None)) is not None:
                children[index].send(seed)
    finally:
        for child in children:
            child.join()
    return [done[seed] for seed in sorted(done)]
