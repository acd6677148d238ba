"""The JSON form of a review of losses."""

from itertools import islice
from pathlib import Path
from typing import Any

from fomo_kernel.cli.losses.files import PAGE, PINE
from fomo_kernel.cli.output import encode_json
from fomo_kernel.model.losses import LossReport, PatternResult, StandingRule, Tally, Whereabouts
from fomo_kernel.render.losses.cases import LossCase, cases_of, when
from fomo_kernel.render.losses.report import notes, summary
from fomo_kernel.render.words import Words

_Json = dict[str, Any]
_MOST_BYTES = 9_900  # agents' hosts cut what a command prints at 10,000 characters
_MOST_BREACHES = 10
_MOST_LOSERS = 5


def losses_json(report: LossReport, folder: Path, words: Words) -> _Json:
    history, excursions = report.history, report.excursions
    return {
        "closed": len(history.trades),
        "open": history.still_open,
        "net": _money(history.net),
        "currency": history.currency or None,
        "winners": report.total.winners,
        "losers": report.total.losers,
        "timezone": report.zone or None,
        "verdict": summary(report, words),
        "money": report.money and _whereabouts(report.money),
        "worst": [_loss(case, history.timed, folder) for case in cases_of(report, words)],
        "patterns": [_pattern(pattern) for pattern in report.patterns],
        "unmeasured": {gap.id: words.tell(gap.reason) for gap in report.unmeasured},
        "filters": [_filter(pattern) for pattern in report.patterns],
        "past_stop": [trade.number for trade in report.overruns.trades[:_MOST_BREACHES]],
        "reconciliation": report.standing and _reconciliation(report.standing),
        "sides": {side: _tally(tally) for side, tally in report.sides.items()},
        "hours": {str(hour): _tally(tally) for hour, tally in report.hours.items()},
        "excursions": excursions
        and {
            "losers_mfe": _figure(excursions.losers_best),
            "losers_mae": _figure(excursions.losers_worst),
            "winners_mae": _figure(excursions.winners_worst),
        },
        "notes": notes(report, words),
        "page": str(folder / PAGE),
    }


def within_limit(document: _Json) -> _Json:
    """Details give way, the least needed first. The JSON file beside the page has them all."""

    def shorter(pine: str) -> str:
        return pine if len(pine) < 400 else f"// {PINE}"

    filters = [entry | {"pine": shorter(entry["pine"])} for entry in document["filters"]]
    cuts: tuple[_Json, ...] = (
        {"hours": None},
        {"filters": filters},
        {"notes": document["notes"][:2]},
        {"worst": [loss | {"labels": None} for loss in document["worst"]]},
        {"notes": []},
    )
    for cut in cuts:
        if len(encode_json(document)) > _MOST_BYTES:
            document = document | cut | {"shortened": True}
    return document


def brief(document: _Json) -> _Json:
    """Without the readings of each entry."""
    return {key: document[key] for key in ("verdict", "currency", "money", "notes", "page")}


def _whereabouts(money: Whereabouts) -> _Json:
    verdict = money.card.verdict
    return {
        "total": _money(money.total),
        "whole": money.is_whole,
        "fees": _money(money.fees),
        "losers": {s: _money(result) for s, result in islice(money.losers.items(), _MOST_LOSERS)},
        "focus": verdict.focus and verdict.focus.id,
        "claim": verdict.claim,
    }


def _money(amount: float | None) -> float | None:
    return None if amount is None else round(amount, 4) + 0.0


def _figure(value: float | None, digits: int = 4) -> float | None:
    return None if value is None else float(f"{value:.{digits}g}") + 0.0


def _tally(tally: Tally) -> _Json:
    return {"trades": tally.trades, "losers": tally.losers, "net": _money(tally.net)}


def _loss(case: LossCase, timed: bool, folder: Path) -> _Json:
    trade, context, stop = case.loss.trade, case.loss.context, case.loss.stop
    return {
        "trade": trade.number,
        **({"symbol": trade.symbol} if trade.symbol else {}),
        **({"legs": trade.legs, "lead": trade.lead} if trade.legs > 1 else {}),
        "side": "long" if trade.long else "short",
        "pnl": _money(trade.pnl),
        "entered": when(trade.entered.clock, timed),
        "exited": when(trade.exited.clock, timed),
        "entry": _figure(trade.entry_price, 9),
        "exit": _figure(trade.exit_price, 9),
        "stop": stop and _figure(stop.price, 9),
        "regime": context.regime,
        "above_ema200": context.above_ema,
        "rsi": _figure(context.rsi),
        "macd": _figure(context.macd, 6),
        "atr": _figure(context.atr, 6),
        "stop_atrs": _figure(context.stop_atrs),
        "move": _figure(context.move),
        "mae": _figure(trade.adverse),
        "mfe": _figure(trade.favourable),
        "labels": case.labels,
        "patterns": case.loss.patterns,
        "chart": str(folder / case.file) if case.file else None,
    }


def _pattern(pattern: PatternResult) -> _Json:
    return {
        "id": pattern.id,
        "in_worst": pattern.in_worst,
        "average_in_worst": _money(pattern.average_in_worst),
        "in_losers": _figure(pattern.in_losers),
        "in_winners": _figure(pattern.in_winners),
        "p": _figure(pattern.p_value, 3),
        "beyond_chance": pattern.beyond_chance,
    }


def _filter(pattern: PatternResult) -> _Json:
    gate = pattern.filter
    return {
        "pattern": pattern.id,
        "losses_avoided": _money(gate.losses_avoided),
        "wins_given_up": _money(gate.wins_given_up),
        "net_effect": _money(gate.net_effect),
        "holds_in_both_halves": gate.holds,
        "pine": gate.pine,
        "rule": gate.rule and gate.rule.id,
    }


def _reconciliation(standing: StandingRule) -> _Json:
    latest = standing.check.breaches[-_MOST_BREACHES:]
    return {
        "rule": standing.rule.id,
        "verdict": standing.check.verdict,
        "breaches": [{"date": breach.day, "symbol": breach.symbol} for breach in latest],
    }
