"""Trades written as TradingView's list of trades, in each of its four layouts."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from benchmarks.losses.market import Market, written
from benchmarks.losses.strategies import Deal

_HEADERS = {
    1: "Trade #,Type,Signal,Date/Time,Price USD,Contracts,Profit USD,Profit %,Cum. Profit USD,"
    "Cum. Profit %,Run-up USD,Run-up %,Drawdown USD,Drawdown %",
    2: "Trade #,Type,Date/Time,Signal,Price USD,Position size (qty),Position size (value),"
    "Net P&L USD,Net P&L %,Run-up USD,Run-up %,Drawdown USD,Drawdown %,"
    "Cumulative P&L USD,Cumulative P&L %",
    3: "Trade #,Type,Date and time,Signal,Price USD,Size (qty),Size (value),Net P&L USD,Net P&L %,"
    "Favorable excursion USD,Favorable excursion %,Adverse excursion USD,Adverse excursion %,"
    "Cumulative P&L USD,Cumulative P&L %",
}
_HEADERS[4] = _HEADERS[3].replace("Trade #", "Trade number").replace("P&L", "PnL")
_CAPITAL = 100_000


def list_csv(
    market: Market, deals: Sequence[Deal], layout: int = 3, zone: str = "UTC", form: str = "clock"
) -> str:
    """A deal whose signal is "Open" is listed as that layout lists an open trade."""
    rows_of = np.array([(deal.entry, deal.exit) for deal in deals]).ravel()
    times = written(market.times[rows_of], form, zone)
    rows, running = list[list[object]](), 0.0
    for number, deal in enumerate(deals, 1):
        running += deal.pnl
        side, figures = (
            "long" if deal.side > 0 else "short",
            _figures(market, deal, running, layout),
        )
        entered, left = times[2 * number - 2 : 2 * number]
        entry = [number, f"Entry {side}", entered, side.title(), deal.entry_price, *figures]
        leaving = [number, f"Exit {side}", left, deal.signal, deal.exit_price, *figures]
        if layout == 1:
            entry, leaving = _oldest(entry), _oldest(leaving)
            leaving = leaving[:3] + [""] * 11 if deal.signal == "Open" else leaving
        rows += [entry, leaving] if layout <= 2 else [leaving, entry]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows[::-1] if layout == 1 else rows)
    return f"{_HEADERS[layout]}\n{text.getvalue()}"


def _oldest(row: list[object]) -> list[object]:
    return [row[0], str(row[1]).title(), row[3], row[2], *row[4:]]


def _figures(market: Market, deal: Deal, running: float, layout: int) -> list[float]:
    held, value = slice(deal.entry, deal.exit), deal.entry_price * deal.quantity
    prices = [deal.entry_price, deal.exit_price, *market.low[held], *market.high[held]]
    moves = [deal.side * (price - deal.entry_price) * deal.quantity for price in prices]

    def pair(money: float, whole: float = value) -> list[float]:
        return [round(float(money), 2), round(float(100 * money / whole), 2)]

    result, total, best = pair(deal.pnl), pair(running, _CAPITAL), pair(max(moves))
    if layout == 1:
        return [deal.quantity, *result, *total, *best, *pair(-min(moves))]
    return [deal.quantity, round(value, 2), *result, *best, *pair(min(moves)), *total]
