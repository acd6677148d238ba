"""Which campaign each cycle is in, and what is asked of every campaign, as arrays."""

from typing import NamedTuple

import numpy as np

from fomo_kernel.analytics.portfolio import Portfolio
from fomo_kernel.analytics.sharing import worked_out_once
from fomo_kernel.model.book import Roll
from fomo_kernel.model.market import Flags, Ints


class Campaigns(NamedTuple):
    of_share_cycles: Ints  # places in `Book.campaigns`, by cycle number
    of_contract_cycles: Ints
    settled: Flags  # by campaign
    rolls: list[Roll]


@worked_out_once
def campaigns_of(portfolio: Portfolio) -> Campaigns:
    book = portfolio.book
    of_shares, of_contracts = [0] * len(book.cycles), [0] * len(book.contracts.cycles)
    settled, rolls = [], list[Roll]()
    for place, campaign in enumerate(book.campaigns):
        settled.append(campaign.is_settled)
        rolls += campaign.rolls
        for cycle in campaign.cycles:
            (of_contracts if cycle.contract else of_shares)[cycle.number] = place
    return Campaigns(
        np.array(of_shares, np.int64),
        np.array(of_contracts, np.int64),
        np.array(settled, bool),
        rolls,
    )
