"""What each mode asks of a map."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from engine.arrays import place_name
from engine.errors import StudioError
from engine.match.setup import TEAMS
from engine.package.level import Level, Marker
from engine.package.rules import MODES

_COUNTED = {
    "demolition": ("bomb sites", "bombsite", 2),
    "scroll": ("scroll", "scroll", 1),
    "shogun": ("settlements", "settlement", 6),
}


class Lack(NamedTuple):
    what: str
    keys: tuple[int, ...] = ()
    """The markers to show."""


def _exact_counts(markers: Mapping[int, Marker], mode: str) -> Iterator[tuple[str, int, int, tuple[int, ...]]]:
    """What is counted, how many there must be and are, and the markers to show."""

    def keys_of(kind: str, **fields: object) -> tuple[int, ...]:
        alike = (key for key in sorted(markers) if markers[key].kind == kind)
        return tuple(key for key in alike if all(getattr(markers[key], name) == own for name, own in fields.items()))

    if mode in _COUNTED:
        noun, kind, wanted = _COUNTED[mode]
        yield noun, wanted, len(keys_of(kind)), keys_of(kind)
    for team in TEAMS[1:] if mode == "ctf" else ():
        yield f"{team} flag", 1, len(keys_of("flag", team=team)), keys_of("flag", team=team)
    for key in keys_of("settlement") if mode == "shogun" else ():
        place = markers[key].position
        for noun, kind, wanted in (("outposts", "outpost", 2), ("camp", "camp", 1)):
            linked = keys_of(kind, settlement=place)
            yield f"{noun} linked to the settlement at {place_name(place)}", wanted, len(linked), (key,)


def lacks(markers: Mapping[int, Marker], mode: str) -> Iterator[Lack]:
    teams = [marker.team for marker in markers.values() if marker.kind == "spawn"]
    if mode in ("ctf", "demolition"):
        yield from (Lack(f"a {team} spawn") for team in TEAMS[1:] if team not in teams)
    elif mode != "shogun" and len(teams) < (least := 1 + (mode == "duel")):
        yield Lack("a spawn" if least == 1 else "two spawns")
    for noun, wanted, count, keys in _exact_counts(markers, mode):
        if count != wanted:
            yield Lack(f"{wanted} {noun}" + f", and the map has {count}" * bool(count), keys)


def obstacle_to(markers: Mapping[int, Marker], mode: str) -> str:
    """Why a mode cannot be played, or "". A free-for-all always can, from a stand-in spawn."""
    found = [] if mode == "ffa" else [lack.what for lack in lacks(markers, mode)]
    return f"{MODES[mode]} needs {'; '.join(found[:4])}" if found else ""


def require_playable(level: Level, mode: str) -> None:
    if obstacle := obstacle_to(dict(enumerate(level.markers)), mode):
        raise StudioError(obstacle)
