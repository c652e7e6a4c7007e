"""Every figure that the controller uses. Lengths are world units, and times are seconds."""

import math
from typing import Annotated

import msgspec

from engine.arrays import Record, record_of

STEPS_PER_SECOND = 128
STEP_SECONDS = 1 / STEPS_PER_SECOND

Length = Annotated[float, msgspec.Meta(ge=0.01, le=100)]
Rate = Annotated[float, msgspec.Meta(ge=0.01, le=1000)]
Seconds = Annotated[float, msgspec.Meta(ge=0, le=600)]


class Profile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    hull_width: Annotated[float, msgspec.Meta(ge=0.1, le=8)] = 0.8
    hull_height: Annotated[float, msgspec.Meta(ge=0.1, le=16)] = 1.8
    eye_height: Length = 1.6
    step_height: Annotated[float, msgspec.Meta(ge=0, le=8)] = 0.6
    steepest_slope: Annotated[float, msgspec.Meta(ge=1, le=80)] = 46.0
    """Degrees."""
    gravity: Rate = 28.0
    run_speed: Rate = 10.0
    speed_cap: Rate = 30.0
    fall_speed_cap: Rate = 120.0
    ground_acceleration: Rate = 100.0
    overspeed_drag: Rate = 45.0
    """How fast speed above a run drains on the ground while a direction is held."""
    air_acceleration: Rate = 24.0
    carried_acceleration: Rate = 8.0
    """Steering while a pad or a ring carries the player."""
    leap_height: Length = 1.8
    leap_speed: Rate = 14.0
    leap_seconds: Annotated[float, msgspec.Meta(ge=0.05, le=30)] = 0.72
    air_step_height: Length = 1.5
    jump_buffer: Seconds = 0.1
    hop_window: Seconds = 0.1
    chi_speed: Rate = 24.0
    chi_cooldown: Seconds = 1.5
    grenade_speed: Rate = 28.0
    grenade_radius: Annotated[float, msgspec.Meta(ge=0.01, le=1)] = 0.05
    grenade_fuse: Annotated[float, msgspec.Meta(ge=0.01, le=600)] = 0.9
    grenade_recharge: Seconds = 6.0
    wall_kick_window: Seconds = 0.35
    wall_kick_reach: Length = 0.3
    """How far from the hull a wall still counts as beside it."""
    wall_kick_height: Length = 2.5
    wall_kick_speed: Rate = 12.0

    def record(self) -> Record:
        """The form that kernels read, with the figures that follow from the others."""
        values = msgspec.structs.asdict(self) | {
            "hull_radius": self.hull_width / 2,
            "floor_normal": math.cos(math.radians(self.steepest_slope)) - 1e-9,
            "floor_rise": math.tan(math.radians(self.steepest_slope)),
            # A leap has its own gravity, so that its height and its air time can be set apart.
            "leap_gravity": 8 * self.leap_height / self.leap_seconds**2,
            "leap_rise_speed": 4 * self.leap_height / self.leap_seconds,
        }
        return record_of(values)
