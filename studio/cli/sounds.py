"""`sound add` and `sound compile`."""

import difflib
from pathlib import Path
from typing import Annotated

import typer

from studio.cli.options import InProject, Json, NoCache, Output, Threads, finish, require_suffix, say


def add(
    cue: Annotated[str, typer.Argument(metavar="CUE", help="Such as move.leap. `sound list` gives them all.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    project: InProject,
    replace: Annotated[bool, typer.Option("--replace", help="Remove the cue's other takes.")] = False,
    as_json: Json = False,
) -> None:
    """Add files, or folders of them, to a cue as takes. A file that cannot be read is named, and the rest come in."""
    from engine.audio.events import EVENTS, event_of
    from library.project.project import Project
    from library.project.sound_files import encode_sounds, load_sounds, require_cue_name, sounds_path
    from library.sounds.decoding import SUFFIXES
    from library.sounds.sources import Sources
    from library.storage.files import files_among, write_file
    from sound_studio.edits import add_takes

    path = sounds_path(target := Project.open(project))
    require_cue_name(cue)
    load_sounds(path)  # A fault in it should be found before anything is stored.
    takes, refusals = Sources(target.blob_folder).import_files(files_among(files, SUFFIXES))
    with target.locked():
        write_file(path, encode_sounds(sounds := add_takes(load_sounds(path), cue, takes, replace)))
    for refusal in refusals:
        say(f"warning: not imported: {refusal}")
    if not event_of(cue).active:
        guesses = "".join(f" Is {own} meant?" for own in difflib.get_close_matches(cue, EVENTS, 1, 0.5))
        say(f"warning: the game has no event called {cue}, so that cue is reserved.{guesses}")
    added = [{"name": take.name, "frames": take.frames, "loop": take.loop} for take in takes]
    result = {"cue": cue, "added": added, "takes": len(sounds[cue].takes), "refused": refusals}
    finish(result, as_json, [f"Added {len(takes)} to {cue}, which now has {len(sounds[cue].takes)}."])


def list_cues(project: InProject, as_json: Json = False) -> None:
    """List the cues."""
    from engine.audio.events import event_of
    from library.project.project import Project
    from library.project.sound_files import load_sounds, sounds_path

    sounds = load_sounds(sounds_path(Project.open(project)))
    rows = [
        {"name": name, "active": event_of(name).active, "takes": len(sounds[name].takes), "when": event_of(name).when}
        for name in sorted(sounds)
    ]
    finish(
        {"cues": rows},
        as_json,
        (
            f"{row['name']:28}{'active' if row['active'] else 'reserved':10}{row['takes']:3}  {row['when']}"
            for row in rows
        ),
    )


def compile_bank(
    project: InProject, output: Output, threads: Threads = None, no_cache: NoCache = False, as_json: Json = False
) -> None:
    """Make a sound bank. Warnings are reported, and do not stop it."""
    import msgspec

    from compiler.banks import compiler_for
    from engine.audio.bank import BANK_SUFFIX, decode_bank, encode_bank
    from library.project.project import Project
    from library.project.sound_files import load_sounds, sounds_path
    from library.storage.files import digest_of, write_file

    require_suffix(output, BANK_SUFFIX)
    source = Project.open(project)
    source.settle()
    bank, warnings = compiler_for(source, threads, not no_cache).compile(load_sounds(sounds_path(source)))
    decode_bank(data := encode_bank(bank))
    write_file(output, data)
    for warning in warnings:
        say(f"warning: {warning.message} [{warning.code}]")
    active, clips = sum(cue.active for cue in bank.cues.values()), sum(len(cue.clips) for cue in bank.cues.values())
    result = {
        "bank_hash": digest_of(data),
        "cues": len(bank.cues),
        "active_cues": active,
        "clips": clips,
        "warnings": msgspec.to_builtins(warnings),
    }
    finish(
        result,
        as_json,
        [
            f"Wrote {output}: {clips} clips in {len(bank.cues)} cues, {active} of them active",
            f"Bank hash: {digest_of(data)}",
        ],
    )
