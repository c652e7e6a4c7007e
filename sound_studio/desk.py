"""What Sound Studio has in hand, what is being listened to, and the bank that the game hears. It holds no Qt."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from compiler.banks import BankCompiler, BankWarning, CompiledClip, compiler_for
from engine.arrays import Vec
from engine.audio.bank import RATE, Bank, Playback, checked_bank, describe_bank
from engine.audio.cue_player import CuePlayer
from engine.audio.device import NO_DEVICE
from engine.audio.events import event_of
from engine.audio.mixer import amplitude
from library.documents.sounds import Sounds, Take
from library.project.open_sounds import OpenSounds
from library.sounds.signals import QUIETEST
from library.sounds.sources import Progress
from sound_studio.edits import TakeId
from sound_studio.pictures import Outline
from sound_studio.preparer import Outcome, Preparer, Work

_AUDITION = Playback("interface", priority=100)
_SWITCH_FRAMES = 120


class Built(NamedTuple):
    bank: Bank
    warnings: list[BankWarning]


class Desk:
    """B is the take in hand, and A the published take in its place. Nothing is prepared until it is asked for."""

    def __init__(
        self,
        sounds: OpenSounds,
        on_apply: Callable[[Bank], None],
        post: Callable[[Callable[[], None]], None],
        tell: Callable[[str], None],
    ) -> None:
        self.open, self.cues, self._on_apply, self._tell = sounds, CuePlayer(), on_apply, tell
        self.listeners: list[Callable[[], None]] = []
        self.cue_name, self._take_index = "move.leap", 0
        self._cue_names, self._places = [self.cue_name], list[TakeId]()
        self.on_a, self.equal_loudness, self.failure = False, False, ""
        self._applied: Sounds | None = None
        self._waiting: dict[str, Callable[[], bool]] = {}
        """What to do once something has been prepared. Each says whether it was done."""
        self._voice, self._heard = 0, Take("", "0" * 64, 1)
        self._placed_voice, self._placed_until = 0, 0.0
        self.preparer = Preparer(("outline", "B", "A", "device", "bank"), partial(post, self._changed))
        self._compiler: BankCompiler | None = None
        sounds.listeners.append(self._changed)

    def _changed(self) -> None:
        waiting, self._waiting = self._waiting, {}
        self._waiting = {name: act for name, act in waiting.items() if not act()}
        for listener in self.listeners:
            listener()

    def _when_ready(self, name: str, act: Callable[[], bool]) -> None:
        self._waiting[name] = act
        self._changed()

    def select(self, current: TakeId, cue_names: Sequence[str] = (), places: Sequence[TakeId] = ()) -> None:
        """Batch edits reach all of `cue_names` and `places`. By default they are the current take alone."""
        if current != (self.cue_name, self._take_index):
            self.stop()
            self.on_a = False
        self.cue_name, self._take_index = current
        self._cue_names, self._places = list(cue_names or current[:1]), list(places)
        self._changed()

    @property
    def cue_names(self) -> list[str]:
        return [name for name in self._cue_names if name in self.open.sounds]

    @property
    def place(self) -> TakeId:
        cue = self.open.sounds.get(self.cue_name)
        return self.cue_name, max(min(self._take_index, len(cue.takes) - 1), 0) if cue else 0

    @property
    def places(self) -> list[TakeId]:
        sounds = self.open.sounds
        found = [(name, index) for name, index in self._places if name in sounds and index < len(sounds[name].takes)]
        return found or [self.place] * (self.take is not None)

    @staticmethod
    def _take_at(sounds: Sounds, place: TakeId) -> Take | None:
        """The cue's last, if it has too few."""
        takes = sounds[place[0]].takes if place[0] in sounds else ()
        return takes[min(place[1], len(takes) - 1)] if takes else None

    @property
    def take(self) -> Take | None:
        return self._take_at(self.open.sounds, self.place)

    @property
    def published(self) -> Take | None:
        return self.published_for(self.place)

    def published_for(self, place: TakeId) -> Take | None:
        """The published take from the same original or, with none, the one in the same place."""
        take, cue = self._take_at(self.open.sounds, place), self.open.published.get(place[0])
        same = (own for own in cue.takes if own.source == take.source) if cue and take else iter(())
        return next(same, None) or self._take_at(self.open.published, place)

    @property
    def shown(self) -> Take | None:
        return self.published if self.on_a else self.take

    @property
    def compiler(self) -> BankCompiler:
        if self._compiler is None or self._compiler.sources is not self.open.sources:
            self._compiler = compiler_for(self.open.project, sources=self.open.sources)
        return self._compiler

    def _prepared(self, name: str, key: object, work: Work) -> Outcome | None:
        return self.preparer.get(name, (key, self.open.sources), work)

    def outline(self) -> Outline | str | None:
        """Of the take that is shown: None while it is being read, or why it cannot be."""
        take, sources = self.shown, self.open.sources
        done = take and self._prepared("outline", (take.source, take.frames), lambda _: Outline(sources.samples(take)))
        return (done.failure or done.value) if done else None

    def clip(self, side: str) -> CompiledClip | None:
        take, loops, compiler = (
            self.published if side == "A" else self.take,
            event_of(self.cue_name).loops,
            self.compiler,
        )
        done = take and self._prepared(side, (take, loops), lambda _: compiler.clip(take, loops))
        return done.value if done else None

    def device_notice(self) -> str | None:
        """Why nothing can be heard, "" if it can be, or None while that is not known."""
        done = self.preparer.get("device", None, lambda _: self.cues.open_device())
        return (done.failure or ("" if done.value else NO_DEVICE)) if done else None

    def built(self) -> Built | None:
        """The bank as the sounds are now, once it has been compiled and checked. Otherwise `failure` may say why."""
        sounds, compiler, trusted = self.open.sounds, self.compiler, self.cues.bank

        def build(progress: Progress) -> Built:
            bank, warnings = compiler.compile(sounds, progress)
            return Built(checked_bank(describe_bank(bank), bank.samples, trusted), warnings)

        done = self._prepared("bank", sounds, build)
        self.failure = self.open.fault or (done.failure if done else "")
        return done.value if done else None

    @property
    def is_applied(self) -> bool:
        return self._applied == self.open.sounds

    def apply(self, announce: bool = False) -> None:
        """Gives the sounds to walk mode and the playtest. If their bank cannot be made, those keep what they have."""

        def act() -> bool:
            notice, built = self.device_notice(), self.built()
            if self.failure:
                self._tell(f"The sounds were not applied: {self.failure}.")
            if built is None or notice is None:
                return bool(self.failure)
            self._applied = self.open.sounds
            self.cues.swap(built.bank)
            self._on_apply(built.bank)
            if announce and not self.failure:
                self._tell("Applied to walk mode and the playtest. That does not save or publish the sounds.")
            return True

        self._when_ready("apply", act)

    @property
    def playhead(self) -> float | None:
        """In the source of the take that is playing."""
        frame = self.cues.mixer.frame_of(self._voice) if self._voice else None
        return None if frame is None else self._heard.start + frame * 2 ** (self._heard.pitch / 12)

    def play(self, seconds_in: float = 0.0) -> None:
        """The take that is shown, as the bank has it and with none of its cue's settings."""

        def act() -> bool:
            take, a, b = self.shown, self.clip("A"), self.clip("B")
            clip, other = (a, b) if self.on_a else (b, a)
            needs_other = self.equal_loudness and self.take and self.published
            if self.device_notice() is None or take is None or clip is None or (needs_other and other is None):
                return take is None
            excess = clip.measures.loudness - other.measures.loudness if needs_other and other else 0.0
            gain = amplitude(-excess) if other and other.measures.loudness > QUIETEST and excess > 0 else 1.0
            loop, frames = clip.measures.loop, len(clip.pcm) // 2
            first = first if 0 < (first := round(seconds_in * RATE)) < (loop[1] if loop else frames) else 0
            fade = _SWITCH_FRAMES if first else 0
            self._heard = take
            self._voice = self.cues.mixer.play(
                clip.pcm, _AUDITION, gain=gain, loop=loop, first_frame=first, fade_frames=fade
            )
            return True

        self.stop()
        self._when_ready("play", act)

    def switch_side(self) -> None:
        """A long sound goes on from the same moment, and a short one starts again."""
        frame = self.cues.mixer.frame_of(self._voice) if self._voice else None
        self.on_a = not self.on_a
        self.play(frame / RATE if frame and frame > RATE else 0.0)

    def play_cue(self, position: Vec | None = None) -> None:
        """As the game would, with its variation. Called again with a position, it moves, and repeats once it ends."""

        def act() -> bool:
            if self.device_notice() is None or (built := self.built()) is None:
                return bool(self.failure)
            mixer = self.cues.mixer
            mixer.listen_from((0.0, 0.0, 0.0), 0.0)
            if position and self._placed_voice in mixer.playing():
                mixer.move(self._placed_voice, position)
            elif position is None or time.monotonic() > self._placed_until:
                if event_of(self.cue_name).loops:
                    self.stop_cue()
                self._placed_voice = self.cues.start(self.cue_name, built.bank, position)
                self._placed_until = time.monotonic() + 0.4
            return True

        self._when_ready("cue", act)

    def stop_cue(self) -> None:
        self._waiting.pop("cue", None)
        if self._placed_voice:
            self.cues.mixer.stop(self._placed_voice, RATE // 10)

    def stop(self) -> None:
        self.stop_cue()
        self._waiting.pop("play", None)
        if self._voice:
            self.cues.mixer.stop(self._voice)
            self._voice = 0

    @property
    def is_playing(self) -> bool:
        return bool({self._voice, self._placed_voice} & set(self.cues.mixer.playing()))

    def close(self) -> None:
        self.preparer.close()
        self.cues.close()
