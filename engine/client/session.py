"""A client's side of a match. It runs on its own thread, so input and prediction never wait for drawing."""

import time
from collections.abc import Callable

from engine.audio.cue_player import CuePlayer
from engine.audio.hearing import Hearing
from engine.client.interpolation import Timeline
from engine.client.player import LocalPlayer
from engine.client.prediction import Prediction
from engine.movement.controller import Controller
from engine.movement.controls import Controls
from engine.net.clock import StepClock
from engine.net.fragments import Reassembly
from engine.net.messages import PROTOCOL, Hello, encode
from engine.net.quic import Endpoint, Invite
from engine.package.level import Level


class Session:
    """`pilot`, if given, is called before each step to work the controls."""

    def __init__(
        self,
        level: Level,
        package_hash: str,
        invite: Invite,
        controls: Controls,
        pilot: Callable[[LocalPlayer], None] | None = None,
        cues: CuePlayer | None = None,
    ) -> None:
        self._controller, self._controls, self._pilot = Controller(level.world, level.profile), controls, pilot
        self._endpoint, self._clock, self._reassembly = Endpoint(), StepClock(), Reassembly()
        self._link = self._endpoint.connect(invite)
        self._link.greet(encode(Hello(PROTOCOL, invite.secret, package_hash, level.gameplay_fingerprint)))
        self.prediction: Prediction | None = None
        """There from the first scene on."""
        self._hearing = cues and Hearing(cues, level.scenery, level.zones, level.profile)
        self.timeline = Timeline()
        self.steps, self.scenes = 0, 0

    @property
    def ended(self) -> str | None:
        """Why the connection is over, once it is."""
        return self._link.closed

    def serve(self) -> None:
        """Waits for a packet or for the next step, and deals with what is due."""
        self._endpoint.wait(self._clock.next_step)
        try:
            self._receive()
        except ValueError:
            self._link.close("the host sent a malformed scene")
        due = self._clock.due()
        if self.prediction is None or not due:
            return
        for _ in range(due):
            if self._pilot:
                self._pilot(self.prediction.player)
            self.prediction.step()
        self.steps += due
        self._link.send_latest([encode(self.prediction.inputs())])

    def _receive(self) -> None:
        for scene in filter(None, map(self._reassembly.add, self._link.take_datagrams())):
            if self.prediction is None:
                self.prediction = Prediction(LocalPlayer(self._controller, self._controls, scene.own_state()))
                self.prediction.player.listeners += [self._hearing.step] if self._hearing else []
            self.prediction.reconcile(scene)
            self.timeline = self.timeline.with_scene(scene, time.monotonic())
            self.scenes += 1

    def close(self) -> dict[str, object]:
        """Leaves, and reports on the visit."""
        self._endpoint.close("the player left")
        distance, corrections = (
            (self.prediction.player.distance, self.prediction.corrections) if self.prediction else (0.0, 0)
        )
        return {"scenes": self.scenes, "distance": round(distance, 3), "corrections": corrections}
