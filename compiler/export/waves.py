"""A bank as WAV files and a list of its cues."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from engine.audio.bank import RATE, Bank
from engine.audio.events import event_of
from engine.errors import file_error
from library.sounds.rendering import Rendered, encode_wav

CUE_LIST = "cues.json"


def wave_files(bank: Bank, folder: Path) -> Iterator[tuple[Path, bytes]]:
    """The folder must be empty, or hold an earlier export."""
    if folder.exists() and not (folder / CUE_LIST).exists() and any(folder.iterdir()):
        raise file_error(folder, "it holds other files: choose an empty folder")
    cues, stems = {}, set[str]()
    for name, cue in sorted(bank.cues.items()):
        stem, takes = re.sub(r"[^\w.-]|^\.", "_", name)[:100], []
        while stem.casefold() in stems:
            stem += "_"
        stems.add(stem.casefold())
        for number, clip in enumerate(cue.clips, start=1):
            pcm, path = bank.samples[clip.digest], folder / f"{stem}.{number}.wav"
            takes.append({"file": path.name, "frames": len(pcm) // 2, "loop": clip.loop})
            yield path, encode_wav(Rendered(pcm, clip.loop, 0.0))
        playback = msgspec.structs.asdict(cue.playback)
        cues[name] = {"when": event_of(name).when, "active": cue.active, "playback": playback, "takes": takes}
    yield folder / CUE_LIST, msgspec.json.format(msgspec.json.encode({"format": 1, "rate": RATE, "cues": cues})) + b"\n"
