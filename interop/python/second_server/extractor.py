"""Version 1 of the extractor, which finds the observation in a raw answer."""

import re

from evidex.v1.observation_pb2 import Observation
from evidex.v1.submission_pb2 import FINISH_REASON_LENGTH, Answer

from . import checks, plainjson
from .errors import Rejected

_EVENT = re.compile(rb'<(/?)(think|thinking|thought|reasoning)>|\{(?=[ \t\r\n]*")', re.IGNORECASE)
# A string, whose closing quotation mark may be missing, or a byte that matters outside one.
_IN_SPAN = re.compile(rb'"(?:[^"\\\n]|\\.?)*+("?)|[{}`<]', re.DOTALL)


def extract(answer: Answer) -> Observation:
    """Returns an observation that passes checks 2 to 14, or raises why the answer is malformed."""
    if answer.generation.finish_reason == FINISH_REASON_LENGTH:
        raise _truncated()
    candidates = _candidates(answer.text)
    if not candidates:
        raise Rejected("NO_OBSERVATION", "", "the answer holds no JSON object with invariants")
    distinct = set(candidates)
    if len(distinct) > 1 and not _agree(distinct):
        raise Rejected("AMBIGUOUS_ANSWER", "", "the answer holds observations that differ")
    return _read(candidates[-1])


def _read(candidate: bytes) -> Observation:
    observation = plainjson.decode(candidate)
    checks.form(observation)
    return observation


def _agree(candidates: set[bytes]) -> bool:
    try:
        return len({plainjson.digest(_read(candidate)) for candidate in candidates}) == 1
    except Rejected:
        return False


def _candidates(text: bytes) -> list[bytes]:
    lowered = text.lower()
    candidates: list[bytes] = []
    position = 0
    while event := _EVENT.search(text, position):
        closing, tag = event.groups()
        if closing:
            candidates.clear()
            position = event.end()
        elif tag:
            closer = b"</" + tag.lower() + b">"
            position = lowered.find(closer, event.end())
            if position < 0:
                raise _truncated()
            position += len(closer)
        else:
            end = _span_end(text, event.start())
            span = text[event.start() : end]
            if b'"invariants"' in span:
                if end is None:
                    raise _truncated()
                candidates.append(span)
            position = event.start() + len(span)
    return candidates


def _span_end(text: bytes, start: int) -> int | None:
    """Where the span ends, or None if it meets the end of the answer unbalanced."""
    depth = 0
    for item in _IN_SPAN.finditer(text, start):
        if item[0] in (b"`", b"<"):
            return item.start()
        if item[1] == b"":
            return item.end() if item.end() < len(text) else None
        depth += (item[0] == b"{") - (item[0] == b"}")
        if depth == 0:
            return item.end()
    return None


def _truncated() -> Rejected:
    return Rejected("ANSWER_TRUNCATED", "", "the answer was cut off")
