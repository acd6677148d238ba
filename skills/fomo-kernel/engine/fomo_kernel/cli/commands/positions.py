from argparse import ArgumentParser, Namespace

from fomo_kernel.cli.flags import add_market_flags, settings_from
from fomo_kernel.cli.holdings_json import contracts_json, positions_json
from fomo_kernel.cli.output import print_json, show, showing_progress, warn
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.patterns import patterns
from fomo_kernel.render.card.holdings import positions_document
from fomo_kernel.render.card.voice import Voice
from fomo_kernel.render.words import Words
from fomo_kernel.rules.sizes import is_partial
from fomo_kernel.workflow.book_notes import book_notes, old_record, weight_notes
from fomo_kernel.workflow.memory import recall
from fomo_kernel.workflow.names import known_names
from fomo_kernel.workflow.portfolio import load_portfolio


def add_arguments(parser: ArgumentParser, words: Words) -> None:
    add_market_flags(parser, words)


def run(arguments: Namespace, words: Words) -> None:
    settings = settings_from(arguments, words)
    memory = recall(settings.root)
    events = memory.events
    with showing_progress(words) as on_fetch:
        portfolio = load_portfolio(events, settings, on_fetch, memory)
    partial = is_partial(portfolio)
    if arguments.json:
        found = positions_json(portfolio.positions, patterns(Conduct(portfolio, {})))
        contracts = contracts_json(portfolio.positions, portfolio.contracts)
        names = {s: name for s, name in known_names(portfolio.book).items() if s in found}
        print_json({"positions": found, "contracts": contracts, "names": names})
    else:
        voice = Voice(words.naming(known_names(portfolio.book)), portfolio.market.currency)
        show(positions_document(portfolio.positions, portfolio.contracts, voice, partial), words)
    if not events:
        warn(words.say("workflow.no_memory", root=str(settings.root)))
    notes = (
        *portfolio.market.notes,
        *old_record(portfolio.book),
        *book_notes(portfolio),
        *(() if partial else weight_notes(portfolio)),
    )
    for note in notes if events else ():
        warn(words.tell(note))
