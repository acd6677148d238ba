"""A command loads only what it needs, since loading is most of a short run."""

import subprocess
import sys

import pytest

from support.product import ENTRY


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        ("pnl", ["pandas", "fomo_kernel.importers.statements", "fomo_kernel.diagnoses.diagnose"]),
        ("read", ["numpy"]),
        ("preview", ["numpy", "fomo_kernel.importers.statements"]),
        ("finalize", ["numpy", "fomo_kernel.importers.statements"]),
    ],
)
def test_a_command_starts_without(command, unneeded):
    code = f"import sys, fomo_kernel.cli.commands.{command}; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ENTRY.parent, capture_output=True, text=True, check=True
    )
    assert not set(unneeded) & set(done.stdout.split())
