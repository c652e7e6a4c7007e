"""Merged maps, checkpoints, and git's drivers."""

import hashlib
import itertools
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from engine.errors import StudioError, file_error
from library.documents.entries import Change, read_entries, write_entries
from library.documents.map import MapDocument
from library.documents.merging import merge_entries
from library.documents.text import HEADER, decode_map
from library.project.map_files import MAP_SUFFIX, load_map, save_map
from library.project.project import THEIRS, Project, blob_folders, blob_reader, require_file_name
from library.storage.files import read_file, write_file, write_files

_DIGEST = re.compile(rb'"([0-9a-f]{64})"')
_ATTRIBUTES = b"maps/*.sfmap merge=sfmap diff=sfmap"


def _missing_blobs(texts: Iterable[bytes], sources: list[Path], folder: Path) -> dict[Path, bytes]:
    """Those that can be found. In a merge by git, the rest come with the other branch."""
    files, waiting = dict[Path, bytes](), list(texts)
    while waiting:
        for name in {own.decode() for own in _DIGEST.findall(waiting.pop())}:
            if not (folder / name in files or (folder / name).exists()):
                for found in [own / name for own in sources if (own / name).exists()][:1]:
                    files[folder / name] = data = read_file(found)
                    waiting += [data] * data.startswith(HEADER)
    return files


def merge_files(inputs: tuple[Path, Path, Path], output: Path, home: Path) -> tuple[list[Change], Path | None]:
    """Base, ours and theirs. With conflicts, their side of those goes into a second map, beside `home`."""
    base = read_file(inputs[0]) or HEADER  # Git gives an empty one for a map that both sides added.
    merged = merge_entries(read_entries(base, inputs[0]), *(read_entries(read_file(own), own) for own in inputs[1:]))
    maps, other = {output: write_entries(merged.ours)}, None
    if merged.conflicts:
        text, stem = write_entries(merged.theirs), home.name.removesuffix(MAP_SUFFIX)
        names = (home.with_name(f"{stem}.theirs{own if own > 1 else ''}{MAP_SUFFIX}") for own in itertools.count(1))
        other = next(path for path in names if not path.exists() or read_file(path) == text)
        maps = {other: text} | maps
    sources = [folder for path in inputs for folder in blob_folders(path)]
    write_files(_missing_blobs(maps.values(), sources, blob_folders(home)[0]) | maps)
    return merged.conflicts, other


def merged_with_file(base: MapDocument, ours: MapDocument, path: Path) -> MapDocument:
    """Our edits and the file's. Its side of any conflict is written beside it, and the file is left as it is."""
    with tempfile.TemporaryDirectory() as folder:
        old, own, result = (Path(folder, name + MAP_SUFFIX) for name in ("base", "ours", "merged"))
        save_map(base, old)
        save_map(ours, own)
        merge_files((old, own, path), result, path)
        return decode_map(read_file(result), blob_reader(path), path)


def conflict_files(source: Path) -> list[Path]:
    """The other sides of a map's merges, until they are deleted."""
    return sorted(
        own for own in source.parent.glob(f"*{MAP_SUFFIX}") if THEIRS.sub("", own.stem) == source.stem != own.stem
    )


def conflict_notice(source: Path | None) -> str:
    names = [own.name for own in conflict_files(source)] if source else []
    return f"A merge left conflicts in {names[0]}. In Compare, take back what should be theirs." if names else ""


def retire_conflict(source: Path, theirs: Path) -> Path:
    """Their side becomes a checkpoint, so that a hasty decision loses nothing."""
    names = (f"Their side {own}" for own in itertools.count(1))
    kept = next(path for path in map(partial(checkpoint_path, source), names) if not path.exists())
    save_map(load_map(theirs).document, kept)
    theirs.unlink()
    return kept


def register_with_git(project: Project) -> None:
    """Git keeps drivers out of a repository's files, so each clone needs this once."""
    command = shlex.join([Path(sys.executable).as_posix(), "-P", "-m", "studio"])
    settings = {
        "merge.sfmap.name": "SHADOWFRAG maps, by object",
        "merge.sfmap.driver": f"{command} merge %O %A %B -o %A --path %P",
        "diff.sfmap.command": f'f() {{ printf "%s\\n" "$1"; [ $# = 1 ] || {command} diff -- "$2" "$5"; }}; f',
    }
    for name, value in settings.items():
        try:
            done = subprocess.run(
                ["git", "config", "--local", name, value], cwd=project.root, capture_output=True, check=False
            )
        except FileNotFoundError as error:
            raise StudioError("git is not installed") from error
        if done.returncode:
            raise file_error(project.root, "it is not in a git repository: run `git init` there first")
    path = project.root / ".gitattributes"
    if _ATTRIBUTES not in (lines := read_file(path).splitlines() if path.exists() else []):
        write_file(path, b"\n".join([*lines, _ATTRIBUTES, b""]))


def checkpoint_folder(source: Path) -> Path:
    if project := Project.holding(source):
        return project.root / "checkpoints" / source.stem
    return Project.personal().root / "checkpoints" / hashlib.sha256(bytes(source.resolve())).hexdigest()[:16]


def checkpoint_path(source: Path, name: str) -> Path:
    return checkpoint_folder(source) / f"{require_file_name(name.strip(), 'checkpoint')}{MAP_SUFFIX}"


def checkpoints_of(source: Path) -> list[Path]:
    """The latest first."""
    return sorted(checkpoint_folder(source).glob(f"*{MAP_SUFFIX}"), key=lambda own: -own.stat().st_mtime)
