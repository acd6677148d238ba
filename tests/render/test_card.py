"""Each sentence is true of the data, also where the data is thin."""

import re

import pytest
from msgspec.structs import replace

from fomo_kernel.model.message import message, some_of
from fomo_kernel.render.card.market import against_market
from fomo_kernel.render.card.private import private_card, private_page
from fomo_kernel.render.card.public import public_card
from fomo_kernel.render.card.voice import Voice
from fomo_kernel.render.document import Gauge
from fomo_kernel.render.history import change_panel
from fomo_kernel.render.words import Words
from support.cards import NAMES, private_forms
from support.coach import CALM, FIRST, WEEK_ONE
from support.product import HEADER

SLICE_OF_AN_ACCOUNT = """Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount
04/01/2025,Advisor Fee,,TO ADVISOR,,,,-$75.00
03/20/2025,Cash Dividend,QZCC,QZCC INC,,,,$300.00
03/20/2025,NRA Tax Adj,QZCC,QZCC INC,,,,-$90.00
03/03/2025,Sell,QZBB,QZBB INC,500,$90.00,,"$45,000.00"
02/14/2025,Reinvest Shares,QZAA,QZAA INC,2.5,$48.00,,-$120.00
02/14/2025,Reinvest Dividend,QZAA,QZAA INC,,,,$120.00
"""


def said(card):
    return private_card(card, Words())


def statement(*rows):
    return "\n".join([HEADER, *rows])


def test_a_slice_of_an_account_claims_only_what_it_proves(gallery):
    card = gallery.of(SLICE_OF_AN_ACCOUNT)
    for text in private_forms(card, Words()):
        text = " ".join(text.split())
        assert "+$420" in text and "Account fees took $75" in text
        assert "list $90 in tax" in text
        assert "1 of your trades reinvested a dividend" in text
        assert "no weights are shown" in text and "Largest bet" not in text
        assert "Every check needs more" in text and "8 of the 8" not in text
        assert not re.search(r"\$0\b|100%|`", text)


def test_profit_is_not_called_total_when_a_sale_has_no_cost(gallery):
    rows = "QZAA,BUY,10,10,2025-01-06", "QZAA,SELL,10,12,2025-02-03", "QZBB,SELL,90,90,2025-02-03"
    text = said(gallery.of(statement(*rows)))
    assert "Realized profit and loss: **+$20**" in text and "Total profit" not in text


@pytest.mark.parametrize(("side", "hinted"), [("SELL", True), ("SHORT", False)])
def test_sales_that_were_bought_back_may_have_been_shorts(gallery, side, hinted):
    text = said(
        gallery.of(
            "Symbol,Side,Filled,Avg Price,Status,Filled Time\n"
            "QZBB,Buy,5,18,Filled,06/09/2025 10:00:00 EDT\n"
            "QZAA,Buy,10,9,Filled,06/05/2025 10:00:00 EDT\n"
            f"QZBB,{side},5,20,Filled,06/03/2025 10:00:00 EDT\n"
            f"QZAA,{side},10,10,Filled,06/02/2025 10:00:00 EDT\n"
        )
    )
    assert ("If those were short sales" in text, "+$20" in text) == (hinted, not hinted)


def test_a_converted_result_says_that_it_leaves_out_the_currency_gain(gallery):
    text = said(
        gallery.of(
            "Datum;Konto;Typ av transaktion;Värdepapper/beskrivning;Antal;Kurs;Belopp;"
            "Transaktionsvaluta;Valutakurs;Instrumentvaluta\n"
            "2025-03-04;ISK;Sälj;Quiz Inc;-10;12;1320;SEK;11;USD\n"
            "2025-01-14;ISK;Köp;Quiz Inc;10;10;-1000;SEK;10;USD\n"
        )
    )
    assert "+SEK 220" in text and "Results in USD are converted to SEK" in text
    assert "that comes to +SEK 100" in text  # the account gained 1,320 - 1,000


def test_nothing_is_called_realized_before_a_sale(gallery):
    text = said(gallery["ai_holder"])
    assert "Unrealized profit and loss" in text and not re.search(r"(?i)\brealized", text)


def test_a_broad_fund_is_not_called_a_bet(gallery):
    text = said(gallery.of(statement("VOO,BUY,100,500,2025-01-06")))
    assert "Largest holding: **100%** in VOO. A 30% fall would cost $15,000." in text


def test_without_prices_the_leak_still_has_the_money_that_fills_show(gallery):
    rows = "QZLO,BUY,99,100,2025-01-06", "QZLO,BUY,100,80,2025-02-03", "QZLO,SELL,199,50,2025-03-19"
    text = said(gallery.of(statement(*CALM, *rows)))
    assert (
        "**$3,000** is what it has cost so far, going by your trades alone" in text
    )  # 100 × (80 − 50)


def test_a_leak_that_has_paid_is_called_a_risk(gallery):
    text = said(gallery["momentum"])
    assert (
        "Biggest risk" in text and "So far it has made you $14,219" in text and "leak" not in text
    )


def test_a_leak_that_was_explained_is_not_said_to_be_absent(coach):
    coach.prepare(WEEK_ONE, FIRST)
    text = coach.preview({"add_to_loser": "planned_tranche"})["private_card"]
    assert "explained by your answers" in text and "found nothing" not in text


@pytest.mark.parametrize(("name", "too_early"), [("oldecon", False), ("insufficient", True)])
def test_the_mirror_the_leak_and_the_public_card_agree_on_too_early(gallery, name, too_early):
    private, public = said(gallery[name]), public_card(gallery[name], Words())
    assert {"too few" in private, "Too early" in private, "Too early" in public} == {too_early}


def test_a_return_on_part_of_the_money_says_so_and_is_not_shared(gallery):
    card = gallery["first"]
    returns = replace(card.review.returns, covered=0.35)
    card = replace(card, review=replace(card.review, returns=returns))
    assert "on 35% of your money" in said(card)
    assert "It covers the 35%" in private_page(card, Words())
    assert not re.search(r"\d", public_card(card, Words()))


def test_a_weekly_card_opens_with_the_verdict_and_marks_what_is_old(gallery):
    headings = re.findall(r"(?m)^## (.*)", said(gallery["kept"]))
    assert headings[:2] == ["Your rule since 2025-10-24", "New since 2025-10-24"]
    assert headings[-1] == "All time"
    assert "## Over your whole record: " in said(replace(gallery["kept"], brief=False))


def test_a_snapshot_claims_nothing_about_behaviour(gallery):
    for text in private_forms(gallery["snapshot"], Words()):
        assert not re.search("Averaging|Exits|Chasing|would have|Against the market", text)


@pytest.mark.parametrize("name", NAMES)
def test_a_card_is_short_and_ends_with_its_disclaimer(gallery, name):
    text = said(gallery[name])
    assert len(re.findall(r"\b[A-Za-z']+\b", text)) < 450
    assert text.endswith("It is not investment advice.\n")


def test_the_charts_that_the_data_allows_are_drawn(gallery):
    def charts(name):
        return re.findall(r'role="img" aria-label="([^"]*)"', private_page(gallery[name], Words()))

    money, position, weights, waterfall, alpha = charts("first")
    assert "behind the same cash" in money and "below your average cost" in position
    assert "one thing: AI" in weights and "market" in waterfall and "alpha" in alpha
    realized, position = charts("offline")
    assert "+$750" in realized  # 50 × (55 − 40)
    assert "QZAA at $77.14" in position  # (100 × 100 + 100 × 80 + 150 × 60) / 350


@pytest.mark.parametrize(
    ("times", "weeks", "conclusion", "shares"),
    [
        (1, 2, "too early", [None, None]),
        (2, 20, "less often", [1, 0.2]),
        (11, 20, "about as often", [0.5 / 0.55, 1]),
        (20, 20, "more often", [0.5, 1]),
    ],
)
def test_history_compares_rates_only_on_enough_cases(gallery, times, weeks, conclusion, shares):
    spans = {"times_before": 10, "weeks_before": 20, "times_after": times, "weeks_after": weeks}
    rule = replace(gallery.progress.rules[0], **spans)
    change = change_panel(rule, Voice(Words(), "USD"))
    assert conclusion in change.title
    assert [b.share for b in change.blocks if isinstance(b, Gauge)] == pytest.approx(shares)


def test_chinese_is_spaced_from_latin_text_and_not_from_chinese():
    def drift(symbols):
        return Words("zh-TW").tell(message("card.verdict.drift", symbols=some_of(symbols)))

    assert drift(["QZAA"]).startswith("QZAA 超過")
    assert "另外 2 檔超過" in drift(list("ABCDEF"))


def test_money_leads_where_the_return_points_the_other_way(gallery):
    review = gallery["momentum"].review
    returns = replace(review.returns, twr=0.3, benchmark=0.1, index_gap=-500.0)
    tile = against_market(replace(review, returns=returns), Voice.of(review, Words()))
    assert tile.figure.value.text == "-$500" and tile.text.startswith("You have $500 less")
    returns = replace(returns, twr=0.331, benchmark=0.329)
    tile = against_market(replace(review, returns=returns), Voice.of(review, Words()))
    assert "level with the market's +33%" in tile.text


def test_no_leak_is_ruled_out_when_nothing_could_be_tested(gallery):
    rows = (f"QZAA,BUY,1,50,2025-{month:02}-06" for month in range(1, 13))
    text = said(gallery.of(statement(*rows, "QZAA,SELL,900,50,2025-12-20")))
    assert "Every check needs more" in text and "no leak stands out" not in text


def test_a_fund_known_only_by_its_name_is_not_said_to_be_narrow(gallery):
    rows = "Date,Action,Symbol,Name,Quantity,Price\n2025-01-06,BUY,QZFX,Quiz Harbor Fund,900,10\n"
    rows += "".join(f"2025-01-07,BUY,QZ{letter},Quiz {letter} Inc,100,10\n" for letter in "ABCD")
    assert "69% of this portfolio is in one fund, which may be broad" in said(gallery.of(rows))
