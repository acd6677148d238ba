"""The language that the user last chose."""

from contextlib import suppress
from pathlib import Path

from fomo_kernel.model.errors import Refusal
from fomo_kernel.store.pending import read_pending
from fomo_kernel.store.sessions import last_language
from fomo_kernel.workflow.session_ids import root_of

PENDING_FILE = "language"


def language_in_use(root: Path, session_id: str | None) -> str | None:
    """That of the pending review, if one is named, else that of the last committed one."""
    with suppress(OSError, Refusal):  # the command itself will say what is wrong
        if session_id and (
            tag := read_pending(root_of(session_id, root), session_id, PENDING_FILE)
        ):
            return tag.decode(errors="replace")
    return last_language(root)
