"""Section 2: the lines of an explanation, and the rule as a whole."""

import json
from pathlib import Path

from evidex.v1 import observation_pb2 as pb

from ..errors import Rejected
from .clauses import Clause
from .compare import NOTHING, Statement, scored
from .sentences import PLAIN, Reader
from .tokens import Text, Token, Words


class Rule:
    """The text rule that a data file defines."""

    def __init__(self, path: Path) -> None:
        data = json.loads(path.read_bytes())
        self.version: int = data["version"]
        self._words, self._clauses = Words(data["fold"], data["words"]), [Clause(row) for row in data["clauses"]]

    def check(self, observation: pb.Observation) -> None:
        """Check 16: raises Rejected if the explanation overrides the fields."""
        if not observation.explanation:
            return
        reader = Reader(self._clauses, Text(self._words, observation))
        _Lines(reader).read()
        if found := reader.override():
            message = "the explanation overrides the fields; make them agree"
            raise Rejected("TEXT_OVERRIDES_FIELD", found.field, message, pb.TextSpan(start=found.start, end=found.end))


def _split(tokens: list[Token], mark: str) -> list[list[Token]]:
    cuts = [-1, *(i for i, t in enumerate(tokens) if t.mark == mark), len(tokens)]
    return [tokens[cuts[i] + 1 : cuts[i + 1]] for i in range(len(cuts) - 1)]


def _sole(tokens: list[Token]) -> Token:
    *earlier, last = [t for t in tokens if not t.mark] or [NOTHING]
    return last if all(t.number or (t.of("stress", "correction") and not t.subject) for t in earlier) else NOTHING


def _depth(indent: int, line: list[Token]) -> int:
    bullet = line[0].among("—+|{[") or (bool(line[0].number) and len(line) > 1 and line[1].among(".)"))
    return -2 if line[0].mark == "#" else 2 * indent + bullet


class _Lines:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._text, self._label = reader, reader.text, NOTHING
        self._block: int | None = None
        self._header: list[Token] = []

    def read(self) -> None:
        tokens, skipped = self._text.tokens, False
        closing: list[Token] = []
        lines = _split(tokens, "\n")[1:]
        for indent, line in zip((t.indent for t in tokens if t.mark == "\n"), lines, strict=True):
            worded = not all(t.mark for t in line)
            ruled = [t.mark for t in line[:3]] == ["—"] * 3
            if self._text.graded and worded and (ruled or (_depth(indent, line) <= 0 and _sole(line).source)):
                self._closing(closing)
                self._reader.heading, closing, self._block, self._label, self._header = line, [], None, NOTHING, []
                continue
            closing = line if worded else closing
            inside = bool(line) and self._block is not None and _depth(indent, line) > self._block
            if not line or (len(line) == 1 and line[0].of("format")):
                self._header, self._reader.topic = [], None
                self._block = 0 if self._block == -1 and skipped else self._block
            elif line[0].mark == ">" or (inside and not (skipped and not indent and line[0].of("final"))):
                skipped = True
            else:
                skipped = False
                self._line(_depth(indent, line), line)
        self._closing(closing)

    def _line(self, depth: int, line: list[Token]) -> None:
        label, self._label, self._block, reader = self._label, NOTHING, None, self._reader
        marks, last = {t.mark for t in line}, line[-1]
        reader.begin_line()
        if len(line) > 2 and (line[0].mark, line[2].mark) == ("—", ":") and not line[1].of("value", "epistemic_status"):
            reader.topic = None
        if line[0].mark == "|" or ("|" in marks and ":" not in marks):
            self._row(_split(line, "|")[line[0].mark == "|" : -1 if last.mark == "|" else None])
        elif _sole(line).subject and last.mark != "?":
            self._label, reader.topic = _sole(line), _sole(line).invariant
        elif label.subject and depth != -2 and self._pair(label, line):
            self._label = label if label.of("authorized_actions") else NOTHING
        else:
            end = reader.read(line)
            attributed = last.mark == ":" or any(t.source or t.key in self._text.pieces for t in line)
            if (end.disowned or (end.voice > PLAIN and attributed)) and not (depth == 0 and last.among(".!?")):
                leads = last.mark == ":" or (not last.mark and ":" not in marks)
                self._block = -1 if depth == 0 and leads else depth

    def _pair(self, subject: Token, tokens: list[Token]) -> bool:
        first = next((i for i, t in enumerate(tokens) if not t.mark), None)
        pair = [subject, Token(mark=":"), *tokens[first:]]
        return first is not None and bool(self._reader.match(pair, 0, True) and self._reader.read(pair))

    def _row(self, cells: list[list[Token]]) -> None:
        if len(cells) < 2:
            return
        if not (about := _sole(cells[0])).subject:
            self._header = self._header or [_sole(cell) for cell in cells]
            return
        if not self._header and len(cells) == 2:
            self._pair(about, cells[1])
        for heading, cell in zip(self._header[1:], cells[1:], strict=False):
            if heading.of("report"):
                break
            if heading.of("column"):
                self._pair(about, cell)

    def _closing(self, line: list[Token]) -> None:
        end = max((i + 1 for i, t in enumerate(line) if not t.mark), default=0)
        if (grade := self._text.grade) is None or end < 3:
            return
        before, word, colon, value = [Token(mark="."), *line[:end]][-4:]
        graders = set(map(self._text.words.key, self._text.observation.invariants[grade].provenance))
        stated = (word.key, colon.mark) == ("grade", ":") and (before.among(".!#—") or before.of("stress", "so"))
        if stated and all(t.mark or t.invariant == grade or t.key in graders for t in self._reader.heading):
            self._reader.hear(Statement("sets", scored(grade), value, True), True, word.start, value.end)
