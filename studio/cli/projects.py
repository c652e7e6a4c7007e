"""`new` and `import`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from engine.errors import StudioError, file_error
from studio.cli.options import InProject, Json, Textures, finish, say

if TYPE_CHECKING:
    from library.project.project import Project


def new(folder: Annotated[Path, typer.Argument(metavar="DIR")], as_json: Json = False) -> None:
    """Make a project with the starter kit and its maps."""
    from studio.starter.project import create_starter_project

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


def _import_levels(
    target: "Project",
    as_assets: bool,
    files: list[Path],
    name: str | None,
    wishes: dict[str, object],
    tags: list[str],
    textures: Path | None,
) -> Sequence[tuple[str, int, Path]]:
    import msgspec

    from library.documents.map import MapDocument, Origin
    from library.importers.assets import MODEL_SUFFIXES, as_asset, fitted
    from library.project.assets import AssetLibrary, read_model
    from library.project.map_files import add_maps
    from library.storage.files import files_among
    from studio.cli.loading import document_at, prepare_kernels

    files, library = files_among(files, MODEL_SUFFIXES) if as_assets else files, AssetLibrary(target)
    if not files or (name is not None and len(files) > 1):
        raise StudioError("--name needs a single file" if files else "there is nothing there to import")

    def converted(path: Path) -> tuple[str, MapDocument]:
        own_name, document = (
            path.stem if name is None else name,
            read_model(path) if as_assets else document_at(path, textures),
        )
        for note in document.settings.notes if as_assets else ():
            say(f"warning: {path}: {note}")
        origin = msgspec.structs.replace(
            library.origin_of(own_name) if as_assets else Origin(), file=path.name, **wishes
        )
        try:
            return own_name, (as_asset if as_assets else fitted)(document, origin)
        except StudioError as error:
            raise file_error(path, error) from error

    prepare_kernels()
    documents = list(map(converted, files))
    return [entry[:3] for entry in library.add(documents, tags)] if as_assets else add_maps(target, documents)


def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    project: InProject,
    kind: Annotated[
        Literal["map", "asset", "texture", "terrain"] | None,
        typer.Option("--as", help="By default, images are textures and levels are maps."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="The default is the file's name.")] = None,
    units: Annotated[
        str | None, typer.Option(help="Of a model: m, cm, mm, in, ft, quake, or the metres to a unit.")
    ] = None,
    up: Annotated[Literal["y", "z"] | None, typer.Option(help="A model's up axis.", case_sensitive=False)] = None,
    collision: Annotated[Literal["mesh", "hull", "none"] | None, typer.Option(help="Of an asset.")] = None,
    tags: Annotated[list[str] | None, typer.Option("--tag", help="May be repeated.")] = None,
    spacing: Annotated[float | None, typer.Option(help="Metres between a terrain's samples.")] = None,
    height: Annotated[str | None, typer.Option(metavar="LOW:HIGH", help="Of its lowest and highest samples.")] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="Of raw heights that are not square.")] = None,
    byte_order: Annotated[Literal["little", "big"] | None, typer.Option(help="Of raw heights.")] = None,
    textures: Textures = None,
    as_json: Json = False,
) -> None:
    """Bring files, or folders of them, into a project. The same name again makes a new revision, and keeps the old."""
    from library.project.materials import MaterialLibrary
    from library.project.project import Project
    from library.textures.images import SUFFIXES

    target, refusals = Project.open(project), list[str]()
    added: Sequence[tuple[str, int, Path]]
    if kind == "terrain" or (kind is None and (spacing or height or files[0].suffix.lower() in (".r16", ".raw"))):
        from studio.cli.terrain import import_terrain

        added = import_terrain(target, files, name, spacing, height, size, byte_order)
    elif kind == "texture" or (
        kind is None and all(path.is_dir() or path.suffix.lower() in SUFFIXES for path in files)
    ):
        entries, refusals = MaterialLibrary(target).import_images(files, name, tags or ())
        added = [entry[:3] for entry in entries]
    else:
        wishes = {"metres_per_unit": units and _metres_per_unit(units), "up": up, "collision": collision}
        given: dict[str, object] = {option: wish for option, wish in wishes.items() if wish}
        added = _import_levels(target, kind == "asset", files, name, given, tags or [], textures)
    for refusal in refusals:
        say(f"warning: not imported: {refusal}")
    imported = [{"name": name, "revision": revision, "path": str(path)} for name, revision, path in added]
    lines = (f"{name}, revision {revision}: {path}" for name, revision, path in added)
    finish({"imported": imported, "refused": refusals}, as_json, lines)
