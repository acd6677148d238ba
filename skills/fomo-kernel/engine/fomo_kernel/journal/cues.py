"""Which patterns a trader's own words point to: whole words only, and not when denied.

The phrases come from copy/, so that this module knows no language.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from unicodedata import normalize

_Span = tuple[int, int]
_LONGEST_SENTENCE = 400
_QUOTED = 120
_SENTENCE = re.compile(rf"(?:[^.!;。\n]|(?<=\d)\.(?=\d)){{1,{_LONGEST_SENTENCE}}}(?![a-z])", re.I)
_LONGEST_ITEM = 24  # characters in one item of a list such as "no fear, greed or FOMO"


def _any_of(phrases: Iterable[str]) -> str:
    """Latin letters must not run on at either end. Chinese has no such edge."""
    edge = "(?:(?<![a-z0-9])|(?![a-z0-9]))"
    return f"{edge}(?:{'|'.join(phrases)}){edge}"


class Lexicon:
    def __init__(
        self, cues: Mapping[str, Iterable[str]], grammar: Mapping[str, Iterable[str]]
    ) -> None:
        """Both map a name to regular expressions, in lower case."""
        named = (f"(?P<{name}>{_any_of(phrases)})" for name, phrases in cues.items())
        self._cue = re.compile("|".join(named), re.I)
        part = {name: _any_of(phrases) for name, phrases in grammar.items()}
        self._denial = re.compile(part["denials"], re.I)
        self._prefix = re.compile(part["denying_prefixes"] + "$", re.I)
        self._denied_after = re.compile(part["denials_after"], re.I)
        self._not_denial = re.compile(part["not_denials"], re.I)
        self._turn = re.compile(part["turns"], re.I)
        self._not_turn = re.compile(part["not_turns"], re.I)
        self._pause = re.compile(part["pauses"], re.I)
        self._either = re.compile(part["either"], re.I)

    def find(self, texts: Iterable[str]) -> dict[str, str]:
        """By cue name, the first sentence that affirms it."""
        found: dict[str, str] = {}
        for text in texts:
            for sentence in _SENTENCE.findall(normalize("NFKC", text).replace("’", "'")):
                sentence = " ".join(sentence.split())
                for cue in self._affirmed(sentence):
                    start = max(0, cue.end() - _QUOTED)
                    found.setdefault(cue.lastgroup or "", sentence[start : start + _QUOTED])
        return found

    def _affirmed(self, sentence: str) -> Iterator[re.Match[str]]:
        cues = list(self._cue.finditer(sentence))
        if not cues:
            return
        spans = [cue.span() for cue in cues]
        # "Did not want to miss" and "could not resist" hold a "not" that denies nothing.
        innocent = spans + _spans(self._not_denial, sentence)
        denials = _spans(self._denial, sentence, innocent)
        unbroken = spans + _spans(self._not_turn, sentence)
        turns, pauses = (_spans(mark, sentence, unbroken) for mark in (self._turn, self._pause))
        for cue in cues:
            start = cue.start()
            reach = max((end for _, end in denials if end <= start), default=None)
            denied = (
                self._prefix.search(sentence, 0, start)
                or self._denied_after.match(sentence, cue.end())
                or (
                    reach is not None
                    and not any(reach <= at < start for at, _ in turns)
                    and self._crosses(sentence, (reach, start), pauses, spans)
                )
            )
            if not denied:
                yield cue

    def _crosses(self, sentence: str, gap: _Span, pauses: list[_Span], cues: list[_Span]) -> bool:
        """A denial reaches past a comma or an "and" only along a list."""
        later = [pause for pause in pauses if pause[0] >= gap[0]]
        crossed = sum(at < gap[1] for at, _ in later)
        if not crossed:
            return True
        ends = [*(at for at, _ in later[1:]), len(sentence)]
        items = [sentence[start:end].strip() for (_, start), end in zip(later, ends, strict=True)]
        for count, item in enumerate(items, 1):
            if count >= crossed and self._either.match(item):
                return True
            if len(item) > _LONGEST_ITEM:
                break
            if count >= crossed and self._either.search(item):
                return True
        opens_with_cue = any(gap[0] <= at < later[0][0] for at, _ in cues)
        return opens_with_cue and all(not i or self._cue.fullmatch(i) for i in items[:crossed])


def _spans(pattern: re.Pattern[str], text: str, outside: Iterable[_Span] = ()) -> list[_Span]:
    taken = {at for span in outside for at in range(*span)}
    return [m.span() for m in pattern.finditer(text) if taken.isdisjoint(range(*m.span()))]
