"""`reskin`, `publish` and `pack`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import StudioError, file_error
from studio.cli.options import InProject, Json, Map, NoCache, Output, Textures, Threads, finish, require_suffix, say

if TYPE_CHECKING:
    from library.storage.batches import Batch


def reskin(
    path: Map,
    roles: Annotated[
        list[str] | None,
        typer.Option("--role", metavar="ROLE=TEXTURE", help="A material's name, or an image. May be repeated."),
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="P", help="A preset's name or file. It comes before any --role.")
    ] = None,
    textures: Textures = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write this .sfmap, and leave MAP as it is.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Give a map's roles other materials."""
    from library.importers.texture_sets import dress_from_folder
    from library.project.map_files import MAP_SUFFIX, save_map
    from library.project.materials import MaterialLibrary
    from library.project.project import Project
    from studio.cli.loading import document_at
    from texture_workshop import edits

    if not (roles or preset or textures):
        raise StudioError("give --role, --preset or --textures")
    if output is None and path.suffix.lower() != MAP_SUFFIX:
        raise file_error(path, f"only a {MAP_SUFFIX} is changed in place: name one to write with -o")
    require_suffix(target := output or path, MAP_SUFFIX)
    library = MaterialLibrary(Project.holding(path) or Project.holding(target) or Project.personal())
    document = before = document_at(path)
    try:
        document, unreadable = dress_from_folder(document, textures) if textures else (document, [])
        document = edits.apply_preset(document, library.preset(preset)) if preset else document
        for wish in roles or ():
            role, equals, texture = wish.partition("=")
            if not (role and equals and texture):
                raise StudioError(f"--role {wish}: expected ROLE=TEXTURE")
            document = edits.assign(document, {role: library.material(texture)})
    except StudioError as error:
        raise file_error(path, error) from error
    for warning in unreadable:
        say(f"warning: {warning}")
    changed = {
        new.name: new.material.name for old, new in zip(before.roles, document.roles) if old != new and new.material
    }
    if changed or output:
        save_map(document, target)
    lines = [f"{role}: {material}" for role, material in changed.items()]
    finish({"path": str(target), "changed": changed}, as_json, lines or ["Nothing changed."])


def _report(root: Path, batch: "Batch | None", as_json: bool) -> None:
    from compiler.publishing import is_supporting

    changes = batch.changes if batch else ()
    lines = [f"{own.verb} {root / own.path}" for own in changes if not is_supporting(own)]
    result = {"files": [str(root / own.path) for own in changes], "batch": batch and batch.number}
    finish(
        result,
        as_json,
        [f"Batch {batch.number}: {batch.label}", *lines] if batch else ["All of it is installed already."],
    )


def publish(
    project: InProject,
    maps: Annotated[
        list[str] | None, typer.Argument(metavar="[MAP]...", help="Names or paths. The default is everything.")
    ] = None,
    allow_errors: Annotated[bool, typer.Option("--allow-errors", help="Publish maps that have errors too.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the latest publication that still stands.")] = False,
    batch: Annotated[int | None, typer.Option(metavar="N", help="With --undo, any batch in the history.")] = None,
    history: Annotated[bool, typer.Option("--history", help="List the batches.")] = False,
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Install a project's maps, presets, sounds and packs in its published folder, all or nothing."""
    from compiler.publishing import prepare, publishable, undo_batch
    from library.project.project import Project
    from library.storage.batches import Batches, undone_numbers
    from studio.cli.loading import prepare_kernels

    target = Project.open(project)
    if (batch is not None and not undo) or (undo and (maps or history)):
        raise StudioError("--undo takes no map, and --batch needs --undo")
    if history:
        target.settle()
        undone = undone_numbers(batches := Batches(project).history())
        rows = [
            {"batch": own.number, "label": own.label, "time": own.time, "undone": own.number in undone}
            for own in batches
        ]
        return finish(
            {"batches": rows},
            as_json,
            (f"{own.number}: {own.label}{' (undone)' * (own.number in undone)}" for own in batches),
        )
    if undo:
        return _report(project, undo_batch(target, batch), as_json)
    items = publishable(target)
    chosen = []
    for name in maps or ():
        named = [
            item for item in items if name in (item.name, item.path.name) or item.path.resolve() == Path(name).resolve()
        ]
        if not named:
            raise file_error(project, f"it has no map called {name!r}")
        chosen += [item for item in named if item.kind == "map"] or named
    prepare_kernels()
    publication = prepare(target, list(dict.fromkeys(chosen or items)), threads=threads, cached=not no_cache)
    for name, problems in publication.errors.items():
        for problem in problems:
            say(f"error: {name}: {problem.message} [{problem.code}]")
    if publication.errors and not allow_errors:
        raise StudioError(f"nothing was published, for errors in {', '.join(publication.errors)}: see --allow-errors")
    for warning in publication.warnings(publication.changes()):
        say(f"warning: {warning}")
    return _report(project, publication.install(allow_errors=allow_errors), as_json)


def export(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="A name, or KIND:NAME.")],
    project: InProject,
    output: Output,
    as_json: Json = False,
) -> None:
    """Write assets, materials, presets and cues, with all that they use, as one file."""
    from library.project.packs import PACK_SUFFIX, decode_pack, export_pack
    from library.project.project import Project
    from library.storage.files import digest_of, write_file
    from studio.cli.loading import prepare_kernels

    require_suffix(output, PACK_SUFFIX)
    source = Project.open(project)
    prepare_kernels()
    data = export_pack(source, names)
    things = decode_pack(data).things
    write_file(output, data)
    files = [source.relative(path) for thing in things for path in thing.paths_in(source)]
    lines = [*(f"{thing.kind} {thing.name}" for thing in things), f"Wrote {output}. Pack hash: {digest_of(data)}"]
    finish({"pack_hash": digest_of(data), "files": files}, as_json, lines)


def install(
    path: Annotated[Path, typer.Argument(metavar="FILE")],
    project: InProject,
    prefix: Annotated[str, typer.Option(help="Put this before each name, so that none is one of the project's.")] = "",
    as_json: Json = False,
) -> None:
    """Add a pack's revisions to a project's library."""
    from library.project.packs import install_pack, read_pack
    from library.project.project import Project
    from library.storage.batches import Batches
    from studio.cli.loading import prepare_kernels

    target = Project.open(project)
    path.stat()
    prepare_kernels()
    contents, pack_hash = read_pack(path)
    try:
        files = [str(own) for own in install_pack(target, contents, path.name, prefix)]
    except StudioError as error:
        raise file_error(path, error) from error
    batch = Batches(project).history()[-1].number if files else None
    lines = [f"Batch {batch}: Install {path.name}", *files] if files else ["All of it is installed already."]
    finish({"pack_hash": pack_hash, "files": files, "batch": batch}, as_json, lines)
