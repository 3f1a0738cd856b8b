"""Single tries of calls, on gRPC for asyncio. _channel.py has the same names, blocking."""

from asyncio import sleep, to_thread
from collections.abc import AsyncGenerator, AsyncIterable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

import grpc
from google.protobuf.message import Message

from evidex._errors import call_error
from evidex._settings import Settings, method_path, serialize

__all__ = ["AsyncChannel", "each", "sleep", "to_thread"]

M = TypeVar("M", bound=Message)
T = TypeVar("T")


class AsyncChannel:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _grpc(self) -> grpc.aio.Channel:
        # Made at the first call, since it belongs to the event loop that is running then.
        s = self._settings
        if s.credentials:
            return grpc.aio.secure_channel(s.target, s.credentials, s.options)
        return grpc.aio.insecure_channel(s.target, s.options)

    async def close(self) -> None:
        await self._grpc.close(None)

    async def unary(self, request: Message, response: type[M]) -> M:
        call = self._grpc.unary_unary(method_path(request), serialize, response.FromString)
        try:
            return await call(request, timeout=self._settings.timeout, metadata=self._settings.metadata)
        except grpc.RpcError as error:
            raise call_error(error) from None

    async def upload(self, requests: Sequence[Message], response: type[M]) -> M:
        call = self._grpc.stream_unary(method_path(requests[0]), serialize, response.FromString)
        timeout = self._settings.timeout * len(requests)
        try:
            return await call(iter(requests), timeout=timeout, metadata=self._settings.metadata)
        except grpc.RpcError as error:
            raise call_error(error) from None

    async def download(self, request: Message, response: type[M]) -> AsyncGenerator[M, None]:
        call = self._grpc.unary_stream(method_path(request), serialize, response.FromString)
        stream = call(request, metadata=self._settings.metadata)
        try:
            async for message in stream:
                yield message
        except grpc.RpcError as error:
            raise call_error(error) from None
        finally:
            stream.cancel()


async def each(items: Iterable[T] | AsyncIterable[T]) -> AsyncGenerator[T, None]:
    if isinstance(items, AsyncIterable):
        async for item in items:
            yield item
    else:
        for item in items:
            yield item
