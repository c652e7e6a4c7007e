"""Heights in and out of maps, for `import` and `convert`."""

import math
import re
from pathlib import Path

from engine.errors import StudioError, file_error
from library.documents.map import MapDocument
from library.documents.tiles import Window
from library.importers.heights import encode_heights, read_heights
from library.project.map_files import add_maps
from library.project.project import Project
from library.storage.files import write_file
from library.terrain.land import land_of
from map_studio.terrain import making
from map_studio.terrain.seating import follow_ground
from studio.cli.loading import document_at


def _span(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        low = high = math.nan
    if not -math.inf < low <= high < math.inf:
        raise StudioError(f"--height {text}: expected the lowest and then the highest, such as 0:250")
    return low, high


def import_terrain(
    project: Project,
    files: list[Path],
    name: str | None,
    spacing: float | None,
    height: str | None,
    size: str | None,
    order: str | None,
) -> list[tuple[str, int, Path]]:
    """A map of the same name keeps all that it has, and its terrain gets a new base."""
    if name is not None and len(files) > 1:
        raise StudioError("--name needs a single file")
    if size and not re.fullmatch(r"\d{1,9}[xX×]\d{1,9}", size):
        raise StudioError(f"--size {size}: expected columns and rows, such as 1025x513")
    sides, span, maps = [int(side) for side in re.findall(r"\d+", size or "")], _span(height) if height else None, []
    for path in files:
        file, own_name = (
            read_heights(path, (sides[0], sides[1]) if sides else None, order),
            path.stem if name is None else name,
        )
        old = (
            document_at(known)
            if (known := project.map_path(own_name)).exists()
            else MapDocument().with_settings(title=own_name)
        )
        land = land_of(old)
        step = spacing if spacing is not None else land.spacing if land else file.usual_spacing()
        heights = file.heights(span or making.usual_span(file, step, land.terrain if land else None))
        try:
            new = making.replace_base(old, heights) if land else making.add_terrain(old, heights, step)[0]
            if land and spacing is not None:
                new = making.respaced(new, (heights.shape[1] - 1) * spacing)
        except StudioError as error:
            raise file_error(path, error) from error
        maps.append((own_name, follow_ground(old, new)))
    return add_maps(project, maps)


def export_heights(path: Path, output: Path, base: bool) -> None:
    if (land := land_of(document_at(path))) is None:
        raise file_error(path, "it has no terrain")
    heights = making.base_of(land.terrain) if base else land.heights(Window(0, 0, *land.size))
    write_file(output, encode_heights(heights, land.spacing, output.suffix))
