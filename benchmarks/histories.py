"""Invented trade histories of any size, with the prices that they were traded at."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import numpy as np

LAST_DAY = date(2025, 12, 31)


@dataclass(frozen=True)
class Size:
    fills: int
    symbols: int
    years: int
    sells: float = 0.45  # the chance that a trade in something held is a sale

    def __str__(self) -> str:
        symbols = f"{self.symbols:,} symbols" if self.symbols > 1 else "1 symbol"
        return f"{self.fills:,} fills, {symbols}, {self.years} y"


def write_history(folder: Path, size: Size) -> None:
    """trades.csv and prices.csv. The same size gives the same files."""
    rng = np.random.default_rng(size.fills + size.symbols)
    calendar = (LAST_DAY - timedelta(back) for back in range(size.years * 365, -1, -1))
    days = [str(day) for day in calendar if day.weekday() < 5]
    symbols = ["SPY", *(_symbol(number) for number in range(size.symbols))]
    own = rng.normal(0, 0.015, (len(days), len(symbols))) * (np.arange(len(symbols)) > 0)
    closes = (100 * np.exp((rng.normal(0.0003, 0.01, (len(days), 1)) + own).cumsum(0))).round(2)
    with (folder / "prices.csv").open("w") as file:
        file.write("Date,Symbol,Open,High,Low,Close\n")
        for day, row in zip(days, closes.tolist(), strict=True):
            file.writelines(
                f"{day},{symbol},{close},{close * 1.01:.2f},{close * 0.99:.2f},{close}\n"
                for symbol, close in zip(symbols, row, strict=True)
            )
    held = [0] * len(symbols)
    with (folder / "trades.csv").open("w") as file:
        file.write("Symbol,Action,Quantity,Price,TradeDate\n")
        for at in np.sort(rng.integers(len(days), size=size.fills)).tolist():
            column = int(rng.integers(1, len(symbols)))
            price = closes[at, column]
            if held[column] and rng.random() < size.sells:
                shares = -max(1, round(held[column] * rng.choice([0.3, 1.0, 1.0])))
            else:
                shares = max(1, round(3000 * rng.lognormal(0, 0.6) / price))
            held[column] += shares
            action = "BUY" if shares > 0 else "SELL"
            file.write(f"{symbols[column]},{action},{abs(shares)},{price},{days[at]}\n")


def _symbol(number: int) -> str:
    return "QZ" + "".join(chr(65 + number // 26**place % 26) for place in (2, 1, 0))
