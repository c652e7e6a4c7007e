"""Pads, rings and teleporters must deliver a player who does nothing, as the controller plays them."""

import math
from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Problem, object_name, sentence
from compiler.checks.subject import Subject
from compiler.trails import trail_of
from engine.arrays import Array, Record, as_vec, place_name, unit
from engine.collision.effects import LAUNCH, SOLID, TELEPORT
from engine.movement.profile import STEP_SECONDS, STEPS_PER_SECOND
from engine.movement.state import COMMAND, FALLING, GROUNDED, QUANTA, Event
from engine.navigation.graph import PAD
from library.documents.objects import Rings

_OFF_TARGET = 2.0
_AFTERWARD = 4.0
"""Seconds for which a player is watched once an aid has done with them."""


def _ride(subject: Subject, place: Array, velocity: Array, seconds: float) -> Array | None:
    """Until the player first stands again."""
    if (state := subject.controller.place(as_vec(place))) is None:
        return None
    state["velocity"], state["stance"] = np.rint(velocity * QUANTA), FALLING
    states = subject.controller.run(state, np.zeros(int((seconds + _AFTERWARD) * STEPS_PER_SECOND), COMMAND))
    is_over = (states["stance"] == GROUNDED) | (states["dead"] > 0)
    return np.append(state, states[: np.append(np.flatnonzero(is_over[2:]) + 3, len(states))[0]])


def _failure(subject: Subject, key: int, states: Array, text: str) -> Problem:
    """Names what first turned the player aside, if anything did."""
    feet, velocities = states["position"] / QUANTA, states["velocity"] / QUANTA
    jolts = np.linalg.norm(np.diff(velocities, axis=0), axis=1) > 3 * subject.profile.gravity * STEP_SECONDS
    met = subject.owners_met(feet[:-1], velocities[:-1] * 2 * STEP_SECONDS) * (
        jolts & (states["events"][1:] & (Event.PAD | Event.RING) == 0)
    )
    blamed = met[met > 0][:1].tolist()
    cause = "".join(
        f" The player meets {object_name(subject.document, own)} at {place_name(feet[np.flatnonzero(met)[0]])}."
        for own in blamed
    )
    message = sentence(f"{object_name(subject.document, key, placed=True)} {text}.{cause}")
    trail = tuple(map(as_vec, trail_of(states, subject.layout)[0].round(2)))
    return Problem("does-not-deliver", "warning", message, as_vec(feet[0]), (key, *blamed), trail=trail)


def _check_pad(subject: Subject, key: int, box: Array, effect: Record) -> Problem | None:
    base = np.array([box[:, 0].mean(), box[0, 1], box[:, 2].mean()])
    if (states := _ride(subject, base, np.zeros(3), effect["seconds"])) is None or not (
        states["events"] & Event.PAD
    ).any():
        return None  # It is buried, or another volume covers its middle.
    if (landing := subject.controller.stand(as_vec(effect["target"]), 0.7)) and landing[1]:
        miss = np.linalg.norm(states["position"] / QUANTA - effect["target"], axis=1).min()
        if (
            miss > _OFF_TARGET
            and not states["dead"][-1]
            and not (states["events"] & (Event.RING | Event.TELEPORT)).any()
        ):
            return _failure(
                subject, key, states, f"does not deliver: a player comes no nearer than {miss:.1f} m to its target"
            )
    chains = (chain for _, chain in subject.document.of_kind(Rings))
    is_for_rings = any(math.dist(own, effect["target"]) < chain.radius for chain in chains for own in chain.centres)
    if is_for_rings and not (states["events"] & Event.RING).any():
        return _failure(subject, key, states, "does not deliver: a player misses the ring that it aims at")
    # A target in the air is only a direction, and a player may be meant to steer.
    links = subject.graph.links_of_kind(PAD)
    gaps = np.maximum(box[0] - links["start"], links["start"] - box[1])
    is_its_own = (gaps[:, ::2].max(axis=1) < 2 * subject.hull.radius) & (gaps[:, 1] < subject.hull.height)
    is_away = (
        np.linalg.norm(np.vstack([links["end"][is_its_own], states["position"][-1:] / QUANTA]) - base, axis=1)
        > 2 * _OFF_TARGET
    )
    is_away[-1] &= (states["stance"][-1] == GROUNDED) & ~states["dead"][-1].astype(bool)
    if is_away.any():
        return None
    return _failure(subject, key, states, "throws a player to their death" if states["dead"][-1] else "leads nowhere")


def _check_teleporter(subject: Subject, key: int, target: Array) -> Problem | None:
    states = _ride(subject, target, np.zeros(3), _AFTERWARD)
    if states is not None and not states["dead"][-1] and states["velocity"][-1, 1] >= 0:
        return None
    if states is not None and (states["events"] & (Event.PAD | Event.RING)).any():
        return None  # What happens next is for that one's own check.
    text = "does nothing: a player does not fit at its exit" if states is None else "sends a player to their death"
    message = sentence(f"{object_name(subject.document, key, placed=True)} {text}.")
    return Problem("does-not-deliver", "warning", message, as_vec(target), (key,))


def _check_rings(subject: Subject, key: int, chain: Rings) -> Iterator[Problem]:
    for centres in (np.array(chain.centres), np.array(chain.centres[::-1])):
        seconds = np.linalg.norm(np.diff(centres, axis=0), axis=1).sum() / chain.speed
        states = _ride(
            subject, centres[0] - (0, subject.hull.height / 2, 0), unit(centres[1] - centres[0]), 1.5 * seconds
        )
        if states is None:
            message = f"The ring at {place_name(centres[0])} is inside a solid."
            yield Problem("does-not-deliver", "warning", message, as_vec(centres[0]), (key,))
            return
        passed = states["position"][states["events"] & Event.RING > 0] / QUANTA
        if not len(passed) or math.dist(passed[-1], centres[-1]) > chain.radius + subject.hull.height + 1:
            yield _failure(
                subject, key, states, f"do not deliver: a player from {place_name(centres[0])} misses the last ring"
            )
            return


def check(subject: Subject) -> Iterator[Problem]:
    world, volumes = subject.world, np.flatnonzero(subject.world.convexes["effect"] != SOLID)
    for key, box, effect in zip(subject.layout.owners[volumes].tolist(), world.convexes["box"][volumes], world.effects):
        if effect["kind"] == LAUNCH:
            yield from filter(None, [_check_pad(subject, key, box, effect)])
        elif effect["kind"] == TELEPORT:
            yield from filter(None, [_check_teleporter(subject, key, effect["target"])])
    for key, chain in subject.document.of_kind(Rings):
        yield from _check_rings(subject, key, chain)
