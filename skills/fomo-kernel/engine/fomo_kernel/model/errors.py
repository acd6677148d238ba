"""The one error that reaches a user."""

from __future__ import annotations

from fomo_kernel.model.message import Message, Value


class Refusal(Exception):
    """Exit 2 with a sentence from copy/. The key's last part is the JSON `code`."""

    def __init__(self, key: str, /, **values: Value) -> None:
        super().__init__(key, values)
        self.message = Message(key, values)
        self.code = key.rpartition(".")[2]
        self.details: dict[str, object] = {}

    def with_details(self, **details: object) -> Refusal:
        """Add keys to the JSON error, for an agent to act on."""
        self.details |= details
        return self
