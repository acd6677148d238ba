"""The weeks' results add up to the total, also where an export came before the day was over."""

from datetime import date, timedelta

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


def flat_prices(product, close):
    days = (date(2025, 3, 3) + timedelta(n) for n in range(26))
    rows = [f"{d},{s}" for d in days if d.weekday() < 5 for s in (f"QZAA,{close}", "SPY,500")]
    return "--prices", product.write("prices.csv", "\n".join(["Date,Symbol,Close", *rows]))


def test_an_expiry_after_the_last_export_waits_for_the_next(product):
    file = product.trades("QZAA250314C00025000,BUY,1,2.6,2025-03-05")
    flags = "--rule", "skip", *flat_prices(product, 20)
    product.text("review", file, "--as-of", "2025-03-07", *flags)
    assert "-$260 realized" not in product.text("review", "--as-of", "2025-03-21", *flags)
    product.text("review", "--as-of", "2025-04-18", *flags)
    assert "-$260 realized" in product.text("review", file, "--as-of", "2025-04-25", *flags)


def test_an_assigned_puts_loss_is_not_set_against_the_index(product):
    put = "QZAA250314P00030000"
    rows = ["QZAA,BUY,1000,20,2025-03-03", f"{put},SELL TO OPEN,1,6,2025-03-05"]
    flags = "--rule", "skip", *flat_prices(product, 20)
    product.text("review", product.trades(*rows), "--as-of", "2025-03-07", *flags)
    rows += [f"{put},ASSIGNED,1,0,2025-03-14", "QZAA,BUY,100,30,2025-03-14"]
    file = product.trades(*rows)
    said = " ".join(product.text("review", file, "--as-of", "2025-03-21", *flags).split())
    assert "-$400 change" in said and "-$1,000 was on priced" not in said
