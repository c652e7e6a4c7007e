"""The command's entry. Commands import what they need when they run, so that each starts quickly."""

import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import StudioError, explain
from engine.memory import tune_memory
from studio.cli import (
    building,
    capacity,
    checking,
    converting,
    inspecting,
    matches,
    projects,
    rendering,
    shipping,
    sounds,
    teamwork,
)
from studio.cli.options import Textures, say

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from studio.doctor import studio_version

        print(f"sfstudio {studio_version()}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """SHADOWFRAG Studio. With a project or a map, or with nothing, it opens the window."""


def open_studio(
    target: Annotated[Path | None, typer.Argument(metavar="[PROJECT or MAP]")] = None, textures: Textures = None
) -> None:
    """Open the window: with nothing, on the last map or a new starter project."""
    from studio.doctor import missing_window_libraries

    if target is not None and not target.exists():
        raise StudioError(f"{target}: there is no such file or folder")
    if missing := missing_window_libraries():
        raise StudioError(f"this machine lacks {'; '.join(missing)}")
    from studio.ui.start import run_studio

    run_studio(target, textures)


_COMMANDS: dict[str, Callable[..., None]] = {
    "open": open_studio,
    "doctor": inspecting.doctor,
    "new": projects.new,
    "import": projects.import_files,
    "info": inspecting.info,
    "convert": converting.convert,
    "validate": checking.validate,
    "route": checking.route,
    "balance": checking.balance,
    "compile": building.compile_map,
    "verify": building.verify,
    "render": rendering.render,
    "playtest": matches.playtest,
    "simulate": matches.simulate,
    "host": matches.host,
    "join": matches.join,
    "replay": matches.replay,
    "capacity": capacity.capacity,
    "reskin": shipping.reskin,
    "publish": shipping.publish,
    "diff": teamwork.diff,
    "merge": teamwork.merge,
    "git": teamwork.git,
}
for _name, _command in _COMMANDS.items():
    app.command(_name)(_command)
_GROUPS: dict[str, tuple[str, dict[str, Callable[..., None]]]] = {
    "pack": ("Export and install asset packs.", {"export": shipping.export, "install": shipping.install}),
    "sound": (
        "Add takes to cues, and compile banks.",
        {"add": sounds.add, "list": sounds.list_cues, "compile": sounds.compile_bank},
    ),
}
for _group, (_help, _commands) in _GROUPS.items():
    app.add_typer(_own := typer.Typer(rich_markup_mode=None), name=_group, help=_help)
    for _name, _command in _commands.items():
        _own.command(_name)(_command)


def main() -> None:
    tune_memory()
    arguments = sys.argv[1:]
    first = arguments[0] if arguments else "."
    is_mistyped_command = re.fullmatch(r"[a-z][a-z-]*", first) and not Path(first).exists()
    if first not in (*_COMMANDS, *_GROUPS, "--version", "--help", "-h") and not is_mistyped_command:
        arguments.insert(0, "open")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are small, and idle BLAS threads spin.
    try:
        app(arguments, prog_name="sfstudio")
    except SystemExit as ending:
        if ending.code == 2 and "--json" in arguments:
            print(json.dumps({"error": "the command line is not valid: standard error says why"}))
        raise
    except Exception as error:
        if os.environ.get("SFSTUDIO_DEBUG"):
            raise
        say(f"sfstudio: {(reason := explain(error))}")
        if "--json" in arguments:
            print(json.dumps({"error": reason}))
        sys.exit(2)
