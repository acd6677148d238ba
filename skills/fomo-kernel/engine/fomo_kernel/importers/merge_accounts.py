"""The name under which an account's lots are kept."""

import re
from functools import cache

from fomo_kernel.files.cells import excerpt, folded, is_blank

_NUMBER = re.compile(r"[a-z*•]*[\d*•][\d*•x -]*\d[a-z]?\b")
_KEPT_DIGITS = 4


@cache
def account_key(broker: str, cell: str = "") -> str:
    """BROKER:LABEL, either of which may be unknown. A number keeps only its last digits."""
    label = "" if is_blank(cell) else excerpt(_NUMBER.sub(_last_digits, folded(cell[:200])))
    return f"{broker}:{label}" if broker or label else ""


def _last_digits(number: re.Match[str]) -> str:
    digits = re.sub(r"\D", "", number[0])
    return "…" + digits[-_KEPT_DIGITS:] if len(number[0]) > _KEPT_DIGITS else number[0]
