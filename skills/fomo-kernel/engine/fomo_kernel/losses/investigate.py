"""From closed trades and their bars to the report."""

from collections.abc import Sequence
from statistics import median

import numpy as np
from msgspec.structs import replace

from fomo_kernel.losses.entries import Entries, Spot, find_overruns
from fomo_kernel.losses.measure import measure_patterns
from fomo_kernel.losses.patterns import (
    Sighting,
    against_the_trend,
    in_chop,
    when_stretched,
    with_a_tight_stop,
)
from fomo_kernel.losses.session_edge import near_an_edge
from fomo_kernel.losses.windows import context_of, excursions_of, window_of
from fomo_kernel.model.bars import DAY, HOUR
from fomo_kernel.model.losses import Excursions, Loss, LossReport, Overruns, PatternResult, Tally
from fomo_kernel.model.market import Flags
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.strategy import RoundTrip, TradeHistory

PATTERNS = (against_the_trend, when_stretched, with_a_tight_stop, in_chop, near_an_edge)
_TELLING = 3


def investigate(entries: Entries, top: int) -> LossReport:
    """The history holds at least one trade."""
    trades = list(map(_with_excursions, entries.trades, entries.spots))
    losers = (place for place, trade in enumerate(trades) if trade.outcome < 0)
    places = sorted(losers, key=lambda place: (trades[place].pnl, trades[place].result))[:top]
    chosen = np.array([trade.chosen for trade in trades])
    sightings = [pattern(entries).among(chosen) for pattern in PATTERNS]
    patterns, unmeasured = measure_patterns(entries, sightings, np.array(places, dtype=np.int64))
    worst = tuple(_loss(entries, place, trades[place], sightings) for place in places)
    charted = sum(spot is not None for spot in entries.spots)
    return LossReport(
        history=entries.history,
        total=_tally(entries),
        sides=_by_side(entries),
        hours=_by_hour(entries),
        excursions=_typical_excursions(trades),
        worst=worst,
        telling=_most_telling(worst, patterns),
        patterns=patterns,
        unmeasured=unmeasured,
        overruns=find_overruns(trades, entries.stops),
        charted=charted,
        zone=entries.zone,
        notes=(*entries.history.notes, *_coverage_notes(entries, charted)),
    )


def nothing_closed(history: TradeHistory) -> LossReport:
    return LossReport(
        history=history,
        total=Tally(0, 0, 0, 0.0, 0.0),
        sides={},
        hours={},
        excursions=None,
        worst=(),
        telling=(),
        patterns=(),
        unmeasured=(),
        overruns=Overruns(0, ()),
        charted=0,
        zone="",
        notes=history.notes,
    )


def _with_excursions(trade: RoundTrip, spot: Spot | None) -> RoundTrip:
    adverse, favourable = excursions_of(trade, spot)
    return replace(trade, adverse=adverse, favourable=favourable)


def _loss(entries: Entries, place: int, trade: RoundTrip, sightings: Sequence[Sighting]) -> Loss:
    spot = entries.spots[place]
    return Loss(
        trade=trade,
        stop=entries.stops[place],
        context=context_of(spot, entries.stop_atrs[place]),
        patterns=tuple(s.id for s in sightings if s.flags[place] == 1),
        window=window_of(spot) if spot else None,
    )


def _most_telling(worst: Sequence[Loss], patterns: Sequence[PatternResult]) -> tuple[int, ...]:
    """The largest losses that show a leak, then the largest of any kind."""
    leaks = {pattern.id for pattern in patterns if pattern.is_leak}
    charted = [place for place, loss in enumerate(worst) if loss.window]
    charted.sort(key=lambda place: leaks.isdisjoint(worst[place].patterns))
    return tuple(charted[:_TELLING])


def _coverage_notes(entries: Entries, charted: int) -> list[Message]:
    if not charted:
        return []
    warm = int(np.isfinite(entries.reading(lambda readings: readings.trend)).sum())
    counts = {"uncharted": len(entries.trades) - charted, "warming_up": charted - warm}
    notes = [message(f"losses.notes.{key}", count=count) for key, count in counts.items() if count]
    if any(placed.on_close for placed in entries.placements):
        notes.append(message("losses.notes.on_close"))
    return notes


def _tally(entries: Entries, among: Flags | slice = slice(None)) -> Tally:
    pnl, outcome = entries.pnl[among], entries.outcome[among]
    return Tally(
        trades=len(pnl),
        losers=int((outcome < 0).sum()),
        winners=int((outcome > 0).sum()),
        lost=abs(float(pnl[pnl < 0].sum())),
        won=float(pnl[pnl > 0].sum()),
    )


def _by_side(entries: Entries) -> dict[str, Tally]:
    sides = {"long": entries.side > 0, "short": entries.side < 0}
    return {name: _tally(entries, among) for name, among in sides.items() if among.any()}


def _by_hour(entries: Entries) -> dict[int, Tally]:
    if not entries.history.timed:
        return {}
    hours = entries.clocks % DAY // HOUR
    return {hour: _tally(entries, hours == hour) for hour in np.unique(hours).tolist()}


def _typical_excursions(trades: Sequence[RoundTrip]) -> Excursions | None:
    """It takes half of the losers, or of the winners, to speak for them."""
    losers = [trade for trade in trades if trade.outcome < 0]
    best = [trade.favourable for trade in losers if trade.favourable is not None]
    worst = [trade.adverse for trade in losers if trade.adverse is not None]
    survived = [t.adverse for t in trades if t.outcome > 0 and t.adverse is not None]
    if not losers or 2 * min(len(best), len(worst)) < len(losers):
        return None
    is_typical = survived and 2 * len(survived) >= sum(trade.outcome > 0 for trade in trades)
    return Excursions(median(best), median(worst), median(survived) if is_typical else None)
