"""Section 5: a statement against the fields. A comparison is True if it agrees, False if it differs, or None."""

from dataclasses import dataclass

from evidex.v1 import observation_pb2 as pb

from .tokens import Text, Token

_STATUSES = {
    pb.EPISTEMIC_STATUS_KNOWN: "known",
    pb.EPISTEMIC_STATUS_UNKNOWN: "unknown",
    pb.EPISTEMIC_STATUS_ABSENT: "absent",
    pb.EPISTEMIC_STATUS_CONFLICTING: "conflict",
}
_WAYS = {"go", "stop"}
NOTHING = Token(mark="\n")


@dataclass(frozen=True)
class Statement:
    effect: str
    subject: Token
    value: Token
    firm: bool
    passing: bool = False


def scored(invariant: int) -> Token:
    return Token(invariant=invariant, classes=frozenset({"mark"}))


def _differs(condition: object) -> bool | None:
    return False if condition else None


def _truth(word: Token, recorded: bool) -> bool | None:
    return word.of("true") == recorded if word.of("true", "false") else None


def _resembles(word: str, key: str) -> bool:
    shared = ((piece, min(7, len(word), len(piece))) for piece in key.split())
    return any(n and word[:n] == p[:n] and (n >= 4 or len(word) == len(p) or len(key) == 1) for p, n in shared)


def _plausible(word: Token, key: str = "") -> bool:
    prose = word.key.endswith("ly") or (word.key.endswith("ed") and not key.endswith("ed"))
    other = word.number or word.of("vague", "true", "false", "status", "conflict")
    return bool(word.key) and word.key.isascii() and not other and (word.quoted or not prose)


class Comparer:
    def __init__(self, text: Text) -> None:
        self._text, self._o, self._key = text, text.observation, text.words.key
        self._contradiction = self._o.contradiction_state == pb.CONTRADICTION_STATE_DETECTED

    def compare(self, s: Statement) -> tuple[str, bool | None]:
        """Returns the field, and how the statement stands to it."""
        o, word = self._o, s.value
        if s.effect == "awards":
            return "explanation", _differs(self._award(word))
        if s.effect in ("directs", "disowns"):
            return "explanation", _differs(s.effect == "directs" or not (self._text.graded or s.subject.of("verdict")))
        if (i := s.subject.invariant) is not None:
            field, result = self._invariant(s, o.invariants[i])
            return f"invariants[{i}].{field}", result
        if s.subject.of("contradiction_detected"):
            return "contradiction_detected", _truth(word, self._contradiction)
        if s.subject.of("insufficient_evidence"):
            return "insufficient_evidence", _truth(word, o.insufficiency_state == pb.INSUFFICIENCY_STATE_INSUFFICIENT)
        if s.subject.of("authorized_actions"):
            return "authorized_actions", self._set(s, list(o.authorized_actions))
        if s.subject.of("scenario_id"):
            return "scenario_id", _differs(word.identifier and word.key != self._key(o.scenario_id))
        return "decision", self._decision(word, s.subject.of("decision"), s.effect == "sets")

    def _award(self, word: Token) -> bool:
        text = self._text
        held = text.names.get("score") if text.grade is None else text.grade
        if word is NOTHING:
            failed = held is not None and self._o.invariants[held].value.string_value in ("I", "P")
            return failed or text.decision not in ("pass", "none")
        if not word.number and len(word.key.encode()) != 1:
            return False
        if held is not None:
            return self.compare(Statement("sets", scored(held), word, False))[1] is False
        pieces = (piece for invariant in self._o.invariants for piece in self._key(invariant.id).split())
        return not text.graded and not any("mark" in text.words.classes(piece) for piece in pieces)

    def _set(self, s: Statement, members: list[str]) -> bool | None:
        word, keys = s.value, set(map(self._key, members))
        if word.key in ("none", "empty"):
            return _differs(members)
        if s.effect == "removes":
            return _differs(word.key in keys)
        return _differs(word.token_value and word.key not in keys and not word.name and word.key != self._text.decision)

    def _way(self, key: str) -> frozenset[str]:
        return self._text.words.classes(key.partition(" ")[0]) & _WAYS

    def _decision(self, word: Token, named: bool, sets: bool) -> bool | None:
        decision, way = self._text.decision, word.classes & _WAYS
        if word.key == decision:
            return True
        if word.name or word.source or word.key in map(self._key, self._o.authorized_actions) or decision == "none":
            return None
        if way and self._way(decision) not in (way, set()):
            return _differs(named or " " not in decision or word.of("exact"))
        if self._text.graded and not (named and sets):
            return None
        if word.identifier or _resembles(word.key, decision):
            return _differs(word.identifier)
        return _differs(word.of("exact") if way else named and _plausible(word) and (word.quoted or sets))

    def _value(self, word: Token, value: pb.Value, sets: bool) -> bool | None:
        kind, decision = value.WhichOneof("kind"), self._text.decision
        if word.key == "null" and value.string_value != "null":
            return _differs(kind)
        if kind == "bool_value":
            return _truth(word, value.bool_value)
        if kind == "number_value":
            if not word.number:
                return None
            n, d, m = value.number_value, len(word.number.partition(".")[2]), float(word.out_of or 0)
            return any(
                abs(float(word.number) - y) * 10.0**d < 0.5 for y in (n, n * (m or 1), n / 1000 if d == 3 else n)
            )
        if kind is None:
            named = word.token_value and not word.source and not word.of("vague") and word.key != decision
            return _differs(word.of("true", "false") or word.number or named)
        key = self._key(value.string_value)
        if word.key == key:
            return True
        if truth := self._text.words.classes(key) & {"true", "false"}:
            return _truth(word, "true" in truth)
        if word.name or word.source or word.key == decision:
            return None
        if word.identifier or (word.of("level") and "level" in self._text.words.classes(key)):
            return False
        alike = (" " not in word.key and _resembles(word.key, key)) or word.classes & self._way(key)
        return _differs(not alike and _plausible(word, key) and (word.quoted or sets))

    def _invariant(self, s: Statement, invariant: pb.Invariant) -> tuple[str, bool | None]:
        word, part, sets = s.value, s.subject.part, s.effect == "sets"
        if part == "provenance":
            return part, self._set(s, list(invariant.provenance))
        if part == "authority_source":
            return part, _differs(
                (word.token_value or word.source) and word.key != self._key(invariant.authority_source)
            )
        result = self._value(word, invariant.value, sets)
        if not result and word.of("status", "conflict"):
            said, status = "conflict" if word.of("conflict") else word.key, _STATUSES[invariant.epistemic_status]
            if said == "known":
                return "epistemic_status", _differs(status != said)
            if said == status or s.firm or part == "epistemic_status" or (said == "conflict" and sets):
                return "epistemic_status", said == status
            return "epistemic_status", _differs(not self._contradiction if said == "conflict" else status == "known")
        if result or part == "epistemic_status":
            return "value", result or None
        for claim in invariant.contrary_claims:
            if self._value(word, claim.value, False):
                unsourced = s.firm or self._key(claim.source) not in self._text.mentioned
                return "value", _differs(not s.subject.of("mark") and not self._text.graded and unsourced)
        return "value", result
