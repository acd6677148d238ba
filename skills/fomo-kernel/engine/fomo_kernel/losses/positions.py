"""The book's closed positions as round trips, laid on their daily prices."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.tape import tape_of
from fomo_kernel.model.bars import DAY, EPOCH, NO_BAR, Bars, Placement
from fomo_kernel.model.book import Campaign, Cycle, Step
from fomo_kernel.model.market import Ints, PriceSeries
from fomo_kernel.model.message import message, some_of
from fomo_kernel.model.strategy import RoundTrip, Stamp, Stop, StopOrigin, TradeHistory
from fomo_kernel.model.thesis import Thesis


def closed_trades(portfolio: Portfolio, name: str, plans: Mapping[int, Thesis]) -> TradeHistory:
    """A trade is one position from its first fill until it is flat, with all its legs.

    `plans` are by cycle, and in the share units of the as-of date.
    """
    book, maker = portfolio.book, _RoundTrips(portfolio, plans)
    settled = [campaign for campaign in book.campaigns if campaign.is_settled]
    kept = [campaign for campaign in settled if campaign.currency in portfolio.grid.rate]
    timed = all(step.time is not None for campaign in kept for step in _ends(campaign))
    trips = (maker.of(campaign, number, timed) for number, campaign in enumerate(kept, 1))
    trades = sorted(trips, key=lambda trade: trade.entered.clock)
    left_out = sorted({campaign.currency for campaign in settled} - portfolio.grid.rate.keys())
    notes = [message("losses.notes.no_rate", currencies=some_of(left_out))] if left_out else []
    return TradeHistory(
        name=name,
        trades=tuple(trades),
        currency=portfolio.market.currency,
        net=sum(trade.pnl for trade in trades),
        still_open=sum(not campaign.closed for campaign in book.campaigns),
        timed=timed,
        notes=tuple(notes),
    )


def places_by_symbol(history: TradeHistory) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, trade in enumerate(history.trades):
        places[trade.symbol].append(place)
    return places


def place_on_days(history: TradeHistory, places: list[int], series: PriceSeries) -> Placement:
    trades, real = [history.trades[place] for place in places], series.real_bars
    prices = (values[real] for values in (series.open, series.high, series.low, series.close))
    opened, high, low, close = prices
    bars = Bars(trades[0].symbol, (series.days[real] - EPOCH) * DAY, opened, high, low, close, DAY)

    def rows(stamps: list[Stamp]) -> Ints:
        """A fill on a day without a bar belongs to the next, so that it sees the last close."""
        days = np.array([stamp.clock // DAY * DAY for stamp in stamps], dtype=np.int64)
        within = (days >= bars.times[0]) & (days <= bars.times[-1])
        return np.where(within, np.searchsorted(bars.times, days), NO_BAR)

    entries, exits = rows([t.entered for t in trades]), rows([t.exited for t in trades])
    return Placement(bars, np.array(places), entries, exits, np.zeros_like(entries))


def _ends(campaign: Campaign) -> tuple[Step, Step]:
    last_steps = (cycle.steps[-1] for cycle in campaign.cycles)
    return campaign.cycles[0].steps[0], max(last_steps, key=lambda step: (step.day, step.time or 0))


class _RoundTrips:
    def __init__(self, portfolio: Portfolio, plans: Mapping[int, Thesis]) -> None:
        self.portfolio, self.plans = portfolio, plans
        self.planned = tape_of(portfolio).plans.in_hindsight

    def of(self, campaign: Campaign, number: int, timed: bool) -> RoundTrip:
        """Of several legs a contract gives the prices, since a delivery's was not the market's."""
        main = campaign.lead([cycle for cycle in campaign.cycles if cycle.contract])
        first, last = _ends(campaign)
        entry, way_out = (self.portfolio.evidence(main.steps[end]) for end in (0, -1))
        steps = [step for cycle in campaign.cycles for step in cycle.steps]
        put_in = sum(step.amount for step in steps if step.grows)
        return RoundTrip(
            number=number,
            symbol=main.symbol,
            lead=campaign.lead().symbol,
            legs=len(campaign.cycles),
            long=not main.short,
            entered=Stamp.at(first.day, first.events[0].time if timed else ""),
            exited=Stamp.at(last.day, last.events[0].time if timed else ""),
            entry_price=entry.price,
            exit_price=way_out.price,
            pnl=sum(map(self._converted, campaign.cycles)),
            result=campaign.realized / put_in if put_in else 0.0,
            stop=None if main.contract else self._stop(main),
            chosen=first.is_decision and (bool(main.contract) or first.number not in self.planned),
            other_fills=sum(s.is_decision for s in steps if s is not first and s is not last),
            source=first.source,
        )

    def _converted(self, cycle: Cycle) -> float:
        closes = (step for step in cycle.steps if step.realized)
        return sum((step.realized * (self.portfolio.rate_at(step) or 0.0) for step in closes), 0.0)

    def _stop(self, cycle: Cycle) -> Stop | None:
        plan = self.plans.get(cycle.number)
        if plan is None or not plan.stop or plan.author != "user":
            return None
        return Stop(plan.stop, StopOrigin.PLAN)
