"""Single tries of calls, on blocking gRPC. _aio_channel.py has the same names for asyncio."""

from collections.abc import Callable, Generator, Iterable, Sequence
from time import sleep
from typing import TypeVar

import grpc
from google.protobuf.message import Message

from evidex._errors import call_error
from evidex._settings import Settings, method_path, serialize

__all__ = ["Channel", "each", "sleep", "to_thread"]

M = TypeVar("M", bound=Message)
T = TypeVar("T")


class Channel:
    def __init__(self, settings: Settings) -> None:
        self._metadata, self._timeout = settings.metadata, settings.timeout
        self._grpc = (
            grpc.secure_channel(settings.target, settings.credentials, settings.options)
            if settings.credentials
            else grpc.insecure_channel(settings.target, settings.options)
        )

    def close(self) -> None:
        self._grpc.close()

    def unary(self, request: Message, response: type[M]) -> M:
        call = self._grpc.unary_unary(method_path(request), serialize, response.FromString)
        try:
            return call(request, timeout=self._timeout, metadata=self._metadata)
        except grpc.RpcError as error:
            raise call_error(error) from None

    def upload(self, requests: Sequence[Message], response: type[M]) -> M:
        call = self._grpc.stream_unary(method_path(requests[0]), serialize, response.FromString)
        try:
            return call(iter(requests), timeout=self._timeout * len(requests), metadata=self._metadata)
        except grpc.RpcError as error:
            raise call_error(error) from None

    def download(self, request: Message, response: type[M]) -> Generator[M, None, None]:
        call = self._grpc.unary_stream(method_path(request), serialize, response.FromString)
        stream = call(request, metadata=self._metadata)
        try:
            yield from stream
        except grpc.RpcError as error:
            raise call_error(error) from None
        finally:
            stream.cancel()


def each(items: Iterable[T]) -> Generator[T, None, None]:
    yield from items


def to_thread(work: Callable[[], T]) -> T:
    """Does the work here: only an event loop needs it done on another thread."""
    return work()
