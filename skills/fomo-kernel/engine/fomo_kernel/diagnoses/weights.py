"""Whether today's weights can be trusted, and what they rest on."""

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.model.message import Message, message, some_of
from fomo_kernel.model.performance import Position
from fomo_kernel.rules.unseen import is_partial

# Roughly 500 US dollars. How so little is spread is not worth anyone's week.
_POCKET_MONEY = {
    "CNY": 3_500,
    "DKK": 3_500,
    "HKD": 4_000,
    "INR": 40_000,
    "JPY": 75_000,
    "KRW": 700_000,
    "NOK": 5_000,
    "SEK": 5_000,
    "TWD": 15_000,
}
_POCKET_MONEY_ELSEWHERE = 500


def why_untrusted(portfolio: Portfolio) -> Message | None:
    """None if the weights can be judged."""
    positions = portfolio.positions
    if is_partial(portfolio):
        return message("findings.weights.partial", symbols=some_of(portfolio.book.unseen, 2))
    if not positions:
        return message("findings.weights.nothing_held")
    if unvalued := [position.symbol for position in positions if position.weight is None]:
        return message("findings.weights.unvalued", symbols=some_of(unvalued, 2))
    if portfolio.value < _POCKET_MONEY.get(portfolio.market.currency, _POCKET_MONEY_ELSEWHERE):
        return message("findings.weights.small")
    return None


def weight_of(position: Position) -> float:
    return position.weight or 0.0


def single_bets(portfolio: Portfolio) -> list[Position]:
    """The positions that count as concentration, largest first."""
    return [position for position in portfolio.positions if not position.instrument.exempt]


def whole(portfolio: Portfolio) -> Message:
    """What a weight is a share of."""
    key = "with_cash" if portfolio.cash else "shown" if portfolio.book.unseen else "holdings"
    name = message(f"findings.weights.{key}")
    priced = sum(weight_of(position) for position in portfolio.positions if position.priced)
    unpriced = sum(map(weight_of, portfolio.positions)) - priced
    return message("findings.weights.at_last_prices", whole=name) if unpriced > priced / 9 else name
