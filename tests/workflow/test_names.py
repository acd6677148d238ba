"""A security is called what people call it, and a program still gets its symbol."""

import pytest

from fomo_kernel.render.words import Words

HEADER = "Date,Action,Name,ISIN,Quantity,Price,Currency"
ASML, INVENTED, TWIN = "NL0010273215", "IE00QZ000001", "IE00QZ000019"


def holdings(product, *rows):
    lines = (f"2025-01-06,Buy,{name},{isin},10,100,EUR" for name, isin in rows)
    product.text("review", product.write("t.csv", "\n".join([HEADER, *lines])), "--rule", "skip")
    return product.text("positions")


def with_check_digit(isin):
    digits = "".join(str(int(letter, 36)) for letter in isin[:11])[::-1]
    total = sum(sum(divmod(int(d) * (2 - n % 2), 10)) for n, d in enumerate(digits))
    return isin[:11] + str(-total % 10)


def test_an_isin_gives_way_to_the_name_in_the_file(product):
    shown = holdings(product, ("ASML HOLDING NV", ASML))
    assert "ASML " in shown and ASML not in shown and "HOLDING" not in shown
    assert list(product.json("positions", "--json")["positions"]) == [ASML]
    assert ASML not in product.json("render", "--json")["private_card"]


def test_a_holding_in_a_second_currency_keeps_its_name(product):
    rows = (f"2025-01-06,Buy,ASML HOLDING NV,{ASML},10,100,{code}" for code in ("EUR", "USD"))
    product.text("review", product.write("t.csv", "\n".join([HEADER, *rows])), "--rule", "skip")
    shown = product.text("positions")
    assert "ASML (USD)" in shown and ASML not in shown


def test_two_securities_of_one_name_stay_apart(product):
    isins = with_check_digit(INVENTED), with_check_digit(TWIN)
    shown = holdings(product, *(("Quartz Pumps plc", isin) for isin in isins))
    assert all(f"Quartz Pumps ({isin[-4:]})" in shown for isin in isins)


@pytest.mark.parametrize(("language", "name"), [("zh-TW", "長榮"), ("en", "長榮 (2603)")])
def test_a_taiwanese_code_gets_its_listed_name(product, language, name):
    rows = (f"2603.TW,BUY,1000,{p},2025-0{n}-06" for n, p in enumerate((200, 160, 120), 1))
    prepared = product.json("prepare", product.trades(*rows), "--language", language)
    plan = prepared["review_plan"]
    question = plan["question_queue"][0]
    assert question["ticker"] == "2603.TW" and name in question["question"]
    assert plan["names"] == {"2603.TW": name}
    card = product.json("preview", "--session-id", prepared["session_id"])["private_card"]
    assert name in card and "2603.TW" not in card


def test_an_option_is_called_by_its_terms_except_in_a_command():
    words, symbol = Words().naming({}), "QZAA250117P00152500"
    assert words.show(symbol) == "QZAA 152.5 put 2025-01-17"
    assert words.show(symbol, "typed") == Words().show(symbol) == symbol


def test_a_holdings_file_gives_its_names_too(product):
    isin = with_check_digit(INVENTED)
    held = product.write("held.csv", f"Name,ISIN,Shares,Avg Cost\nQuartz Pumps plc,{isin},10,100\n")
    product.text("review", "--snapshot", held, "--rule", "skip")
    shown = product.text("positions")
    assert "Quartz Pumps" in shown and isin not in shown


def test_a_note_that_asks_for_a_symbols_prices_gives_the_symbol(coach):
    plan = coach.prepare(
        ["QZAA,BUY,1,100,2025-01-06", "2603.TW,BUY,9,200,2025-01-06"], "2025-03-03"
    )
    assert any("no prices for 2603.TW" in note for note in plan["notes"])
