"""A file that cannot be guessed is asked about once, without showing whose it is."""

import io
import json
from datetime import date

import pytest

from fomo_kernel.cli.mapping_dialogue import complete_mapping
from fomo_kernel.importers.statements.read import read_statement
from fomo_kernel.importers.statements.sheet import ReadOptions
from fomo_kernel.model.errors import Refusal
from fomo_kernel.render.words import Words
from support.coach import FIRST
from support.statements import trades_of

HEADER = "When,Owner,Deal,What,Lots,Each,Remark"
ROWS = [
    "2025-01-06,Example Holder,Acquired,QZAA,60,100,to 123456789012 for holder@example.com",
    "2025-02-03,Example Holder,Disposed,QZAA,20,100,",
    "2025-02-04,Example Holder,Acquired,QZBA,5,100,",
]
COLUMNS = {"date": "When", "action": "Deal", "symbol": "What", "quantity": "Lots", "price": "Each"}
ACTIONS = {"Acquired": "buy", "Disposed": "sell"}
TRADES = [("buy", 60, "QZAA"), ("sell", 20, "QZAA"), ("buy", 5, "QZBA")]


def terms(trades):
    return [(trade["side"], float(trade["quantity"]), trade["symbol"]) for trade in trades]


def refusal_of(read, *lines, **options):
    with pytest.raises(Refusal) as refused:
        read(*lines, **options)
    return refused.value


@pytest.fixture
def mapping(tmp_path):
    def write(document):
        (tmp_path / "mapping.json").write_text(json.dumps(document))
        return tmp_path / "mapping.json"

    return write


def test_the_refusal_shows_the_shape_of_the_file_and_nothing_private(product):
    refusal = product.refusal("read", product.trades(*ROWS, header=HEADER), "--json")
    assert (refusal["code"], refusal["header"]) == ("needs_mapping", HEADER.split(","))
    assert ["2025-02-03", "***", "Disposed", "QZAA", "20", "100", ""] in refusal["rows"]
    assert refusal["draft_mapping"]["columns"]["quantity"] is None
    for private in ("Example", "Holder", "123456789012", "example.com"):
        assert private not in json.dumps(refusal)


def test_a_completed_draft_is_saved_with_the_review_and_found_again(coach, product, mapping):
    file = product.trades(*ROWS, header=HEADER)
    draft = product.refusal("read", file, "--json")["draft_mapping"] | {"columns": COLUMNS}
    draft = product.refusal("read", file, "--json", "--mapping", mapping(draft))["draft_mapping"]
    assert draft["actions"] == dict.fromkeys(ACTIONS)
    completed = mapping(draft | {"actions": ACTIONS})
    coach.session = coach.ask("prepare", FIRST, file, "--mapping", completed)["session_id"]
    assert product.refusal("read", file, "--json")["code"] == "needs_mapping"
    coach.finalize("skip")
    completed.unlink()

    later = product.trades("7,2025-03-10,Disposed,QZAA,99", header="Lots,When,Deal,What,Each")
    read = product.json("read", later, "--json")
    assert read["files"][0]["broker"] == "mapped"
    assert terms(read["trades"]) == [("sell", 7, "QZAA")]


def test_a_new_word_in_a_known_layout_needs_only_its_meaning(read, mapping):
    lines = "Symbol,Action,Quantity,Price,TradeDate", "QZAA,Scooped,3,100,2025-01-06"
    draft = refusal_of(read, *lines).details["draft_mapping"]
    assert (draft["layout"], draft["actions"]) == ("plain", {"Scooped": None})
    statement = read(*lines, mapping=mapping(draft | {"actions": {"Scooped": "buy"}}))
    assert terms(trades_of(statement)) == [("buy", 3, "QZAA")]


def test_a_mapping_settles_sides_lots_dates_and_market(read, mapping):
    document = {
        "columns": {"date": 1, "symbol": 2, "quantity": 3, "price": 4},
        "side_from": "all_buys",
        "lot_size": 1000,
        "date_order": "dmy",
        "currency": "TWD",
        "market": "TW",
    }
    (trade,) = trades_of(read("A,B,C,D", "03/04/2025,2330,2,900", mapping=mapping(document)))
    assert list(trade.values())[:6] == ["2025-04-03", "buy", 2000, "2330.TW", 900, "TWD"]


def test_a_misspelt_column_is_named(read, mapping):
    misspelt = mapping({"columns": COLUMNS | {"price": "Eahc"}})
    refusal = refusal_of(read, HEADER, *ROWS, mapping=misspelt)
    assert (refusal.code, refusal.message.values["column"]) == ("mapping_mismatch", "Eahc")


def test_the_dialogue_asks_for_columns_then_words_and_never_takes_enter_for_an_answer(
    read, mapping, monkeypatch, capsys
):
    def answered(refusal, *replies):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(replies) + "\n"))
        return mapping(complete_mapping(refusal, Words("en")))

    # Not as guessed; date (twice out of range), symbol, quantity, price, action, no fee, currency.
    replies = "n", "", "99", "1", "4", "5", "6", "3", "0", "cad"
    columns = answered(refusal_of(read, HEADER, *ROWS), *replies)
    words = answered(refusal_of(read, HEADER, *ROWS, mapping=columns), "", "1", "2")
    trades = trades_of(read(HEADER, *ROWS, mapping=words))
    assert terms(trades) == [(side, shares, f"{symbol}.TO") for side, shares, symbol in TRADES]
    shown = capsys.readouterr().out
    assert shown.count("Give a number from 1 to 7.") == 2
    assert shown.count('What does "Acquired" mean?') == 2
    assert "Holder" not in shown


ODD = (
    "Booked,Motion,Thing,Lots,Each,Who",
    "03/02/2025,Took on,QZAA,20,100,Example Holder",
    "04/03/2025,Let go,QZAA,5,100,Other Holder",
)


def test_one_refusal_asks_for_columns_words_and_date_order_together(read, mapping):
    details = refusal_of(read, *ODD).details
    draft = details["draft_mapping"]
    assert details["action_words"] == draft["actions"] == {"Took on": None, "Let go": None}
    assert (draft["columns"]["action"], draft["date_order"]) == ("Motion", None)
    assert "Holder" not in json.dumps(details)
    draft["columns"] |= {"symbol": "Thing", "quantity": "Lots", "price": "Each"}
    draft |= {"actions": {"Took on": "buy", "Let go": "sell"}, "date_order": "dmy"}
    trades = trades_of(read(*ODD, mapping=mapping(draft)))
    assert [(t["date"], t["side"]) for t in trades] == [
        ("2025-02-03", "buy"),
        ("2025-03-04", "sell"),
    ]


@pytest.mark.parametrize(
    "header", ["Symbol,Action,Quantity,Price,TradeDate", "Ticker,Side,Units,Unit price,Day"]
)
def test_a_date_order_is_kept_for_its_header_and_yields_to_proof(coach, product, header):
    def day_of(written, header=header):
        file = product.trades(f"QZAA,SELL,5,100,{written}", header=header)
        return product.json("read", file, "--json")["trades"][0]["date"]

    first = product.trades("QZAA,BUY,60,100,06/01/2025", header=header)
    coach.session = coach.ask("prepare", FIRST, first, "--date-order", "dmy")["session_id"]
    coach.finalize("skip")
    assert (day_of("03/02/2025"), day_of("02/13/2025")) == ("2025-02-03", "2025-02-13")
    other = product.trades("QZAA,SELL,5,100,03/02/2025,1", header=f"{header},Fee")
    assert product.refusal("read", other, "--json")["code"] == "ambiguous_date"


def test_a_decimal_mark_is_kept_unless_the_file_showed_it_wrong(read):
    header, unclear = "Symbol;Action;Quantity;Price;TradeDate", "QZAA;BUY;3;1.250;2025-01-06"
    proving = "QZAA;BUY;3;12.5;2025-01-06"
    saved = (read(header, unclear, decimal="comma").mapping,)
    assert trades_of(read(header, unclear, saved_mappings=saved))[0]["price"] == 1250
    assert trades_of(read(header, unclear, proving, saved_mappings=saved))[0]["price"] == 1.25
    assert read(header, proving, decimal="comma").mapping["decimal"] == "point"


def test_an_encoding_is_kept_for_files_that_do_not_show_their_own(tmp_path):
    def statement(name, codec, **options):
        text = f"Date,Side,Name,Units,Price,Currency\n2025-01-06,Buy,{name},3,10,EUR\n"
        (tmp_path / "export.csv").write_bytes(text.encode(codec))
        return read_statement(tmp_path / "export.csv", ReadOptions(date(2025, 12, 31), **options))

    saved = (statement("Łąka SA", "cp1250", encoding="cp1250").mapping,)
    for name, codec in (("Źródło SA", "cp1250"), ("Źródło SA", "utf-8"), ("範例股票", "utf-16")):
        assert statement(name, codec, saved_mappings=saved).events[0].name == name


PRIVATE = {
    "an account with letters": ("7KD20441", "Day,A/C,Deal,Code,Lots,Each", "{},Took,QZAA,10,60"),
    "an account with dots": ("204.417.730", "Day,Link,Deal,Code,Lots,Each", "{},Took,QZAA,10,60"),
    "an account like a date": ("20041107", "Day,Link,Deal,Code,Lots,Each", "{},Took,QZAA,10,60"),
    "an account among figures": ("20441", "Day,Link,Deal,Code,Lots,Each", "{},Took,QZAA,10,60"),
    "a first name": ("Examplea", "Day,By,Deal,Code,Lots,Each", "{},Took,QZAA,10,60"),
    "a name in capitals": ("EXAMP", "Day,By,Deal,Code,Lots,Each", "{},Took,QZAA,10,60"),
    "a payee for a symbol": ("Examplea", "Day,Action,Symbol,Lots,Each", "Wire,Ann {},,60"),
    "a payee in the action": ("Examplea", "Day,Action,Symbol,Lots,Each", "Zelle {},,,60"),
    "a payee after a known word": ("Examplea", "Day,Action,Symbol,Lots,Each", "Wire {},,,60"),
    "a Chinese name": ("範例人", "日期,經手,動作,代號,口量,每份", "{},進,2330,1000,600"),
}


@pytest.mark.parametrize(("secret", "header", "row"), PRIVATE.values(), ids=PRIVATE)
def test_only_what_is_known_to_be_safe_is_shown(read, secret, header, row):
    rows = (f"2025-01-1{day},{row.format(cell)}" for day, cell in enumerate((secret, secret[::-1])))
    refusal = refusal_of(read, header, *rows)
    assert refusal.details["rows"][0][0].startswith("2025-01-1")
    assert secret not in json.dumps(refusal.details, ensure_ascii=False)


def test_a_title_taken_for_the_header_is_masked_and_can_still_be_mapped(read, mapping):
    lines = "Example Holder,Joint,K20441773,List", "2025-01-10,QZAA,10,60"
    draft = refusal_of(read, *lines).details["draft_mapping"]
    assert draft["header"] == ["***"] * 4
    columns = {"date": 1, "symbol": 2, "quantity": 3, "price": 4}
    answer = mapping(draft | {"columns": columns, "side_from": "all_buys"})
    assert terms(trades_of(read(*lines, mapping=answer))) == [("buy", 10, "QZAA")]


TAIWAN = "Symbol,Action,Quantity,Price,TradeDate,Market", "6208,BUY,1000,110,2025-01-06,TW"


@pytest.mark.parametrize(("reply", "symbol"), [("1", "6208.TWO"), ("2", "006208.TW")])
def test_a_code_that_may_have_lost_its_zeros_is_asked_about(
    read, mapping, monkeypatch, reply, symbol
):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{reply}\n"))
    answer = mapping(complete_mapping(refusal_of(read, *TAIWAN), Words("en")))
    assert read(*TAIWAN, mapping=answer).events[0].symbol == symbol


def test_a_name_or_another_codes_zeros_settle_the_code(read):
    assert read(*TAIWAN, "0050,BUY,1,190,2025-01-07,TW").events[0].symbol == "6208.TWO"
    named = read("日期,買賣別,代號,名稱,股數,單價", "2025/01/06,買進,6208,富邦台50,1000,110")
    assert named.events[0].symbol == "006208.TW"


def test_a_name_after_an_unknown_word_is_not_shown_or_needed_to_map_it(read, mapping):
    lines = "Symbol,Action,Quantity,Price,TradeDate", "QZAA,Gift from Example Holder,3,9,2025-01-06"
    details = refusal_of(read, *lines).details
    assert "Holder" not in json.dumps(details)
    answer = mapping(details["draft_mapping"] | {"actions": {"Gift from": "transfer_in"}})
    assert read(*lines, mapping=answer).events[0].quantity == 3


def test_a_footer_is_not_among_the_rows_shown(read):
    rows = (f"2025-01-1{day},Took,QZAA,10,600" for day in range(3))
    refusal = refusal_of(read, "Day,Deal,Symbol,Lots,Amount", *rows, "Holder,No.,EXAMP,,20441773")
    assert "20441773" not in json.dumps(refusal.details)


def test_a_mapping_that_leaves_out_the_value_is_still_held_against_it(read, mapping):
    columns = {"date": 1, "symbol": 2, "quantity": 3, "price": 4, "gross": None}
    answer = mapping({"columns": columns, "side_from": "all_buys"})
    statement = read("Date,Symbol,Units,Price,Gross", "2025-01-06,QZAA,10,60,300", mapping=answer)
    assert statement.proof.verdict == "contradicted"


def test_a_currency_in_doubt_is_left_open_and_asked_for_until_it_is_given(product):
    trades = product.write(
        "t.csv", "Fecha,Tipo,Ticker,Cantidad,Precio\n2025-01-14,Compra,QZAA,9,$5.00"
    )
    draft = product.refusal("read", trades, "--json")["draft_mapping"]
    assert draft["currency"] is None
    as_it_is = product.write("open.json", json.dumps(draft))
    assert (
        product.refusal("read", trades, "--mapping", as_it_is, "--json")["code"] == "needs_mapping"
    )
    settled = product.write("settled.json", json.dumps(draft | {"currency": "MXN"}))
    assert "MXN" in product.text("read", trades, "--mapping", settled)


def test_a_currency_in_doubt_is_left_open_beside_another_doubt(product):
    trades = product.write("t.csv", "Date,Symbol,Qty,Price,Currency\n2025-01-14,QZAA,9,5,Rupees")
    assert product.refusal("read", trades, "--json")["draft_mapping"]["currency"] is None


def test_a_word_mapped_to_trade_goes_by_its_sign_beside_words_for_a_side(read, mapping):
    rows = ROWS[0], "2025-02-03,,Swapped,QZAA,-20,100,", "2025-02-04,,Swapped,QZBA,5,100,"
    answer = mapping({"columns": COLUMNS, "actions": {"Acquired": "buy", "Swapped": "trade"}})
    assert terms(trades_of(read(HEADER, *rows, mapping=answer))) == TRADES
