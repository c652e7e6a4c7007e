"""What a mode needs of a map, and the map lacks."""

from collections.abc import Iterator

from compiler.checks.problem import Problem, place_name
from compiler.checks.subject import Subject
from library.documents.map import MODES, MapDocument
from library.documents.objects import BombSite, Camp, Flag, Outpost, Scroll, Settlement, Spawn

_TEAMS = ("red", "blue")
_Counts = Iterator[tuple[str, int, int, tuple[int, ...]]]


def _exact_counts(document: MapDocument, mode: str) -> _Counts:
    """What is counted, how many there must be and are, and the objects to show."""
    kinds: dict[str, tuple[str, type[BombSite | Scroll | Settlement], int]] = {
        "demolition": ("bomb sites", BombSite, 2),
        "scroll": ("scroll", Scroll, 1),
        "shogun": ("settlements", Settlement, 6),
    }
    if mode in kinds:
        keys = tuple(key for key, _ in document.of_kind(kinds[mode][1]))
        yield kinds[mode][0], kinds[mode][2], len(keys), keys
    for team in _TEAMS if mode == "ctf" else ():
        keys = tuple(key for key, flag in document.of_kind(Flag) if flag.team == team)
        yield f"{team} flag", 1, len(keys), keys
    for key, settlement in document.of_kind(Settlement) if mode == "shogun" else ():
        for noun, kind, wanted in (("outposts", Outpost, 2), ("camp", Camp, 1)):
            count = sum(isinstance(own, kind) and own.settlement == key for own in document.objects.values())
            yield f"{noun} linked to the settlement at {place_name(settlement.position)}", wanted, count, (key,)


def _lacks(document: MapDocument, mode: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    teams = [spawn.team for _, spawn in document.of_kind(Spawn)]
    if mode in ("ctf", "demolition"):
        yield from ((f"a {team} spawn", ()) for team in _TEAMS if team not in teams)
    elif mode != "shogun" and len(teams) < (least := 1 + (mode == "duel")):
        yield "a spawn" if least == 1 else "two spawns", ()
    for noun, wanted, count, objects in _exact_counts(document, mode):
        if count != wanted:
            yield f"{wanted} {noun}, and the map has {count or 'none'}", objects


def check(subject: Subject) -> Iterator[Problem]:
    for mode in subject.modes:
        for lack, objects in _lacks(subject.document, mode):
            place = getattr(subject.document.objects[objects[0]], "position", None) if objects else None
            yield Problem("mode-incomplete", "error", f"{MODES[mode]} needs {lack}.", place, objects)
