"""The worker process. It mirrors the open document, and drops whatever it is doing when a newer revision arrives."""

import contextlib
import os
import threading
import time
from pathlib import Path
from typing import get_args

from engine.processes import Parent

if __name__ == "__main__":
    _PARENT = Parent(grace=0)  # Before the slow imports, so that it ends at once if the window has already gone.

from compiler import jobs
from compiler.answers import answer
from compiler.cache import StageCache
from compiler.checks.all import check_in_stages
from compiler.comparing import StoredSides
from compiler.light.bakes import Bake
from compiler.light.live import LiveLight
from compiler.pipeline import Compiler
from compiler.questions import Comparison, Fairness, Heat, Journey, Overlay, Question
from compiler.warm_up import DRAWING_STEPS, compile_for_matches, ensure_kernels
from engine.errors import StudioError, explain
from engine.host.lean import lean_package
from engine.memory import give_back_memory, keep_freed_memory
from engine.package.codec import encode_level
from engine.package.level import layers_of
from engine.package.light_codec import lightmap_png
from library.documents.map import MapDocument
from library.project.map_files import LoadedMap, load_map

_STAGE_TITLES = {"movement": "Proving moves", "checks": "Checking", "light": "Baking light"}
_QUIET_SECONDS = 0.1
_PAUSE_TICKS, _TICK_SECONDS = 60, 0.01
"""How long the mapper must leave the map alone before the final bake starts."""


class _SupersededError(Exception):
    pass


class Worker:
    def __init__(self, parent: Parent) -> None:
        self._parent, self._document = parent, MapDocument()
        self._compiler, self._cache_folder = Compiler(), Path()
        self._stored = StoredSides(self._compiler)
        self._checked, self._answered = -1, dict[Question, int]()
        self._quiet_until, self._can_read = 0.0, False
        self._wanted: jobs.Update | None = None
        self._light, self._lit = LiveLight(), (0, -1, False)
        self._sent_bake: Bake | None = None

    def run(self) -> None:
        compiling = threading.Thread(target=self._compile_kernels, daemon=True)
        compiling.start()
        while compiling.is_alive():  # A first start reads and shows its map while most of the kernels are to come.
            compiling.join(_TICK_SECONDS)
            while self._can_read and not self._parent.inbox.empty():
                self._take_job()
        while True:
            if self._wanted and self._parent.inbox.empty():
                with contextlib.suppress(_SupersededError):
                    self._quiet_until = time.monotonic() + _QUIET_SECONDS
                    self._build(self._wanted)
                    self._wanted = None
                    give_back_memory()
            self._take_job()

    def _compile_kernels(self) -> None:
        def report(stage: str, done: int, total: int) -> None:
            self._parent.send(jobs.Working(stage, done, total))
            if done == DRAWING_STEPS:
                self._can_read = True
                self._parent.send(jobs.Ready(for_all=False))

        try:
            ensure_kernels(report)
        except StudioError as error:
            self._parent.send(jobs.Failed(-1, str(error)))
        self._parent.send(jobs.Ready(for_all=True))
        compile_for_matches(lambda: None)

    def _take_job(self) -> None:
        if (job := self._parent.inbox.get()) is None:
            os._exit(0)
        if isinstance(job, jobs.Load):
            self._parent.send(jobs.Loaded(job.ticket, self._load(job)))
            return
        self._answered = {asked: at for asked, at in self._answered.items() if asked in job.questions}
        roles = tuple(self._document.roles[role] if isinstance(role, int) else role for role in job.roles)
        self._document, self._wanted = (
            MapDocument(job.settings, roles, self._document.objects.updated(job.changes)),
            job,
        )

    def _load(self, job: jobs.Load) -> LoadedMap | str:
        try:
            return load_map(job.path, job.textures)
        except Exception as error:
            return explain(error)

    def _require_wanted(self) -> None:
        if not self._parent.inbox.empty():
            raise _SupersededError

    def _progress(self, stage: str, done: int, total: int) -> None:
        self._require_wanted()
        if time.monotonic() > self._quiet_until:
            self._parent.send(jobs.Working(_STAGE_TITLES.get(stage, f"Compiling {stage}"), done, total))
            self._quiet_until = time.monotonic() + _QUIET_SECONDS

    def _answer(self, job: jobs.Update, kind: type) -> None:
        for question in job.questions:
            if isinstance(question, kind) and self._answered.get(question) != job.revision:
                self._parent.send(
                    jobs.Answered(
                        job.revision, question, answer(self._compiler, self._document, question, self._stored)
                    )
                )
                self._answered[question] = job.revision

    def _relight(self, job: jobs.Update) -> None:
        if job.light and self._lit[1] != job.revision:
            self._light.catch_up(self._compiler, self._document)
            self._send_light(job)

    def _finish_light(self, job: jobs.Update) -> None:
        if job.light and not self._light.is_final:
            for _ in range(_PAUSE_TICKS):
                time.sleep(_TICK_SECONDS)
                self._require_wanted()
            self._light.finish(self._compiler)
            self._send_light(job)
            self._parent.send(jobs.Working("", 0, 0))

    def _send_light(self, job: jobs.Update) -> None:
        bake, self._lit = self._light.bake, (job.light, job.revision, self._light.is_final)
        self._parent.send(jobs.Lit(*self._lit, None if bake is self._sent_bake else bake))
        self._sent_bake = bake

    def _package(self, revision: int, kind: jobs.PackageKind) -> None:
        bake = self._compiler.bake(self._document) if kind == "final" else self._light.bake
        level = self._compiler.level(self._document, bake)
        encode = lean_package if kind in ("lean", "guided") else encode_level
        self._parent.send(jobs.Packaged(revision, kind, encode(level)))
        if kind == "guided":
            self._parent.send(jobs.Walked(level.gameplay_fingerprint, level.graph))

    def _prepare_to_package(self) -> None:
        """While there is nothing else to do, so that a playtest has little left to wait for."""
        self._require_wanted()
        scenery = self._compiler.preview(self._document, self._light.bake if self._light.is_final else None).scenery
        for layer in layers_of(scenery.materials):
            self._require_wanted()
            layer.png()
        if scenery.light:
            self._require_wanted()
            lightmap_png(scenery.light)

    def _build(self, job: jobs.Update) -> None:
        if job.cache_folder != self._cache_folder:
            self._compiler, self._cache_folder = (
                Compiler(StageCache(job.cache_folder), progress=self._progress),
                job.cache_folder,
            )
            self._compiler.cache.prune()
            self._stored = StoredSides(self._compiler)
        if not any(isinstance(question, Comparison) for question in job.questions):
            self._stored.of.cache_clear()
        if job.light != self._lit[0]:
            self._light, self._lit, self._sent_bake = LiveLight(), (job.light, -1, False), None
        try:
            if self._light.bake is None:
                self._relight(job)
            for kind in sorted(job.packages, key=get_args(jobs.PackageKind).index):
                self._package(job.revision, kind)
            self._answer(job, Journey)
            self._answer(job, Overlay)
            self._answer(job, Heat)
            if job.revision != self._checked:
                for stage, problems in enumerate(check_in_stages(self._compiler, self._document)):
                    self._parent.send(jobs.Analysed(job.revision, stage, problems))
                    if stage and not self._document.objects.of_the_land:  # A landscape's light is the slower.
                        self._relight(job)
                self._checked = job.revision
            self._relight(job)
            self._answer(job, Fairness)
            self._answer(job, Comparison)
            self._parent.send(jobs.Working("", 0, 0))
            self._prepare_to_package()
            self._finish_light(job)
            self._prepare_to_package()
        except _SupersededError:
            raise
        except Exception as error:
            self._parent.send(jobs.Failed(job.revision, explain(error)))


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(5)  # The window and a playtest come first.
    keep_freed_memory()
    Worker(_PARENT).run()
