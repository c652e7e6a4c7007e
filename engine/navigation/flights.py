"""Links that need an ability. Each holds the input with which the controller made it, from rest."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Record
from engine.movement.profile import Profile
from engine.movement.state import CHI, COMMAND, GROUNDED, JUMP, STATE, WARP
from engine.navigation.graph import LINK, LINK_NAMES, Graph, graph_of

MOVES = ("walk", "leap", "air-step", "chi", "warp")


class Kind(NamedTuple):
    moves: frozenset[str]
    button: int = 0
    """Pressed at the first step."""


KINDS = {
    **{name: Kind(frozenset({"walk"})) for name in LINK_NAMES},
    "leap": Kind(frozenset({"leap"}), JUMP),
    "air-step": Kind(frozenset({"leap", "air-step"}), JUMP),
    "chi": Kind(frozenset({"chi"}), CHI),
    "chi and air-step": Kind(frozenset({"chi", "air-step"}), CHI),
    "warp": Kind(frozenset({"warp"}), WARP),
    "warp and air-step": Kind(frozenset({"warp", "air-step"}), WARP),
}
"""In the order of a link's `kind`."""

INPUT = np.dtype([(name, "<i4") for name in ("button", "pitch", "jump_at", "tilt", "tilt_from", "yaw", "steps")])
"""`button` at the first step, Jump at `jump_at` unless that is 0, and forward from `tilt_from` on."""
FLIGHT = np.dtype([("link", LINK), ("input", INPUT), ("position", "<i4", 3)])


def start_of(flight: Record) -> Array:
    state = np.zeros(1, STATE)
    state["position"], state["footing"], state["stance"] = flight["position"], flight["position"][1], GROUNDED
    return state


def commands_of(flight: Record) -> Array:
    given = flight["input"]
    commands = np.zeros(given["steps"], COMMAND)
    commands["yaw"], commands["pitch"], commands["forward"][given["tilt_from"] :] = given[
        ["yaw", "pitch", "tilt"]
    ].item()
    commands["buttons"][given["jump_at"] : given["jump_at"] + 1] = JUMP
    commands["buttons"][0] = given["button"]
    return commands


def cooldowns_of(profile: Profile) -> Array:
    """For each kind, its button and the seconds until that works again."""
    seconds = {CHI: profile.chi_cooldown, WARP: profile.grenade_recharge}
    return np.array([(kind.button, seconds.get(kind.button, 0.0)) for kind in KINDS.values()], np.float64)


def with_flights(graph: Graph, flights: Array, moves: Collection[str] = MOVES) -> Graph:
    """Walking is always allowed."""
    is_allowed = np.array([kind.moves.issubset(moves) for kind in KINDS.values()])
    links = np.concatenate([graph.links, flights["link"][is_allowed[flights["link"]["kind"]]]])
    return graph_of(graph.floors, links[np.argsort(links["source"], kind="stable")])
