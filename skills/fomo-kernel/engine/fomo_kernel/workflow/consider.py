"""Before a trade: what it would change. It states consequences and gives no advice."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.analytics.intended import Shift, contract_shift, newly_uncovered, weight_shift
from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.book.contracts import split_off
from fomo_kernel.book.fold import fold_shares
from fomo_kernel.diagnoses.conduct import Conduct
from fomo_kernel.diagnoses.findings.averaging_down import ROUNDING
from fomo_kernel.importers.securities.symbols import yahoo_symbol
from fomo_kernel.market.options import OnProgress
from fomo_kernel.model.book import Step
from fomo_kernel.model.contracts import Asset
from fomo_kernel.model.currencies import seems_in_hundredths
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.events import Side, Snapshot, Trade, events_of
from fomo_kernel.model.message import Message, message
from fomo_kernel.model.money import Money
from fomo_kernel.model.rule import Order
from fomo_kernel.model.thesis import Thesis
from fomo_kernel.rules.catalogue import CAPS, OF_PACE, describe
from fomo_kernel.rules.sizes import is_partial
from fomo_kernel.rules.track_record import track_record
from fomo_kernel.rules.vet import is_only_about_shares, vet
from fomo_kernel.workflow.book_notes import old_record, weight_notes
from fomo_kernel.workflow.intended_contract import as_fill, at_stake, record_with
from fomo_kernel.workflow.lookup import symbols_called
from fomo_kernel.workflow.memory import Memory, recall_some
from fomo_kernel.workflow.names import known_names
from fomo_kernel.workflow.portfolio import load_portfolio
from fomo_kernel.workflow.review.next_rule import watched_commitments
from fomo_kernel.workflow.settings import Settings
from fomo_kernel.workflow.theses import open_theses, quoted


class Intention(Struct, frozen=True):
    side: Side
    quantity: Decimal
    symbol: str
    price: Decimal | None


class Consequences(Struct, frozen=True):
    verdict: str
    weights: tuple[float, float] | None
    lines: tuple[Message, ...]
    notes: tuple[Message, ...]
    names: dict[str, str]


def consider(intention: Intention, settings: Settings, progress: OnProgress) -> Consequences:
    memory = recall_some(settings.root)
    side, quantity, price = intention.side, intention.quantity, intention.price
    if fill := as_fill(intention.symbol, side, quantity, price, memory.events, settings.as_of):
        return _of_contract(fill, memory, settings, progress)
    symbol = _as_remembered(intention.symbol, memory, settings.as_of)
    portfolio = load_portfolio(memory.events, settings, progress, memory, extra_symbols=(symbol,))
    symbol = portfolio.book.renamed.get(symbol, symbol)
    order = _order(intention, symbol, portfolio)
    shift = weight_shift(portfolio, order)
    lines: Sequence[Message] = _weight_lines(shift, symbol, is_partial(portfolio), order.price)
    if not intention.price and not portfolio.is_priced(symbol):
        day = str(portfolio.book.marks[symbol].day)
        lines = (message("memory.consider.last_price", weight=lines[0], day=day), *lines[1:])
    if calls := newly_uncovered(portfolio, order):
        lines = (message("memory.consider.uncovers", weight=lines[0], count=calls), *lines[1:])
    record = _record_line(portfolio, order)
    if _has_unknown_cost(portfolio, symbol):
        record = message("memory.consider.not_counted", line=record, symbol=symbol)
    else:
        record = _with_cost(record, order, portfolio)
    return _against_promises(order, shift, lines, record, portfolio, memory)


def _of_contract(
    fill: Trade, memory: Memory, settings: Settings, progress: OnProgress
) -> Consequences:
    """Its risk depends on what else is held, so the book is folded again with the fill in it."""
    before = load_portfolio(memory.events, settings, progress, memory)
    fill = replace(fill, day=before.book.as_of)
    after = load_portfolio([*memory.events, fill], settings, progress, memory)
    terms = after.book.contracts.terms[fill.symbol]
    count = float(fill.signed_quantity)
    traded = {step.symbol for step in before.book.contracts.steps if step.day == fill.day}
    hedges = any(own.hedge == fill.symbol and own.symbol in traded for own in after.contracts)
    order = Order(fill.day, fill.symbol, count, float(fill.price), terms, hedges)
    shift = contract_shift(before, after, terms.underlying)
    weights = _weight_lines(shift, terms.underlying, is_partial(before))
    lines = (*at_stake(fill, after), *weights)
    return _against_promises(order, shift, lines, record_with(fill, before), before, memory)


def _against_promises(
    order: Order,
    shift: Shift | None,
    opening: Sequence[Message],
    record: Message,
    portfolio: Portfolio,
    memory: Memory,
) -> Consequences:
    """Sets the user's rule and thesis between the opening lines and their record."""
    symbol = order.contract.underlying if order.contract else order.symbol
    rule, thesis = memory.rule, open_theses(portfolio.book, memory.theses).get(symbol)
    verdict = vet(rule, portfolio, order) if rule else "unknown"
    is_apart = rule and order.contract and is_only_about_shares(rule, portfolio)
    on_rules = message("memory.consider.no_rule")
    if rule:
        key = "only_shares" if is_apart else verdict
        on_rules = message(f"memory.consider.{key}", rule=describe(rule))
        has_contracts = portfolio.in_expired or any(c.value for c in portfolio.contracts)
        if rule.kind in CAPS and has_contracts and not order.contract and order.shares > 0:
            on_rules = message("memory.consider.cap_on_shares", line=on_rules)
        if rule.kind in OF_PACE and verdict == "keeps" and memory.exported:
            on_rules = message(
                "memory.consider.seen_until", line=on_rules, day=str(memory.exported)
            )
    for earlier in watched_commitments(memory):
        if vet(earlier.rule, portfolio, order) == "breaks":
            broken = describe(earlier.rule)
            on_rules = message("memory.consider.breaks_earlier", line=on_rules, rule=broken)
    lines = (
        *opening,
        on_rules,
        _thesis_line(thesis, order, portfolio)
        if thesis
        else message("memory.consider.no_thesis", symbol=symbol),
        record,
    )
    weights, names = shift.position if shift else None, known_names(portfolio.book)
    notes = (*portfolio.market.notes, *old_record(portfolio.book), *weight_notes(portfolio))
    return Consequences(verdict, weights, lines, notes, names)


def _thesis_line(thesis: Thesis, order: Order, portfolio: Portfolio) -> Message:
    """In the user's words, and then each level of theirs that this order is past."""
    line = message("memory.consider.thesis", thesis=quoted(thesis, portfolio.book))
    if thesis.author != "user" or order.contract:
        return line
    holding, currency = portfolio.book.holdings[order.symbol], portfolio.currency_of(order.symbol)
    side, price = 1 if holding.shares > 0 else -1, Money.of(order.price, currency)
    for name, level, way in (("stop", thesis.stop, -side), ("target", thesis.target, side)):
        if level and way * (order.price - level) >= 0:
            where = "at" if order.price == level else "above" if way > 0 else "below"
            key, mark = f"memory.consider.{name}.{where}", Money.of(level, currency)
            line = message(key, line=line, price=price, level=mark)
    after = side * (float(holding.shares) + order.shares)
    if thesis.size and side * order.shares > 0 and after > thesis.size:
        line = message("memory.consider.past_size", line=line, held=after, size=thesis.size)
    return line


def _as_remembered(typed: str, memory: Memory, as_of: date) -> str:
    """A holding, by any name that the other commands take. Or else a symbol that is new."""
    spelled = yahoo_symbol(typed.strip().upper(), "", "")
    of_shares, _ = split_off(memory.events)
    known = {symbol for event in of_shares if (symbol := getattr(event, "symbol", ""))}
    known |= {held.symbol for each in events_of(Snapshot, of_shares) for held in each.holdings}
    # A plain ticker has no other name, which saves folding the book twice.
    if spelled in known or all(symbol.isalpha() and symbol.isupper() for symbol in known):
        return spelled
    book = fold_shares(of_shares, as_of)
    meant = symbols_called(typed, {*known, *book.currencies}, book)
    # After a dash comes a coin's currency, or else another class of shares.
    meant = [symbol for symbol in meant if "-" not in symbol or book.asset(symbol) is Asset.CRYPTO]
    return meant[0] if len(meant) == 1 else spelled


def _order(intention: Intention, symbol: str, portfolio: Portfolio) -> Order:
    book, series = portfolio.book, portfolio.market.series.get(symbol)
    if intention.side is Side.SELL:
        held = book.holdings[symbol].shares if symbol in book.holdings else 0
        if 0 <= held < intention.quantity:
            raise Refusal(
                "sells_more_than_held",
                "workflow.sells_more_than_held",
                symbol=symbol,
                held=float(held),
            )
    if intention.price:
        price, mark = float(intention.price), book.marks.get(symbol)
        known = series.close.item(-1) if series else mark.price if mark else None
        if known and seems_in_hundredths(price, portfolio.currency_of(symbol), known):
            price /= 100
    elif series:
        price = series.close.item(-1)
    elif symbol in book.holdings and symbol in book.marks:
        price = book.marks[symbol].price
    else:
        raise Refusal("price_needed", "workflow.price_needed", symbol=symbol)
    sign = 1 if intention.side is Side.BUY else -1
    return Order(book.as_of, symbol, sign * float(intention.quantity), price)


def _weight_lines(
    shift: Shift | None, symbol: str, partial: bool, price: float | None = None
) -> tuple[Message, Message]:
    """`price` is that of a share; a contract's line has none."""
    no_exposure = message("memory.consider.no_exposure", symbol=symbol)
    if shift is None:
        return message("memory.consider.no_weight", symbol=symbol), no_exposure
    before, after = shift.position
    key = "weight_of_part" if partial else "weight"
    if price is None:
        weight = message(f"contracts.consider.{key}", symbol=symbol, before=before, after=after)
    else:
        weight = message(
            f"memory.consider.{key}", symbol=symbol, price=price, before=before, after=after
        )
    if not shift.driver:
        return weight, no_exposure
    before, after = shift.with_peers
    return weight, message(
        "memory.consider.exposure", driver=shift.driver, before=before, after=after
    )


def _record_line(portfolio: Portfolio, order: Order) -> Message:
    kind, steps = _similar_decisions(portfolio, order)
    trades = message(f"memory.consider.kinds.{kind}")
    record = track_record(portfolio, steps)
    if not record.trades:
        key = "unpriced_record" if steps else "no_record"
        return message(f"memory.consider.{key}", trades=trades, count=len(steps))
    line = message(
        f"memory.consider.{'record' if record.trades == len(steps) else 'partial_record'}",
        trades=trades,
        all=len(steps),
        count=record.trades,
        ahead=record.ahead,
        gain=Money.of(record.gain, portfolio.market.currency),
    )
    if not steps[0].grows and order.shares < 0:
        line = message("memory.consider.until_today", line=line)
    if record.trades > 2 and 2 * abs(record.largest) > abs(record.gain):
        largest = Money.of(record.largest, portfolio.market.currency)
        line = message("memory.consider.one_trade", line=line, gain=largest)
    return line


def _with_cost(line: Message, order: Order, portfolio: Portfolio) -> Message:
    """Names the average that a gain or loss goes by, if the lots that are left say the opposite."""
    cycle = portfolio.book.open_cycle(order.symbol)
    shown = next((p.average_cost for p in portfolio.positions if p.symbol == order.symbol), None)
    if not (cycle and shown) or (order.price - shown) * (order.price - cycle.average_cost) >= 0:
        return line
    average, lots = (Money.of(cost, cycle.currency) for cost in (cycle.average_cost, shown))
    return message("memory.consider.by_average", line=line, average=average, lots=lots)


def _similar_decisions(portfolio: Portfolio, order: Order) -> tuple[str, list[Step]]:
    """The order's kind, and the past picks of that kind, counted as the findings count them."""
    conduct, book = Conduct(portfolio), portfolio.book
    tape, cycle = conduct.tape, book.open_cycle(order.symbol)
    side = -1 if cycle and cycle.short else 1
    is_add, alike = side * order.shares > 0, tape.sides == side
    # Day traders sell the same money's worth again and again: not all of it could have been kept.
    alike &= conduct.adds if is_add else conduct.sales & (tape.days[tape.starts] < tape.days)
    kind = "add_to" if is_add else "sale_of" if side > 0 else "cover_of"
    if _has_unknown_cost(portfolio, order.symbol):
        return f"{kind}_any", conduct.steps(alike)
    if cycle is None or (is_add and side > 0 and tape.leftovers[cycle.steps[-1].number]):
        return "new_position", conduct.steps(conduct.picked & tape.opens & (tape.sides > 0))
    is_losing = side * (order.price - cycle.average_cost) < 0
    alike &= (conduct.gains < -ROUNDING) == is_losing
    return f"{kind}_{'loser' if is_losing else 'winner'}", conduct.steps(alike)


def _has_unknown_cost(portfolio: Portfolio, symbol: str) -> bool:
    """Of a holding, which is then at neither a gain nor a loss."""
    book = portfolio.book
    return symbol in book.holdings and symbol in book.of_unsure_cost
