"""A zip or a folder stands for the exports in it."""

import gzip
import io
import zipfile

import pytest

from fomo_kernel.disk import limits
from support.product import HEADER, SKILL

BOUGHT = f"{HEADER}\nQZAA,BUY,10,100,2024-03-04\n"
SOLD = f"{HEADER}\nQZAA,SELL,10,90,2025-03-04\n"
EXPORTS = {"2024.csv": BOUGHT, "later/2025.csv.gz": gzip.compress(SOLD.encode())}
JUNK = {
    "__MACOSX/._2024.csv": b"\0\x05\x16\x07",
    ".DS_Store": b"\0\0\0\x01Bud1",
    "README.txt": 'Thanks, and "welcome\n',
    "March.pdf": b"%PDF-1.7",
    "positions.csv": "Symbol,Quantity,Average Cost\nQZAA,10,100\n",
    "letter.txt": "Dear client, here are your files, with regards\nYours, the broker, Ltd\n",
    "blank.csv": "",
}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(params=["zip", "folder"])
def bundle(request, product):
    def make(members):
        if request.param == "zip":
            return product.write("exports", zipped(members))
        (product.folder / "exports").mkdir()
        for name, content in members.items():
            (product.folder / "exports" / name).parent.mkdir(exist_ok=True)
            product.write(f"exports/{name}", content)
        return product.folder / "exports"

    return make


def test_the_exports_are_read_and_the_rest_is_named(product, bundle):
    result = product.json("read", bundle(EXPORTS | JUNK), "--json")
    assert [(t["side"], t["price"]) for t in result["trades"]] == [("buy", 100), ("sell", 90)]
    assert [file["name"].removeprefix("exports/") for file in result["files"]] == list(EXPORTS)
    pictures, rest = result["notes"][:2]
    assert "March.pdf" in pictures
    assert [name for name in JUNK if name.split("/")[0] not in rest] == ["March.pdf"]


@pytest.mark.parametrize("command", ["review", "recap", "pnl", "losses"])
def test_every_command_takes_one(product, bundle, command):
    shown = product.text(command, bundle(EXPORTS | JUNK))
    assert "100" in shown and "March.pdf" in shown


def test_a_strategys_list_may_be_in_one(product, bundle):
    trades = SKILL / "mock/strategy_trades.csv"
    assert "March.pdf" in product.text(
        "losses", bundle({"a.csv": trades.read_bytes(), "March.pdf": ""})
    )


def test_a_file_that_a_flag_names_is_no_export(product):
    (product.folder / "mine").mkdir()
    product.write("mine/2024.csv", BOUGHT)
    product.write("mine/more.zip", zipped({"2025.csv": SOLD}))
    prices = product.write("mine/prices.csv", "Date,Symbol,Close\n2024-03-04,QZAA,100\n")
    assert product.json("recap", "mine", "--prices", prices, "--json")["realized"] == {"USD": -100}


@pytest.mark.parametrize(
    ("members", "code", "named"),
    [
        ({**EXPORTS, "bad.csv": SOLD.replace("10", "ten")}, "unreadable_rows", "bad.csv, line 2"),
        ({**EXPORTS, "odd.csv": "When,What,How\n2024-03-04,QZAA,5\n"}, "needs_mapping", "odd.csv"),
        ({**EXPORTS, "more.7z": b"7z\xbc\xaf'\x1c"}, "archive", "more.7z"),
        ({"March.pdf": b"%PDF-1.7"}, "unsupported_format", "flows/transcribe.md"),
        ({"README": "Hello"}, "no_table", "README"),
        ({}, "empty_file", "exports"),
    ],
)  # fmt: skip
def test_a_refusal_names_the_member(product, bundle, members, code, named):
    refusal = product.refusal("prepare", bundle(members))
    assert (refusal["code"], named in refusal["error"]) == (code, True)


def encrypted():
    data = bytearray(zipped({"2024.csv": BOUGHT}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "code", "named"),
    [
        (encrypted(), "password_protected", "a.zip/2024.csv"),
        (zipped({"inner.zip": zipped(EXPORTS)}), "archive", "a.zip/inner.zip"),
        (zipped(EXPORTS, zipfile.ZIP_BZIP2), "archive", "a.zip/2024.csv"),
        (zipped(EXPORTS)[:-30], "damaged_file", "a.zip"),
        (zipped(EXPORTS, zipfile.ZIP_STORED).replace(b"BUY", b"BOY"), "damaged_file", "2024.csv"),
    ],
    ids=["encrypted", "nested", "bzip2", "cut", "changed"],
)
def test_a_zip_that_cannot_be_opened(product, data, code, named):
    refusal = product.refusal("prepare", product.write("a.zip", data))
    assert (refusal["code"], named in refusal["error"]) == (code, True)


@pytest.mark.parametrize(
    ("limit", "most", "code"),
    [
        ("FILE_BYTES", 100, "too_large"),
        ("FILES", 1, "too_many_files"),
        ("ROWS", 1, "too_many_rows"),
    ],
)
def test_the_limits_hold_for_all_members_together(product, bundle, monkeypatch, limit, most, code):
    monkeypatch.setattr(limits, limit, most)
    members = {"a.csv": BOUGHT.strip(), "b.gz": gzip.compress(SOLD.strip().encode())}
    refusal = product.refusal("prepare", bundle(members))
    assert (refusal["code"], refusal["error"].split()[0]) == (code, "exports")


def test_a_year_with_only_a_disclaimer_does_not_block_its_folder(product):
    (product.folder / "years").mkdir()
    product.write(
        "years/2024.csv", "Symbol,Action,Quantity,Price,TradeDate\nQZAA,BUY,1,5,2024-03-01"
    )
    prose = "\n\t\t".join(("Nothing happened.", "Ask us,", "or ask them,", "or nobody."))
    product.write("years/2025.csv", f'Summary\nNo transactions.\n\n"{prose}"\n')
    assert "2025.csv" in product.text("pnl", product.folder / "years")
