"""A bot match as fast as it will go. As a process, it is sent a package, flights, a set-up and then seeds."""

import time
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from engine.arrays import Array
from engine.bots.guide import Guide
from engine.errors import StudioError
from engine.host.game import Game
from engine.match.outcomes import Outcomes
from engine.match.setup import Setup
from engine.package.codec import decode_level
from engine.processes import Parent
from engine.recording.recorder import Recorder


class Simulated(NamedTuple):
    outcomes: Outcomes
    state_hash: str
    step_seconds: Array


def simulate(guide: Guide, setup: Setup, steps: int, record: tuple[Path, bytes] | None = None) -> Simulated:
    """`record` is a file, and the package to put in it."""
    game, ends = Game(guide.level, setup, guide), np.empty(steps + 1)
    if record:
        game.record(Recorder(record[0], setup), record[1])
    try:
        ends[0] = time.perf_counter()
        for step in range(1, steps + 1):
            game.step()
            ends[step] = time.perf_counter()
    finally:
        state_hash, (outcomes, failure) = game.state_hash(), game.close()
    if failure:
        raise StudioError(failure)
    return Simulated(outcomes, state_hash, np.diff(ends).astype(np.float32))


def main() -> None:
    parent = Parent(grace=0)
    if (job := parent.inbox.get()) is None:
        return
    package, flights, setup, steps = job
    try:
        guide = Guide(decode_level(package), setup, flights)
        for seed in iter(parent.inbox.get, None):
            parent.send((seed, tuple(simulate(guide, msgspec.structs.replace(setup, seed=seed), steps))))
    except StudioError as error:
        parent.send(str(error))


if __name__ == "__main__":
    main()
