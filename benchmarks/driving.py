"""Runs the command, and waits on the window."""

import os
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QTimer

SFSTUDIO = [sys.executable, "-P", "-m", "studio"]


def run_command(*arguments: object, **variables: str) -> bytes:
    command = [*SFSTUDIO, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, env=os.environ | variables).stdout


def until(condition: Callable[[], object]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=1)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    loop.exec()


def longest_stall(work: Callable[[], object], done: Callable[[], object]) -> float:
    """The longest that the window goes without handling events, from some work until it has all been drawn."""
    beats, timer = [time.perf_counter()], QTimer(interval=1)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    work()
    until(done)
    timer.stop()
    return float(np.diff(beats).max())


def megabytes_held(root: psutil.Process) -> float:
    """By a process and its children. A file that they map counts once, and in full, whoever else has it mapped."""
    held: dict[object, int] = {}
    for process in (root, *root.children()):
        for mapping in process.memory_maps():
            held[process.pid, mapping.path] = mapping.anonymous
            held[mapping.path] = max(held.get(mapping.path, 0), mapping.rss - mapping.anonymous)
    return sum(held.values()) / 1e6
