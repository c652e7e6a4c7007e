"""What the host and simulator processes are asked for. The window imports this, so it must stay light."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine import limits
from engine.match.setup import Setup

HOST_ENDED = "the host ended the match"


@dataclass(frozen=True)
class HostOptions:
    setup: Setup
    record: Path | None = None
    shares: bool = False
    """Otherwise it listens on loopback alone."""
    address: str = ""
    """For the invite, in place of this machine's own."""
    port: int = 0
    capacity: int = limits.PLAYERS


def spread_of(seconds: Collection[float]) -> dict[str, float]:
    """In milliseconds."""
    values = np.percentile(np.fromiter(seconds, float) if len(seconds) else [0], [50, 99, 99.9]) * 1000
    return dict(zip(("p50", "p99", "p999"), values.round(4).tolist()))
