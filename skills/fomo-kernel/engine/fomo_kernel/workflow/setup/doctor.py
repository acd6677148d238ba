"""Whether this machine can run a review, and the fix for each thing that is wrong."""

import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from enum import StrEnum
from importlib import metadata
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from fomo_kernel.disk.system import as_typed
from fomo_kernel.model.errors import Refusal
from fomo_kernel.model.message import Message, message
from fomo_kernel.store.root import explaining_write_errors, require_writable
from fomo_kernel.store.survey import survey
from fomo_kernel.workflow.settings import Settings

_PROBE = "SPY"  # says nothing about the user


class Health(StrEnum):
    OK = "ok"
    WARNING = "warning"  # a review still completes
    PROBLEM = "problem"


class Probe(Struct, frozen=True):
    name: str
    health: Health
    detail: Message


def probe_setup(settings: Settings, lowest_versions: Mapping[str, str]) -> list[Probe]:
    python = message("install.python", version=sys.version.split()[0], path=sys.executable)
    packages = _packages(lowest_versions)
    memory = _memory(settings.root)
    checks = [Probe("python", Health.OK, python), packages, memory]
    if packages.health is not Health.OK:
        return checks
    return [
        *checks,
        _prices(settings),
        *(_holdings(settings) if memory.health is Health.OK else ()),
    ]


def _release(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


def _is_met(name: str, lowest: str) -> bool:
    try:
        return _release(metadata.version(name)) >= _release(lowest)
    except metadata.PackageNotFoundError:
        return False


def _packages(lowest: Mapping[str, str]) -> Probe:
    wanted = [f"{name}>={least}" for name, least in lowest.items() if not _is_met(name, least)]
    if not wanted:
        return Probe("packages", Health.OK, message("install.packages_ok", count=len(lowest)))
    command = as_typed(sys.executable, "-m", "pip", "install", *wanted)
    return Probe("packages", Health.PROBLEM, message("install.packages_old", command=command))


def _memory(root: Path) -> Probe:
    try:
        _try_writing(root)
        found = survey(root, every_file=True)
    except Refusal as refusal:
        return Probe("memory", Health.PROBLEM, refusal.message)
    if found.faults:
        return Probe("memory", Health.PROBLEM, found.faults[0].message)
    if found.warnings:
        return Probe("memory", Health.WARNING, found.warnings[0])
    detail = message("install.memory_ok", root=str(root), sessions=len(found.sessions))
    return Probe("memory", Health.OK, detail)


def _try_writing(root: Path) -> None:
    """A root that is not there yet is not created."""
    nearest = next(path for path in (root, *root.parents) if path.exists())
    if nearest == root or not nearest.is_dir():
        require_writable(root)
    else:
        with explaining_write_errors(root), tempfile.TemporaryFile(dir=nearest):
            pass


def _prices(settings: Settings) -> Probe:
    if settings.offline:
        return Probe("prices", Health.WARNING, message("install.prices_offline"))
    from fomo_kernel.market.feeds import yahoo
    from fomo_kernel.market.feeds.cache import Failure

    with tempfile.TemporaryDirectory() as folder, yahoo.connected(Path(folder)):
        answer = yahoo.fetch_history([_PROBE], settings.today - timedelta(days=14))
    if not isinstance(answer, Failure):
        return Probe("prices", Health.OK, message("install.prices_ok", symbol=_PROBE))
    cause = answer if answer in (Failure.UNREACHABLE, Failure.RATE_LIMITED) else Failure.BAD_REPLY
    return Probe("prices", Health.WARNING, message(f"install.prices_{cause}"))


def _holdings(settings: Settings) -> Iterator[Probe]:
    """Where a review would take each holding's prices from, without fetching any."""
    from fomo_kernel.model.market import STALE_DAYS
    from fomo_kernel.workflow.market_flags import with_standing_flags
    from fomo_kernel.workflow.memory import recall
    from fomo_kernel.workflow.portfolio import load_portfolio

    memory = recall(settings.root)
    if not memory.events:
        return
    try:
        portfolio = load_portfolio(memory.events, replace(settings, offline=True), None, memory)
    except Refusal as refusal:  # of a remembered price file
        yield Probe("price_file", Health.PROBLEM, refusal.message)
        return
    file, market = with_standing_flags(settings, memory).prices, portfolio.market
    for symbol in (position.symbol for position in portfolio.positions):
        if symbol not in market.series:
            key = "misfit" if symbol in market.listings else "none"
            yield Probe("holding", Health.WARNING, message(f"market.sources.{key}", symbol=symbol))
            continue
        day = date.fromordinal(market.series[symbol].quoted[1])
        age = (settings.today - day).days
        detail = message(
            "market.sources.file" if file else "market.sources.yahoo",
            symbol=symbol,
            source=file.name if file else market.listings[symbol],
            day=str(day),
            count=age,
        )
        yield Probe("holding", Health.OK if age <= STALE_DAYS else Health.WARNING, detail)
