"""Playtests of the open map, from the window."""

import random
from collections.abc import Callable
from pathlib import Path

import msgspec

from compiler.background import Background
from compiler.markers import markers_of
from engine.arrays import Vec
from engine.audio.bank import Bank
from engine.client.options import ClientOptions
from engine.host.options import HostOptions
from engine.match.needs import obstacle_to
from engine.match.setup import Setup
from engine.package.rules import MODES
from library.project.open_map import OpenMap
from studio.playtest import Playtest
from studio.playtest_log import PlaytestLog, Remark, latest_recording, new_recording_path
from studio.ui.match_dialog import Circumstances, usual_bots
from studio.ui.simulator import Simulator

_LEAST_SECONDS = 10.0
"""A shorter playtest does not take the place of the results before it."""


class WindowPlaytester:
    def __init__(
        self,
        open_map: OpenMap,
        background: Background,
        post: Callable[[Callable[[], None]], None],
        on_failure: Callable[[str], None],
    ) -> None:
        self._map, self._background, self._post, self._on_failure = open_map, background, post, on_failure
        self.listeners: list[Callable[[], None]] = []
        self.current: Playtest | None = None
        self._logs: dict[Playtest, PlaytestLog] = {}
        """For those that have yet to end."""
        self.log, self.circumstances = PlaytestLog(None, on_failure), Circumstances()
        self.recording: Path | None = None
        """That of the latest playtest to have ended."""
        self.simulator = Simulator(
            background, post, self._notify, lambda own: self.log.add_outcomes(own, True), on_failure
        )
        self.on_start: Callable[[], None] = lambda: None
        self.camera_start: Callable[[], tuple[Vec, float] | None] = lambda: None
        self._started_as: object = None
        self._history = open_map.history
        open_map.listeners.append(self._follow_file)

    def _notify(self) -> None:
        for listener in self.listeners:
            listener()

    def _follow_file(self) -> None:
        """A map that is saved under a new name takes its log along. Another map has its own."""
        if self._history is not self._map.history:
            self._history, self.log = self._map.history, PlaytestLog(self._map.source, self._on_failure)
            self.recording = latest_recording(self._map.source)
            self.simulator.cancel()
        elif self.log.source != self._map.source:
            self.log.source = self._map.source
            self.log.change()

    @property
    def is_running(self) -> bool:
        return self.current is not None

    @property
    def status(self) -> str:
        if self.current is None:
            return ""
        starting = (
            "Compiling the kernels of a match (first run only)"
            if self.current.is_compiling
            else "Starting the playtest…"
        )
        return (
            "Playtest running" + f", with update {self.current.stage}" * bool(self.current.stage)
            if self.current.playing
            else starting
        )

    def obstacles(self) -> dict[str, str]:
        markers = markers_of(self._map.document)
        return {mode: obstacle_to(markers, mode) for mode in MODES}

    @property
    def setup(self) -> Setup:
        """As last chosen for this map. If the map cannot host that, the first mode that it is meant for and can."""
        chosen, obstacles = self.log.kept.setup, self.obstacles()
        if chosen and not obstacles[chosen.mode]:
            return chosen
        modes = (*self._map.document.settings.modes, "ctf", "ffa")
        mode = next(own for own in modes if not obstacles[own])
        return msgspec.structs.replace(chosen or Setup(), mode=mode, bots=usual_bots(mode), goal=0)

    def start(self) -> None:
        self.stop()
        self._started_as = self.log.kept.setup, self.circumstances
        start = self.camera_start() if self.circumstances.at_camera else None
        setup = msgspec.structs.replace(self.setup, start=start, seed=random.getrandbits(32))
        try:
            record: Path | None = new_recording_path(self._map.source)
        except OSError:
            record = None  # A map on a disk that cannot be written to can still be played.
        host, client = (
            HostOptions(setup, record, self.circumstances.shares),
            ClientOptions(weather=self.circumstances.weather),
        )
        self.current = playtest = Playtest(host, client, lambda: self._post(self._changed))
        self._logs[playtest] = self.log
        self._send_map(playtest, playtest.stop)
        self.on_start()
        self._notify()

    def _send_map(self, playtest: Playtest, on_failure: Callable[[], None]) -> None:
        self._background.lean_package(
            lambda package: playtest.play(package) if package else on_failure(),
            playtest.guide if playtest.has_bots else None,
        )

    def update(self) -> bool:
        """Sends the map as it is now to its playtest. False if none is running."""
        if (playtest := self.current) and self._logs.get(playtest) is self.log:
            self._send_map(playtest, lambda: None)
            return True
        return False

    def play(self) -> None:
        """Updates the running match, unless another has been set up since it began."""
        if self._started_as != (self.log.kept.setup, self.circumstances) or not self.update():
            self.start()

    def hear(self, bank: Bank) -> None:
        if self.current is not None:
            self.current.hear(bank)

    def stop(self) -> None:
        if self.current is not None:
            self.current.stop()
            self.current = None
            self._notify()

    def close(self) -> None:
        self.stop()
        self.simulator.close()
        for playtest, log in self._logs.items():
            playtest.join()
            self._collect(playtest, log)
        self._logs = {}

    def _collect(self, playtest: Playtest, log: PlaytestLog) -> None:
        log.add_remarks(playtest.take_remarks())
        if playtest.ended.is_set() and (outcomes := playtest.report.get("outcomes")):
            self.recording = playtest.options.record if playtest.options else None
            if outcomes.seconds >= _LEAST_SECONDS:
                log.add_outcomes(outcomes, False)

    def _changed(self) -> None:
        for playtest, log in list(self._logs.items()):
            has_ended = playtest.ended.is_set()
            self._collect(playtest, log)
            while playtest.refusals:
                self._on_failure(f"The playtest {playtest.refusals.pop(0)}.")
            if has_ended:
                del self._logs[playtest]
                self.current = None if playtest is self.current else self.current
                if playtest.failure:
                    self._on_failure(f"The playtest stopped: {playtest.failure}")
        self._notify()

    def reread(self) -> None:
        self.log.reread()
        self._notify()

    def forget_remarks(self, remarks: list[Remark]) -> None:
        self.log.change(remarks=tuple(own for own in self.log.kept.remarks if own not in remarks))
        self._notify()
