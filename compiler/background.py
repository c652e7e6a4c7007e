"""Keeps an open map compiled, off the caller's thread.

What is drawn is compiled on a thread here, since that takes milliseconds and is mostly kernels. The walk graph, the
checks, packages and reading files go to the worker process. A result for any revision but the current one is dropped.
"""

import itertools
import queue
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from compiler import jobs
from compiler.atlas import Wardrobe
from compiler.cache import StageCache
from compiler.checks.problem import Problem, in_order
from compiler.light.bakes import Bake
from compiler.pipeline import Compiler, Preview
from compiler.questions import Answer, Overlay, Picture, Question
from compiler.warm_up import load_drawing_kernels
from engine.errors import explain
from engine.folders import cache_folder
from engine.movement.controller import load_kernels
from engine.processes import Child
from library.documents.map import MapDocument
from library.project.map_files import LoadedMap
from library.project.open_map import OpenMap
from library.project.project import stage_cache_folder

_MOST_RESTARTS = 3


class _Previewed(NamedTuple):
    revision: int
    bake: Bake | None
    preview: Preview


class _PackageOrder(NamedTuple):
    kind: jobs.PackageKind
    take: Callable[[bytes | None], None]
    take_graph: Callable[[jobs.Walked], None] | None = None


class Background:
    """`post` is called on other threads with a function, and must arrange for it to run on the owner's thread."""

    def __init__(
        self,
        open_map: OpenMap,
        post: Callable[[Callable[[], None]], None],
        on_failure: Callable[[str], None],
        shows_light: bool = False,
    ) -> None:
        self._map, self._post, self._on_failure = open_map, post, on_failure
        self._tickets = itertools.count(1)
        self._layer_cache = StageCache(cache_folder() / "layers", memory_bytes=0)
        self.wardrobe = Wardrobe(self._layer_cache, threads=2)
        self.listeners: list[Callable[[], None]] = []
        self.preview: Preview | None = None
        self.answers: dict[str, Answer] = {}
        """By the name that the question was asked under. After an edit they stay until they are renewed."""
        self._found: list[list[Problem]] = [[]] * jobs.STAGES
        self._questions: dict[str, Question] = {}
        self._answered: dict[Question, int] = {}
        self.activity: jobs.Working | None = None
        self._previewed = self._analysed = self._requested = -1
        self._restarts, self._closed, self.can_draw, self.can_move = 0, False, False, False
        self.bake: Bake | None = None
        self._shown_bake: Bake | None = None
        self._light, self._finally_lit = next(self._tickets) * shows_light, -1
        self._loading: tuple[jobs.Load, Callable[[LoadedMap | str], None]] | None = None
        self._orders: list[_PackageOrder] = []
        self._graph_takers: list[Callable[[jobs.Walked], None]] = []
        self._documents: queue.SimpleQueue[tuple[int, MapDocument, Bake | None] | None] = queue.SimpleQueue()
        self._previewer = threading.Thread(target=self._keep_previewing, name="preview", daemon=True)
        self._start_worker()
        open_map.listeners.append(self._follow)
        self._follow()

    @property
    def preview_is_current(self) -> bool:
        return self._previewed == self._map.revision

    @property
    def problems_are_current(self) -> bool:
        return self._analysed == self._map.revision

    @property
    def shows_light(self) -> bool:
        return self._light > 0

    @property
    def light_is_final(self) -> bool:
        """And in the preview."""
        return self._finally_lit == self._previewed == self._map.revision and self._shown_bake is self.bake

    def show_light(self, shown: bool) -> None:
        """Starts again from none. Turning it off cancels a bake."""
        self._light, self._finally_lit, self.bake = next(self._tickets) * shown, -1, None
        self._request_preview()
        self._send_update()

    @property
    def problems(self) -> list[Problem]:
        return in_order(problem for stage in self._found for problem in stage if not problem.waiver)

    @property
    def waived(self) -> list[Problem]:
        return in_order(problem for stage in self._found for problem in stage if problem.waiver)

    @property
    def overlays(self) -> dict[str, Picture]:
        return {name: answer for name, answer in self.answers.items() if isinstance(answer, Picture)}

    def is_asked(self, name: str) -> bool:
        return name in self._questions

    def is_answered(self, name: str) -> bool:
        return name in self._questions and self._answered.get(self._questions[name]) == self._map.revision

    @property
    def is_loading(self) -> bool:
        return self._loading is not None

    def load(self, path: Path, textures: Path | None, take: Callable[[LoadedMap | str], None]) -> None:
        """Reads a map, and gives it or the reason for failure to `take`. A later load replaces this one."""
        self._loading = jobs.Load(next(self._tickets), path, textures), take
        self._worker.send(self._loading[0])
        self._notify()

    def cancel_load(self) -> None:
        self._loading = None

    def package(self, take: Callable[[bytes | None], None], final: bool = False) -> None:
        """Gives `take` the package of whatever revision is current when one is finished, or None on failure."""
        self._orders.append(_PackageOrder("final" if final else "whole", take))
        self._send_update()

    def lean_package(
        self, take: Callable[[bytes | None], None], take_graph: Callable[[jobs.Walked], None] | None
    ) -> None:
        """The same for a playtest. The graph that follows is that package's, whatever has been edited since."""
        self._orders.append(_PackageOrder("guided" if take_graph else "lean", take, take_graph))
        self._send_update()

    def ask(self, name: str, question: Question | None) -> None:
        """Has a question answered now, and again after each edit, until another or None takes its name."""
        if question == self._questions.get(name):
            return
        self._answered.pop(self._questions.pop(name, None), None)  # type: ignore[arg-type]
        if not (isinstance(question, Overlay) and name in self.answers):  # An old picture is better than a blink.
            self.answers.pop(name, None)
        self._questions |= {name: question} if question else {}
        self._send_update()
        self._notify()

    def forget_results(self) -> None:
        """For when another map is opened, of which they would say nothing."""
        self.preview, self._found, self.answers = None, [[]] * jobs.STAGES, {}
        self.show_light(self.shows_light)
        self._notify()

    def close(self) -> None:
        self._closed = True
        self._documents.put(None)
        self._worker.join()
        if self.can_draw:
            self._previewer.join()

    def _start_worker(self) -> None:
        self._mirrored = MapDocument()
        self._worker = Child("compiler.worker", self._deliver)
        self.worker_pid = self._worker.pid

    def _deliver(self, message: Any) -> None:
        if not self._closed:
            self._post(lambda: None if self._closed else self._receive(message))

    def _follow(self) -> None:
        if self._requested != self._map.revision:
            self._requested = self._map.revision
            self._request_preview()
            if not self._map.is_dragging:
                self._send_update()

    def _request_preview(self) -> None:
        self._documents.put((self._map.revision, self._map.document, self.bake))

    def _send_update(self) -> None:
        document, mirrored, self._mirrored = self._map.document, self._mirrored, self._map.document
        places = {role: place for place, role in enumerate(mirrored.roles)}
        roles = tuple(places.get(role, role) for role in document.roles)
        changes, folder = document.objects.changes_since(mirrored.objects), stage_cache_folder(self._map.source)
        wanted = frozenset(self._questions.values()), frozenset(own.kind for own in self._orders), self._light
        self._worker.send(jobs.Update(self._map.revision, document.settings, roles, changes, folder, *wanted))

    def _keep_previewing(self) -> None:
        compiler = Compiler(threads=1, conceal=True, wardrobe=self.wardrobe)
        self._layer_cache.prune()
        load_drawing_kernels()
        while (request := self._documents.get()) is not None:
            revision, document, bake = request
            if self._documents.empty():
                try:
                    self._deliver(_Previewed(revision, bake, compiler.preview(document, bake)))
                except Exception as error:
                    self._deliver(jobs.Failed(revision, explain(error)))
            if self.can_move:
                load_kernels()

    def _receive(self, message: Any) -> None:
        current = getattr(message, "revision", None) == self._map.revision
        match message:
            case jobs.Ready():
                self._use_kernels(message.for_all)
            case jobs.Lit() if message.light == self._light:
                self._finally_lit = message.revision if message.is_final else -1
                if message.bake:
                    self.bake = message.bake
                    self._request_preview()
            case jobs.Working():
                self.activity = message if message.done < message.total else None
            case jobs.Loaded() if self._loading and message.ticket == self._loading[0].ticket:
                take, self._loading = self._loading[1], None
                take(message.result)
            case _Previewed() if current and message.bake is self.bake:
                self.preview, self._previewed, self._shown_bake = message.preview, message.revision, message.bake
            case jobs.Analysed() if current:
                self._found[message.stage] = message.problems
                if message.stage == jobs.STAGES - 1:
                    self._analysed, self.activity, self._restarts = message.revision, None, 0
            case jobs.Answered() if current and message.question in self._questions.values():
                self.answers |= {
                    name: message.answer for name, own in self._questions.items() if own == message.question
                }
                self._answered[message.question] = message.revision
            case jobs.Packaged() if current:
                self._hand_over(message.data, message.kind)
            case jobs.Walked():
                while self._graph_takers:
                    self._graph_takers.pop()(message)
            case jobs.Failed() if current or message.revision < 0:
                self._give_up(message.reason)
            case None:
                self._replace_worker()
        self._notify()

    def _use_kernels(self, has_all: bool) -> None:
        if not self.can_draw:
            self.can_draw = True
            self._previewer.start()
        if has_all:
            self.can_move, self.activity = True, None
            self._request_preview()

    def _hand_over(self, package: bytes | None, kind: jobs.PackageKind | None = None) -> None:
        filled = [own for own in self._orders if kind in (own.kind, None)]
        self._orders = [own for own in self._orders if own not in filled]
        self._graph_takers = [own.take_graph for own in filled if own.take_graph and package]
        for order in filled:
            order.take(package)

    def _give_up(self, reason: str) -> None:
        self.activity = None
        self._hand_over(None)
        self._on_failure(reason)

    def _replace_worker(self) -> None:
        self._restarts, self._graph_takers = self._restarts + 1, []
        if self._restarts > _MOST_RESTARTS:
            self._loading = None
            self._give_up("The background compiler keeps stopping. Save your work and start the studio again.")
            return
        self._start_worker()
        if self._loading:
            self._worker.send(self._loading[0])
        self._send_update()

    def _notify(self) -> None:
        for listener in tuple(self.listeners):
            listener()
