"""The two ways of saying no: to one message, and to a whole call."""

from evidex.v1.observation_pb2 import Rejection, TextSpan
from grpc import StatusCode


class Rejected(Exception):
    """An observation, answer or submission failed a check."""

    def __init__(self, reason: str, field: str, message: str, span: TextSpan | None = None) -> None:
        super().__init__(message)
        self.rejection = Rejection(reason=reason, field=field, message=message, span=span)


CODES = {
    "UNAUTHENTICATED": StatusCode.UNAUTHENTICATED,
    "INVALID_REQUEST": StatusCode.INVALID_ARGUMENT,
    "BATCH_TOO_LARGE": StatusCode.INVALID_ARGUMENT,
    "INVALID_PAGE_TOKEN": StatusCode.INVALID_ARGUMENT,
    "INVALID_SUITE": StatusCode.INVALID_ARGUMENT,
    "TOO_LARGE": StatusCode.INVALID_ARGUMENT,
    "SUITE_AMBIGUOUS": StatusCode.INVALID_ARGUMENT,
    "RUN_NOT_FOUND": StatusCode.NOT_FOUND,
    "SUITE_NOT_FOUND": StatusCode.NOT_FOUND,
    "REQUEST_ID_REUSED": StatusCode.ALREADY_EXISTS,
    "NOT_OWNER": StatusCode.PERMISSION_DENIED,
    "HELD_OUT": StatusCode.PERMISSION_DENIED,
    "RUN_CAP_REACHED": StatusCode.PERMISSION_DENIED,
    "RUN_SEALED": StatusCode.FAILED_PRECONDITION,
    "SLOTS_OPEN": StatusCode.FAILED_PRECONDITION,
    "NO_SUITE": StatusCode.FAILED_PRECONDITION,
    "OUT_OF_RANGE": StatusCode.OUT_OF_RANGE,
    "UNIMPLEMENTED": StatusCode.UNIMPLEMENTED,
}


class CallError(Exception):
    """A call failed, for one of the reasons in CODES."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.code = CODES[reason]


def require(holds: object, message: str, reason: str = "INVALID_REQUEST") -> None:
    """Fails the call unless the condition holds."""
    if not holds:
        raise CallError(reason, message)
