"""Paths and text as people give them: no traceback, and no file of theirs replaced."""

import os
import sys

import pytest

from support.memories import contents

BUY = "QZA,BUY,10,60,2024-01-10"
REPORTS = {
    "history": ("history", "--out", "out/page.html"),
    "render": ("render", "--out", "out"),
    "losses": ("losses", "--test-drive", "--top", 1, "--out", "out"),
    "journal": ("journal", "--symbol", "QZA", "--markdown", "--page", "--output-dir", "out"),
}


@pytest.fixture
def export(product):
    product.text("review", path := product.trades(BUY), "--rule", "skip", "--as-of", "2024-04-01")
    return path


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_replaces_our_own_files_and_no_others(product, export, name):
    out = product.folder / "out"
    product.text(*REPORTS[name])
    written = list(out.iterdir())  # without a Chinese font, that language adds another picture
    for language in ("zh-TW", "en"):
        product.text(*REPORTS[name], "--language", language)
    for path in written:
        ours = path.read_bytes()
        path.write_text("// my own, about FOMO Kernel")
        before = contents(out)
        assert product.refusal(*REPORTS[name], "--json")["code"] == "out_exists"
        assert contents(out) == before
        path.write_bytes(ours)


def test_out_never_replaces_a_statement_a_folder_or_a_saved_session(product, export):
    session = next(product.root.glob("sessions/*"))
    before = contents(product.folder)
    for code, *command in [
        ("out_exists", "history", "--out", export),
        ("out_is_folder", "history", "--out", "."),
        ("out_exists", "render", "--out", session, "--language", "zh-TW"),
        ("export_exists", "data-export", "--out", "."),
    ]:
        assert product.refusal(*command, "--json")["code"] == code
    assert contents(product.folder) == before
    product.text("history", "--out", product.write("made-by-mktemp", ""))


def test_a_tilde_is_home_only_where_it_can_be(product, export):
    odd = product.trades(BUY, name="~$trades.csv").name
    assert product.json("prepare", odd)["status"] == "prepared"
    product.text("history", "--out", "~/page.html")
    assert (product.home / "page.html").exists()
    for flag in ("--snapshot", "--mapping", "--prices", "--driver-map"):
        assert product.refusal("prepare", odd, flag, "~nobody-here/x")["code"] == "missing_file"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such file names")
def test_bytes_that_are_not_utf8(product, export):
    odd = os.fsdecode(b"caf\xe9")
    before = contents(product.root / "sessions")
    refused = product.refusal("review", "--rule", "custom", "--rule-text", odd, "--json")
    assert refused["code"] == "not_utf8" and contents(product.root / "sessions") == before
    named = product.trades(BUY, name=f"{odd}.csv")
    done = product.json("review", named, "--rule", "skip", "--json", "--root", odd)
    assert os.path.isdir(product.folder / done["path"])
    assert product.json("data-status", "--root", odd)["status"] == "ok"
