"""A holdings file may give a ticker for what the exports know only by its ISIN or its name."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from fomo_kernel.market.instruments.identify import ticker_of
from fomo_kernel.model.events import Event, Snapshot, SnapshotHolding, Trade, events_of
from fomo_kernel.model.exchanges import is_yahoo_ticker
from fomo_kernel.model.statement import Statement
from fomo_kernel.tables.cells import folded


def under_traded_symbols(
    statements: Sequence[Statement], remembered: Sequence[Event]
) -> Sequence[Statement]:
    if not any(_is_holdings_file(statement) for statement in statements):
        return statements
    known = (*remembered, *(event for statement in statements for event in statement.events))
    symbols = _by_other_names(events_of(Trade, known))

    def as_traded(holding: SnapshotHolding, listed: set[str]) -> SnapshotHolding:
        names = holding.symbol, ticker_of(holding.symbol), folded(holding.name)
        symbol = next((symbols[name] for name in names if name in symbols), holding.symbol)
        return holding if symbol in listed else replace(holding, symbol=symbol)

    def renamed(snapshot: Snapshot) -> Snapshot:
        listed = {holding.symbol for holding in snapshot.holdings}
        holdings = tuple(as_traded(holding, listed) for holding in snapshot.holdings)
        is_clear = len({holding.symbol for holding in holdings}) == len(holdings)
        return replace(snapshot, holdings=holdings) if is_clear else snapshot

    return [
        replace(each, events=tuple(map(renamed, events_of(Snapshot, each.events))))
        if _is_holdings_file(each)
        else each
        for each in statements
    ]


def _is_holdings_file(statement: Statement) -> bool:
    return statement.broker == "snapshot"


def _by_other_names(fills: Iterable[Trade]) -> dict[str | None, str]:
    """A symbol that is traded itself stands for no other."""
    isins = {fill.symbol: fill.isin for fill in fills if not fill.contract}
    symbols: dict[str | None, str] = {}
    for symbol, isin in isins.items():
        if is_yahoo_ticker(symbol):
            symbols |= {isin: symbol} if isin else {}
        else:
            symbols[ticker_of(symbol) or folded(symbol)] = symbol
    return symbols | {symbol: symbol for symbol in isins}
