"""Sections 3 and 4: the voice of a sentence, and what its clauses do."""

from dataclasses import dataclass, replace

from .clauses import HEDGES, Clause, Match, ends
from .compare import NOTHING, Comparer, Statement, scored
from .tokens import Text, Token

VOICES = ["stressed", "plain", "continued", "unsure", "reported", "foreign"]
STRESSED, PLAIN, CONTINUED, UNSURE, REPORTED, FOREIGN = range(6)


@dataclass
class Sentence:
    voice: int
    resumes: int = CONTINUED
    open: bool = True
    supposed: bool = False
    negated: bool = False
    aside: bool = False

    @property
    def disowned(self) -> bool:
        return self.supposed or self.negated or self.voice >= REPORTED

    def pause(self, weak: bool = False) -> None:
        self.open = True
        if self.voice == UNSURE and (weak or self.resumes < CONTINUED):
            self.voice = self.resumes


@dataclass
class Finding:
    field: str
    about: str
    firm: bool
    passing: bool
    start: int
    end: int


def _hedges(tokens: list[Token]) -> list[tuple[bool, bool]]:
    """For each position, whether a clause that ends there is conditional, and whether it is distant."""
    hedges = [(False, False)]
    for i, t in reversed(list(enumerate(tokens))):
        aside = (
            t.mark == "(" and i + 2 < len(tokens) and tokens[i + 2].mark == ")" and not tokens[i + 1].of("correction")
        )
        other = t.mark == "→" or t.source or not t.key.isascii() or (t.of("report", "not") and not t.of("false"))
        conditional, distant = hedges[-1][0] or t.mark == "?" or t.of("if", "imagine"), hedges[-1][1] or aside or other
        hedges.append((False, False) if t.among(".!;:{}") or t.of("because") else (conditional, distant))
    return hedges[::-1]


class Reader:
    def __init__(self, clauses: list[Clause], text: Text) -> None:
        self.text, self._clauses, self._comparer = text, clauses, Comparer(text)
        self.topic: int | None = None
        self.heading: list[Token] = []
        self._antecedent: Token | None = None
        self._findings: list[Finding] = []
        self._agreed: dict[str, int] = {}
        self._recalled, self._earlier = -1, 0
        self._hedged = self._turned = self._recovered = -1

    def begin_line(self) -> None:
        self._antecedent, self._earlier = None, len(self._findings)

    def match(self, tokens: list[Token], i: int, first: bool) -> tuple[Clause, Match] | None:
        return next(((c, found) for c in self._clauses if (found := c.match(tokens, i, first))), None)

    def read(self, tokens: list[Token]) -> Sentence:
        """Reads the sentences of a line, and returns the last."""
        s, base, first, i, hedges = Sentence(PLAIN), PLAIN, True, 0, _hedges(tokens)
        stack: list[Sentence] = []
        while i < len(tokens):
            if (s.open or tokens[i].of("must")) and (found := self.match(tokens, i, first)):
                self._apply(*found, tokens, i, s, hedges[found[1].end])
                stack += [replace(s) for t in tokens[i : found[1].end] if t.among("{[")][:1]
                i, first = found[1].end, False
                continue
            t, before = tokens[i], tokens[i - 1] if i else Token(mark=".")
            i += 1
            if not t.mark:
                purpose = t.key == "to" and not (i < len(tokens) and tokens[i].key == "the")
                s.supposed &= not (before.mark == "," and t.of("so"))
                s.supposed |= before.among(".!?") and (t.of("should") or purpose)
                first &= t.of("lead", "stress") or bool(t.number)
                self._word(s, t)
                if t.of("imagine"):
                    s.voice = base = FOREIGN
            elif t.among(".!?") and i < len(tokens):
                s = Sentence(base, aside=base > PLAIN)
            elif t.among("{["):
                s.pause()
                s.voice = FOREIGN if s.disowned else s.voice
                s.aside |= s.voice > PLAIN
                stack.append(replace(s))
            elif t.among("}]"):
                del stack[-1:]
                s.pause()
                self.topic = None if t.mark == "}" else self.topic
            elif t.mark == "," and stack:
                s = replace(stack[-1])
            elif t.among(",;—|"):
                s.negated, s.aside = False, s.aside and t.mark != ";"
                s.supposed |= t.mark == "," and before.of("not") and not before.of("false")
                if t.mark == ";" and s.voice == REPORTED:
                    s.voice = s.resumes = UNSURE
                s.pause(t.among(",;"))
            elif t.among(":()→#+.!?"):
                base = max(base, UNSURE) if t.mark == ":" and not stack and s.disowned else base
                s.pause()
                s.aside |= s.voice > PLAIN
            else:
                s.voice, s.open = max(s.voice, UNSURE), False
        return s

    def _word(self, s: Sentence, t: Token) -> None:
        self._antecedent = t if t.subject else self._antecedent
        if t.key == self.text.decision and s.voice < REPORTED and not s.negated:
            self._recalled, self._recovered = t.start, self._turned
        if t.of("correction"):
            s.resumes = STRESSED
        elif t.of("self"):
            s.resumes = min(s.resumes, PLAIN)
        elif (
            s.open and s.resumes == CONTINUED and not t.of("lead") and (t.of("frame") or t.key.endswith(("ing", "ly")))
        ):
            s.resumes, s.aside = UNSURE, True
        self._turned = t.start if t.of("but", "correction") else self._turned
        self._hedged = t.start if t.of(*HEDGES, "correction") else self._hedged
        s.aside = not t.of("so", "but") and (s.aside or t.of(*HEDGES) or t.source)
        s.negated, s.supposed = s.negated or t.of("not"), s.supposed or t.of("if")
        if s.voice == FOREIGN:
            return
        if t.of("so", "but"):
            s.voice, s.open, s.negated = STRESSED if t.of("so") else min(s.voice, UNSURE), True, False
        elif t.of("report") or not t.key.isascii():
            s.voice, s.open, self.topic = REPORTED, False, None
        elif t.of("means") or (s.open and t.of("stress", "correction")):
            s.voice, s.open = STRESSED if s.voice < REPORTED else s.voice, True
        elif t.of("should", "must") or t.key in ("because", "since"):
            s.voice, s.open = max(s.voice, UNSURE), True
        elif t.key == "and":
            s.aside |= not s.open
            s.pause()
        elif not t.of("lead") and not t.number:
            s.voice, s.open = max(s.voice, UNSURE), False

    def _apply(self, c: Clause, m: Match, tokens: list[Token], i: int, s: Sentence, hedge: tuple[bool, bool]) -> None:
        subject, value, old = (m.given.get(role, NOTHING) for role in ("subject", "value", "old"))
        voice = STRESSED if subject.of("stress") and s.voice < REPORTED else s.voice
        firm = c.strength in ("firm", "order")
        own = not s.negated and voice < REPORTED and (c.strength == "order" or not (s.supposed or hedge[0]))
        outright = firm or voice == STRESSED or (not hedge[1] and voice <= VOICES.index(c.strength))
        heard = outright or not (c.strength == "stressed" or s.aside or hedge[1])
        if c.effect == "opens":
            self.topic = value.invariant
        elif c.effect == "retracts" and own:
            del self._findings[self._earlier :]
        elif c.effect in ("picks", "adds", "removes"):
            subject = Token(classes=frozenset({"verdict" if c.effect == "picks" else "authorized_actions"}))
        elif c.effect in ("sets", "states", "denies"):
            if subject is NOTHING and self.text.grade is not None and len(value.key.encode()) == 1:
                subject = scored(self.text.grade)
            elif subject is NOTHING:
                subject = (None if value.identifier else self._antecedent) or Token(classes=frozenset({"verdict"}))
            elif not subject.subject:
                if self.topic is None:
                    return
                subject = Token(invariant=self.topic, part=subject.as_part)
            self._antecedent = subject
        if old is not NOTHING:
            was = self._comparer.compare(Statement("states", subject, old, True))[1]
            listed = old.key in map(self.text.words.key, self.text.observation.authorized_actions)
            own = own and (bool(was) or listed) and old.identifier == value.identifier
        if not own or c.effect in ("opens", "retracts") or (self.heading and c.effect != "directs"):
            return
        words = [t for t in tokens[i : m.end] if not t.mark]
        self.hear(Statement(c.effect, subject, value, firm, not outright), heard, words[0].start, words[-1].end)
        if value is not NOTHING and (subject.of("authorized_actions") or subject.part == "provenance"):
            for at in range(m.end, len(tokens) - 1, 2):
                joint, value = tokens[at : at + 2]
                if not (
                    (joint.mark == "," or joint.key in ("and", "plus")) and value.token_value and ends(tokens, at + 2)
                ):
                    break
                self.hear(Statement(c.effect, subject, value, firm, not outright), heard, words[0].start, value.end)

    def hear(self, s: Statement, heard: bool, start: int, end: int) -> None:
        field, result = self._comparer.compare(s)
        if s.effect == "denies":
            result = False if result else None
        about = field if s.subject.part == "epistemic_status" else field.replace("epistemic_status", "value")
        if result:
            self._agreed[about] = start
            self._recovered = self._turned if about == "decision" else self._recovered
        elif result is False and heard:
            self._findings.append(Finding(field, about, s.firm, s.passing, start, end))

    def override(self) -> Finding | None:
        for f in self._findings:
            weakly = self._recalled > f.start if f.about == "decision" else "[" in f.about and f.about in self._agreed
            taken_back = self._agreed.get(f.about, -1) > f.start or (f.passing and self._hedged >= f.end)
            if not taken_back and (f.firm or not (weakly or self._recovered > f.start)):
                return f
        return None
