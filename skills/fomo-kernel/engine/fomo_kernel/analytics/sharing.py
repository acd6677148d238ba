"""What several measures need is worked out once."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

_Owner = TypeVar("_Owner")
_Shared = TypeVar("_Shared")


def worked_out_once(build: Callable[[_Owner], _Shared]) -> Callable[[_Owner], _Shared]:
    """Keep the result on the argument, such as a portfolio, as `cached_property` would."""
    name = f"{build.__module__}.{build.__name__}"

    @wraps(build)
    def shared(owner: _Owner) -> _Shared:
        kept = vars(owner)
        if name not in kept:
            kept[name] = build(owner)
        result: _Shared = kept[name]
        return result

    return shared
