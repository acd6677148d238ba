"""A review of losses as a document."""

from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from fomo_kernel.model.losses import LossReport, StandingRule, Tally
from fomo_kernel.model.message import message
from fomo_kernel.render.document import (
    Bullets,
    Cell,
    Chapter,
    Cluster,
    Document,
    Drawing,
    Facts,
    Headline,
    Medium,
    Panel,
    Paragraph,
    TextTable,
    signed,
)
from fomo_kernel.render.losses.cases import (
    LossCase,
    amount,
    cases_of,
    cases_table,
    percent,
    titled_table,
    trade_name,
    when,
)
from fomo_kernel.render.losses.chart import legend
from fomo_kernel.render.losses.money import money_chapter, money_summary
from fomo_kernel.render.losses.patterns import filters_chapter, patterns_chapter, verdict
from fomo_kernel.render.markup import tag
from fomo_kernel.render.words import Words
from fomo_kernel.rules.catalogue import describe

_HOURS_A_ROW = 4
_NAMED = 5


def losses_document(
    report: LossReport, charts: Mapping[str, Markup], medium: Medium, words: Words
) -> Document:
    """`charts` are by file name. The terminal leaves the lesser losses to the page."""

    def title(name: str) -> str:
        return words.say(f"losses.parts.{name}", count=len(cases))

    def charted(shown: Sequence[LossCase]) -> Cluster:
        return Cluster(
            [_case_panel(case, charts[case.file]) for case in shown], "cards wide charts"
        )

    cases, (headline, *backing) = cases_of(report, words), summary(report, words)
    telling = [cases[place] for place in report.telling]
    others = [case for case in cases if case.loss.window and case not in telling]
    said = Cluster((Headline(headline), *map(Paragraph, backing)), "stack")
    key = words.joined(words.say("losses.excursions.key"), *_excursions(report, words))
    worst = cases_table(cases, report, words), Paragraph(key, "muted")
    slices = _slices(report, words), Paragraph(words.say("losses.slices_caution"), "muted")
    tables = (
        Panel(title("worst"), worst) if cases else None,
        Panel(title("slices"), slices) if report.entries_matter else None,
    )
    breaches = [*_standing_rule(report.standing, words), *_overruns(report, words)]
    totals = Facts(list(_totals(report, words)), large=True) if report.total.trades else None
    brief = medium == "terminal"
    blocks = (
        Paragraph(words.say("losses.demo"), "warn") if report.invented else None,
        Panel("", (said, totals if report.of_strategy else None), "summary"),
        money_chapter(report.money, medium, words) if report.money else None,
        Chapter(title("telling"), (Drawing(legend(telling, words)), charted(telling)))
        if telling
        else None,
        patterns_chapter(report, medium, words) if report.entries_matter else None,
        filters_chapter(report, medium, words) if report.entries_matter else None,
        Panel(title("breaches"), [Bullets(breaches)]),
        Chapter(title("trades"), [Cluster(tables, "cards wide")])
        if report.of_strategy
        else Chapter(title("closed"), [Panel("", [totals]), Cluster(tables, "cards wide")]),
        None if brief else Chapter(title("others"), [charted(others)]),
        Panel(title("notes"), [Bullets(notes(report, words))]),
    )
    footer = words.say("card.disclaimer")
    return Document(words.say("losses.title"), blocks, _subtitle(report, words), footer, "losses")


def summary(report: LossReport, words: Words) -> list[str]:
    """The headline, and then the sentences that back it."""
    headline, backing = verdict(report, words)
    if report.money is None:
        return [headline, *backing, *_payoff(report, words)]
    lines = [*money_summary(report.money, words), *_payoff(report, words)]
    if report.entries_matter and report.worst:
        lines.append(words.joined(words.say("losses.money.entries", verdict=headline), *backing))
    return lines


def _case_panel(case: LossCase, chart: Markup) -> Panel:
    blocks = (
        Paragraph(case.story, "muted"),
        Drawing(tag("div", chart, class_="candles"), case.title, case.file),
        Facts([(name, Cell(text)) for name, text in case.facts]),
    )
    return Panel(case.title, blocks, tags=(case.result, *map(Cell, case.patterns)))


def _subtitle(report: LossReport, words: Words) -> str:
    trades, name = report.history.trades, report.history.name or message("losses.from_memory")
    if not trades:
        return words.show(name)
    return words.say(
        "losses.subtitle",
        name=name,
        count=len(trades),
        first=when(trades[0].entered.clock, timed=False),
        last=when(max(trade.exited.clock for trade in trades), timed=False),
    )


def _totals(report: LossReport, words: Words) -> Iterator[tuple[str, Cell]]:
    total = report.total
    yield words.say("losses.totals.net"), signed(amount(report.history.net, report), words)
    yield words.say("losses.totals.won"), Cell(words.show(total.winners / total.trades, "pct"))
    sums = (("win", total.won, total.winners), ("loss", -total.lost, total.losers))
    for name, money, count in sums:
        if count:
            yield words.say(f"losses.totals.{name}"), signed(amount(money / count, report), words)


def _payoff(report: LossReport, words: Words) -> list[str]:
    total = report.total
    if report.history.net >= 0 or not 0 < total.won < total.lost:
        return []
    win, loss = total.won / total.winners, total.lost / total.losers
    rate = total.winners / (total.winners + total.losers)
    needed = loss / (win + loss)
    style = "pct" if needed - rate >= 0.01 else ".2%"
    shares = {"rate": words.show(rate, style), "needed": words.show(needed, style)}
    line = words.say("losses.payoff", times=round(loss / win, 1), **shares)
    flat = total.trades - total.winners - total.losers
    return [words.joined(line, words.say("losses.payoff_flat", count=flat) if flat else "")]


def _standing_rule(standing: StandingRule | None, words: Words) -> Iterator[str]:
    if standing is None:
        return
    yield words.say("losses.breaches.rule", since=standing.since, rule=describe(standing.rule))
    breaches = [
        f"{words.show(breach.symbol)} {breach.day}" for breach in reversed(standing.check.breaches)
    ]
    key = f"losses.breaches.{standing.check.verdict}"
    yield words.say(key, count=len(breaches), trades=breaches[:_NAMED])


def _overruns(report: LossReport, words: Words) -> Iterator[str]:
    checked, trades = report.overruns.checked, report.overruns.trades
    if trades:
        yield words.say(
            "losses.breaches.past_stop",
            count=len(trades),
            checked=checked,
            trades=[trade_name(trade, words) for trade in trades[:_NAMED]],
            lost=amount(sum(trade.pnl for trade in trades), report),
        )
    elif checked:
        yield words.say("losses.breaches.stops_kept", count=checked)


def _slices(report: LossReport, words: Words) -> TextTable:
    groups = {words.say(f"losses.sides.{side}"): [tally] for side, tally in report.sides.items()}
    rows = (
        (
            name,
            words.show(trades := sum(tally.trades for tally in tallies)),
            words.show(sum(tally.losers for tally in tallies) / trades, "pct"),
            signed(amount(sum(tally.net for tally in tallies), report), words),
        )
        for name, tallies in (groups | _by_time_of_day(report.hours)).items()
    )
    columns = ("group", "trades", "lost", "net")
    return titled_table(columns, rows, (1, 2, 3), words)


def _by_time_of_day(hours: Mapping[int, Tally]) -> dict[str, list[Tally]]:
    """Hour by hour for a stock's day, and in blocks for a market that never closes."""
    width = _HOURS_A_ROW if len(hours) > 2 * _HOURS_A_ROW else 1
    groups: dict[str, list[Tally]] = {}
    for hour, tally in hours.items():
        start = hour - hour % width
        groups.setdefault(f"{start:02}:00–{start + width - 1:02}:59", []).append(tally)
    return groups


def _excursions(report: LossReport, words: Words) -> Iterator[str]:
    if typical := report.excursions:
        best, worst = percent(typical.losers_best), percent(typical.losers_worst)
        yield words.say("losses.excursions.losers", best=best, worst=worst)
        if typical.winners_worst is not None:
            yield words.say("losses.excursions.winners", worst=percent(typical.winners_worst))


def notes(report: LossReport, words: Words) -> list[str]:
    return [*_own_notes(report, words), *map(words.tell, report.notes)]


def _own_notes(report: LossReport, words: Words) -> Iterator[str]:
    if report.zone:
        yield words.say("losses.notes.zone", zone=report.zone)
    if report.history.still_open and report.of_strategy:
        yield words.say("losses.notes.still_open", count=report.history.still_open)
    if not report.of_strategy and report.entries_matter:
        yield words.say("losses.notes.positions")
