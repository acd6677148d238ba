"""What the book leaves out, so that nobody takes a partial result for the whole."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from fomo_kernel.model.book import Book
from fomo_kernel.model.events import OtherAsset, OtherTrade
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.money import Money


def book_notes(book: Book) -> Iterator[Message]:
    if book.other_trades:
        by_asset: dict[OtherAsset, list[OtherTrade]] = defaultdict(list)
        for trade in book.other_trades:
            by_asset[trade.asset].append(trade)
        yield message("book.other_trades", kinds=tuple(map(_one_kind, by_asset.values())))
    sold = dict.fromkeys(sale.trade.symbol for sale in book.unknown_sales)
    if unseen := [
        symbol for symbol in book.unseen if symbol in book.holdings or symbol not in sold
    ]:
        yield message("book.unseen", symbols=some_of(unseen))
    if sold:
        count = len({id(sale.trade) for sale in book.unknown_sales})
        yield message("book.unknown_sales", count=count, symbols=some_of(list(sold)))
    if uncosted := [h.symbol for h in book.holdings.values() if h.costed_shares != h.shares]:
        yield message("book.uncosted", symbols=some_of(uncosted))
    yield from book.notes


def _one_kind(trades: Sequence[OtherTrade]) -> Message:
    counted = message(f"book.assets.{trades[0].asset}", count=len(trades))
    net: dict[str, Decimal] = defaultdict(Decimal)
    for trade in trades:
        if trade.cash is not None:
            net[trade.currency] += trade.cash
    if not net or trades[0].asset is OtherAsset.CURRENCY:
        return counted
    cash = tuple(Money(amount, currency) for currency, amount in net.items())
    return message("book.other_kind", trades=counted, cash=cash)
