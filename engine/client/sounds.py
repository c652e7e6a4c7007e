"""Fires the cues of a match: one's own weapons as they are predicted, and all else as the host tells it."""

from engine.audio.cue_player import CuePlayer
from engine.audio.hearing import MOVE_CUES, Hearing
from engine.client.visit import Playing, Visit
from engine.match.happenings import Happening, Kind, in_units
from engine.match.setup import ARMOR, BOW, NET, RAIL, SHADOW, SHIELD, SHRAPNEL, STARS
from engine.match.tables import ATTACKED, BEGAN_DRAW, CAST_NET, LET_DOWN, RELOADED, SWITCHED, SWUNG
from engine.movement.state import Event

_SHOTS = {
    RAIL: "weapon.rail",
    BOW: "weapon.bow-release",
    STARS: "weapon.star",
    SHRAPNEL: "weapon.shrapnel",
    NET: "weapon.net",
}
_ACTIONS = {
    SWUNG: "weapon.melee",
    CAST_NET: "weapon.net",
    BEGAN_DRAW: "weapon.bow-draw",
    LET_DOWN: "weapon.bow-cancel",
    RELOADED: "weapon.star-reload",
    SWITCHED: "weapon.switch",
}
_IMPACTS = {BOW: "impact.arrow", STARS: "impact.star", SHRAPNEL: "impact.burst"}
_LOST = {ARMOR: "layer.armor-lost", SHIELD: "layer.shield-lost"}
_FOR_THE_ACTOR = {
    Kind.PURCHASE: "objective.purchase",
    Kind.SHIELD_RESTORED: "layer.shield-restored",
    Kind.ARMOR_TAKEN: "layer.armor-taken",
    Kind.AURA: "layer.aura",
}
_FOR_ALL = {
    kind: f"objective.{kind.name.lower().replace('_', '-')}"
    for kind in Kind
    if Kind.FLAG_TAKEN <= kind <= Kind.POINT_CLAIMED
}
_FOR_ALL[Kind.ROUND_START] = "announcer.start"


def cues_of(happening: Happening, occupant: int, side: int) -> list[tuple[str, bool]]:
    """For one listener: each cue, and whether it comes from where the thing happened."""
    kind, detail, is_mine = happening.kind, happening.detail, happening.actor == occupant
    is_on_me = happening.target == occupant
    if kind in _FOR_ALL:
        return [(_FOR_ALL[kind], False)]
    match kind:
        case Kind.HIT if detail in _LOST:
            return [(_LOST[detail] if is_on_me else "confirm.hit", False)]
        case Kind.KILL if is_mine and not is_on_me:
            return [("confirm.shadow-frag" if detail == SHADOW else "confirm.kill", False), ("life.death", True)]
        case Kind.KILL if not is_on_me or happening.actor:
            return [("life.death", not is_on_me)]
        case Kind.SNARE:
            return [("impact.net", False)]
        case Kind.END if happening.target and detail in _IMPACTS:
            return [(_IMPACTS[detail], True)]
        case Kind.ROUND_END:
            return [("announcer." + ("draw" if not detail else "victory" if detail == side else "defeat"), False)]
    if is_mine:
        return [(_FOR_THE_ACTOR[kind], False)] if kind in _FOR_THE_ACTOR else []
    if kind == Kind.MOVE:
        return [(cue, True) for event, cue in (MOVE_CUES | {Event.LEAP: "move.leap"}).items() if detail & event]
    placed = {
        Kind.LAUNCH: _SHOTS.get(detail),
        Kind.BEAM: _SHOTS[RAIL],
        Kind.SWING: _ACTIONS[SWUNG],
        Kind.SPAWN: "life.spawn",
    }
    return [(cue, True)] if (cue := placed.get(kind) or _FOR_THE_ACTOR.get(kind)) else []


class MatchSounds:
    def __init__(self, cues: CuePlayer, visit: Visit) -> None:
        self._cues, self._visit, self._steps, self._waiting = cues, visit, 0, (False, False)
        visit.on_level, visit.on_happening = self._enter, self._hear

    def _enter(self, playing: Playing) -> None:
        level = playing.level
        playing.prediction.player.listeners.append(Hearing(self._cues, level.scenery, level.zones, level.profile).step)

    def _hear(self, happening: Happening) -> None:
        assert self._visit.line.scene
        vitals = self._visit.line.scene.vitals[0]
        for cue, is_placed in cues_of(happening, vitals["occupant"], vitals["team"] or vitals["occupant"]):
            self._cues.fire(cue, in_units(happening.place) if is_placed else None)

    def step(self) -> None:
        """After each of the visit's."""
        if not self._visit.playing or self._visit.steps == self._steps:
            return
        arms, self._steps = self._visit.playing.prediction.arms[0], self._visit.steps
        if actions := int(arms["actions"]):
            for action, cue in (_ACTIONS | {ATTACKED: _SHOTS.get(int(arms["weapon"]), "")}).items():
                if actions & action:
                    self._cues.fire(cue)
        was, self._waiting = self._waiting, (bool(arms["timer"]), bool(arms["net_recharge"]))
        if was[0] and not self._waiting[0] and arms["weapon"] == RAIL:
            self._cues.fire("ready.rail")
        if was[1] and not self._waiting[1]:
            self._cues.fire("ready.net")
