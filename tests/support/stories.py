"""Short histories for the diagnoses, on prices that wander from one pinned level to the next."""

import zlib
from datetime import timedelta

import msgspec
import numpy as np

from fomo_kernel.diagnoses.diagnose import diagnose
from fomo_kernel.diagnoses.verdict import settle
from fomo_kernel.model.finding import Answer, Diagnosis, Reply
from fomo_kernel.render.words import Words, languages
from support.rule_books import DAYS, day, portfolio, series, trade


def monday(week):
    """Week 0 begins on 6 January 2025."""
    return day("01-06") + timedelta(weeks=week)


def wandering(name, points, swing=0.003):
    pinned = sorted((day(str(when)).toordinal(), level) for when, level in points.items())
    rows = np.searchsorted(DAYS, [when for when, _ in pinned])
    walk = np.random.default_rng(zlib.crc32(name.encode())).normal(0, swing, len(DAYS)).cumsum()
    pull = np.log([level for _, level in pinned]) - walk[rows]
    return np.exp(walk + np.interp(np.arange(len(DAYS)), rows, pull))


def book_of(rows, ends=None, prices=None, **options):
    """Each stock passes through its fills and ends at `ends`, or at its last fill."""
    points = {}
    for event in (trade(row) for row in rows if isinstance(row, str)):
        points.setdefault(event.symbol, {})[str(event.day)] = float(event.price)
    for symbol, own in points.items():
        own["2025-12-31"] = (ends or {}).get(symbol, own[max(own)])
    points["INDEX"] = {"01-06": 100, "12-31": 100}
    known = {symbol: series(wandering(symbol, own)) for symbol, own in points.items()}
    return portfolio(rows, known | (prices or {}), **options)


def diagnosed(rows, ends=None, horizons=None, **options):
    """As `preview` gets it, from JSON, and with every sentence shown to be sayable."""
    diagnosis = diagnose(book_of(rows, ends, **options), horizons)
    diagnosis = msgspec.json.decode(msgspec.json.encode(diagnosis), type=Diagnosis)
    parts = [part for finding in diagnosis.findings for part in finding.parts]
    for item in (*diagnosis.findings, *parts):
        said(item.fact)
        said(item.mirror or diagnosis.calm)
    for strength in diagnosis.strengths:
        said(strength.fact)
    for question in diagnosis.questions:
        assert len(said(question.text)) <= 230
    return diagnosis


def said(message):
    assert all(Words(language).tell(message) for language in languages())
    return Words().tell(message)


def finding(result, name):
    return next(item for item in result.findings if item.id == name)


def flagged(result):
    return {item.id: item.level.value for item in result.findings if item.flagged}


def focus(diagnosis, replies=()):
    leak = settle(diagnosis, replies).focus
    return leak and leak.id


def reply(diagnosis, question_id, choice, **words):
    question = next(item for item in diagnosis.questions if item.id == question_id)
    return Reply(question, Answer(question_id, choice, **words))
