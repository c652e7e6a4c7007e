"""How far each move carries a player from a place, found by running the controller."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec
from engine.movement.controller import Controller
from engine.movement.profile import STEP_SECONDS, STEPS_PER_SECOND
from engine.movement.state import CHI, JUMP, QUANTA, Event, make_command

_LONGEST_FLIGHT = 4 * STEPS_PER_SECOND
_CHI_PITCH = 40.0


class Arc(NamedTuple):
    name: str
    feet: Array
    """After each step."""
    lands: bool

    @property
    def distance(self) -> float:
        return float(np.linalg.norm((self.feet[-1] - self.feet[0])[::2]))

    @property
    def peak(self) -> float:
        return float(self.feet[:, 1].max() - self.feet[0, 1])

    @property
    def seconds(self) -> float:
        return (len(self.feet) - 1) * STEP_SECONDS


def jump_arcs(controller: Controller, place: Vec, yaw: float) -> list[Arc]:
    """From a standing start, holding forward. There are none if a player cannot stand there."""
    if (state := controller.place(place, yaw)) is None:
        return []
    profile = controller.profile
    moments = profile.leap_seconds / 2, profile.leap_seconds - 1.5 * profile.jump_buffer  # Any later would be a hop.
    top, late = (max(round(seconds * STEPS_PER_SECOND), 2) for seconds in moments)
    plans = {"Leap": (0, JUMP), "High air step": (top, JUMP), "Long air step": (late, JUMP), "Chi": (top, CHI)}
    arcs = []
    for name, (moment, button) in plans.items():
        commands = np.repeat(make_command(1, yaw=yaw, pitch=_CHI_PITCH), _LONGEST_FLIGHT + 2 * top)
        commands["buttons"][[0, moment]] = JUMP, button
        states = controller.run(state, commands)
        endings = np.flatnonzero(states["events"] & (Event.LAND | Event.DEATH | Event.TELEPORT))
        last = endings[0] if len(endings) else len(states) - 1
        if last >= moment:  # Otherwise the leap has landed before the second move.
            feet = np.concatenate([state["position"], states["position"][: last + 1]]) / QUANTA
            arcs.append(Arc(name, feet, bool(states["events"][last] & Event.LAND)))
    return arcs
