"""How a returning investor's card opens: the last rule's verdict, and what is new."""

from msgspec.structs import replace

from fomo_kernel.model.review import Reconciliation, Review, Week
from fomo_kernel.model.rule import RuleVerdict
from fomo_kernel.render.card.text import Section, Trail
from fomo_kernel.render.card.voice import Voice
from fomo_kernel.render.tables import Cell

_BREACHES_SHOWN = 3
_MOST_REMINDERS = 12


def last_rule(result: Reconciliation, voice: Voice) -> Section:
    check = result.check
    trades = voice.trades(check.breaches, "since", voice.saving)
    lines = [voice.say(f"verdict.why.{check.verdict}", count=result.breach_count)]
    if check.verdict is RuleVerdict.BROKEN:
        lines += _breach_lines(result, voice)
    if check.verdict is RuleVerdict.KEPT and result.streak > 1:
        lines.append(voice.say("verdict.streak", count=result.streak))
    if check.drifted:
        lines.append(voice.say("verdict.drift", symbols=check.drifted[:6]))
    return Section(
        voice.say("verdict.title", since=result.since),
        tuple(lines),
        Cell(voice.say(f"verdict.names.{check.verdict}")),
        voice.say("quoted", text=voice.rule(result.rule)),
        table=replace(trades[0], rows=trades[0].rows[:_BREACHES_SHOWN]) if trades else None,
        trail=Trail(
            voice.say("verdict.method"), trades if result.breach_count > _BREACHES_SHOWN else ()
        ),
    )


def _breach_lines(result: Reconciliation, voice: Voice) -> list[str]:
    lines = []
    if (cost := result.breach_cost) is not None and abs(cost) >= 0.5:
        lines.append(
            voice.say("verdict.cost" if cost > 0 else "verdict.made", cost=voice.money(cost))
        )
    if result.breach_count > _BREACHES_SHOWN:
        lines.append(voice.say("verdict.largest"))
    return lines


def news(review: Review, voice: Voice) -> Section | None:
    reminders = tuple(map(voice.tell, review.reminders[:_MOST_REMINDERS]))
    if review.week is None:
        return Section(voice.say("week.reminders"), reminders) if reminders else None
    week = review.week
    return Section(
        voice.say("week.title", since=week.since),
        (_activity(week, voice), *reminders),
        None if week.gain is None else voice.result(week.gain),
        "" if week.gain is None else voice.say("week.gain"),
    )


def _activity(week: Week, voice: Voice) -> str:
    if not week.buys and not week.sales:
        return voice.say("week.quiet")
    buys = voice.say("week.buys", count=week.buys)
    sales = voice.say("week.sales", count=week.sales)
    if not week.sales:
        return voice.say("week.one_side", trades=buys)
    trades = voice.say("week.both", buys=buys, sales=sales) if week.buys else sales
    if week.realized is None:
        return voice.say("week.one_side", trades=trades)
    return voice.say("week.realized", trades=trades, realized=voice.money(week.realized))
