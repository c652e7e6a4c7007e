"""`sounds/cues.sfcues`: the cues that differ from the starter ones. Each has a line, and then a line for each take."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from engine.audio.bank import Playback
from engine.errors import StudioError, file_error
from library.documents.sounds import SYNTHESISED, Cue, Sounds, Take
from library.project.project import Project
from library.sounds.starter.catalogue import starter_sounds
from library.storage.files import read_file

FORMAT = 1
FILE_NAME = "cues.sfcues"
_SIGNATURE = "sfcues"


class _Heading(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    playback: Playback


def sounds_path(project: Project) -> Path:
    return project.root / "sounds" / FILE_NAME


def published_sounds_path(project: Project) -> Path:
    return project.root / "published" / "sounds" / FILE_NAME


def require_cue_name(name: str) -> str:
    if not name or name != name.strip() or len(name) > 120 or not name.isprintable():
        raise StudioError(f"{name!r} cannot be a cue's name: it must be a short line of text, such as ambience.rain")
    return name


def own_cues(sounds: Sounds) -> dict[str, Cue]:
    starter = starter_sounds()
    return {name: sounds[name] for name in sorted(sounds) if sounds[name] != starter.get(name)}


def joined(sounds: Sounds, others: Sounds) -> Sounds:
    """A cue that has not been edited gives way. One that has keeps its settings, and gains the takes that it lacks."""
    own, cues = own_cues(sounds), {**sounds, **others}
    for name in own.keys() & others.keys():
        takes = (*own[name].takes, *(take for take in others[name].takes if take not in own[name].takes))
        cues[name] = Cue(takes, own[name].playback)
    return cues


def originals_of(cues: Sounds) -> set[str]:
    return {take.source for cue in cues.values() for take in cue.takes if not take.source.startswith(SYNTHESISED)}


def encode_cues(cues: Sounds) -> bytes:
    def lines() -> Iterator[bytes]:
        yield f"{_SIGNATURE} {FORMAT}".encode()
        for name, cue in cues.items():
            yield b"cue " + msgspec.json.encode(_Heading(name, cue.playback))
            yield from (b"take " + msgspec.json.encode(take) for take in cue.takes)

    return b"\n".join(lines()) + b"\n"


def encode_sounds(sounds: Sounds) -> bytes:
    return encode_cues(own_cues(sounds))


def decode_cues(data: bytes, source: object) -> dict[str, Cue]:
    header, *lines = re.split(r"\r\n?|\n", data.decode("utf-8-sig", "replace"))
    signature, _, version = header.strip().partition(" ")
    if signature != _SIGNATURE or not version.isdecimal():
        raise file_error(str(source), "it is not a list of SHADOWFRAG cues", 1)
    if int(version) > FORMAT:
        raise file_error(str(source), f"its format, {version}, is newer than this program's, {FORMAT}", 1)
    cues: dict[str, tuple[list[Take], Playback]] = {}
    for number, line in enumerate(lines, start=2):
        label, _, text = line.strip().partition(" ")
        try:
            if label == "cue":
                if (heading := msgspec.json.decode(text, type=_Heading)).name in cues:
                    raise StudioError(f"the cue {heading.name!r} is listed twice")
                cues[require_cue_name(heading.name)] = [], heading.playback
            elif label == "take" and cues:
                cues[heading.name][0].append(msgspec.json.decode(text, type=Take))
            elif label.startswith(("<<<<<<<", "=======", ">>>>>>>")):
                raise StudioError("it holds an unresolved merge conflict")
            elif label:
                raise StudioError(f"expected 'cue', or 'take' after one, and found {label[:40]!r}")
        except (ValueError, StudioError) as error:
            raise file_error(str(source), error, number) from error
    return {name: Cue(tuple(takes), playback) for name, (takes, playback) in cues.items()}


def load_sounds(path: Path) -> Sounds:
    """With no file, the starter sounds."""
    return {**starter_sounds(), **(decode_cues(read_file(path), path) if path.exists() else {})}
