"""`playtest`, `simulate`, `host`, `join` and `replay`."""

import contextlib
import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import StudioError, file_error
from studio.cli import match_options as given
from studio.cli.options import Json, MapOrPackage, NoCache, Textures, Threads, finish, say

if TYPE_CHECKING:
    from engine.audio.bank import Bank
    from engine.package.level import Level
    from studio.playtest import Playtest

_DEFAULT_HEADLESS_SECONDS = 5.0
_LONGEST_SIMULATION = 24 * 3600


def _bank_for(path: Path) -> "Bank":
    from compiler.banks import compiler_for
    from library.project.project import Project
    from library.project.sound_files import load_sounds, sounds_path

    project = Project.holding(path) or Project.personal()
    return compiler_for(project).compile(load_sounds(sounds_path(project)))[0]


def _seconds_to_play(seconds: float | None, headless: bool) -> float:
    if seconds is not None and not math.isfinite(seconds):
        raise StudioError("--seconds must be a finite number")
    if not headless:
        from engine.display import require_display

        require_display()
    return seconds or (_DEFAULT_HEADLESS_SECONDS if headless else math.inf)


def _keep_remarks(session: "Playtest", source: Path | None) -> None:
    """Where the editor finds them."""
    from engine.arrays import place_name
    from studio.playtest_log import PlaytestLog

    if remarks := session.take_remarks():
        PlaytestLog(source, say).add_remarks(remarks)
    for remark in remarks:
        say(f"Note from {remark.author} at {place_name(remark.place)}: {remark.text}")


def _follow(session: "Playtest", source: Path | None, seconds: float = math.inf, tells: bool = False) -> None:
    """Until it ends, its time is up or Ctrl+C is pressed. If it `tells`, it prints the invite and the lobby."""
    invite, names, deadline = None, list[str](), math.inf
    with contextlib.suppress(KeyboardInterrupt):
        while not session.ended.wait(0.25 if invite else 0.02) and time.monotonic() < deadline:
            if invite is None and session.invite:
                invite, deadline = session.invite, time.monotonic() + seconds
                if tells:
                    say(f"Invite: {invite}")
            lobby = session.lobby
            if tells and names != (names := [name for name, _ in lobby]):
                say(f"Playing: {', '.join(f'{name} ({trip} ms)' for name, trip in lobby) or 'nobody'}")
            _keep_remarks(session, source)
    _keep_remarks(session, source)


def _report_of(session: "Playtest", subject: Path | str) -> dict[str, Any]:
    if session.failure:
        raise file_error(subject, session.failure)
    return {key: own for key, own in session.report.items() if key not in ("outcomes", "step_seconds")}


def _start(session: "Playtest", path: Path, level: "Level", is_heard: bool) -> None:
    from compiler.jobs import Walked
    from studio.cli.loading import playtest_package_of

    session.play(playtest_package_of(path, level))
    session.guide(Walked(level.gameplay_fingerprint, level.graph))
    if is_heard:
        session.hear(_bank_for(path))


def playtest(
    path: MapOrPackage,
    mode: given.Mode = "ffa",
    bots: given.Bots = 0,
    skill: given.Skill = "normal",
    equipment: given.Equipment = None,
    protection: given.Protection = "kill-recharge",
    record: given.Record = None,
    share: given.Share = False,
    delay: given.Delay = 0.0,
    jitter: given.Jitter = 0.0,
    loss: given.Loss = 0.0,
    headless: given.Headless = False,
    seconds: given.Seconds = None,
    textures: Textures = None,
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Start a host and a client on this machine."""
    from engine.client.options import ClientOptions
    from engine.host.options import HostOptions
    from studio.cli.loading import level_to_play, prepare_match_kernels
    from studio.playtest import Playtest

    setup, weather = given.setup_of(mode, bots, 1, skill, equipment, protection), given.weather_of(delay, jitter, loss)
    client = ClientOptions(headless=headless, seconds=_seconds_to_play(seconds, headless), weather=weather)
    path.stat()
    prepare_match_kernels()
    session = Playtest(HostOptions(setup, given.recording_at(record), share), client)
    try:
        light = "none" if headless and not (record or share) else "draft"
        _start(session, path, level_to_play(path, mode, textures, threads, no_cache, light), share or not headless)
        _follow(session, path, tells=share)
    finally:
        session.join()
    finish(_report_of(session, path), as_json)


def host(
    path: MapOrPackage,
    mode: given.Mode = "ffa",
    bots: given.Bots = 0,
    skill: given.Skill = "normal",
    equipment: given.Equipment = None,
    protection: given.Protection = "kill-recharge",
    record: given.Record = None,
    share: given.Share = False,
    address: Annotated[str, typer.Option(help="What the invite calls this machine, if not its own address.")] = "",
    port: Annotated[int, typer.Option(min=0, max=65535, help="UDP. The default is any that is free.")] = 0,
    seconds: Annotated[
        float | None, typer.Option(min=0.01, help="How long to host. The default is until Ctrl+C.")
    ] = None,
    textures: Textures = None,
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Run a dedicated match, with no display. Its invite goes to standard error."""
    import signal

    from engine.host.options import HostOptions
    from engine.net.invites import require_address
    from studio.cli.loading import level_to_play, prepare_match_kernels
    from studio.playtest import Playtest

    setup = given.setup_of(mode, bots, 1, skill, equipment, protection)
    if address and not share:
        raise StudioError("--address needs --share, or nobody could reach it")
    options = HostOptions(setup, given.recording_at(record), share, require_address(address), port)
    path.stat()
    prepare_match_kernels()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    session = Playtest(options, None)
    try:
        _start(session, path, level_to_play(path, mode, textures, threads, no_cache, "draft"), True)
        _follow(session, path, seconds or math.inf, tells=True)
    finally:
        session.join()
    finish(_report_of(session, path), as_json)


def join(
    invite: Annotated[str, typer.Argument(metavar="INVITE")],
    name: Annotated[str, typer.Option(help="What other players see.")] = "Guest",
    delay: given.Delay = 0.0,
    jitter: given.Jitter = 0.0,
    loss: given.Loss = 0.0,
    headless: given.Headless = False,
    seconds: given.Seconds = None,
    as_json: Json = False,
) -> None:
    """Play in somebody's match. The map and its sounds come from the host."""
    from engine.client.options import ClientOptions
    from engine.net.invites import parse_invite
    from engine.net.messages import LONGEST_NAME
    from studio.cli.loading import prepare_match_kernels
    from studio.playtest import Playtest

    parsed, shown = parse_invite(invite), "".join(filter(str.isprintable, name))[:LONGEST_NAME]
    options = ClientOptions(
        shown, False, headless, _seconds_to_play(seconds, headless), given.weather_of(delay, jitter, loss)
    )
    prepare_match_kernels()
    session = Playtest(None, options)
    try:
        session.call(parsed)
        _follow(session, None)
    finally:
        session.join()
    finish(_report_of(session, f"{parsed.host}:{parsed.port}"), as_json)


def simulate(
    path: MapOrPackage,
    bots: Annotated[int, typer.Option(min=1, help="How many play.")] = 8,
    seconds: Annotated[float, typer.Option(min=0.01, max=_LONGEST_SIMULATION, help="Of play, in each run.")] = 300.0,
    mode: given.Mode = "ffa",
    seed: Annotated[int, typer.Option(min=0, max=2**62)] = 0,
    runs: Annotated[int, typer.Option(min=1, max=10_000, help="With seeds from --seed on, on all cores.")] = 1,
    skill: given.Skill = "normal",
    equipment: given.Equipment = None,
    protection: given.Protection = "kill-recharge",
    record: given.Record = None,
    textures: Textures = None,
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Play a bot match as fast as it will go, with no network."""
    import hashlib

    import numpy as np

    from compiler.navigation.bot_links import flights_in
    from engine.bots.guide import Guide
    from engine.host import rehearsal, simulation
    from engine.host.options import spread_of
    from engine.match.outcomes import pooled
    from engine.movement.profile import STEPS_PER_SECOND
    from studio.cli.loading import level_to_play, package_of, playtest_package_of, prepare_match_kernels
    from studio.simulations import simulate_runs

    setup, record = given.setup_of(mode, bots, 0, skill, equipment, protection, seed), given.recording_at(record)
    if math.isnan(seconds) or (record and runs > 1):
        raise StudioError("--seconds must be a number" if math.isnan(seconds) else "--record is for one run")
    path.stat()
    prepare_match_kernels()
    level, steps = (
        level_to_play(path, mode, textures, threads, no_cache, "draft" if record else "none"),
        round(seconds * STEPS_PER_SECOND),
    )
    flights = flights_in(level, threads)
    rehearsal.load_rule_kernels()
    rehearsal.load_bot_kernels()
    start = time.perf_counter()
    if runs == 1:
        results = [
            simulation.simulate(
                Guide(level, setup, flights),
                setup,
                steps,
                (record, playtest_package_of(path, level)) if record else None,
            )
        ]
    else:
        results = simulate_runs(package_of(path, level), flights, setup, steps, runs, lambda *_: None, threads)  # type: ignore[assignment]
    spent, (parts, hashes, times) = time.perf_counter() - start, zip(*results)
    outcomes = pooled(parts)
    report = {
        "steps": steps * runs,
        "seconds": round(spent, 4),
        "state_hash": hashes[0] if runs == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest(),
        "step_ms": spread_of(np.concatenate(times)),
        "gameplay_fingerprint": outcomes.fingerprint,
        **{
            name: getattr(outcomes, name) for name in ("kills", "captures", "stuck", "spawn_kills", "matches", "rounds")
        },
        "first_contact_seconds": round(float(np.median(outcomes.first_contacts)), 2)
        if outcomes.first_contacts
        else None,
    }
    finish(report, as_json)


def replay(path: Annotated[Path, typer.Argument(metavar="FILE", help="A .sfdemo.")]) -> None:
    """Watch a recording."""
    from engine.display import require_display
    from engine.recording.playback import Recording
    from studio.cli.loading import prepare_match_kernels

    path.stat()
    prepare_match_kernels()
    recording = Recording(path)
    if recording.flaw:
        say(f"warning: {path}: {recording.flaw}. It plays up to there.")
    require_display()
    from studio.ui.replay import run_replay

    run_replay(path, recording)
