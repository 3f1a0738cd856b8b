"""The data file's word lists, and the translation of its patterns into regular expressions."""

import re
from typing import Any

_ITEM = re.compile(r"\[[^\]]*\]|\{[0-9,]+\}|[@$]?[A-Za-z0-9_'-]+|\S")
_OPERATORS = {"(": "(?:", "<": "(", ">": ")", ")": ")", "|": "|", "?": "?", "*": "*", "+": "+"}


class Language:
    """Gives each symbol a character. The vocabulary is whole once every pattern has been translated."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._lists: dict[str, list[str]] = data["lists"]
        self._phrases: dict[str, list[str]] = data["phrases"]
        self._translated: dict[str, str] = {}
        self._characters: dict[str, str] = {}
        self.marks: dict[str, str] = data["marks"]
        self.lists = {name: frozenset(self._members([f"@{name}"])) for name in self._lists}
        self.meanings = {word: meaning for meaning, words in data["meanings"].items() for word in words.split()}
        self.synonyms = [frozenset(group.split()) for group in data["synonyms"]]
        for name in self._lists:
            self._item(f"@{name}")
        for name in self._phrases:
            self._item(f"${name}")

    def __contains__(self, symbol: str) -> bool:
        return symbol in self._characters

    def character(self, symbol: str) -> str:
        """The symbol's character. All symbols outside the vocabulary share one, since no pattern tells them apart."""
        return self._characters.get(symbol, "\u0fff")

    def translate(self, pattern: str) -> str:
        return "".join(self._item(item) for item in _ITEM.findall(pattern))

    def _item(self, item: str) -> str:
        if item not in self._translated:
            self._translated[item] = self._translate_item(item)
        return self._translated[item]

    def _translate_item(self, item: str) -> str:
        if item.startswith("[^"):
            return f"[^{self._class(item[2:-1].split())}]"
        if item.startswith("["):
            return f"[{self._class(item[1:-1].split())}]"
        if item.startswith("{"):
            return item
        if item.startswith("@"):
            return f"[{self._class([item])}]"
        if item.startswith("$"):
            return "(?:" + "|".join(self.translate(choice) for choice in self._phrases[item[1:]]) + ")"
        return _OPERATORS.get(item) or self._class([item])

    def _class(self, members: list[str]) -> str:
        return "".join(
            self._characters.setdefault(symbol, chr(0x1000 + len(self._characters)))
            for symbol in self._members(members)
        )

    def _members(self, members: list[str]) -> list[str]:
        symbols = []
        for member in members:
            symbols += self._members(" ".join(self._lists[member[1:]]).split()) if member[0] == "@" else [member]
        return symbols
