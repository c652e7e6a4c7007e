"""Loads a real host with synthetic clients, and measures both ends."""

import io
import os
import queue
import time
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from engine.arrays import Array
from engine.errors import StudioError
from engine.host.options import spread_of
from engine.movement.profile import STEP_SECONDS, STEPS_PER_SECOND
from engine.processes import Child
from studio.playtest import Playtest

_CLIENTS_A_PROCESS = 16
_PANEL, _MARGIN = (420, 300), 46


class Capacity(NamedTuple):
    report: dict[str, Any]
    curves: dict[str, tuple[Array, float]]
    """By title: milliseconds, and the target for them."""


def _worst(samples: list[list[float]]) -> dict[str, float]:
    spreads = [spread_of(own) for own in samples] or [spread_of([])]
    return {name: max(own[name] for own in spreads) for name in spreads[0]}


def measure(session: Playtest, fingerprint: str, clients: int, seconds: float) -> Capacity:
    """The session is a host alone, which has been given its package. It is ended."""
    while not (session.invite or session.ended.wait(0.05)):
        pass
    count = max(min((os.cpu_count() or 1) - 1, -(-clients // _CLIENTS_A_PROCESS)), 1)
    inboxes = [queue.SimpleQueue[Any]() for _ in range(count if session.invite else 0)]
    children = [Child("engine.client.synthetic", inbox.put) for inbox in inboxes]

    def from_each() -> list[Any]:
        if None in (answers := [inbox.get() for inbox in inboxes]) or not answers:
            raise StudioError(session.failure or "the synthetic clients ended unexpectedly")
        return answers

    try:
        for index, child in enumerate(children):
            child.send((session.invite, fingerprint, range(index, clients, count), seconds))
        from_each()
        for child in children:
            child.send("begin")
        from_each()
        session.measure(True)
        start = time.monotonic()
        from_each()
        session.measure(False)
        spent, results = time.monotonic() - start, [own for answer in from_each() for own in answer]
    finally:
        for child in children:
            child.join()
        session.join()
    if session.failure:
        raise StudioError(session.failure)
    held, host = [own for own in results if own["ages"] and not own["ending"]], session.report
    steps = np.array(host["step_seconds"])
    report = {
        "connected": len(held),
        "steps_per_second": round(len(steps) / spent, 1),
        "step_ms": host["step_ms"],
        "position_age_ms": _worst([own["ages"] for own in held]),
        "feedback_ms": _worst([own["feedback"] for own in held]),
        "handoffs": host["handoffs"],
        "host_cores": round(host["cpu_seconds"] / spent, 2),
        **{key: host[key] for key in ("payload_bytes", "wire_bytes")},
        "endings": sorted({own["ending"] for own in results if own["ending"]}),
    }
    seconds_of_steps = np.array_split(steps, max(len(steps) // STEPS_PER_SECOND, 1))
    curves = {
        "Host step p99, each second": (
            np.array([spread_of(own)["p99"] for own in seconds_of_steps]),
            STEP_SECONDS * 1000,
        ),
        "Position age p99, each client": (np.sort([spread_of(own["ages"])["p99"] for own in held]), 30.0),
        "Weapon feedback p99, each client": (np.sort([spread_of(own["feedback"])["p99"] for own in held]), 0.0),
    }
    return Capacity(report, curves)


def plot_of(capacity: Capacity) -> bytes:
    """A PNG, with a bar chart for each curve."""
    (width, height), font = _PANEL, ImageFont.load_default(13)
    picture = Image.new("RGB", (width * len(capacity.curves), height), "white")
    draw = ImageDraw.Draw(picture)
    for index, (title, (values, target)) in enumerate(capacity.curves.items()):
        left, bottom, most = index * width + _MARGIN, height - _MARGIN / 2, 1.15 * max(values.max(initial=1), target)
        across, scale = width - 1.3 * _MARGIN, (height - 1.5 * _MARGIN) / most
        draw.text((left, 14), f"{title}, ms", "black", font)
        for tick in np.linspace(0, most, 5):
            draw.line((left, bottom - tick * scale, left + across, bottom - tick * scale), "#dddddd")
            draw.text((left - 6, bottom - tick * scale), f"{tick:.3g}", "#555555", font, "rm")
        for place, value in enumerate(values):
            ends = [left + across * (place + own) / len(values) for own in (0.1, 0.9)]
            draw.rectangle(
                (ends[0], bottom - value * scale, ends[1], bottom), "#d9534f" if value > target > 0 else "#3f8fd9"
            )
        if target:
            draw.line((left, bottom - target * scale, left + across, bottom - target * scale), "#d9534f", 2)
    picture.save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()
