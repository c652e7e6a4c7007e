"""`new` and `import`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import StudioError
from studio.cli.options import Json, Textures, finish


def new(folder: Annotated[Path, typer.Argument(metavar="DIR")], as_json: Json = False) -> None:
    """Make a project with a starter map."""
    from studio.starter import create_starter_project

    maps = [str(path) for path in create_starter_project(folder).maps()]
    finish({"maps": maps}, as_json, maps)


def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    project: Annotated[Path, typer.Option(metavar="DIR", help="The project to import into.")],
    kind: Annotated[str, typer.Option("--as", help="What the files become. Only `map` so far.")] = "map",
    name: Annotated[str | None, typer.Option(help="The default is the file's name.")] = None,
    textures: Textures = None,
    as_json: Json = False,
) -> None:
    """Bring levels into a project. The same name again makes a new revision, and keeps the old."""
    from library.project.map_files import add_maps
    from library.project.project import Project
    from studio.cli.loading import document_at

    if kind != "map":
        raise StudioError(f"--as {kind}: only maps can be imported so far")
    if name is not None and len(files) > 1:
        raise StudioError("--name needs a single file")
    target = Project.open(project)
    added = add_maps(target, [(path.stem if name is None else name, document_at(path, textures)) for path in files])
    imported = [{"name": name, "revision": revision, "path": str(path)} for name, revision, path in added]
    finish({"imported": imported}, as_json, (f"{name}, revision {revision}: {path}" for name, revision, path in added))
