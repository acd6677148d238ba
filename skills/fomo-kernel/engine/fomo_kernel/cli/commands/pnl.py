"""Results, in total or grouped."""

from argparse import ArgumentParser, Namespace

from fomo_kernel.analytics.results import (
    day_trades_in_holdings,
    realized_on_delivered,
    results,
    still_held,
)
from fomo_kernel.cli.listing import (
    add_listing_flags,
    figure,
    lookup_from,
    print_csv,
    shortened,
)
from fomo_kernel.cli.output import print_answer, show
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.money import Money
from fomo_kernel.model.results import RANKED, Grouping, Result
from fomo_kernel.render import results as wording
from fomo_kernel.render.words import Words
from fomo_kernel.workflow.book_notes import old_record
from fomo_kernel.workflow.names import known_names

_MONEY = ("realized", "fees", "dividends", "account_fees")
_COUNTS = ("closed", "won")
_RATIOS = ("win_rate", "profit_factor", "break_even_win_rate")


def add_arguments(parser: ArgumentParser, words: Words) -> None:
    add_listing_flags(parser, words)
    keys = [grouping.value for grouping in Grouping]
    parser.add_argument("--by", choices=keys, type=str.lower, help=words.say("results.flags.by"))


def run(arguments: Namespace, words: Words) -> None:
    lookup = lookup_from(arguments, words)
    words = words.naming(known_names(lookup.portfolio.book))
    grouping = Grouping(arguments.by) if arguments.by else None
    portfolio, selection = lookup.portfolio, lookup.selection
    rows, totals = results(portfolio, selection, grouping, lookup.accounts)
    total = {each.currency: _figures(each) for each in totals}
    if grouping is Grouping.HOLD:
        inside = day_trades_in_holdings(portfolio.book, selection)
        answer = wording.holds_summary(rows, inside, words)
    else:
        answer = wording.groups_summary(rows, grouping, words) if grouping else ""
    unpriced = {held.symbol for held, _, gain in still_held(portfolio, selection) if gain is None}
    terms = portfolio.book.contracts.terms
    has_contract_rows = grouping is Grouping.SYMBOL and any(row.key in terms for row in rows)
    is_by_kind = grouping is Grouping.KIND or selection.asset in (Asset.OPTION, Asset.STOCK)
    delivered = realized_on_delivered(portfolio.book, selection) if is_by_kind else {}
    amounts = tuple(Money(amount, currency) for currency, amount in delivered.items())
    said = words.joined(
        wording.scope_line(lookup.scope, words),
        answer,
        words.say("contracts.account.delivered", amounts=amounts) if amounts else "",
        words.say("results.contracts_apart") if has_contract_rows else "",
        wording.results_summary(totals, selection, len(unpriced), bool(answer), words),
    )

    def worded_row(result: Result) -> dict[str, object]:
        return _row(result) | {"text": wording.result_line(result, grouping, words)}

    shown, cut = shortened(
        rows,
        arguments,
        "extremes" if grouping in RANKED else "latest",
        worded_row,
        (said, total),
        words,
    )
    summary = words.joined(said, cut)
    looks_later = selection.has_period or any(each.unrealized is not None for each in totals)
    cautions = (*lookup.notes, *(old_record(portfolio.book) if looks_later else ()))
    notes = [words.tell(note) for note in cautions]
    if arguments.csv:
        columns = ("key", "currency", *_MONEY, *_COUNTS, *_RATIOS)
        print_csv(columns, map(_row, shown if grouping else totals), notes)
    elif arguments.json or arguments.brief:
        listed = {"total": total, "count": len(rows), "rows": list(map(worded_row, shown))}
        print_answer(listed | {"summary": summary, "notes": notes}, arguments.brief)
    else:
        table = wording.results_table(shown, totals, grouping, words) if grouping else None
        show(wording.listing(table, summary, notes), words)


def _row(result: Result) -> dict[str, object]:
    return {"key": result.key, "currency": result.currency, **_figures(result)}


def _figures(result: Result) -> dict[str, object]:
    ratios = {name: getattr(result.score, name) for name in _RATIOS}
    return {
        **{name: figure(getattr(result, name)) for name in _MONEY},
        **({} if result.unrealized is None else {"unrealized": figure(result.unrealized)}),
        **{name: getattr(result.score, name) for name in _COUNTS},
        **{name: ratio and round(ratio, 4) for name, ratio in ratios.items()},
    }
