"""What each open contract can lose, or obliges its holder to do. No option price is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal

from fomo_kernel.analytics.pairing import cheapest_pairs
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.model.book import Book, Cycle, Holding, Lapse
from fomo_kernel.model.contracts import CASH_SETTLED, Contract, Right
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.performance import Obligation, OpenContract
from fomo_kernel.model.split_ratios import SAME_SPLIT_DAYS

_SHARES = "the shares"
_OF_LATE, _TIME_AND_AGAIN = timedelta(days=90), 4


def open_contracts(book: Book, revived: Iterable[Lapse] = ()) -> list[OpenContract]:
    """A contract that is only partly hedged or covered has a line for each part.

    Those that are `revived` count as if they had not yet expired.
    """
    terms = book.contracts.terms
    alike: dict[tuple[str, Right | None], list[Holding]] = defaultdict(list)
    for symbol, holding in _with_revived(book.contracts.holdings, revived).items():
        alike[terms[symbol].underlying, terms[symbol].right].append(holding)
    lines: list[OpenContract] = []
    for (underlying, right), holdings in alike.items():
        if right is None:
            lines += (_future(holding, terms[holding.symbol]) for holding in holdings)
        else:
            held = book.holdings.get(underlying) if right is Right.CALL else None
            sold = (terms[each.symbol] for each in holdings if each.shares < 0)
            size = max((shares_owed(own, book.as_of, book) for own in sold), default=1.0)
            covers = round(max(0.0, float(held.shares)) / size, 6) if held else 0
            lines += _options(holdings, terms, Decimal(int(covers)))
    return lines


def shares_owed(terms: Contract, day: date, book: Book) -> float:
    """For one contract on that day, counted in today's shares.

    A reverse split leaves an option with its strike and fewer shares, and pays a fraction in cash.
    """
    size = float(terms.multiplier)
    splits = book.splits.get(terms.underlying, ()) if terms.adjusted else ()
    reverse = [(when, r) for when, r in splits if r < 1 and (when - day).days <= SAME_SPLIT_DAYS]
    if reverse:
        day, ratio = reverse[-1]
        size = int(round(size * ratio, 6)) or size * ratio
    return size * book.split_since(terms.underlying, day)


@worked_out_once
def likely_unseen_covers(book: Book) -> tuple[str, ...]:
    """Underlyings on which lone calls were sold time and again of late, with no shares on record.

    Few people do that without holding the shares, or a longer call.
    """
    start = book.as_of - _OF_LATE
    if not book.contracts.steps or book.holdings_day >= start:
        return ()
    recent = [campaign for campaign in book.campaigns if (campaign.closed or date.max) >= start]
    explained = {
        c.symbol for c in recent if any(_is_call(leg) and not leg.short for leg in c.cycles)
    }
    counts = Counter(
        campaign.symbol
        for campaign in recent
        if all(_is_call(leg) and leg.short for leg in campaign.cycles)
        for _ in campaign.cycles
    )
    explained |= book.currencies.keys() | CASH_SETTLED
    return tuple(s for s, n in counts.most_common() if n >= _TIME_AND_AGAIN and s not in explained)


def _is_call(cycle: Cycle) -> bool:
    return cycle.contract is not None and cycle.contract.right is Right.CALL


def amounts_at_stake(contracts: Sequence[OpenContract]) -> list[float]:
    """What each counts for among the holdings, in its own currency.

    A covered call adds nothing to its shares. Only one side of an iron condor can lose.
    """
    spreads: dict[tuple[str, date | None], list[OpenContract]] = defaultdict(list)
    for each in filter(_is_wing, contracts):
        spreads[each.terms.underlying, each.terms.expiry].append(each)
    parts = {key: _part_at_stake(own) for key, own in spreads.items()}

    def part(contract: OpenContract) -> float:
        if _is_wing(contract):
            return parts[contract.terms.underlying, contract.terms.expiry]
        return 0.0 if contract.obligation is Obligation.COVERED else 1.0

    return [float(each.amount) * part(each) for each in contracts]


def _is_wing(contract: OpenContract) -> bool:
    """A spread that can lose more than was paid for it."""
    return contract.obligation is Obligation.SPREAD and contract.cost < contract.amount


def _part_at_stake(spreads: Sequence[OpenContract]) -> float:
    puts, calls = ([s for s in spreads if s.terms.right is r] for r in (Right.PUT, Right.CALL))
    whole = sum(spread.amount for spread in spreads)
    if not (puts and calls and whole):
        return 1.0
    if max(s.terms.strike or ZERO for s in puts) > min(s.terms.strike or ZERO for s in calls):
        return 1.0
    widest = max(sum(s.amount - s.cost for s in side) for side in (puts, calls))
    return max(0.0, float((widest + sum(spread.cost for spread in spreads)) / whole))


def _with_revived(held: Mapping[str, Holding], lapses: Iterable[Lapse]) -> dict[str, Holding]:
    holdings = dict(held)
    for lapse in lapses:
        symbol, count, cost = lapse.ending.symbol, lapse.count, lapse.cost
        if elsewhere := holdings.pop(symbol, None):
            count, cost = count + elsewhere.shares, cost + elsewhere.cost
        if count:
            holdings[symbol] = Holding(symbol, lapse.ending.currency, count, count, cost)
    return holdings


def _future(holding: Holding, terms: Contract) -> OpenContract:
    return _line(holding, terms, abs(holding.shares), Obligation.NOTIONAL, abs(holding.cost))


def _options(
    holdings: Sequence[Holding], terms: Mapping[str, Contract], covers: Decimal
) -> Iterator[OpenContract]:
    """Options of one kind on one underlying. The shares held are `covers` for so many calls.

    They are paired so that the least is at stake, since that is what can really be lost.
    """
    held = {holding.symbol: holding for holding in holdings}
    left = {symbol: abs(holding.shares) for symbol, holding in held.items()}
    sold = {symbol: terms[symbol] for symbol in held if held[symbol].shares < 0}
    bought = {symbol: terms[symbol] for symbol in held if symbol not in sold}
    left[_SHARES] = covers
    costs = {(symbol, _SHARES): _pairing_cost(own, None) for symbol, own in sold.items()}
    for symbol, own in sold.items():
        hedges = ((_pairing_cost(own, h), name) for name, h in bought.items() if _hedges(h, own))
        costs |= {(symbol, name): cost for cost, name in hedges}
    for (symbol, hedge), count in cheapest_pairs(costs, left).items():
        left[symbol] -= count
        left[hedge] -= count
        if hedge == _SHARES:
            amount = count * sold[symbol].at_strike
            yield _line(held[symbol], sold[symbol], count, Obligation.COVERED, amount)
        else:
            yield _spread(held[symbol], held[hedge], count, terms)
    for holding in holdings:
        own, count = terms[holding.symbol], left[holding.symbol]
        if count and holding.shares > 0:
            yield _line(holding, own, count, Obligation.PREMIUM, _cost(holding, count))
        elif count:
            must = Obligation.MUST_BUY if own.right is Right.PUT else Obligation.MUST_SELL
            yield _line(holding, own, count, must, count * own.at_strike)


def _pairing_cost(sold: Contract, hedge: Contract | None) -> int:
    """The width, with the deepest strikes served first. In a tie shares, then the nearest hedge."""
    depth = (sold.strike or ZERO) * (1 if sold.right is Right.PUT else -1)
    width, days, apart = ZERO, 0, ZERO
    if hedge:
        width, apart = _width(sold, hedge), abs((hedge.strike or ZERO) - (sold.strike or ZERO))
        days = 1 + ((hedge.expiry or date.min) - (sold.expiry or date.min)).days
    return round(100 * (width - depth)) * 10**24 + days * 10**16 + round(apart**2)


def _width(sold: Contract, hedge: Contract) -> Decimal:
    above = (hedge.strike or ZERO) - (sold.strike or ZERO)
    return max(ZERO, above if sold.right is Right.CALL else -above)


def _hedges(bought: Contract, sold: Contract) -> bool:
    """A bought option limits a sold one's loss only if it lasts as long and delivers the same."""
    lasts = (bought.expiry or date.min) >= (sold.expiry or date.max)
    return lasts and (bought.multiplier, bought.adjusted) == (sold.multiplier, sold.adjusted)


def _spread(
    sold: Holding, bought: Holding, count: Decimal, terms: Mapping[str, Contract]
) -> OpenContract:
    own, hedge = terms[sold.symbol], terms[bought.symbol]
    cost = _cost(sold, count) + _cost(bought, count)
    most = max(ZERO, _width(own, hedge) * own.multiplier * count + cost)
    return OpenContract(
        sold.symbol, own, sold.currency, -count, cost, Obligation.SPREAD, most, bought.symbol
    )


def _line(
    holding: Holding, terms: Contract, count: Decimal, obligation: Obligation, amount: Decimal
) -> OpenContract:
    quantity, cost = count.copy_sign(holding.shares), _cost(holding, count)
    return OpenContract(holding.symbol, terms, holding.currency, quantity, cost, obligation, amount)


def _cost(holding: Holding, count: Decimal) -> Decimal:
    return holding.cost * count / abs(holding.shares)
