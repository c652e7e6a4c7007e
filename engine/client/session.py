"""A visit over QUIC. It runs on its own thread, so input and prediction never wait for drawing."""

import queue
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from engine.audio.bank import decode_bank
from engine.audio.cue_player import CuePlayer
from engine.client.line import STEPS_PER_SEND, Line
from engine.client.options import ClientOptions
from engine.client.parcels import Parcels
from engine.client.sounds import MatchSounds
from engine.client.visit import Visit
from engine.errors import StudioError
from engine.match.controls import Controls
from engine.net.clock import StepClock
from engine.net.invites import Invite
from engine.net.messages import Message, Parcel, Stage
from engine.net.quic import call
from engine.package.codec import decode_level

_SILENCE_SECONDS = 1.0


class Session:
    """`pilot`, if given, is called before each step to work the controls. `cues` are silent until they have a bank."""

    def __init__(
        self,
        invite: Invite,
        options: ClientOptions,
        controls: Controls,
        parcels: Parcels,
        pilot: Callable[[Visit], None] | None = None,
        cues: CuePlayer | None = None,
    ) -> None:
        self._endpoint, self._link = call(invite, options.weather)
        self.line = Line(self._link, invite.secret, options.name)
        self.visit, self.options = Visit(self.line, controls), options
        self._parcels, self._pilot, self._cues, self._clock = parcels, pilot, cues, StepClock()
        self._sounds = cues and MatchSounds(cues, self.visit)
        self._loader, self._unsent = ThreadPoolExecutor(1, "loader"), 0
        self._loading: dict[str, tuple[object, Future[Any] | None]] = {}
        """For the package and the bank: what is wanted, and the work on it unless that is done."""
        self._requests: queue.SimpleQueue[Message] = queue.SimpleQueue()

    @property
    def ended(self) -> str | None:
        """Why the connection is over, once it is."""
        return self._link.closed

    @property
    def progress(self) -> str:
        if self.ended:
            return f"The match is over: {self.ended}."
        if self.line.scene and time.monotonic() - self.line.scene_arrival > _SILENCE_SECONDS:
            return "The host is not answering…"
        for parcel, data in list(self.line.downloads.values())[:1]:
            noun = "sounds" if parcel == self.line.bank else "map"
            return f"Fetching the {noun}: {len(data) / 1e6:.1f} of {parcel.size / 1e6:.1f} MB"
        return "" if self.visit.is_in_step else "Loading the map…" if self.line.stage else "Calling the host…"

    def ask(self, request: Message) -> None:
        """Safe from any thread."""
        self._requests.put(request)

    def serve(self) -> None:
        """Waits for a packet or for the next step, and deals with what is due."""
        self._endpoint.is_sheltered = bool(self.line.downloads)  # At 5% loss, a map would take many minutes.
        self._endpoint.wait(self._clock.next_step)
        self.visit.listen(time.monotonic())
        try:
            self._load()
        except StudioError as error:
            self._link.close(f"what the host sent could not be used: {error}")
        while not self._requests.empty():
            self.line.tell(self._requests.get())
        for _ in range(due := self._clock.due()):
            if self._pilot and self.visit.playing:
                self._pilot(self.visit)
            self.visit.step()
            if self._sounds:
                self._sounds.step()
        self._unsent += due
        if self._unsent >= STEPS_PER_SEND and self.line.stage:
            self._unsent, self._link.is_paced = 0, not self.line.downloads
            self.line.send(time.monotonic())

    def _load(self) -> None:
        if (stage := self.line.stage) and (level := self._loaded("package", stage, stage.package, decode_level)):
            self.visit.install(stage, level, stage.package.digest)
        wanted = self.line.bank if self.visit.playing and not self.options.is_local else None
        if self._cues and wanted and (bank := self._loaded("bank", wanted, wanted, decode_bank)):
            self._loader.submit(self._cues.open_device)
            self._cues.swap(bank)

    def _loaded(self, noun: str, wish: Stage | Parcel, parcel: Parcel, decode: Callable[[bytes], Any]) -> Any:
        """What a parcel decodes to, once. Until then it is looked for, fetched and decoded, off this thread."""
        parcels, digest, (wanted, work) = self._parcels, parcel.digest, self._loading.get(noun, (None, None))
        if fetched := self.line.fetched.pop(digest, None):
            self._loading[noun] = wish, self._loader.submit(decode, fetched)
            self._loader.submit(parcels.keep, digest, fetched)
        elif wanted != wish and (given := parcels.given(digest)):
            self._loading[noun] = wish, given
        elif wanted != wish and not self.options.is_local:
            self._loading[noun] = wish, self._loader.submit(lambda: (data := parcels.cached(digest)) and decode(data))
        elif wanted == wish and work and work.done():
            self._loading[noun] = wish, None
            if work.result() is None:
                self.line.fetch(parcel)
            return work.result()
        return None

    def close(self) -> dict[str, Any]:
        """Leaves the match, and reports on the visit."""
        self._endpoint.close("the player left")
        self._loader.shutdown()
        prediction = self.visit.playing and self.visit.playing.prediction
        distance, corrections = (prediction.player.distance, prediction.corrections) if prediction else (0.0, 0)
        return {"scenes": self.visit.scenes, "distance": round(distance, 3), "corrections": int(corrections)}
