"""The game's events that have a cue. One is active if the runtime fires it, and is otherwise reserved and silent."""

from typing import Literal, NamedTuple, get_args

Bus = Literal["effects", "ambience", "speech", "confirmation", "interface"]
"""Speech ducks effects and ambience, and never the others."""
BUSES: tuple[Bus, ...] = get_args(Bus)
FOOTINGS = ("stone", "timber", "roof", "ground", "metal", "foliage", "water")
AMBIENCE = "ambience."


class GameEvent(NamedTuple):
    when: str
    active: bool = False
    bus: Bus = "effects"
    loops: bool = False


def _group(name: str, bus: Bus = "effects", loops: bool = False, **events: str) -> dict[str, GameEvent]:
    return {f"{name}.{own.replace('_', '-')}": GameEvent(when, True, bus, loops) for own, when in events.items()}


EVENTS = {
    **_group(
        "move",
        leap="A leap leaves the ground",
        hop="A timed hop keeps a landing's speed",
        air_step="An air step",
        chi="Chi launches the player",
        wall_kick="A wall kick",
        hard_landing="A landing from high up, with that of the surface",
    ),
    **_group("move", loops=True, rush="The wind of fast flight"),
    **_group(
        "warp",
        throw="The shadow grenade is thrown",
        arrive="The player warps to it",
        fail="Its fuse ends where the hull does not fit",
    ),
    **_group("footstep", "effects", False, **{name: f"A step on {name}" for name in FOOTINGS}),
    **_group("landing", "effects", False, **{name: f"A landing on {name}" for name in FOOTINGS}),
    **_group("ready", "interface", chi="Chi's cooldown ends", warp="The shadow grenade has recharged"),
    **_group(
        "traversal",
        pad="A launch pad throws the player",
        ring="A ring carries the player on",
        release="The last ring lets go",
        teleport="A teleporter",
    ),
    **_group("life", death="The player dies", spawn="The player enters or comes back"),
    **_group(
        "ambience",
        "ambience",
        True,
        **{
            name: f"Inside an ambience zone whose cue is {name}"
            for name in ("wind", "forest", "river", "night", "hall", "fire")
        },
    ),
    **_group(
        "weapon",
        rail="The rail fires",
        bow_draw="A bow is drawn",
        bow_release="An arrow is loosed",
        bow_cancel="A draw is let down",
        star="A star is thrown",
        star_reload="Stars are reloaded",
        shrapnel="Shrapnel is thrown",
        melee="A melee swing",
        net="A net is thrown",
        switch="Weapons are switched",
    ),
    **_group(
        "impact",
        arrow="An arrow strikes cover",
        star="A star strikes cover",
        burst="Shrapnel bursts",
        net="A net catches a player",
    ),
    **_group("ready", "interface", rail="The rail's cooldown ends", net="The net has recharged"),
    **_group(
        "confirm",
        "confirmation",
        hit="The host confirms one's own hit",
        kill="The host confirms one's own kill",
        shadow_frag="One's own shadow frag",
    ),
    **_group(
        "layer",
        armor_lost="Armor takes a hit",
        shield_lost="A shield takes a hit",
        armor_taken="Armor is picked up",
        shield_restored="A kill restores the shield",
        aura="Five kills light the aura",
    ),
    **_group(
        "objective",
        "interface",
        flag_taken="A flag is taken",
        flag_dropped="A flag is dropped",
        flag_returned="A flag goes home",
        flag_captured="A flag scores",
        bomb_planted="The bomb is planted",
        bomb_defused="The bomb is defused",
        bomb_burst="The bomb goes off",
        scroll_taken="The scroll is taken",
        scroll_dropped="The scroll is dropped",
        point_neutral="A point is neutralised",
        point_claimed="A point is claimed",
        purchase="A purchase",
    ),
    **_group(
        "announcer",
        "speech",
        start="A round starts",
        victory="A round is won",
        defeat="A round is lost",
        draw="A round is drawn",
    ),
}


def event_of(cue: str) -> GameEvent:
    """A zone can name any ambience, so one that a mapper adds is active. Any other new cue is reserved."""
    if cue not in EVENTS and cue.startswith(AMBIENCE):
        return GameEvent(f"Inside an ambience zone whose cue is {cue.removeprefix(AMBIENCE)}", True, "ambience", True)
    return EVENTS.get(cue) or GameEvent("Nothing in the game fires this cue")
