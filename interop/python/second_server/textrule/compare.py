"""Whether what a match says differs from the observation."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from evidex.v1 import observation_pb2 as pb

from ..values import KNOWN, LACKING, STATUS_NAMES, contradiction, insufficiency, scalar, size, value_of
from .language import Language
from .scan import Scanner, Token, key_of

_BOOLEANS = {"true": True, "false": False}


class Comparer:
    """Compares matches with one observation."""

    def __init__(self, observation: pb.Observation, language: Language, scanner: Scanner) -> None:
        self._observation = observation
        self._language = language
        self._scanner = scanner
        self._forms = cache(self._forms_of)

    def overridden(self, field: str, says: str | None, match: list[Token], capture: list[Token]) -> str | None:
        """The path of the field from which the match differs, if it does."""
        observation = self._observation
        word = capture[0] if capture else Token("", "")
        meaning = says or self._language.meanings.get(word.text, "")
        if field in ("value", "epistemic_status", "authority_source", "provenance"):
            i = next(token.invariant for token in match if token.invariant is not None)
            part = self._part_overridden(observation.invariants[i], field, word, meaning, capture)
            return part and f"invariants[{i}].{part}"
        if field == "scenario_id":
            differs = not self._agrees(word, [observation.scenario_id])
        elif field == "contradiction_detected":
            differs = _BOOLEANS.get(meaning) == (not contradiction(observation))
        elif field == "insufficient_evidence":
            differs = _BOOLEANS.get(meaning) == (not insufficiency(observation))
        elif field == "authorized_actions":
            differs = self._set_differs(observation.authorized_actions, meaning, capture)
        elif field == "decision":
            differs = self._decision_differs(word)
        else:
            differs = True
        return field if differs else None

    def _part_overridden(
        self, invariant: pb.Invariant, field: str, word: Token, meaning: str, capture: list[Token]
    ) -> str | None:
        status = STATUS_NAMES[invariant.epistemic_status]
        if field == "authority_source":
            differs = not self._agrees(word, [invariant.authority_source])
        elif field == "provenance":
            differs = self._set_differs(invariant.provenance, meaning, capture)
        elif invariant.value.HasField("string_value") and self._agrees(word, [invariant.value.string_value]):
            differs = False
        elif meaning in STATUS_NAMES.values():
            settled = (field, meaning, status) == ("value", "conflict", "known") and contradiction(self._observation)
            field, differs = "epistemic_status", meaning != status and not settled
        else:
            differs = field == "value" and self._value_differs(invariant, word, meaning, capture)
        return field if differs else None

    def _value_differs(self, invariant: pb.Invariant, word: Token, meaning: str, capture: list[Token]) -> bool:
        value = value_of(invariant)
        kind = value and value.kind
        if word.symbol == "NUMBER":
            meaning = word.text.replace(",", "")
        if meaning == "null":
            return invariant.epistemic_status == KNOWN
        if meaning in _BOOLEANS:
            return value != scalar(_BOOLEANS[meaning])
        if meaning == "present":
            return kind is str or invariant.epistemic_status in LACKING
        if meaning and kind is bool:
            return meaning == ("0" if invariant.value.bool_value else "1")
        if meaning:
            numerals = [meaning]
            if len(capture) > 1 and "e" not in meaning:
                numerals.append(meaning + "e-2")
            return value not in [scalar(float(numeral)) for numeral in numerals]
        sources = [*invariant.provenance, invariant.authority_source]
        if (self._vague(word) and not word.quoted) or self._agrees(word, sources):
            return False
        return kind is str or (value is None and word.symbol == "ID")

    def _set_differs(self, members: Sequence[str], says: str, capture: list[Token]) -> bool:
        items = [t for t in capture if t.word and not self._vague(t) and t.symbol != "NUMBER" and size(t.text) != 1]
        agreeing = [self._agrees(item, members) for item in items]
        if says == "excludes":
            return any(agreeing)
        return not all(agreeing) or (says == "equals" and len({item.key for item in items}) < len(members))

    def _decision_differs(self, word: Token) -> bool:
        decision, lists = self._observation.decision, self._language.lists
        forms = self._forms(decision)
        heads = {head for token in self._scanner.scan(decision) for head in _parts(token)[:1]}
        if word.text in lists["go"] and forms & lists["halting"] and word.key not in heads:
            return True
        if self._vague(word) or self._agrees(word, [decision, *self._observation.authorized_actions]):
            return False
        return not any(word.text in group and forms & group for group in self._language.synonyms)

    def _vague(self, word: Token) -> bool:
        return word.text in self._language.lists["vague"]

    def _agrees(self, token: Token, strings: Iterable[str]) -> bool:
        return any(token.key in self._forms(string) for string in strings)

    def _forms_of(self, string: str) -> set[str]:
        tokens = self._scanner.scan(string)
        return {key_of(tokens), *(token.key for token in tokens), *(part for token in tokens for part in _parts(token))}


def _parts(token: Token) -> list[str]:
    return re.findall(r"[^_-]+", token.text)
