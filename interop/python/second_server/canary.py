"""The search for a trial's canary in a submission."""

import re
from collections.abc import Iterable, Iterator

from evidex.v1.submission_pb2 import Submission
from google.protobuf.message import Message

_ESCAPE = re.compile(rb'\\(?:u00([0-7][0-9a-fA-F])|([/\\"]))')


def leaked(submission: Submission, canaries: Iterable[str]) -> bool:
    searched = [text.lower() for text in _searched(submission)]
    return any(canary.encode().lower() in text for canary in canaries for text in searched)


def _searched(submission: Submission) -> Iterator[bytes]:
    labels = submission.labels
    for text in (*labels, *labels.values(), submission.failure.message, *_strings(submission.observation)):
        yield text.encode()
    for data in (submission.answer.text, submission.observation_json):
        yield data
        yield _ESCAPE.sub(lambda escape: escape[2] or bytes([int(escape[1], 16)]), data)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Message):
        yield from _strings([member for _, member in value.ListFields()])
    elif isinstance(value, Iterable):
        for item in value:
            yield from _strings(item)
