"""`diff`, `merge` and `git`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from studio.cli.options import InProject, Json, Output, finish, require_suffix

if TYPE_CHECKING:
    from library.documents.map import MapDocument


def _documents_at(before: Path, after: Path) -> tuple["MapDocument", "MapDocument"]:
    from library.documents.renumbering import numbered_like
    from library.project.map_files import FOREIGN_SUFFIXES
    from studio.cli.loading import document_at

    old, new = document_at(before), document_at(after)
    if after.suffix.lower() in FOREIGN_SUFFIXES:
        return old, numbered_like(new, old)
    return numbered_like(old, new) if before.suffix.lower() in FOREIGN_SUFFIXES else old, new


def diff(
    before: Annotated[Path, typer.Argument(metavar="A")],
    after: Annotated[Path, typer.Argument(metavar="B")],
    play: Annotated[
        bool, typer.Option("--play", help="Compile both, and compare collision and routes' times.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List what differs between two maps, by object id."""
    from library.documents.entries import changes_between, read_entries
    from library.documents.text import HEADER, encode_map
    from library.project.map_files import FOREIGN_SUFFIXES
    from library.storage.files import read_file

    paths = before, after
    if play or any(own.suffix.lower() in FOREIGN_SUFFIXES for own in paths):
        texts = list(map(encode_map, documents := _documents_at(*paths)))
    else:  # Git's temporary files have no suffix and no blobs.
        texts = [HEADER if own.as_posix() == "/dev/null" else read_file(own) for own in paths]
    changes = changes_between(*map(read_entries, texts, paths))
    result: dict[str, Any] = {"changes": [own.summary() for own in changes], "conflicts": []}
    lines = list(map(str, changes)) or ["They are the same."]
    if play:
        from compiler.comparing import differences_between, side_of
        from studio.cli.loading import compiler_for

        found = differences_between(*(side_of(compiler_for(path), own) for path, own in zip(paths, documents)))
        routes = [{"route": own.title, "before": own.before, "after": own.after} for own in found.retimed]
        result |= {"collision_changed": found.collision_differs, "routes": routes}
        lines += [found.play_text, *map(str, found.retimed)]
    finish(result, as_json, lines)


def merge(
    base: Annotated[Path, typer.Argument(metavar="BASE")],
    ours: Annotated[Path, typer.Argument(metavar="OURS")],
    theirs: Annotated[Path, typer.Argument(metavar="THEIRS")],
    output: Output,
    path: Annotated[Path | None, typer.Option(help="Where the result will end up, if OUT is temporary.")] = None,
    as_json: Json = False,
) -> None:
    """Join two edits of a .sfmap. With conflicts it exits with 1: OUT has our side, and a map beside it has theirs."""
    from library.documents.entries import changes_between, read_entries
    from library.project.teamwork import merge_files
    from library.storage.files import read_file

    if output != ours:
        require_suffix(output, ".sfmap")
    began_as = read_entries(read_file(ours), ours)
    conflicts, other = merge_files((base, ours, theirs), output, path or output)
    changes = changes_between(began_as, read_entries(read_file(output), output))
    result = {
        "changes": [own.summary() for own in changes],
        "conflicts": [own.summary() for own in conflicts],
        "theirs": other and str(other),
    }
    lines = [f"Merged their changes into {path or output}: {len(changes):,}", *map(str, conflicts)]
    if other:
        lines.append(f"It has our side of each conflict, and {other} has theirs. The Compare dock can take from that.")
    finish(result, as_json, lines)
    raise typer.Exit(bool(conflicts))


def git(project: InProject, as_json: Json = False) -> None:
    """Have git diff and merge the project's maps by object. Each clone needs this once."""
    from library.project.project import Project
    from library.project.teamwork import register_with_git

    register_with_git(Project.open(project))
    finish({"ok": True}, as_json, ["Git now compares and merges this project's maps by object."])
