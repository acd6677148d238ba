"""Which legs make one order in contracts, and what it came to."""

from math import isnan
from random import Random
from statistics import median

import numpy as np
import pytest
from msgspec.structs import replace

from fomo_kernel.analytics.columns import window_medians
from fomo_kernel.diagnoses.contract_positions import contract_positions
from fomo_kernel.rules.ticket_tape import ticket_tape_of
from fomo_kernel.rules.tickets import tickets_of
from support.contract_fills import fill, option
from support.rule_books import day, portfolio

LOW, HIGH = (option("QZ", day("06-20"), strike) for strike in (100, 110))
LATER = option("QZ", day("07-18"))


def at(time, *terms):
    return replace(fill(*terms), time=time)


def booked(*fills):
    return portfolio(fills, unpriced="all", as_of="06-01")


@pytest.mark.parametrize(("time", "legs"), [("11:00:59", [2, 2]), ("11:01:00", [2, 1, 1])])
def test_legs_within_a_minute_of_the_first_are_one_order(time, legs):
    book = booked(
        at("10:00:00", "03-03", HIGH, -2, 1),
        at("10:00:01", "03-03", LOW, 2, 3),
        at("11:00:00", "03-03", HIGH, 2, 1),
        at(time, "03-03", LOW, -2, 4),
    )
    tickets = tickets_of(book)
    assert [len(ticket.legs) for ticket in tickets] == legs
    assert [leg.shares for leg in tickets[0].legs] == [2, -2]
    assert (tickets[0].paid, tickets[0].size, tickets[0].days_left) == (400, 2, 109)


def test_each_buy_gains_its_part_of_the_closes_after_it():
    book = booked(
        fill("03-03", LOW, 4, 2),
        fill("03-04", LOW, -2, 3),
        fill("03-05", LOW, 2, 1),
        fill("03-05", HIGH, 1, 1),
        fill("03-06", LOW, -1, 5),
        fill("03-07", LOW, -3, 1),
    )
    first, close, add, still_open, *_ = ticket_tape_of(book).gains.tolist()
    # The last four contracts fetch 200 each, and so the first four (300 + 200) / 2.
    assert (first, add) == pytest.approx((4 * (250 - 200), 2 * (200 - 100)))
    assert isnan(close) and isnan(still_open)


def test_a_rolled_premium_is_tied_up_once_whichever_leg_is_listed_first():
    roll = [fill("03-10", LOW, -1, 1), fill("03-10", LATER, 1, 5)]
    for legs in (roll, roll[::-1]):
        book = booked(fill("03-03", LOW, 1, 3), *legs, fill("03-17", LATER, -1, 6))
        positions = contract_positions(book)
        assert (positions.paid.tolist(), positions.results.tolist()) == ([500], [-100])


def test_a_window_that_reaches_past_an_end_counts_what_it_holds():
    values, starts = Random(1).choices(range(9), k=12), range(-4, 12)
    by_hand = [median(values[max(0, start) : start + 5]) for start in starts]
    assert window_medians(np.array(values, float), np.array(starts), 5).tolist() == by_hand
