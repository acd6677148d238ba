"""The weeks' results add up to the total, also where an export came before the day was over."""

import pytest

KNOWN = ("QZAA,BUY,100,20,2025-03-03", "QZBB,BUY,10,50,2025-03-07")
LATE, NEXT_WEEK = "QZAA,SELL,100,17,2025-03-07", "QZBB,SELL,10,54,2025-03-12"
CLOSES = {"03": (20, 50), "07": (18, 50), "12": (18, 54), "14": (18, 54)}


@pytest.mark.parametrize(
    ("is_priced", "change"),
    [(False, "-$260 realized"), (True, "-$60 change in your profit and loss")],
)
def test_a_late_sale_counts_in_the_next_week(product, is_priced, change):
    """With prices, the first review had already marked 200 of the 300 lost."""
    rows = [
        f"2025-03-{day},{symbol},{close}"
        for day, closes in CLOSES.items()
        for symbol, close in zip(("QZAA", "QZBB"), closes, strict=True)
    ]
    prices = product.write("prices.csv", "\n".join(["Date,Symbol,Close", *rows]))
    flags = ("--rule", "skip", *(("--prices", prices) if is_priced else ()))
    product.text("review", product.trades(*KNOWN), "--as-of", "2025-03-07", *flags)
    later = product.trades(*KNOWN, LATE, NEXT_WEEK)
    assert change in product.text("review", later, "--as-of", "2025-03-14", *flags)


def test_another_accounts_old_trades_are_not_this_weeks_result(product):
    first = product.trades("QZAA,BUY,100,20,2024-01-08", "QZBB,BUY,10,50,2024-01-08")
    product.text("review", first, "--as-of", "2025-03-07", "--rule", "skip")
    old = "QZCC,BUY,10,10,2024-04-01", "QZCC,SELL,5,90,2024-09-02", "QZCC,SELL,5,12,2025-03-12"
    assert "+$10 realized" in product.text(
        "review", product.trades(*old, name="b.csv"), "--as-of", "2025-03-14"
    )
