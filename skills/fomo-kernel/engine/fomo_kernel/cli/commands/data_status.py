"""data-status: every stored path with its size and count, and no trade content."""

from argparse import ArgumentParser, Namespace

from fomo_kernel.cli.flags import root_from
from fomo_kernel.cli.output import print_json
from fomo_kernel.model.errors import Refusal
from fomo_kernel.render.words import Words
from fomo_kernel.store.inventory import inventory
from fomo_kernel.store.survey import survey


def add_arguments(parser: ArgumentParser, words: Words) -> None:
    """It takes only the flags that every command has."""


def run(arguments: Namespace, words: Words) -> None:
    root = root_from(arguments.root)
    try:
        problems = [fault.message for fault in survey(root, every_file=True).faults]
    except Refusal as newer_format:
        problems = [newer_format.message]
    print_json(
        {
            "status": "damaged" if problems else "ok",
            "root": str(root),
            "paths": inventory(root),
            "problems": [words.tell(problem) for problem in problems],
        }
    )
