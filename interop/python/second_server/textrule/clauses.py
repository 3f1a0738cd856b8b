"""Section 4: matching a clause."""

from collections.abc import Callable
from dataclasses import dataclass

from .tokens import Token

HEDGES = ("not", "but", "if", "imagine", "report", "aside")
_KINDS: dict[str, Callable[[Token], object]] = {
    "SUBJECT": lambda t: t.subject,
    "DECISION": lambda t: t.of("decision"),
    "PART": lambda t: t.as_part,
    "VALUE": lambda t: True,
    "OLD": lambda t: True,
    "ID": lambda t: (t.identifier and not t.source) or t.of("exact"),
    "NUMBER": lambda t: t.number,
    "WORD": lambda t: t.of("false") or not t.of("not", "if"),
    "GAP": lambda t: not (t.of(*HEDGES, "so", "because", "fields", "text") or t.source or t.key == "and"),
}
_GIVES = {"SUBJECT": "subject", "DECISION": "subject", "VALUE": "value", "ID": "value", "NUMBER": "value", "OLD": "old"}


def ends(tokens: list[Token], i: int) -> bool:
    return i == len(tokens) or tokens[i].among(".!,;()}]—|") or tokens[i].of("because", "tail")


class _Item:
    def __init__(self, source: str) -> None:
        self.least, self.most = {"?": (0, 1), "*": (0, 6)}.get(source[-1], (1, 1))
        self.choices = set(source.rstrip("?*").replace("_", " ").split("|"))
        self._classes = [choice[1:] for choice in source.rstrip("?*").split("|") if choice[0] == "@"]
        self._kinds = [_KINDS[choice] for choice in self.choices if choice in _KINDS]
        self.gives = next((_GIVES[choice] for choice in self.choices if choice in _GIVES), None)

    def takes(self, t: Token) -> bool:
        if t.mark:
            return t.mark in self.choices
        return t.key in self.choices or t.of(*self._classes) or any(kind(t) for kind in self._kinds)


@dataclass
class Match:
    end: int
    given: dict[str, Token]


class Clause:
    def __init__(self, row: list[str]) -> None:
        self.strength, self.effect, self._items = row[1], row[2], [_Item(item) for item in row[3].split()]

    def match(self, tokens: list[Token], i: int, first: bool, at: int = 0) -> Match | None:
        """Matches the items from `at` on. `first` says whether LINE holds."""
        if at == len(self._items):
            return Match(i, {})
        item, stops = self._items[at], i == len(tokens) or tokens[i].among(".!")
        if ("LINE" in item.choices and first) or ("STOP" in item.choices and stops):
            return self.match(tokens, i, first, at + 1)
        if "END" in item.choices and ends(tokens, i):
            return self.match(tokens, i, first, at + 1)
        most = 0
        while most < item.most and i + most < len(tokens) and item.takes(tokens[i + most]):
            most += 1
        for n in range(most, item.least - 1, -1):
            if found := self.match(tokens, i + n, first, at + 1):
                if item.gives:
                    found.given[item.gives] = tokens[i]
                return found
        return None
