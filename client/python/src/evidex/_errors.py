"""What the client raises."""

from typing import Any

import grpc
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2


class EvidexError(Exception):
    """The base of this package's errors."""


class EvidexWarning(UserWarning):
    """Something that did not stop a call but needs attention, such as a rejected line or an unknown signer."""


class VerificationError(EvidexError):
    """A run or a bundle was read, and does not match what was signed or stated."""


class CommandError(EvidexError):
    """The evidex command is missing, or could not do its work. The message is the command's own."""


class CallError(EvidexError):
    """A call that failed, after any retries.

    `code` names the gRPC status, such as NOT_FOUND. `reason` is the protocol's code for the cause,
    such as RUN_NOT_FOUND, and is empty when the failure is the transport's.
    """

    def __init__(self, code: str, reason: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(code, reason, message, retry_after)
        self.code, self.reason, self.message, self.retry_after = code, reason, message, retry_after

    def __str__(self) -> str:
        return f"{self.message} ({self.reason or self.code})"


def call_error(error: grpc.RpcError) -> CallError:
    info, retry, status = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo(), status_pb2.Status()
    trailers: Any = error.trailing_metadata() or ()
    try:
        for key, value in trailers:
            if key == "grpc-status-details-bin":
                status.ParseFromString(value)
        for detail in status.details:
            detail.Unpack(info)
            detail.Unpack(retry)
    except DecodeError:
        pass  # The status code still says what to do.
    wait = retry.retry_delay.ToTimedelta().total_seconds() if retry.HasField("retry_delay") else None
    return CallError(error.code().name, info.reason, error.details() or "", wait)
