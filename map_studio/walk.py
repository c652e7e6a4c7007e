"""Walk mode: the real controller, in the map as it is being edited."""

from typing import NamedTuple

import numpy as np

from compiler.markers import markers_of, zones_of
from compiler.picking import pick_surface
from compiler.pipeline import Preview
from compiler.trails import recorded
from engine.arrays import Array, Vec, as_vec, joined_rows
from engine.audio.cue_player import CuePlayer
from engine.audio.hearing import Hearing
from engine.client.player import LocalPlayer
from engine.client.view import PlayView
from engine.errors import StudioError
from engine.match.controls import Controls
from engine.movement.controller import Controller
from engine.movement.profile import STEPS_PER_SECOND
from engine.movement.state import COMMAND, position_of
from engine.render.camera import Camera
from library.documents.objects import PinnedRoute
from library.documents.recordings import LONGEST_SECONDS

_RESPAWN_STEPS = STEPS_PER_SECOND * 3 // 4
_LONGEST_FALL = 8 * STEPS_PER_SECOND


class _Recording(NamedTuple):
    start: Vec
    states: list[Array]
    commands: list[Array]


class Walk:
    """Starts with the player's eyes at the camera or, if that is over nothing, where it looks, or at a spawn."""

    def __init__(self, preview: Preview, camera: Camera, controls: Controls) -> None:
        document, world = preview.layout.document, preview.layout.world
        markers = list(markers_of(document).values())
        self._controller = Controller(world, document.settings.profile)
        feet = as_vec(np.subtract(camera.position, (0, self._controller.profile.eye_height, 0)))
        spawns = [(marker.position, marker.yaw) for marker in markers if marker.kind == "spawn"]
        here = [(feet, camera.yaw), (camera.position, camera.yaw)]
        seen = pick_surface(preview, (camera.position, as_vec(camera.axes[2])))
        ahead = [(as_vec(np.add(seen.point, np.multiply(seen.normal, 0.5))), camera.yaw)] if seen else []
        grounded = [(place, yaw) for place, yaw in here + ahead if self._comes_to_rest(place)]
        self._preview = preview
        self._recording: _Recording | None = None
        self._restarts, self._dead_for = spawns + here, 0
        self.view = PlayView(preview.scenery, world, markers)
        self.player = LocalPlayer(self._controller, controls, self._new_life(grounded + spawns + here, None))
        controls.face(controls.yaw, camera.pitch)

    def sound_through(self, cues: CuePlayer) -> None:
        zones = zones_of(self._preview.layout.document)
        self.player.listeners.append(Hearing(cues, self._preview.scenery, zones, self._controller.profile).step)

    def _comes_to_rest(self, place: Vec) -> bool:
        state = self._controller.place(place)
        return state is not None and not self._controller.run(state, np.zeros(_LONGEST_FALL, COMMAND))["dead"][-1]

    def _new_life(self, places: list[tuple[Vec, float]], previous: Array | None) -> Array:
        for place, yaw in places:
            if (state := self._controller.place(place, yaw, previous)) is not None:
                return state
        raise StudioError("There is no room for a player here. Move the camera out of the wall, or add a spawn.")

    @property
    def recorded_seconds(self) -> float | None:
        """None unless a run is being recorded. Death ends one, and so does going on for too long."""
        return len(self._recording.commands) / STEPS_PER_SECOND if self._recording else None

    def start_recording(self) -> None:
        """The player starts again from rest, with every move ready, as they will each time that it is played."""
        controls, start = self.player.controls, position_of(self.player.state)
        pitch, state = controls.pitch, self._new_life([(start, controls.yaw)], self.player.state)
        self.player.replace_state(state)
        controls.face(controls.yaw, pitch)
        self._recording = _Recording(start, [state], [])

    def finish_recording(self) -> PinnedRoute | None:
        recording, self._recording = self._recording, None
        if not recording or not recording.commands:
            return None
        return recorded(
            recording.start, joined_rows(*recording.states), joined_rows(*recording.commands), self._preview.layout
        )

    def step(self) -> None:
        command = self.player.step()
        if self._recording:
            self._recording.states.append(self.player.state)
            self._recording.commands.append(command)
        if self.player.state["dead"][0] or (self.recorded_seconds or 0) > LONGEST_SECONDS:
            self._recording = None
        self._dead_for = self._dead_for + 1 if self.player.state["dead"][0] else 0
        if self._dead_for >= _RESPAWN_STEPS:
            self.player.replace_state(self._new_life(self._restarts, self.player.state))
