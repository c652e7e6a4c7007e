"""A player's movement state and one step's command. Both are whole numbers, so what is sent is what is simulated."""

import math
from enum import IntFlag

import numpy as np

from engine.arrays import Array, Record, Vec, as_vec

QUANTA = 4096.0
"""Parts to a world unit, in positions and velocities."""
TURN = 65536
"""Parts to a full turn, in angles. Yaw 0 looks along -Z and grows to the left; pitch grows upward."""
FULL_TILT = 127

JUMP, CHI, WARP = 1, 2, 4
"""Buttons."""

FALLING, GROUNDED, LEAPING, CARRIED, IN_STREAM = range(5)
"""Stances. A pad carries a player, and so does the last ring; the rings before it hold them in the stream."""


class Event(IntFlag):
    """What happened during the latest step."""

    LEAP = 1
    HOP = 2
    AIR_STEP = 4
    CHI = 8
    THROW = 16
    WARP = 32
    WALL_KICK = 64
    PAD = 128
    RING = 256
    TELEPORT = 512
    LAND = 1024
    DEATH = 2048


COMMAND = np.dtype([(name, "<i4") for name in ("forward", "right", "yaw", "pitch", "buttons")])

STATE = np.dtype(
    [
        ("position", "<i4", 3),
        ("velocity", "<i4", 3),
        ("grenade_position", "<i4", 3),
        ("grenade_velocity", "<i4", 3),
        ("stream_target", "<i4", 3),
        ("stream_speed", "<i4"),
        ("footing", "<i4"),  # The height of the last walkable ground.
        ("landing_speed", "<i4"),
        ("stance", "<i4"),
        ("held", "<i4"),  # The buttons of the previous command.
        ("air_step_spent", "<i4"),
        ("chi_spent", "<i4"),
        ("left_stream", "<i4"),  # Chi broke out of a stream, so rings let this flight pass.
        ("touching", "<i4"),  # One more than the effect that the hull is inside.
        ("dead", "<i4"),
        ("jumps_in_space", "<i4"),  # Counts warps, teleports and respawns: nothing is drawn across one.
        ("facing", "<i4"),  # The yaw that the latest teleporter or spawn asked for.
        ("turns", "<i4"),  # Counts those requests.
        ("events", "<i4"),
        # Timers, in steps left.
        ("jump_buffer", "<i4"),
        ("hop_window", "<i4"),
        ("chi_cooldown", "<i4"),
        ("fuse", "<i4"),
        ("recharge", "<i4"),
        ("kick_window", "<i4"),
        ("snared", "<i4"),
        ("snared_pace", "<i4"),  # The share of a level move that a net leaves, in quanta.
    ]
)


def make_command(forward: float = 0, right: float = 0, yaw: float = 0, pitch: float = 0, buttons: int = 0) -> Array:
    """One command, from tilts between -1 and 1 and angles in degrees."""
    tilts = round(forward * FULL_TILT), round(right * FULL_TILT)
    return np.array([(*tilts, round(yaw / 360 * TURN) % TURN, round(pitch / 360 * TURN), buttons)], COMMAND)


def aim_at(command: Record) -> Vec:
    yaw, pitch = (int(command[name]) * 2 * math.pi / TURN for name in ("yaw", "pitch"))
    pitch = min(max(pitch, -math.pi / 2), math.pi / 2)
    return -math.sin(yaw) * math.cos(pitch), math.sin(pitch), -math.cos(yaw) * math.cos(pitch)


def position_of(state: Record) -> Vec:
    return as_vec(state["position"].ravel() / QUANTA)


def velocity_of(state: Record) -> Vec:
    return as_vec(state["velocity"].ravel() / QUANTA)
