"""Reviews of one invented investor, through the command line, on prices simple enough to work out.

Eight stocks stay at 100 and so does the index. QZLO falls in steps from 100 to 50.
"""

import json
from datetime import date, timedelta
from pathlib import Path

CALM = [f"QZ{letter}A,BUY,60,100,2025-01-06" for letter in "ABCDEFGH"]
WEEK_ONE = [*CALM, "QZLO,BUY,100,100,2025-01-06", "QZLO,BUY,100,80,2025-02-03"]
THIRD_BUY = "QZLO,BUY,100,60,2025-03-10"
FIRST, SECOND, THIRD = "2025-03-03", "2025-03-17", "2025-03-31"
PRICES = {
    **{symbol: {"2024-01-01": 100} for symbol in ["SPY", "QZNW", *(row[:4] for row in CALM)]},
    "QZLO": {
        "2024-01-01": 100,
        "2025-02-03": 80,
        FIRST: 65,
        "2025-03-10": 60,
        SECOND: 55,
        THIRD: 50,
    },
    "QZUP": {"2024-01-01": 100, "2025-02-20": 120, "2025-03-20": 150, "2025-04-15": 180},
}


def price_rows():
    days = (date(2024, 6, 3) + timedelta(n) for n in range(400))
    for day in (str(day) for day in days if day.weekday() < 5):
        for symbol, levels in PRICES.items():
            yield f"{day},{symbol},{levels[max(start for start in levels if start <= day)]}"


class Coach:
    def __init__(self, product):
        self.product = product
        self.prices = product.write("prices.csv", "\n".join(["Date,Symbol,Close", *price_rows()]))

    def ask(self, command, as_of, *arguments):
        flags = "--prices", self.prices, "--as-of", as_of, "--json"
        return self.product.json(command, *arguments, *flags)

    def prepare(self, rows, as_of, *flags):
        files = [self.product.trades(*rows)] if rows else []
        prepared = self.ask("prepare", as_of, *files, *flags)
        self.session, self.plan = prepared["session_id"], prepared["review_plan"]
        return self.plan

    def question(self, kind):
        return next(q for q in self.plan["question_queue"] if q["kind"] == kind)

    def answers(self, choices, **more):
        """`choices` maps a question's kind to a choice, or to the fields of a whole answer."""
        answers = [
            {"question_id": self.question(kind)["id"]}
            | (given if isinstance(given, dict) else {"choice": given})
            for kind, given in choices.items()
        ]
        return json.dumps({"answers": answers, **more})

    def preview(self, choices=None, **more):
        arguments = "preview", "--session-id", self.session, "--answers", "-"
        return self.product.json(*arguments, stdin=self.answers(choices or {}, **more))

    def finalize(self, *rule):
        done = self.product.json("finalize", "--session-id", self.session, "--rule", *rule)
        assert done["status"] == "committed"
        return Path(done["path"])

    def review(self, rows, as_of, rule="skip", choices=None, **more):
        """A whole review. Returns its card."""
        self.prepare(rows, as_of)
        if choices or more:
            self.preview(choices, **more)
        return (self.finalize(rule) / "card-private.md").read_text(encoding="utf-8")
