"""undo: take back the last session that still stands, or show what that would take."""

from argparse import ArgumentParser, Namespace

from fomo_kernel.cli.flags import allow_review_flags, settings_from
from fomo_kernel.cli.output import print_json, warn
from fomo_kernel.render.words import Words
from fomo_kernel.rules.catalogue import describe
from fomo_kernel.workflow.mending.undo import Undoing, undo


def add_arguments(parser: ArgumentParser, words: Words) -> None:
    parser.add_argument("--confirm", action="store_true", help=words.say("mending.flags.confirm"))
    parser.add_argument("--session-id", metavar="ID", help=words.say("mending.flags.session_id"))
    allow_review_flags(parser)


def run(arguments: Namespace, words: Words) -> None:
    undoing = undo(settings_from(arguments, words), arguments.confirm, arguments.session_id)
    for note in undoing.notes:
        warn(words.tell(note))
    session, lines = undoing.session, _lines(undoing, words.naming({}))
    if arguments.json:
        status = "undone" if undoing.done else "would_undo"
        about = {"session_id": session.id, "kind": session.kind, "as_of": session.as_of}
        print_json({"status": status, **about, "lines": lines})
    else:
        print(*lines, sep="\n")


def _lines(undoing: Undoing, words: Words) -> list[str]:
    session, (rule, earlier) = undoing.session, undoing.rules
    what = words.say(f"mending.undo.kinds.{session.kind}", day=str(session.as_of))
    changes = [words.tell(change) for change in undoing.changes]
    if earlier and earlier != rule:
        changes.append(words.say("mending.undo.rule_returns", rule=describe(earlier)))
    elif rule and not earlier:
        changes.append(words.say("mending.undo.rule_goes", rule=describe(rule)))
    stage = "done" if undoing.done else "dry_run"
    opening = words.say(f"mending.undo.{stage}.opening", session=what)
    return [opening, *changes, words.say(f"mending.undo.{stage}.closing")]
