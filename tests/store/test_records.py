"""The stored records hold all that the model does, and format 1 is upgraded on reading."""

import json
import zipfile
from datetime import date
from decimal import Decimal
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import msgspec
import pytest
from msgspec import Struct
from msgspec.structs import fields, replace

from fomo_kernel.model.events import Event
from fomo_kernel.model.finding import Question
from fomo_kernel.model.session import Coverage, Session
from fomo_kernel.store import records
from fomo_kernel.store.commit import commit
from fomo_kernel.store.conversion import RECORD_OF, Draft, to_record
from fomo_kernel.store.projections import NAMES
from fomo_kernel.store.repair import repair
from fomo_kernel.store.sessions import read_sessions
from support.memories import contents
from support.product import FIXTURES

HOW = "give the record in store/records.py the same field, with the same default"
PLAIN = {str: "x", int: 3, float: 1.5, bool: True, Decimal: Decimal("2.50"), Any: "any"}


def examples(kind):
    """Values of a type that between them fill every field and use every choice."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return [value for each in arguments if each is not NoneType for value in examples(each)]
    if origin is Literal:
        return list(arguments)
    if origin is tuple and arguments[-1] is ...:
        return [tuple(examples(arguments[0]))]
    if origin is tuple:
        return [tuple(examples(each)[0] for each in arguments)]
    if origin is dict:
        return [{f"key{n}": value for n, value in enumerate(examples(arguments[1]))}]
    if kind in PLAIN or kind is date:
        return [PLAIN.get(kind, date(2025, 1, 2))]
    if issubclass(kind, Enum):
        return list(kind)
    assert is_typeddict(kind) or issubclass(kind, Struct), kind
    choices = {
        name: [records.Question.text] if (kind, name) == (Question, "text") else examples(hint)
        for name, hint in get_type_hints(kind).items()
    }
    most = max(map(len, choices.values()))
    return [kind(**{n: each[i % len(each)] for n, each in choices.items()}) for i in range(most)]


def pairs(model, record):
    """Each record of the model beside the stored one that it became."""
    if isinstance(model, tuple):
        for both in zip(model, record, strict=True):
            yield from pairs(*both)
    elif isinstance(model, Struct):
        yield type(model), type(record)
        for name in set(model.__struct_fields__) & set(record.__struct_fields__):
            yield from pairs(getattr(model, name), getattr(record, name))


def defaults(kind):
    return {
        field.name: field.default_factory() if callable(field.default_factory) else field.default
        for field in fields(kind)
        if (kind, field.name) != (Question, "text")
    }


def test_every_field_of_the_model_is_stored_with_its_default():
    assert set(RECORD_OF) == set(get_args(Event))
    session = examples(Session)[0]
    for model, record in set(pairs(session, to_record(session))):
        assert record.__module__ == records.__name__
        assert defaults(record) == defaults(model), f"{model.__name__}: {HOW}"


def test_every_value_comes_back_from_the_disk(tmp_path):
    sessions = [
        replace(session, id=f"full-{number}", number=number)
        for number, session in enumerate(examples(Session), 1)
    ]
    for session in sessions:
        commit(tmp_path, session, {})
    assert read_sessions(tmp_path) == sessions
    written = contents(tmp_path)
    repair(tmp_path)
    assert contents(tmp_path) == written


@pytest.mark.parametrize("kind", get_args(Event))
def test_an_event_has_the_same_json_as_its_record(kind):
    for event in examples(kind):
        (record,) = to_record(Session("a", 1, "review", event.day, "en", added=(event,))).added
        assert msgspec.json.decode(msgspec.json.encode(record), type=Event) == event
        assert msgspec.json.decode(msgspec.json.encode(event), type=records.Event) == record


def test_a_draft_is_stored_as_its_session_would_be():
    for session in examples(Session):
        draft = msgspec.json.decode(msgspec.json.encode(session), type=Draft)
        assert to_record(draft) == to_record(session)


@pytest.fixture
def format_1(tmp_path):
    with zipfile.ZipFile(FIXTURES / "memory" / "format-1.zip") as backup:
        backup.extractall(tmp_path)
    return tmp_path


def test_a_format_1_review_covered_the_days_of_its_new_rows(format_1):
    first = read_sessions(format_1)[0]
    days = [event.day for event in first.added]
    assert first.covered == (Coverage("", min(days), max(days)),)


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_projections_of_format_1_keep_every_key_and_value(format_1):
    def lines(name):
        return [json.loads(line) for line in (format_1 / name).read_bytes().splitlines()]

    before = {name: lines(name) for name in NAMES}
    assert before["last_state.json"][0].pop("schema_version") == 1
    for line in (*before["log.jsonl"], before["last_state.json"][0]["last_review"]):
        line["chosen_rule"] = line.pop("rule")  # `rule` is now the standing one
    repair(format_1)
    for name in NAMES:
        assert before[name] and holds(lines(name), before[name]), name


def test_a_salvage_leaves_a_format_1_bundle_as_it_was(format_1):
    card = next(format_1.glob("sessions/*/answers.json"))
    bundle, sessions = card.with_name("bundle.json").read_bytes(), read_sessions(format_1)
    card.unlink()
    repair(format_1, salvage=True)
    assert card.with_name("bundle.json").read_bytes() == bundle
    assert read_sessions(format_1) == sessions
