"""The search for the first override."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from evidex.v1 import observation_pb2 as pb

from ..errors import Rejected
from . import rewrite
from .compare import Comparer
from .language import Language
from .scan import Scanner, Token


@dataclass(frozen=True)
class _Pattern:
    expression: re.Pattern[str]
    field: str
    says: str | None
    after: re.Pattern[str] | None
    unless: list[str]


class Rule:
    """The text rule that a data file defines."""

    def __init__(self, path: Path) -> None:
        data = json.loads(path.read_bytes())
        self.version: int = data["version"]
        self._language = language = Language(data)
        self._scanner = Scanner(data["fold"], language)
        self._voices = {
            name: [re.compile(language.translate(pattern)) for pattern in patterns]
            for name, patterns in data["voices"].items()
        }
        self._patterns = [
            _Pattern(
                re.compile(language.translate(pattern)),
                rule["field"],
                rule.get("says"),
                re.compile(rf"(?:{language.translate(rule['after'])})\Z") if "after" in rule else None,
                rule.get("unless", []),
            )
            for rule in data["rules"]
            for pattern in rule["patterns"]
        ]

    def check(self, observation: pb.Observation) -> None:
        """Check 16: raises Rejected if the explanation overrides the fields."""
        if not observation.explanation:
            return
        tokens = self._tokens(observation)
        symbols = "".join(self._language.character(token.symbol) for token in tokens)
        comparer = Comparer(observation, self._language, self._scanner)

        @cache
        def muted(voice: str) -> set[int]:
            matches = (match for pattern in self._voices[voice] for match in pattern.finditer(symbols))
            return {i for match in matches for i in range(match.start() + 1, match.end())}

        earliest, found = len(tokens), None
        for pattern in self._patterns:
            for match in pattern.expression.finditer(symbols):
                start = match.start()
                if start >= earliest:
                    break
                if pattern.after and not pattern.after.search(symbols, max(0, start - 24), start):
                    continue
                matched = tokens[start : match.end()]
                capture = tokens[match.start(1) : match.end(1)] if match.lastindex else []
                field = comparer.overridden(pattern.field, pattern.says, matched, capture)
                if field and not any(start in muted(voice) for voice in pattern.unless):
                    earliest, found = start, (field, [token for token in matched if token.word])
        if found:
            field, words = found
            span = pb.TextSpan(start=min(word.start for word in words), end=max(word.end for word in words))
            raise Rejected("TEXT_OVERRIDES_FIELD", field, "the explanation overrides the fields; make them agree", span)

    def _tokens(self, observation: pb.Observation) -> list[Token]:
        tokens = [rewrite.NL, *self._scanner.scan(observation.explanation), rewrite.NL]
        ids = [self._scanner.scan(invariant.id) for invariant in observation.invariants]
        return rewrite.flatten_tables(rewrite.fold_quotations(rewrite.mark_invariants(tokens, ids, self._language)))
