"""Steps 1 to 3: from text to tokens with symbols."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .language import Language

_LETTER = r"[a-z0-9\x80-\U0010ffff]"
_TOKEN = re.compile(
    rf"""
    (?P<word>
        (?:{_LETTER} | (?<!{_LETTER})-(?=[0-9]))
        (?:{_LETTER} | (?:_++ | - | '(?!s(?!{_LETTER})))(?={_LETTER}) | (?<=[0-9])[.,](?=[0-9]))*+
      | (?<={_LETTER})'s(?!{_LETTER})
    )
    | (?P<dot>(?<={_LETTER})\.(?={_LETTER}))
    | [^ _]
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"-?[0-9]+(,[0-9]{3})*(\.[0-9]+)?(e-?[0-9]{1,2})?")


class Token(NamedTuple):
    text: str
    symbol: str
    start: int = 0
    end: int = 0
    word: bool = False
    invariant: int | None = None
    quoted: bool = False

    @property
    def key(self) -> str:
        return self.text.replace("_", "").replace("-", "")


def key_of(tokens: Iterable[Token]) -> str:
    return "".join(token.key for token in tokens)


class Scanner:
    def __init__(self, fold: list[list[str]], language: Language) -> None:
        self._ranges = [(int(span.split("-")[0], 16), int(span.split("-")[1], 16), into) for span, into in fold]
        self._language = language
        self._fold = lru_cache(maxsize=4096)(self._fold_character)

    def scan(self, text: str) -> list[Token]:
        folded, starts, ends = [], [], []
        offset = 0
        for character in text:
            into, width = self._fold(character)
            if into:
                folded.append(into)
                starts.append(offset)
                ends.append(offset + width)
            offset += width
        return [
            Token(m[0], self._symbol(m), starts[m.start()], ends[m.end() - 1], m.lastgroup == "word")
            for m in _TOKEN.finditer("".join(folded))
        ]

    def _fold_character(self, character: str) -> tuple[str, int]:
        """What replaces the character, and its width in the text as sent."""
        code, width = ord(character), len(character.encode())
        for first, last, into in self._ranges:
            if first <= code <= last:
                return into and into[(code - first) % len(into)], width
        return character, width

    def _symbol(self, match: re.Match[str]) -> str:
        text = match[0]
        if match.lastgroup == "dot":
            return "DOT"
        if match.lastgroup != "word":
            return self._language.marks.get(text, "MARK")
        if len(text) <= 32 and _NUMBER.fullmatch(text):
            return "NUMBER"
        if text in self._language:
            return text
        if "_" in text:
            return "ID"
        return "PARTICIPLE" if text.endswith("ed") else "WORD"
