"""Delay, jitter and loss, added on purpose."""

import heapq
import itertools
import math
import random
from typing import Annotated, Generic, TypeVar

import msgspec

T = TypeVar("T")


class Weather(msgspec.Struct, frozen=True):
    round_trip: Annotated[float, msgspec.Meta(ge=0, le=1000)] = 0.0
    """Milliseconds, half each way."""
    jitter: Annotated[float, msgspec.Meta(ge=0, le=500)] = 0.0
    """Each packet takes up to so many milliseconds longer, so some overtake others."""
    loss: Annotated[float, msgspec.Meta(ge=0, le=50)] = 0.0
    """A percentage, each way."""


FAIR = Weather()


class Crossing(Generic[T]):
    """One way through some weather."""

    def __init__(self, weather: Weather, seed: int | None = None) -> None:
        self._weather, self._random, self._order = weather, random.Random(seed), itertools.count()
        self._travelling: list[tuple[float, int, T]] = []

    @property
    def next_arrival(self) -> float:
        return self._travelling[0][0] if self._travelling else math.inf

    def send(self, now: float, packet: T) -> None:
        weather = self._weather
        if self._random.uniform(0, 100) >= weather.loss:
            arrival = now + (weather.round_trip / 2 + self._random.uniform(0, weather.jitter)) / 1000
            heapq.heappush(self._travelling, (arrival, next(self._order), packet))

    def arrivals(self, now: float) -> list[T]:
        arrived = []
        while self.next_arrival <= now:
            arrived.append(heapq.heappop(self._travelling)[2])
        return arrived
