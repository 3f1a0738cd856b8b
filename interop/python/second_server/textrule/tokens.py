"""Section 1: from a text to tokens."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import unquote

from evidex.v1 import observation_pb2 as pb

SUBJECTS = {"decision", "contradiction_detected", "insufficient_evidence", "authorized_actions", "scenario_id"}
PARTS = {"value", "epistemic_status", "authority_source", "provenance"}

_LETTER = "[a-z0-9\x80-\u2013\u2015-\u2191\u2193-\U0010ffff]"
_WORD = rf"(?:{_LETTER}|(?<!{_LETTER})-(?=[0-9]))(?:{_LETTER}|(?:_+|[-.'])(?={_LETTER})|(?<=[0-9]),(?=[0-9]))*"
_TOKEN = re.compile(rf"({_WORD})|\n *|[-=/]>|((?<={_LETTER})')|[^ _]")
_MARKS = {"->": "→", "=>": "→", "/>": ",", "-": "—"}
CLOSER = "\u2019"


@dataclass(frozen=True)
class Token:
    key: str = ""
    mark: str = ""
    start: int = 0
    end: int = 0
    classes: frozenset[str] = frozenset()
    number: str = ""
    out_of: str = ""
    invariant: int | None = None
    part: str = ""
    source: bool = False
    identifier: bool = False
    quoted: bool = False
    indent: int = 0

    def of(self, *classes: str) -> bool:
        return not self.classes.isdisjoint(classes)

    def among(self, marks: str) -> bool:
        return bool(self.mark) and self.mark in marks

    @property
    def name(self) -> bool:
        return self.invariant is not None

    @property
    def subject(self) -> bool:
        return self.name or self.of("verdict", *SUBJECTS)

    @property
    def token_value(self) -> bool:
        return self.identifier or (self.quoted and bool(self.key))

    @property
    def as_part(self) -> str:
        return min(self.classes & PARTS, default="")


def joined(tokens: list[Token]) -> str:
    return " ".join(t.key for t in tokens if not t.mark)


class Words:
    """The folding and the classes of the data file."""

    def __init__(self, fold: dict[str, str], words: dict[str, str]) -> None:
        self._fold: dict[int, str] = {}
        for to, ranges in fold.items():
            for ends in ([int(end, 16) for end in span.split("-")] for span in ranges.split()):
                self._fold |= {c: to and to[(c - ends[0]) % len(to)] for c in range(ends[0], ends[-1] + 1)}
        self._fold |= {c + 0xFEE0: self._fold.get(c, chr(c)) for c in range(0x21, 0x7F)}
        self._classes: dict[str, frozenset[str]] = {}
        for name, keys in words.items():
            self._classes |= {key: self.classes(key) | {name} for key in keys.split(", ")}

    def classes(self, key: str) -> frozenset[str]:
        return self._classes.get(key, frozenset())

    def scan(self, text: str) -> list[Token]:
        folded, spans, at = ["\n"], [(0, 0)], 0
        for c in text:
            start, at = at, at + len(c.encode())
            if to := self._fold.get(ord(c), c):
                folded.append(to)
                spans.append((start, at))
        tokens = []
        for found in _TOKEN.finditer("".join(folded)):
            start, end, word = spans[found.start()][0], spans[found.end() - 1][1], found[1]
            if word:
                key = " ".join(re.findall(_LETTER + "+", word.removesuffix("'s").replace("'", "")))
                number = len(word) <= 20 and re.fullmatch(r"-?[0-9]+(,[0-9]{3})*(\.[0-9]+)?", word)
                digits = word.replace(",", "") if number else ""
                tokens.append(Token(key, "", start, end, number=digits, identifier="_" in word))
            else:
                mark = CLOSER if found[2] else _MARKS.get(found[0], found[0][0])
                tokens.append(Token("", mark, start, end, indent=len(found[0]) - 1))
        return tokens

    def key(self, string: str) -> str:
        if len(string.encode()) > 512:
            return ""
        if not re.search("%(?![0-9a-fA-F]{2})", string):
            with suppress(UnicodeDecodeError):
                string = unquote(string, errors="strict")
        return joined(self.scan(string))


class Text:
    """An observation's names, and the tokens of its explanation."""

    def __init__(self, words: Words, o: pb.Observation) -> None:
        self.words, self.observation, self.decision = words, o, words.key(o.decision)
        self.graded = self.decision in ("pass", "fail", "none")
        owners = defaultdict(list)
        self.sources: set[str] = set()
        for i, invariant in enumerate(o.invariants):
            key = words.key(invariant.id)
            for name in {key, key.removeprefix("i ")}:
                owners[name].append(i)
            claimants = (claim.source for claim in invariant.contrary_claims)
            self.sources |= set(map(words.key, [*invariant.provenance, invariant.authority_source, *claimants])) - {""}
        self.names = {k: i[0] for k, i in owners.items() if k and len(i) == 1 and not words.classes(k) & SUBJECTS}
        self.pieces = {piece for key in self.sources for piece in key.split() if not words.classes(piece)}
        lettered = [i for i, invariant in enumerate(o.invariants) if invariant.value.string_value in ("C", "P", "I")]
        self.grade = self.names.get("grade", lettered[0] if len(lettered) == 1 else None)
        self.names |= {} if self.grade is None else {"grade": self.grade}
        phrases = self._phrases(words.scan(o.explanation))
        self.mentioned = {t.key for t in phrases if t.source}
        self.tokens = self._neighbours(_quotations(phrases))

    def _phrases(self, tokens: list[Token]) -> list[Token]:
        out, i = [], 0
        while i < len(tokens):
            t, last = tokens[i], i
            for j in range(i, min(i + 8, len(tokens))):
                if tokens[j].mark:
                    break
                key = joined(tokens[i : j + 1])
                classes, invariant, source = self.words.classes(key), self.names.get(key), key in self.sources
                if classes or invariant is not None or source:
                    whole = tokens[i] if j == i else Token(key, "", t.start, tokens[j].end)
                    t, last = replace(whole, classes=classes, invariant=invariant, source=source), j
            out.append(t)
            i = last + 1 + (t.of("short") and last + 1 < len(tokens) and tokens[last + 1].mark == ".")
        return out

    def _rewrite(self, t: Token, b: Token, c: Token) -> tuple[Token, int]:
        """Returns the token that comes out, and how many went in."""
        if (t.mark, b.mark) == ("[", "]"):
            return Token("none", "", t.start, b.end, self.words.classes("none")), 2
        if t.number and (b.mark == "/" or b.key == "out of") and c.number:
            return replace(t, out_of=c.number, end=c.end), 3
        if t.number and (b.mark == "%" or b.of("unit")):
            return replace(t, out_of="100" if b.mark else "", end=b.end), 2
        if t.as_part and b.key in ("of", "for") and c.name:
            return replace(c, start=t.start, part=t.as_part, classes=frozenset()), 3
        if t.name and b.as_part and not t.quoted and not b.quoted:
            return replace(t, end=b.end, part=b.as_part, classes=frozenset()), 2
        if t.subject and b.of("field"):
            return replace(t, end=b.end, classes=t.classes & {"verdict", *SUBJECTS} | {"fields"}), 2
        return t, 1

    def _neighbours(self, tokens: list[Token]) -> list[Token]:
        out: list[Token] = []
        padded, i, at_hand = tokens + [Token(mark="\n")] * 3, 0, False
        while i < len(tokens):
            shape = "".join(t.mark or "w" for t in padded[i : i + 4])
            if shape.startswith("<w>"):
                out += tokens[i + 1], Token(mark=":"), Token(mark="{")
                i += 3
                continue
            if shape == "</w>":
                out += Token(mark="}"), Token(mark=",")
                i += 4
                continue
            t, taken = self._rewrite(*padded[i : i + 3])
            if t.of("fields"):
                at_hand = True
            elif t.of("report") and out[-1].of("fields", "field"):
                t = replace(t, classes=t.classes - {"report"})
            elif t.mark == "\n" or t.source or t.of("report"):
                at_hand = False
            elif (at_hand and t.of("note", "it")) or (t.of("note") and out[-1].of("this")):
                t = replace(t, classes=t.classes | {"text" if t.of("note") else "fields"})
            out.append(t)
            i += taken
        return out


def _quotations(tokens: list[Token]) -> list[Token]:
    out: list[Token] = []
    opener, at = None, 0
    for t in tokens:
        if not t.among("\"'" + CLOSER):
            if t.mark == "\n" and out and out[-1].mark == "\n":
                opener = None
            out.append(t)
        elif opener is None:
            opener, at = (None if t.mark == CLOSER else t), len(out)
        elif (t.mark == '"') == (opener.mark == '"'):
            inside = out[at:]
            short = len(inside) <= 4 and not any(token.mark for token in inside)
            whole = Token(joined(inside) if short else "", "", opener.start, t.end)
            out[at:], opener = [replace(inside[0] if short and len(inside) == 1 else whole, quoted=True)], None
    return out
