"""The options that the commands which run a match share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine import limits
from engine.errors import StudioError
from studio.cli.options import require_suffix

if TYPE_CHECKING:
    from engine.match.setup import Setup
    from engine.net.weather import Weather

Mode = Annotated[str, typer.Option(help="ffa, duel, ctf, demolition, scroll or shogun.")]
Bots = Annotated[int, typer.Option(min=0, help="How many bots play.")]
Skill = Annotated[str, typer.Option(help="The bots': easy, normal or hard.")]
Equipment = Annotated[
    str | None,
    typer.Option(metavar="LIST", help="From rail,bow,stars,shrapnel,melee,net,shadow,armor. The default is all."),
]
Protection = Annotated[str, typer.Option(help="none, shield or kill-recharge.")]
Record = Annotated[Path | None, typer.Option(metavar="FILE", help="Record the match to a .sfdemo.")]
Share = Annotated[bool, typer.Option("--share", help="Listen beyond this machine, for those who have the invite.")]
Delay = Annotated[float, typer.Option(metavar="MS", help="Add to the round trip.")]
Jitter = Annotated[float, typer.Option(metavar="MS", help="Delay each packet by up to so much more.")]
Loss = Annotated[float, typer.Option(metavar="PERCENT", help="Lose packets, each way.")]
Headless = Annotated[bool, typer.Option("--headless", help="Play a scripted client, with no window.")]
Seconds = Annotated[float | None, typer.Option(min=0.01, help="How long to play. Headless, the default is 5.")]


def setup_of(
    mode: str,
    bots: int,
    people: int,
    skill: str = "normal",
    equipment: str | None = None,
    protection: str = "kill-recharge",
    seed: int | None = None,
) -> "Setup":
    """With no seed, each match is different."""
    import random

    from engine.match.setup import EQUIPMENT, PROTECTIONS, SKILLS, Setup
    from engine.package.rules import MODES

    gear = EQUIPMENT if equipment is None else tuple(filter(None, (own.strip() for own in equipment.split(","))))
    chosen = [("--mode", mode, MODES), ("--skill", skill, SKILLS), ("--protection", protection, PROTECTIONS)]
    for option, value, known in [*chosen, *(("--equipment", own, EQUIPMENT) for own in gear)]:
        if value not in known:
            raise StudioError(f"{option} {value}: expected one of {', '.join(known)}")
    if bots + people > (most := 2 if mode == "duel" else limits.PLAYERS):
        raise StudioError(f"--bots {bots}: the match holds {most} players, so there is room for {most - people} bots")
    return Setup(mode, gear, protection, bots=bots, skill=skill, seed=random.getrandbits(32) if seed is None else seed)  # type: ignore[arg-type]


def weather_of(delay: float, jitter: float, loss: float) -> "Weather":
    import msgspec

    from engine.net.weather import Weather

    try:
        return msgspec.convert({"round_trip": delay, "jitter": jitter, "loss": loss}, Weather)
    except msgspec.ValidationError as error:
        raise StudioError("--delay is from 0 to 1,000 ms, --jitter to 500 ms, and --loss to 50%") from error


def recording_at(path: Path | None) -> Path | None:
    if path:
        require_suffix(path, ".sfdemo")
        path.parent.stat()
    return path
