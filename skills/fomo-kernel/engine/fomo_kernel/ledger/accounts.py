"""The name under which an account's lots are kept: BROKER:LABEL, either of which may be unknown."""

import re
from functools import cache

_OFX = "ofx"
_SHORTENED = re.compile(r"(.*)…(\d+)(?:~(\w\w))?(.*)")


def is_named(account: str) -> bool:
    return bool(account.partition(":")[2])


def broker_of(account: str) -> str:
    return account.partition(":")[0]


def without_label(account: str) -> str:
    return f"{broker}:" if (broker := broker_of(account)) else ""


def shown(account: str) -> str:
    """For the user, who never saw the check that parts two numbers which end alike."""
    return re.sub(r"(?<=\d)~\w\w", "", account).replace(":", " ", 1).strip()


@cache
def may_be_one(first: str, second: str) -> bool:
    """Nothing that both names say tells them apart."""
    if first == second or not (is_named(first) and is_named(second)):
        return _brokers_fit(first, second)
    labels = first.partition(":")[2], second.partition(":")[2]
    if labels[0] == labels[1]:
        return _brokers_fit(first, second)
    return same_number(first, second) and len(set(map(_nickname, labels)) - {""}) < 2


def same_number(first: str, second: str) -> bool:
    """One export may mask more of the number than the other, or put a nickname beside it."""
    one, other = (_SHORTENED.fullmatch(name.partition(":")[2]) for name in (first, second))
    if not (one and other and _brokers_fit(first, second)):
        return False
    ends_alike = one[2].endswith(other[2]) or other[2].endswith(one[2])
    return ends_alike and len({one[3], other[3]} - {None}) < 2


def surely_differ(first: str, second: str) -> bool:
    """A nickname and a number cannot be compared, so those may still be of one account."""
    numbered = {bool(_SHORTENED.search(name)) for name in (first, second)}
    return not may_be_one(first, second) and (len(numbered) == 1 or not _brokers_fit(first, second))


def filed_under(account: str) -> str:
    """Two names that may be of one account are filed together, so few have to be compared."""
    label = account.partition(":")[2]
    number = _SHORTENED.fullmatch(label)
    return number[2][-2:] if number else label


def fuller(first: str, second: str) -> str:
    """All that two names of one account say."""
    (broker, _, label), (other_broker, _, other) = first.partition(":"), second.partition(":")
    broker = _OFX if other_broker == _OFX else broker or other_broker
    label = max(label, other, key=lambda text: (len(text), text))
    return f"{broker}:{label}" if broker or label else ""


def _brokers_fit(first: str, second: str) -> bool:
    """An OFX file's label begins with its broker's web address."""
    brokers = {broker_of(first), broker_of(second)} - {""}
    if len(brokers) == 2 and _OFX in brokers:
        (other,) = brokers - {_OFX}
        return other in (first if broker_of(first) == _OFX else second)
    return len(brokers) < 2


def _nickname(label: str) -> str:
    return _SHORTENED.sub(r"\1\4", label)
