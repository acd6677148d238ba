"""The diagnosis alone. It reads and writes no coach memory."""

from collections.abc import Sequence
from pathlib import Path

from fomo_kernel.diagnoses.verdict import settle
from fomo_kernel.market.options import OnProgress
from fomo_kernel.model.review import Card, Route
from fomo_kernel.workflow import demo
from fomo_kernel.workflow.analysis import analyse
from fomo_kernel.workflow.intake import read_statements, take_in
from fomo_kernel.workflow.memory import Memory
from fomo_kernel.workflow.portfolio import load_portfolio
from fomo_kernel.workflow.proofs import with_proofs
from fomo_kernel.workflow.settings import Settings


def recap(files: Sequence[Path], settings: Settings, progress: OnProgress = None) -> Card:
    statements = read_statements(files or [demo.TRADES], settings)
    intake = take_in(Memory(), statements, settings)
    portfolio = load_portfolio(intake.update.events, settings, progress)
    review = with_proofs(analyse(portfolio, Route.FIRST, intake.notes, {}), statements)
    return Card(review, settle(review.diagnosis, ()))
