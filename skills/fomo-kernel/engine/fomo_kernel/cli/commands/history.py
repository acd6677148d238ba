from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from fomo_kernel.cli.flags import add_market_flags, add_open_flag, settings_from
from fomo_kernel.cli.output import open_page, print_json, show, showing_progress, warn
from fomo_kernel.disk.content import typed_path
from fomo_kernel.disk.reports import save_reports
from fomo_kernel.disk.writing import replace_file
from fomo_kernel.model.progress import Progress
from fomo_kernel.render.history import history_document
from fomo_kernel.render.words import Words
from fomo_kernel.render.writers.page import as_page
from fomo_kernel.store.layout import HISTORY_PAGE
from fomo_kernel.workflow.history import progress
from fomo_kernel.workflow.memory import recall
from fomo_kernel.workflow.portfolio import load_portfolio


def add_arguments(parser: ArgumentParser, words: Words) -> None:
    parser.add_argument("--out", type=typed_path, metavar="FILE", help=words.say("cli.flags.out"))
    add_open_flag(parser, words)
    add_market_flags(parser, words)


def run(arguments: Namespace, words: Words) -> None:
    settings = settings_from(arguments, words)
    memory = recall(settings.root)
    record, page = Progress((), (), ()), None
    if memory.reviews:
        with showing_progress(words) as on_fetch:
            portfolio = load_portfolio(memory.events, settings, on_fetch, memory)
        record = progress(memory, portfolio)
        page = _write_page(record, arguments.out, settings.root, words)
    if arguments.json:
        print_json(_document(record, words) | {"page": page and str(page)})
    else:
        show(history_document(record, "terminal", words), words)
        if page:
            print(words.say("workflow.page_is_at", path=str(page)))
    if page and arguments.open:
        open_page(page, words)


def _write_page(record: Progress, out: Path | None, root: Path, words: Words) -> Path | None:
    content = as_page(history_document(record, "page", words), words).encode()
    if out:
        save_reports({out: content})
        return out
    try:
        replace_file(page := root / HISTORY_PAGE, content)
    except OSError:
        warn(words.say("workflow.no_history_page"))  # a read-only sandbox still gets the table
        return None
    return page


def _document(record: Progress, words: Words) -> dict[str, Any]:
    return {
        "reviews": [
            {
                "session_id": past.session_id,
                "as_of": past.as_of,
                "focus": past.focus,
                "checked": past.checked and past.checked.id,
                "verdict": past.verdict,
                "breaches": past.breaches,
                "chosen": past.chosen and past.chosen.id,
            }
            for past in record.reviews
        ],
        "rules": [
            {
                "rule": rule.rule.id,
                "since": rule.since,
                "before": {"times": rule.times_before, "weeks": round(rule.weeks_before, 1)},
                "after": {"times": rule.times_after, "weeks": round(rule.weeks_after, 1)},
            }
            for rule in record.rules
        ],
        "exit_reasons": [words.tell(line) for line in record.exit_reasons],
        "add_reasons": [words.tell(line) for line in record.add_reasons],
    }
