"""Print the calibration tables of docs/methods.md: `python -m benchmarks.calibration`."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from benchmarks.calibration import styles
from benchmarks.calibration.account import Account
from benchmarks.calibration.investors import AFTERMATH
from benchmarks.calibration.market import Market, make_market, read_market
from benchmarks.calibration.styles import Style
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.diagnose import diagnose
from fomo_kernel.diagnoses.habits import find_habits, good_habits
from fomo_kernel.diagnoses.verdict import settle
from fomo_kernel.model.finding import Claim, Level, Verdict
from fomo_kernel.model.rule import Recalled

PUBLISHED_SEED = 700_000  # thresholds are tuned on seeds below this one
ACCUSED, LEANS, PRAISED, NOTICED = "a habit", "a lean", "a good habit", "a habit or a lean"
EITHER = "a habit or a leak"
_MONTH, _REVIEWS, _WEEKLY_FILLS = 21, 36, 150
_ORDINARY_FILLS = 15, 60


class Run(NamedTuple):
    seeds: range
    prices: Market | None = None  # for the investors, in place of an invented market

    def account(self, style: Style, seed: int, fills: int) -> Account:
        market = self.prices if style.drift is None else None
        account = Account(market or _invented(seed, 0.08 if style.drift is None else style.drift))
        style.trade(account, Random(f"{style.name} {seed} {fills}"), fills)
        return account

    def reviewed(self, style: Style, seed: int, fills: int) -> Portfolio:
        """A month after the last trade."""
        account = self.account(style, seed, fills)
        last = int(account.market.days.searchsorted(account.events[-1].day.toordinal()))
        return account.portfolio(last + AFTERMATH)


@lru_cache(maxsize=4)
def _invented(seed: int, drift: float) -> Market:
    return make_market(np.random.default_rng(seed), drift)


def said_of(portfolio: Portfolio, planted: str = "") -> set[str]:
    """The habits found in one history, and the summaries that apply."""
    outcomes = find_habits(conduct := Conduct(portfolio))
    habits = {name for name, outcome in outcomes.items() if outcome.is_habit}
    leans = {name for name, outcome in outcomes.items() if outcome.lean}
    summaries = {
        ACCUSED: habits,
        LEANS: leans,
        PRAISED: good_habits(conduct, outcomes),
        NOTICED: planted in habits | leans,
    }
    return habits | {summary for summary, applies in summaries.items() if applies}


def measure(
    run: Run, group: Sequence[Style], sizes: Sequence[int]
) -> Counter[tuple[str, int, str]]:
    """How many traders it was said of, by style, fills and what was said."""
    return Counter(
        (style.name, fills, said)
        for seed in run.seeds
        for style in group
        for fills in sizes
        for said in said_of(run.reviewed(style, seed, fills), style.habit)
    )


def habit_tables(run: Run, group: Sequence[Style], sizes: Sequence[int]) -> str:
    tally = measure(run, group, sizes)

    def row(style: Style, *columns: str) -> list[str]:
        cells = ([_rate(tally[style.name, n, said], run) for n in sizes] for said in columns)
        return [style.name, *map(" / ".join, cells)]

    innocent = (row(style, ACCUSED, LEANS, PRAISED) for style in group if not style.habit)
    planted = (row(style, style.habit, NOTICED) for style in group if style.habit)
    return "\n\n".join(
        (
            f"{len(run.seeds)} traders a cell; % at {' / '.join(map(str, sizes))} fills.",
            _table(["Innocent", "Told of a habit", "Said to lean", "Praised for a lean"], innocent),
            _table(["Planted habit", "Found", "Found, or said to lean"], planted),
        )
    )


def told_in(verdict: Verdict) -> set[str]:
    """The claim of a card with no question answered, and the summaries that apply."""
    summaries = {
        ACCUSED: any(finding.level is Level.HABIT for finding in verdict.findings),
        LEANS: any(finding.leans for finding in verdict.findings),
    }
    told = {str(verdict.claim), *(summary for summary, applies in summaries.items() if applies)}
    return told | {EITHER} if told & {Claim.LEAK, ACCUSED} else told


def claims_table(run: Run) -> str:
    def told(style: Style, seed: int) -> set[str]:
        fills = Random(seed).randint(*_ORDINARY_FILLS)
        return told_in(settle(diagnose(run.reviewed(style, seed, fills)), ()))

    rows = []
    for style in styles.ORDINARY:
        tally = Counter(each for seed in run.seeds for each in told(style, seed))
        columns = Claim.LEAK, Claim.EPISODE, Claim.RISK, ACCUSED
        rows.append([style.name, *(_rate(tally[column], run) for column in columns)])
    table = _table(["Innocent", "Told of a leak", "An episode", "A risk", "A habit"], rows)
    return f"{len(run.seeds)} investors a row; %.\n\n{table}"


def monthly_reviews(account: Account) -> Iterator[Verdict]:
    """One history as it grows. Each review remembers the last focus, and the habits shown."""
    first = int(account.market.days.searchsorted(account.events[0].day.toordinal()))
    last, recalled = len(account.market.days) - 1, Recalled()
    for month in range(1, _REVIEWS + 1):
        portfolio = account.portfolio(min(last, first + _MONTH * month))
        verdict = settle(diagnose(replace(portfolio, recalled=recalled)), ())
        recalled = Recalled(
            focus=verdict.focus.id if verdict.focus else None,
            habits=recalled.habits
            | {f.id: f.sign for f in verdict.findings if f.level is Level.HABIT},
        )
        yield verdict


def reviews_table(run: Run) -> str:
    ever = Counter[str]()
    for seed in run.seeds:
        verdicts = monthly_reviews(run.account(styles.WATCHED, seed, _WEEKLY_FILLS))
        ever.update(set().union(*map(told_in, verdicts)))
    rates = (_rate(ever[column], run) for column in (ACCUSED, Claim.LEAK, EITHER, LEANS))
    headers = ["Innocent", "Ever told of a habit", "Of a leak", "Of either", "Ever said to lean"]
    table = _table(headers, [[styles.WATCHED.name, *rates]])
    return f"{len(run.seeds)} investors, {_REVIEWS} reviews each; %.\n\n{table}"


TABLES: dict[str, Callable[[Run], str]] = {
    "claims": claims_table,
    "reviews": reviews_table,
    "investors": lambda run: habit_tables(run, styles.INVESTORS, (30, 100)),
    "pickers": lambda run: habit_tables(run, styles.PICKERS, (100, 300)),
    "day-traders": lambda run: habit_tables(run, styles.DAY_TRADERS, (100, 300)),
    "options": lambda run: habit_tables(run, styles.OPTION_TRADERS, (100, 300)),
}


def _rate(count: int, run: Run) -> str:
    return f"{100 * count / len(run.seeds):.1f}"


def _table(headers: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=TABLES, help="these tables")
    parser.add_argument("--traders", type=int, default=400, help="in each cell")
    parser.add_argument("--seed", type=int, default=PUBLISHED_SEED, help="of the first trader")
    parser.add_argument(
        "--prices", type=Path, help="Date,Symbol,Open,Close of stocks, for the first three tables"
    )
    parser.add_argument("--index", default="VOO", help="the symbol of the index in that file")
    arguments = parser.parse_args()
    prices = arguments.prices and read_market(arguments.prices, arguments.index)
    run = Run(range(arguments.seed, arguments.seed + arguments.traders), prices)
    for name in arguments.only:
        print(f"### {name}\n\n{TABLES[name](run)}\n", flush=True)


if __name__ == "__main__":
    main()
