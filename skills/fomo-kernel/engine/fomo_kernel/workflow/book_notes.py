"""What the book leaves out, so that nobody takes a partial result for the whole."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.model.book import Book, Lapse, Recount
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.events import Ending, OtherAsset, OtherTrade, Trade
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.money import Money
from fomo_kernel.model.source import NO_SOURCE

_TELLING_PART = Decimal("0.25")
LONG_SILENCE = timedelta(days=92)  # longer than the wait for a quarterly dividend


def book_notes(portfolio: Portfolio) -> Iterator[Message]:
    """A suspected split has a note of its own, which says why cost and count are unknown."""
    book, split = portfolio.book, portfolio.market.uncounted
    yield from left_out(book)
    sold = _sold_at_unknown_cost(book)
    unsure = [symbol for symbol in book.unseen if symbol not in split]
    if unseen := [s for s in unsure if s in book.holdings or s not in sold]:
        yield message("book.unseen", symbols=some_of(unseen))
    # An unmarked short leaves a holding of just the size that was sold. One may well be chance.
    sizes = {symbol: (held.shares, held.costed_shares) for symbol, held in book.holdings.items()}
    bought_back = [symbol for symbol, count in sold.items() if sizes.get(symbol) == (count, count)]
    if len(bought_back) > 1:
        yield message("book.maybe_shorts", symbols=some_of(bought_back))
    held = [holding for holding in book.holdings.values() if holding.symbol not in split]
    uncosted = [h.symbol for h in held if h.costed_shares != h.shares]
    if shares := [symbol for symbol in uncosted if book.asset(symbol) is not Asset.CRYPTO]:
        yield message("book.uncosted", symbols=some_of(shares))
    if coins := [symbol for symbol in uncosted if book.asset(symbol) is Asset.CRYPTO]:
        yield message("book.uncosted_coins", symbols=some_of(coins))
    endings = (move.event for move in (book.movements if book.contracts.steps else ()))
    if worthless := [e.symbol for e in endings if isinstance(e, Ending) and e.source == NO_SOURCE]:
        yield message("contracts.worthless", count=len(worthless), symbols=some_of(worthless, 2))
    if book.converted:
        yield message("book.converted", symbols=_symbols_of(book.converted))
    yield from book.notes


def _symbols_of(fills: Sequence[Trade]) -> Message:
    return some_of(list(dict.fromkeys(fill.symbol for fill in fills)))


def _sold_at_unknown_cost(book: Book) -> dict[str, Decimal]:
    sold: dict[str, Decimal] = defaultdict(Decimal)
    for sale in book.unknown_sales:
        sold[sale.trade.symbol] += sale.quantity
    return sold


@worked_out_once
def left_out(book: Book) -> tuple[Message, ...]:
    """What the total does not count, or may count wrongly. The card names it beside the total."""
    return tuple(_gaps_in_the_total(book))


def _gaps_in_the_total(book: Book) -> Iterator[Message]:
    fills = book.doubted_fills
    misread = {fill.symbol for fill in fills if fill.doubted}
    copied = {fill.symbol for fill in fills if fill.copied}
    unsplit = {fill.symbol for fill in fills} - misread - copied
    for key, symbols in (("doubted", misread), ("unsplit", unsplit), ("copied", copied)):
        if symbols:
            named = some_of(sorted(symbols))
            yield message(f"import.proof.{key}", count=len(symbols), symbols=named)
    if book.other_trades:
        by_asset: dict[OtherAsset, list[OtherTrade]] = defaultdict(list)
        for trade in book.other_trades:
            by_asset[trade.asset].append(trade)
        yield message("book.other_trades", kinds=tuple(map(_one_kind, by_asset.values())))
    if book.unknown_sales:
        yield _unknown_sales(book)
    if book.unrated:
        yield message("book.unrated", symbols=_symbols_of(book.unrated))
    if book.vanished:
        yield message("book.vanished", symbols=some_of(book.vanished))
    if book.recounts:
        yield _recounted(book.recounts)
    if closes := book.contracts.unknown_closes:
        closed = list(dict.fromkeys(close.trade.symbol for close in closes))
        yield message("contracts.unknown_closes", count=len(closes), symbols=some_of(closed, 2))
    lapses = sorted(book.contracts.lapses, key=lambda lapse: -abs(lapse.cost))
    if unended := [lapse for lapse in lapses if not lapse.record_stops]:
        yield _lapsed(unended)
    if past_record := [lapse for lapse in lapses if lapse.record_stops]:
        yield _lapsed(past_record)


def old_record(book: Book) -> Iterator[Message]:
    """An old export is valued at today's prices, as if nothing had been traded since."""
    is_held = book.movements and (book.holdings or book.contracts.holdings)
    if is_held and book.as_of - (last := last_on_record(book)) > LONG_SILENCE:
        yield message("book.old_record", day=str(last))


def last_on_record(book: Book) -> date:
    listed = (m.event.day for m in reversed(book.movements) if m.event.source != NO_SOURCE)
    last = max([next(listed, date.min), book.last_transfer, *book.stated_ends.values()])
    return max(last, book.cash_day) if book.cash_day <= book.as_of else last


def weight_notes(portfolio: Portfolio) -> Iterator[Message]:
    """Why the weights that are shown do not add up to the whole."""
    if portfolio.in_expired and (portfolio.positions or portfolio.contracts):
        amount = Money.of(portfolio.in_expired, portfolio.market.currency)
        yield message("contracts.in_expired", amount=amount)


def _recounted(recounts: Sequence[Recount]) -> Message:
    firsts = {recount.opening.symbol: recount for recount in reversed(recounts)}
    differences = [
        message(
            "book.difference", symbol=s, booked=float(r.booked), stated=float(r.opening.quantity)
        )
        for s, r in reversed(firsts.items())
    ]
    day = str(recounts[0].opening.day)
    return message("book.recounted", day=day, symbols=some_of(differences, 2))


def _unknown_sales(book: Book) -> Message:
    sales = {id(sale.trade): sale.trade for sale in book.unknown_sales}.values()
    sold = list(dict.fromkeys(sale.symbol for sale in sales))
    in_part = any(sale.quantity < sale.trade.quantity for sale in book.unknown_sales)
    wording = "book.partly_unknown_sales" if in_part else "book.unknown_sales"
    line = message(wording, count=len(sales), symbols=some_of(sold))
    gaps = _gaps_to_stated_results(sales, book)
    count = sum(id(sale) in gaps for sale in sales)
    # A figure for the small ones alone would make the gap look small.
    stated = sum(sale.value for sale in sales if id(sale) in gaps)
    if not count or stated < _TELLING_PART * sum(sale.value for sale in sales):
        return line
    totals = sorted(_by_currency(gaps.values()), key=lambda total: total.currency)
    amounts = tuple(Money.of(float(total.amount), total.currency) for total in totals)
    key = "book.by_broker" if count == len(sales) else "book.some_by_broker"
    return message(key, line=line, count=count, amounts=amounts)


def _gaps_to_stated_results(unknown: Iterable[Trade], book: Book) -> dict[int, Money]:
    """By a sale's `id`: the broker's result, less the part that the total already has.

    Of all those holdings' sales, since the broker may have given the older shares to any of them.
    """
    holdings = {(sale.account, sale.symbol) for sale in unknown if sale.stated_result}
    if not holdings:
        return {}
    counted: dict[int, Decimal] = defaultdict(Decimal)
    for disposal in book.disposals:
        counted[id(disposal.closing)] += disposal.realized
    gaps = {}
    for sale in book.trades:
        if (result := sale.stated_result) and (sale.account, sale.symbol) in holdings:
            part = counted[id(sale)]
            if part and result.currency != sale.currency:
                if not sale.rate or sale.rate.currency != result.currency:
                    continue
                part *= sale.rate.amount
            gaps[id(sale)] = Money(result.amount - part, result.currency)
    return gaps


def _lapsed(lapses: Sequence[Lapse]) -> Message:
    symbols = list(dict.fromkeys(lapse.ending.symbol for lapse in lapses))
    count, named = len(symbols), some_of(symbols, 2)
    if stops := [lapse.record_stops for lapse in lapses if lapse.record_stops]:
        line = message("contracts.past_record", count=count, symbols=named, day=str(max(stops)))
    else:
        line = message("contracts.lapsed", count=count, symbols=named)
    options = (lapse for lapse in lapses if lapse.ending.asset is Asset.OPTION)
    amounts = _by_currency(Money(-lapse.cost, lapse.ending.currency) for lapse in options)
    return message("contracts.if_worthless", line=line, amounts=amounts) if amounts else line


def _one_kind(trades: Sequence[OtherTrade]) -> Message:
    counted = message(f"book.assets.{trades[0].asset}", count=len(trades))
    cash = _by_currency(Money(t.cash, t.currency) for t in trades if t.cash is not None)
    if not cash or trades[0].asset is OtherAsset.CURRENCY:
        return counted
    return message("book.other_kind", trades=counted, cash=cash)


def _by_currency(amounts: Iterable[Money]) -> tuple[Money, ...]:
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for money in amounts:
        totals[money.currency] += money.amount
    return tuple(Money(amount, currency) for currency, amount in totals.items())
