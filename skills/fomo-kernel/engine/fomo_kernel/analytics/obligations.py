"""What each open contract can lose, or obliges its holder to do. No option price is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal

from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.model.book import Book, Cycle, Holding, Lapse
from fomo_kernel.model.contracts import Contract, Right
from fomo_kernel.model.money import ZERO
from fomo_kernel.model.performance import Obligation, OpenContract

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
            shares = book.holdings[underlying].shares if underlying in book.holdings else ZERO
            lines += _options(holdings, terms, shares if right is Right.CALL else ZERO)
    return lines


@worked_out_once
def likely_unseen_covers(book: Book) -> tuple[str, ...]:
    """Underlyings on which lone calls were sold time and again of late, with no shares on record.

    Few people do that without holding the shares.
    """
    counts = Counter(
        campaign.symbol
        for campaign in (book.campaigns if book.contracts.steps else ())
        if (campaign.closed or book.as_of) >= book.as_of - _OF_LATE
        if campaign.symbol not in book.currencies and all(map(_is_sold_call, campaign.cycles))
        for _ in campaign.cycles
    )
    return tuple(symbol for symbol, count in counts.most_common() if count >= _TIME_AND_AGAIN)


def _is_sold_call(cycle: Cycle) -> bool:
    return cycle.short and cycle.contract is not None and cycle.contract.right is Right.CALL


def amounts_at_stake(contracts: Sequence[OpenContract]) -> list[float]:
    """What each counts for among the holdings, in its own currency.

    A covered call adds nothing to its shares. Only one side of an iron condor can lose.
    """
    spreads: dict[tuple[str, date | None], list[OpenContract]] = defaultdict(list)
    for each in filter(_is_credit_spread, contracts):
        spreads[each.terms.underlying, each.terms.expiry].append(each)
    parts = {key: _part_at_stake(own) for key, own in spreads.items()}

    def part(contract: OpenContract) -> float:
        if _is_credit_spread(contract):
            return parts[contract.terms.underlying, contract.terms.expiry]
        return 0.0 if contract.obligation is Obligation.COVERED else 1.0

    return [float(each.amount) * part(each) for each in contracts]


def _is_credit_spread(contract: OpenContract) -> bool:
    return contract.obligation is Obligation.SPREAD and contract.cost < 0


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
    holdings: Sequence[Holding], terms: Mapping[str, Contract], shares: Decimal
) -> Iterator[OpenContract]:
    """Options of one kind on one underlying. `shares` are those that could cover a call."""
    left = {holding.symbol: abs(holding.shares) for holding in holdings}
    bought = [holding for holding in holdings if holding.shares > 0]
    all_sold = [holding for holding in holdings if holding.shares < 0]

    def need(sold: Holding) -> tuple[bool, Decimal]:
        own = terms[sold.symbol]
        return any(_hedges(terms[hedge.symbol], own) for hedge in bought), own.strike or ZERO

    for sold in sorted(all_sold, key=need):
        own = terms[sold.symbol]
        if covered := min(left[sold.symbol], max(ZERO, shares) // own.multiplier):
            yield _line(sold, own, covered, Obligation.COVERED, covered * _size(own))
            left[sold.symbol] -= covered
            shares -= covered * own.multiplier

    # The last to expire choose first, since fewest of the bought ones outlast them.
    for expiry in sorted(
        {terms[sold.symbol].expiry or date.max for sold in all_sold}, reverse=True
    ):
        alike = [sold for sold in all_sold if (terms[sold.symbol].expiry or date.max) == expiry]
        yield from _spreads(alike, bought, left, terms)
    for holding in holdings:
        own, count = terms[holding.symbol], left[holding.symbol]
        if count and holding.shares > 0:
            yield _line(holding, own, count, Obligation.PREMIUM, _cost(holding, count))
        elif count:
            must = Obligation.MUST_BUY if own.right is Right.PUT else Obligation.MUST_SELL
            yield _line(holding, own, count, must, count * _size(own))


def _spreads(
    all_sold: Sequence[Holding],
    bought: Sequence[Holding],
    left: dict[str, Decimal],
    terms: Mapping[str, Contract],
) -> Iterator[OpenContract]:
    """Of sold options of one expiry. It takes what it pairs out of `left`.

    The nearest hedges are chosen, and then paired in the order of their strikes, since crossed
    spreads would add up to more than can be lost.
    """

    def strike(holding: Holding) -> Decimal:
        own = terms[holding.symbol]
        return (own.strike or ZERO) * (1 if own.right is Right.CALL else -1)

    def nearness(pair: tuple[Holding, Holding]) -> tuple[date | None, Decimal, Decimal]:
        sold, hedge = pair
        return terms[hedge.symbol].expiry, abs(strike(sold) - strike(hedge)), strike(sold)

    pairs = [(s, b) for s in all_sold for b in bought if _hedges(terms[b.symbol], terms[s.symbol])]
    before = dict(left)
    _paired(sorted(pairs, key=nearness), left)
    chosen = {symbol: count - left[symbol] for symbol, count in before.items()}
    by_strike = sorted(pairs, key=lambda pair: (strike(pair[0]), strike(pair[1])))
    return (_spread(*each, terms) for each in _paired(by_strike, chosen))


def _paired(
    pairs: Iterable[tuple[Holding, Holding]], left: dict[str, Decimal]
) -> list[tuple[Holding, Holding, Decimal]]:
    """As many of each in turn as are left."""
    paired = []
    for sold, hedge in pairs:
        if count := min(left[sold.symbol], left[hedge.symbol]):
            paired.append((sold, hedge, count))
            left[sold.symbol] -= count
            left[hedge.symbol] -= count
    return paired


def _size(option: Contract) -> Decimal:
    return (option.strike or ZERO) * option.multiplier


def _hedges(bought: Contract, sold: Contract) -> bool:
    """A bought option limits a sold one's loss only if it lasts as long and delivers the same."""
    lasts = (bought.expiry or date.min) >= (sold.expiry or date.max)
    return lasts and (bought.multiplier, bought.adjusted) == (sold.multiplier, sold.adjusted)


def _spread(
    sold: Holding, bought: Holding, count: Decimal, terms: Mapping[str, Contract]
) -> OpenContract:
    own, hedge = terms[sold.symbol], terms[bought.symbol]
    above = (hedge.strike or ZERO) - (own.strike or ZERO)
    width = max(ZERO, above if own.right is Right.CALL else -above)
    cost = _cost(sold, count) + _cost(bought, count)
    most = max(ZERO, width * own.multiplier * count + cost)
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
