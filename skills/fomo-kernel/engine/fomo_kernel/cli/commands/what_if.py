"""What the history would have come to under a rule, or without one stock's sales or trades."""

from argparse import ArgumentParser, Namespace
from datetime import date

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.cli import flags
from fomo_kernel.cli.output import print_answer, show, showing_progress
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.market import STALE_DAYS
from fomo_kernel.model.rule import CUSTOM
from fomo_kernel.render import what_if as wording
from fomo_kernel.render.card.voice import Voice
from fomo_kernel.render.words import Words
from fomo_kernel.rules.catalogue import parse_rule, typed_kinds
from fomo_kernel.rules.replay import replay
from fomo_kernel.rules.what_if import never_bought, never_sold
from fomo_kernel.workflow.book_notes import old_record
from fomo_kernel.workflow.lookup import Filters, look_up
from fomo_kernel.workflow.names import known_names


def add_arguments(parser: ArgumentParser, words: Words) -> None:
    flags.add_files(parser, words)
    world = parser.add_mutually_exclusive_group(required=True)
    for flag, value in (("rule", "RULE"), ("kept", "SYMBOL"), ("without", "SYMBOL")):
        world.add_argument(f"--{flag}", metavar=value, help=words.say(f"what_if.flags.{flag}"))
    flags.add_reading_flags(parser, words)
    flags.add_market_flags(parser, words)


def run(arguments: Namespace, words: Words) -> None:
    rule = None if arguments.rule is None else parse_rule(arguments.rule)
    if rule and rule.kind == CUSTOM:
        kinds = tuple(kind for kind in typed_kinds() if kind != CUSTOM)
        raise Refusal("unknown_rule", "what_if.custom", kinds=kinds)
    filters = Filters(symbol=arguments.without if arguments.kept is None else arguments.kept)
    with showing_progress(words) as on_fetch:
        settings = flags.settings_from(arguments, words)
        lookup = look_up(arguments.files, filters, settings, on_fetch, arguments.kept is not None)
    portfolio, symbols = lookup.portfolio, lookup.selection.symbols
    book, currency = portfolio.book, portfolio.market.currency
    voice = Voice(words.naming(known_names(book)), currency)
    day = _last_priced(portfolio)
    replayed = replay(rule, portfolio) if rule else None
    if replayed:
        difference, summary = replayed.cost_so_far, wording.under_rule(replayed, day, voice)
    else:
        # The shares if there are any, and else the contracts by the name that was typed.
        symbol = min(symbols & book.currencies.keys(), default=(filters.symbol or "").upper())
        if arguments.kept is None:
            world, tell = never_bought(portfolio, symbols), wording.without
        else:
            world, tell = never_sold(portfolio, symbol), wording.kept
        difference, summary = world.difference, tell(symbol, world, day, voice)
        own = _last_priced(portfolio, symbol)
        if arguments.kept and difference and (day - own).days > STALE_DAYS:
            stopped = words.say("what_if.stopped", symbol=voice.name(symbol), day=own)
            summary = words.joined(summary, stopped)
    cautions = (*portfolio.market.notes, *old_record(book), *lookup.notes)
    notes = [voice.words.tell(note) for note in cautions]
    if arguments.json:
        answer = {"difference": difference, "currency": currency, "as_of": book.as_of}
        print_answer(answer | {"summary": summary, "notes": notes}, brief=True)
    else:
        show(wording.what_if_document(summary, replayed, notes, voice), words)


def _last_priced(portfolio: Portfolio, symbol: str | None = None) -> date:
    """A price file may end long before the as-of date."""
    series = portfolio.market.series
    ends = [bars.quoted[1] for name, bars in series.items() if symbol in (None, name)]
    return date.fromordinal(max(ends, default=portfolio.book.as_of.toordinal()))
