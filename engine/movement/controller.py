"""The movement step as Python calls it."""

import numpy as np

from engine.arrays import Array, Record, Vec, as_vec
from engine.collision.bevels import PLANE_COLUMNS
from engine.collision.effects import EFFECT
from engine.collision.nearby import Nearby, new_nearby
from engine.collision.sweep import clearance
from engine.collision.world import CONVEX, World, world_of
from engine.geometry.vectors import DOWN, ZERO, along
from engine.kernels import kernel
from engine.movement.profile import Profile
from engine.movement.room import gather_around, nearest_room, rounded_clear
from engine.movement.slide import ground_below
from engine.movement.state import GROUNDED, QUANTA, STATE, TURN, make_command
from engine.movement.step import step

_NUDGE = 0.08


class Controller:
    """Moves players through one world. A state is an array of one STATE row. Each thread needs its own controller."""

    def __init__(self, world: World, profile: Profile) -> None:
        self.world, self.profile = world, profile
        self._record, self._near = profile.record(), new_nearby()

    def run(self, state: Array, commands: Array) -> Array:
        """The state after each command."""
        states = np.empty(len(commands), STATE)
        self.run_slots(
            state.copy(), np.zeros(len(commands), np.int64), np.require(commands, requirements=["C", "W"]), states
        )
        return states

    def run_slots(self, players: Array, slots: Array, commands: Array, states: Array) -> None:
        """Moves the player in each command's slot, and fills in their state after it."""
        _run(players, slots, commands, states, self.world, self._record, self._near)

    def gap_at(self, feet: Vec) -> float:
        """Positive where the hull fits, and negative where it overlaps a solid."""
        return _gap_at(as_vec(feet), self.world, self._record, self._near)

    def stand(self, point: Vec, drop: float = 0.05) -> tuple[Vec, bool] | None:
        """Where feet that were put at a point come to rest, and whether on a floor within `drop`; None in a solid.

        A point on a slope, or a little under a floor, is lifted as the round hull needs.
        """
        most = self.profile.hull_width / 2 * self._record["floor_rise"] + self.profile.step_height / 2
        for lift in np.linspace(0, most, 6).tolist():
            lifted = as_vec(np.add(point, (0, lift, 0)))
            found, on_floor, feet = _settle(lifted, _NUDGE, drop + lift, self.world, self._record, self._near)
            if found:
                return feet, on_floor
        return None

    def place(self, point: Vec, yaw: float = 0.0, previous: Array | None = None) -> Array | None:
        """A new life at rest near a point, or None if the hull fits nowhere near. Yaw is in degrees."""
        standing = self.stand(point)
        if standing is None:
            reach = float(self.profile.hull_height)
            found, on_floor, feet = _settle(as_vec(point), reach, 0.05, self.world, self._record, self._near)
            if not found:
                return None
        else:
            feet, on_floor = standing
        state = np.zeros(1, STATE)
        state["position"], state["footing"] = np.rint(np.multiply(feet, QUANTA)), round(feet[1] * QUANTA)
        state["stance"], state["facing"] = GROUNDED * on_floor, round(yaw / 360 * TURN) % TURN
        for counter in ("jumps_in_space", "turns"):
            state[counter] = 1 if previous is None else previous[counter] + 1
        return state


def load_kernels() -> None:
    """Loads the step's machine code now, so that the first real step does not wait for it."""
    controller = Controller(
        world_of(np.zeros(0, CONVEX), np.zeros((0, PLANE_COLUMNS)), np.eye(3, dtype="f4")[None], np.zeros(0, EFFECT)),
        Profile(),
    )
    state = controller.place((0.0, 9.0, 0.0))
    assert state is not None
    controller.run(state, make_command())


@kernel
def _run(
    players: Array, slots: Array, commands: Array, states: Array, world: World, profile: Record, near: Nearby
) -> None:
    for index in range(len(commands)):
        step(players[slots[index]], commands[index], world, profile, near)
        states[index] = players[slots[index]]


@kernel
def _gap_at(feet: Vec, world: World, profile: Record, near: Nearby) -> float:
    gather_around(world, feet, feet, ZERO, profile, near)
    return clearance(near, feet, 2.0)[0]


@kernel
def _settle(
    point: Vec, reach: float, drop: float, world: World, profile: Record, near: Nearby
) -> tuple[bool, bool, Vec]:
    found, feet = nearest_room(world, point, reach, profile, near)
    if not found:
        return False, False, point
    gather_around(world, feet, along(feet, DOWN, drop), ZERO, profile, near)
    on_floor, ground = ground_below(near, feet, drop, profile.floor_normal)
    clear, ground = rounded_clear(near, ground)
    return True, on_floor and clear, ground if on_floor and clear else feet
