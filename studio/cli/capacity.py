"""`capacity`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import StudioError
from studio.cli import match_options as given
from studio.cli.options import Json, MapOrPackage, NoCache, Threads, finish, require_suffix

_BARS = "▁▂▃▄▅▆▇█"
_MOST_CLIENTS = 512


def capacity(
    path: MapOrPackage,
    clients: Annotated[int, typer.Option(min=1, max=_MOST_CLIENTS, help="This alone may be more than 64.")] = 64,
    seconds: Annotated[float, typer.Option(min=0.1, max=900, help="How long to measure for.")] = 20.0,
    mode: given.Mode = "ffa",
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the results to a .png.")] = None,
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Load a host on loopback with synthetic clients, and measure it."""
    from engine.host.options import HostOptions
    from library.storage.files import write_file
    from studio.capacity import measure, plot_of
    from studio.cli.loading import level_to_play, playtest_package_of, prepare_match_kernels
    from studio.playtest import Playtest

    setup = given.setup_of(mode, 0, 0, seed=0)
    if math.isnan(seconds):
        raise StudioError("--seconds must be a number")
    if plot:
        require_suffix(plot, ".png")
    path.stat()
    prepare_match_kernels()
    level = level_to_play(path, mode, None, threads, no_cache, "none")
    session = Playtest(HostOptions(setup, capacity=clients), None)
    session.play(playtest_package_of(path, level))
    result = measure(session, level.gameplay_fingerprint, clients, seconds)
    if plot:
        write_file(plot, plot_of(result))
    lines = [f"{key.replace('_', ' ')}: {value}" for key, value in result.report.items()]
    for title, (values, _) in result.curves.items():
        most = values.max(initial=1e-9)
        bars = "".join(_BARS[round(value / most * (len(_BARS) - 1))] for value in values[:: len(values) // 65 + 1])
        lines.append(f"{title:<33} {bars} {most:.1f} ms at most")
    finish(result.report, as_json, lines)
