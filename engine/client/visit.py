"""A player's part in a match: prediction, and what there is to see. It does no I/O of its own."""

from collections.abc import Callable
from typing import NamedTuple

from engine.client.interpolation import Timeline
from engine.client.line import Line
from engine.client.player import LocalPlayer
from engine.client.prediction import Prediction
from engine.client.recent import Recent
from engine.client.sight import Own, Sight
from engine.match.controls import Controls
from engine.match.happenings import Happening
from engine.match.setup import Setup
from engine.movement.controller import Controller
from engine.net.messages import Ready, Stage
from engine.net.scenes import Scene
from engine.package.level import Level


class Playing(NamedTuple):
    stage: int
    level: Level
    setup: Setup
    prediction: Prediction


class Visit:
    """Drawing reads it from another thread, so what it publishes is replaced and never changed."""

    def __init__(self, line: Line, controls: Controls) -> None:
        self.line, self.controls = line, controls
        self.playing: Playing | None = None
        self.timeline, self.recent = Timeline(), Recent()
        self.seen = (0, 0, 0)
        """The blend that was last submitted for drawing."""
        self.steps = self.scenes = 0
        self.on_level: Callable[[Playing], None] = lambda playing: None
        self.on_happening: Callable[[Happening], None] = lambda happening: None
        self._installed: dict[int, tuple[Level, Setup]] = {}

    def install(self, stage: Stage, level: Level, package_hash: str) -> None:
        self._installed = dict(list(self._installed.items())[-1:]) | {stage.number: (level, stage.setup)}
        self.line.tell(Ready(stage.number, package_hash, level.gameplay_fingerprint))

    @property
    def is_in_step(self) -> bool:
        """Whether it has the version of the map that the host is playing."""
        return bool(self.playing and self.line.scene and self.line.scene.moment.board.stage == self.playing.stage)

    def listen(self, now: float) -> None:
        scenes, happenings = self.line.listen(now)
        for scene in scenes:
            self.timeline, self.scenes = self.timeline.with_moment(scene.moment, now), self.scenes + 1
        if scenes and scenes[-1].moment.board.stage in self._installed:
            self._enter(scenes[-1], *self._installed.pop(scenes[-1].moment.board.stage))
        if scenes and self.playing and self.is_in_step:
            self.playing.prediction.reconcile(scenes[-1])
        self.recent.add(happenings)
        for happening in happenings if self.playing else ():
            self.on_happening(happening)

    def _enter(self, scene: Scene, level: Level, setup: Setup) -> None:
        before = self.playing.prediction if self.playing else None
        player = LocalPlayer(
            Controller(level.world, level.profile), self.controls, scene.state, before.player if before else None
        )
        prediction = Prediction(self.line, player, level.rules, scene.arms)
        prediction.corrections = before.corrections if before else 0
        self.playing = Playing(scene.moment.board.stage, level, setup, prediction)
        self.on_level(self.playing)

    def step(self) -> None:
        if self.playing and self.is_in_step and self.line.takes_step():
            self.playing.prediction.step(self.seen)
            self.steps += 1

    def look(self, now: float) -> Sight | None:
        """What to draw. From now on, a rail or a blade is aimed at that."""
        if not ((playing := self.playing) and (scene := self.line.scene)):
            return None
        timeline, prediction = self.timeline, playing.prediction
        blend, own = (
            timeline.blend_at(now),
            Own(scene.slot, prediction.player.pose.state, prediction.arms, scene.vitals),
        )
        self.seen = blend.reference
        return Sight(playing.level, playing.setup, self.line.roster, blend, self.recent, timeline.step_at(now), own)
