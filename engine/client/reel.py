"""A place in a recording, and what is to be seen there. It holds no Qt."""

from engine.client.interpolation import blend_at
from engine.client.recent import Recent
from engine.client.sight import Sight
from engine.movement.profile import STEPS_PER_SECOND
from engine.recording.playback import Recording
from engine.recording.recorder import STEPS_PER_MOMENT

_SECONDS_REMEMBERED = 6


class Reel:
    def __init__(self, recording: Recording) -> None:
        self.recording, self.step, self.speed, self.is_playing = recording, float(recording.first), 1.0, True

    @property
    def is_at_end(self) -> bool:
        return self.step >= self.recording.last

    def seek(self, step: float) -> None:
        self.step = min(max(step, self.recording.first), self.recording.last)

    def advance(self, seconds: float) -> None:
        self.seek(self.step + seconds * self.speed * self.is_playing * STEPS_PER_SECOND)
        self.is_playing &= not self.is_at_end

    def sight(self) -> Sight:
        seconds, recent = self.recording.around(self.step, _SECONDS_REMEMBERED), Recent()
        blend = blend_at([moment for own in seconds[-3:] for moment in own.moments], self.step)
        if blend.before.board.step > self.step or blend.after.board.step - blend.before.board.step > STEPS_PER_MOMENT:
            blend = blend._replace(after=blend.before, share=0)
        recent.add(happening for own in seconds for happening in own.happenings if happening.step <= self.step)
        roster = next((own for own in seconds if own.moments[-1].board.step >= self.step), seconds[-1]).roster
        level = self.recording.level_of(blend.after.board.stage)
        return Sight(level, self.recording.setup, roster, blend, recent, self.step)

    def missing(self, sight: Sight) -> str:
        """What the viewer must say of this place, if it was not recorded."""
        if self.is_at_end and self.recording.flaw:
            return f"The rest is missing: {self.recording.flaw}."
        return "This part was not recorded." * (self.step - sight.blend.before.board.step > 2 * STEPS_PER_MOMENT)
