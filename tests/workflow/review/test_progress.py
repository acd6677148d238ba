import io
import sys
import threading

from fomo_kernel.cli import output
from fomo_kernel.render.words import Words
from support.coach import CALM, FIRST


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.shows_a_bar = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "50%" in text:
            self.shows_a_bar.set()
        return super().write(text)


def test_slow_work_shows_progress_and_quick_work_leaves_no_mark(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(output, "_PATIENCE_SECONDS", 3600)
    with output.showing_progress(Words()) as fetched:
        fetched(1, 2)
    assert not terminal.getvalue()
    monkeypatch.setattr(output, "_PATIENCE_SECONDS", 0)
    with output.showing_progress(Words()) as fetched:
        fetched(1, 2)
        assert terminal.shows_a_bar.wait(60)
    assert "Going through your trades" in terminal.getvalue()


def test_a_stop_that_prices_could_not_check_before_is_not_called_worse_now(coach, product):
    unpriced = ["QZNONE,BUY,10,100,2025-01-06", "QZNONE,SELL,10,50,2025-02-10"]
    coach.review([*CALM, *unpriced], FIRST, "loss_limit:20")
    coach.review([*CALM, *unpriced, "QZLO,BUY,10,65,2025-03-04"], "2025-04-14")
    history = " ".join(product.text("history", "--as-of", "2025-04-14").split())
    assert "Since the rule: once" in history and "Not everything could be checked" in history
