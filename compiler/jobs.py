"""What the window and its worker process say to each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from compiler.checks.problem import Problem
from compiler.light.bakes import Bake
from compiler.questions import Answer, Question
from engine.navigation.graph import Graph
from library.documents.map import Settings
from library.documents.materials import Role
from library.documents.objects import MapObject
from library.project.map_files import LoadedMap

STAGES = 3
PackageKind = Literal["lean", "guided", "whole", "final"]
"""All but the last have whatever light the map has now. A guided one is lean, and is followed by its graph."""


@dataclass(frozen=True)
class Load:
    ticket: int
    path: Path
    textures: Path | None


@dataclass(frozen=True)
class Update:
    """A new revision, as its differences from the one before, and what is wanted of it besides its problems."""

    revision: int
    settings: Settings
    roles: tuple[Role | int, ...]
    """One that has not changed is given as its place in the list before."""
    changes: Mapping[int, MapObject | None]
    cache_folder: Path
    questions: frozenset[Question]
    packages: frozenset[PackageKind]
    light: int
    """0 if none is wanted. Another number than the last means that earlier light says nothing of this map."""


@dataclass(frozen=True)
class Ready:
    """The kernels are on disk: all of them, or only those that draw."""

    for_all: bool


@dataclass(frozen=True)
class Working:
    stage: str
    done: int
    total: int


@dataclass(frozen=True)
class Loaded:
    ticket: int
    result: LoadedMap | str
    """The map, or why there is none."""


@dataclass(frozen=True)
class Analysed:
    """The checks come in stages, the quickest first."""

    revision: int
    stage: int
    problems: list[Problem]


@dataclass(frozen=True)
class Answered:
    revision: int
    question: Question
    answer: Answer


@dataclass(frozen=True)
class Lit:
    light: int
    revision: int
    is_final: bool
    bake: Bake | None
    """None if it is the one that was sent last."""


@dataclass(frozen=True)
class Packaged:
    revision: int
    kind: PackageKind
    data: bytes


class Walked(NamedTuple):
    """The graph that a lean package leaves out."""

    fingerprint: str
    graph: Graph


@dataclass(frozen=True)
class Failed:
    revision: int
    reason: str
