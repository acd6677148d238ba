"""A holdings file may give a ticker for what the exports know only by its ISIN or its name."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from fomo_kernel.ledger.accounts import is_named, surely_differ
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
    fills = [fill for fill in events_of(Trade, known) if not fill.contract]
    return [
        replace(each, events=tuple(_as_traded(s, fills) for s in events_of(Snapshot, each.events)))
        if _is_holdings_file(each)
        else each
        for each in statements
    ]


def _is_holdings_file(statement: Statement) -> bool:
    return statement.broker == "snapshot"


def _as_traded(snapshot: Snapshot, fills: Sequence[Trade]) -> Snapshot:
    """A file that names its account speaks only of that one's holdings."""
    label = snapshot.account
    accounts = {
        account
        for account in {fill.account for fill in fills}
        if not is_named(label) or (is_named(account) and not surely_differ(account, label))
    }
    symbols = _by_other_names(fill for fill in fills if fill.account in accounts)
    taken = {holding.symbol for holding in snapshot.holdings}

    def renamed(holding: SnapshotHolding) -> SnapshotHolding:
        names = holding.symbol, ticker_of(holding.symbol), folded(holding.name)
        found = (symbols.get((name, holding.currency)) for name in names)
        symbol = next(filter(None, found), holding.symbol)
        if symbol in taken:
            return holding
        taken.add(symbol)
        return replace(holding, symbol=symbol)

    return replace(snapshot, holdings=tuple(map(renamed, snapshot.holdings)))


def _by_other_names(fills: Iterable[Trade]) -> dict[tuple[str | None, str], str]:
    """By a name and a currency. A symbol that is traded itself stands for no other."""
    isins = {(fill.symbol, fill.currency): fill.isin for fill in fills}
    symbols: dict[tuple[str | None, str], str] = {}
    for (symbol, currency), isin in isins.items():
        if other := isin if is_yahoo_ticker(symbol) else ticker_of(symbol) or folded(symbol):
            symbols[other, currency] = symbol
    return symbols | {(symbol, currency): symbol for symbol, currency in isins}
