"""The kinds of rule, and how one is written. It needs no numpy, so `finalize` can use it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.money import Money
from fomo_kernel.model.rule import CUSTOM, Rule


class Setting(NamedTuple):
    """The number that a kind takes."""

    unit: str  # a key of _WRITTEN
    default: int
    lowest: int
    highest: int


# Each but `custom` has a policy in kinds/, and a sentence in copy/*/rules.toml.
KINDS: Mapping[str, Setting | None] = {
    "max_position": Setting("PCT", 20, 1, 99),
    "max_sector": Setting("PCT", 40, 1, 99),
    "no_averaging_down": None,
    "max_adds": Setting("N", 2, 0, 100),
    "loss_limit": Setting("PCT", 20, 1, 99),
    "min_hold": Setting("DAYS", 30, 1, 3650),
    "max_losing_days": Setting("DAYS", 30, 1, 3650),
    "no_chasing": None,
    "no_big_mover": None,
    "pause_after_loss": Setting("DAYS", 3, 1, 365),
    "max_weekly_trades": Setting("N", 3, 1, 1000),
    "max_daily_trades": Setting("N", 6, 1, 1000),
    "max_daily_loss": Setting("AMOUNT", 500, 1, 1_000_000_000),
    "cool_off": Setting("MINUTES", 30, 1, 1440),
    "min_days_to_expiry": Setting("DAYS", 7, 1, 1000),
    "max_premium": Setting("AMOUNT", 500, 1, 1_000_000_000),
    "no_far_strikes": None,
    "no_rolling_losers": None,
    "no_averaging_contracts": None,
    "max_contract_loss": Setting("AMOUNT", 500, 1, 1_000_000_000),
    "no_counter_trend": None,
    "no_stretched_entry": None,
    "no_chop_entry": None,
    CUSTOM: None,
}

_WHOLE = r"(\d{1,4})"
_WRITTEN = {
    "PCT": r"(\d{1,4}(?:\.\d{1,2})?) ?%?",
    "AMOUNT": r"((?:\d{1,10}|\d{1,3}(?:,\d{3}){1,3})(?:\.\d{1,2})?)",
    "DAYS": _WHOLE,
    "MINUTES": _WHOLE,
    "N": _WHOLE,
}
CAPS = ("max_position", "max_sector")
STOPS = ("loss_limit", "max_losing_days")
OF_PACE = (
    "pause_after_loss",
    "cool_off",
    "max_weekly_trades",
    "max_daily_trades",
    "max_daily_loss",
)
OF_CONTRACTS = (
    "min_days_to_expiry",
    "max_premium",
    "no_far_strikes",
    "no_rolling_losers",
    "no_averaging_contracts",
    "max_contract_loss",
)


def spares_plans(kind: str) -> bool:
    return kind not in (*CAPS, *STOPS, "min_hold", *OF_CONTRACTS, CUSTOM)


def in_currency(rule: Rule, currency: str) -> Rule:
    """An amount keeps its meaning if the currency of totals later changes."""
    setting = KINDS[rule.kind]
    is_money = setting is not None and setting.unit == "AMOUNT"
    return replace(rule, currency=rule.currency or currency) if is_money else rule


def parse_rule(text: str) -> Rule:
    """`KIND` or `KIND:VALUE`. A kind that takes a number has a default."""
    name, _, written = (part.strip() for part in text.partition(":"))
    kind = name.lower().replace("-", "_")
    if kind not in KINDS:
        raise Refusal("unknown_rule", "rules.unknown_rule", text=text[:40], kinds=typed_kinds())
    setting = KINDS[kind]
    if setting is None:
        if written:
            raise Refusal("rule_takes_no_value", "rules.rule_takes_no_value", kind=kind)
        return Rule(kind)
    return Rule(kind, _value(kind, written, setting) if written else float(setting.default))


def typed_kinds() -> tuple[str, ...]:
    """Every kind as it is typed, such as `max_position:PCT`."""
    return tuple(kind if s is None else f"{kind}:{s.unit}" for kind, s in KINDS.items())


def describe(rule: Rule) -> Message:
    """The rule as a sentence in the first person."""
    if rule.kind == CUSTOM:
        return message("rules.sentences.custom", text=rule.text)
    if rule.kind == "max_adds" and not rule.value:
        return message("rules.sentences.no_adds")
    value = rule.value or 0
    amount = Money.of(value, rule.currency) if rule.currency else value
    return message(f"rules.sentences.{rule.kind}", count=value, amount=amount)


def _value(kind: str, written: str, setting: Setting) -> float:
    number = re.fullmatch(_WRITTEN[setting.unit], written)
    if number and setting.lowest <= (value := float(number[1].replace(",", ""))) <= setting.highest:
        return value
    raise Refusal(
        "bad_rule_value",
        "rules.bad_rule_value",
        text=written[:40],
        kind=kind,
        what=message(f"rules.units.{setting.unit}"),
        lowest=setting.lowest,
        highest=setting.highest,
        default=setting.default,
    )
