"""A player's own weapons: their one timer, the bow's draw and the stars' reload. Host and client both run this."""

import numpy as np

from engine.arrays import Array, Record
from engine.kernels import helper, inline, kernel
from engine.match.setup import BOW, MELEE, NET, RAIL, SHADOW, SHRAPNEL, STARS, WEAPONS
from engine.match.tables import (
    ARMS,
    ATTACKED,
    BEGAN_DRAW,
    CANCEL,
    CAST,
    CAST_NET,
    CHOICE_SHIFT,
    FIRE,
    GAVE_UP,
    GIVE_UP,
    LET_DOWN,
    RELEASE,
    RELOAD,
    RELOADED,
    SWING,
    SWITCHED,
    SWUNG,
)
from engine.movement.controller import Controller
from engine.movement.quanta import steps_in
from engine.movement.state import CHI, COMMAND, JUMP, STATE, WARP
from engine.package.rules import Rules


@inline
def owns(arms: Record, gear: int) -> bool:
    return bool(arms.owned >> gear & 1)


@helper
def _act(arms: Record, action: int, seconds: float) -> None:
    arms.actions |= action
    arms.timer = arms.wait = max(steps_in(seconds), 1)


@helper
def _let_down(arms: Record) -> None:
    if arms.draw:
        arms.draw, arms.balked = 0, 1
        arms.actions |= LET_DOWN


@helper
def _work_bow(arms: Record, buttons: int, rules: Record) -> None:
    """Only Release looses an arrow: a command with no buttons, which is all that a lost one becomes, never does."""
    if arms.draw and buttons & RELEASE:
        arms.power, arms.draw = arms.draw, 0
        _act(arms, ATTACKED, rules.bow_cooldown)
    elif arms.draw:
        arms.draw = min(arms.draw + 1, steps_in(rules.bow_draw_seconds))
    elif buttons & FIRE and not arms.timer and not arms.balked:
        arms.draw = 1
        arms.actions |= BEGAN_DRAW


@helper
def _work_stars(arms: Record, buttons: int, rules: Record) -> None:
    if buttons & FIRE:
        arms.thrown += 1
        _act(arms, ATTACKED, rules.star_interval)
    if arms.thrown >= rules.star_count or (arms.thrown and buttons & RELOAD):
        arms.thrown = rules.star_count
        _act(arms, RELOADED, rules.star_reload)


@helper
def _handle(arms: Record, order: Record, rules: Record) -> None:
    buttons = order.buttons if arms.life and order.life == arms.life else 0
    pressed, choice = buttons & ~arms.held, (buttons >> CHOICE_SHIFT) - 1
    arms.held, arms.actions = buttons, GAVE_UP if pressed & GIVE_UP else 0
    arms.timer, arms.net_recharge = max(arms.timer - 1, 0), max(arms.net_recharge - 1, 0)
    arms.balked &= buttons & FIRE > 0
    if arms.thrown >= rules.star_count and not arms.timer:
        arms.thrown = 0
    if 0 <= choice < WEAPONS and choice != arms.weapon and owns(arms, choice):
        _let_down(arms)
        arms.weapon = choice
        arms.actions |= SWITCHED
    if buttons & CANCEL:
        _let_down(arms)
    if pressed & CAST and owns(arms, NET) and not arms.net_recharge:
        arms.net_recharge = max(steps_in(rules.net_recharge), 1)
        arms.actions |= CAST_NET
    if (buttons & SWING or (buttons & FIRE and arms.weapon == MELEE)) and owns(arms, MELEE) and not arms.timer:
        _let_down(arms)
        _act(arms, SWUNG, rules.melee_cooldown)
    elif arms.timer or not owns(arms, arms.weapon):
        return
    elif arms.weapon == BOW:
        _work_bow(arms, buttons, rules)
    elif arms.weapon == STARS:
        _work_stars(arms, buttons, rules)
    elif buttons & FIRE and (arms.weapon == RAIL or arms.weapon == SHRAPNEL):
        _act(arms, ATTACKED, rules.rail_cooldown if arms.weapon == RAIL else rules.shrapnel_cooldown)


@kernel
def _handle_all(arms: Array, slots: Array, orders: Array, rules: Record, commands: Array, after: Array) -> None:
    for index in range(len(slots)):
        own, order, command = arms[slots[index]], orders[index], commands[index]
        _handle(own, order, rules)
        command.forward, command.right, command.yaw, command.pitch = order.forward, order.right, order.yaw, order.pitch
        command.buttons = order.buttons & (JUMP | CHI | WARP * owns(own, SHADOW))
        after[index] = own


class Runner:
    """Runs orders through the weapons and the movement step."""

    def __init__(self, controller: Controller, rules: Rules) -> None:
        self.controller, self._rules = controller, rules.record()

    def run(self, states: Array, arms: Array, slots: Array, orders: Array) -> tuple[Array, Array]:
        """Changes the rows of each order's slot, and returns what they were after each order."""
        commands, states_after = np.empty(len(slots), COMMAND), np.empty(len(slots), STATE)
        _handle_all(arms, slots, orders, self._rules, commands, arms_after := np.empty(len(slots), ARMS))
        self.controller.run_slots(states, slots, commands, states_after)
        return states_after, arms_after
