"""`new` and `import`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from engine.errors import StudioError, file_error
from studio.cli.options import InProject, Json, Textures, finish, say


def new(folder: Annotated[Path, typer.Argument(metavar="DIR")], as_json: Json = False) -> None:
    """Make a project with a starter map."""
    from studio.starter import create_starter_project

    maps = [str(path) for path in create_starter_project(folder).maps()]
    finish({"maps": maps}, as_json, maps)


def _metres_per_unit(text: str) -> float:
    from library.importers.assets import UNITS

    try:
        size = UNITS.get(text.lower()) or float(text)
    except ValueError:
        size = 0.0
    if not 1e-6 <= size <= 1e4:
        raise StudioError(f"--units {text}: expected one of {', '.join(UNITS)}, or the metres to a unit")
    return size


def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    project: InProject,
    kind: Annotated[Literal["map", "asset"], typer.Option("--as", help="What the files become.")] = "map",
    name: Annotated[str | None, typer.Option(help="The default is the file's name.")] = None,
    units: Annotated[
        str | None, typer.Option(help="Of a model: m, cm, mm, in, ft, quake, or the metres to a unit.")
    ] = None,
    up: Annotated[Literal["y", "z"] | None, typer.Option(help="A model's up axis.", case_sensitive=False)] = None,
    collision: Annotated[Literal["mesh", "hull", "none"] | None, typer.Option(help="Of an asset.")] = None,
    tags: Annotated[list[str] | None, typer.Option("--tag", help="May be repeated.")] = None,
    textures: Textures = None,
    as_json: Json = False,
) -> None:
    """Bring files into a project. The same name again makes a new revision, and keeps the old."""
    import msgspec

    from library.documents.map import MapDocument, Origin
    from library.importers.assets import MODEL_SUFFIXES, as_asset, fitted
    from library.project.assets import AssetLibrary, read_model
    from library.project.map_files import add_maps
    from library.project.project import Project
    from library.storage.files import files_among
    from studio.cli.loading import document_at, prepare_kernels

    target, files = Project.open(project), files_among(files, MODEL_SUFFIXES) if kind == "asset" else files
    if not files or (name is not None and len(files) > 1):
        raise StudioError("--name needs a single file" if files else "there is nothing there to import")
    wishes = {"metres_per_unit": units and _metres_per_unit(units), "up": up, "collision": collision}
    wishes = {option: wish for option, wish in wishes.items() if wish}
    names, library = [path.stem if name is None else name for path in files], AssetLibrary(target)

    def converted(name: str, path: Path) -> tuple[str, MapDocument]:
        document = read_model(path) if kind == "asset" else document_at(path, textures)
        for note in document.settings.notes if kind == "asset" else ():
            say(f"warning: {path}: {note}")
        try:
            if kind == "map":
                return name, fitted(document, msgspec.structs.replace(Origin(), **wishes))
            return name, as_asset(document, msgspec.structs.replace(library.origin_of(name), file=path.name, **wishes))
        except StudioError as error:
            raise file_error(path, error) from error

    prepare_kernels()
    documents = list(map(converted, names, files))
    added = (
        add_maps(target, documents) if kind == "map" else [entry[:3] for entry in library.add(documents, tags or ())]
    )
    imported = [{"name": name, "revision": revision, "path": str(path)} for name, revision, path in added]
    finish({"imported": imported}, as_json, (f"{name}, revision {revision}: {path}" for name, revision, path in added))
