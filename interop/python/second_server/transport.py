"""Serves plain methods over gRPC: authenticates, decodes, and turns a CallError into a status."""

import hmac
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status

from .errors import CallError


def handlers(service: ServiceDescriptor, implementation: object, tokens: dict[str, str]) -> grpc.GenericRpcHandler:
    """Serves each method, say GetRun, by `implementation.get_run(caller, request)`. Tokens are by principal."""
    methods = {}
    for method in service.methods:
        function = getattr(implementation, re.sub(r"\B([A-Z])", r"_\1", method.name).lower())
        methods[method.name] = _handler(method, function, tokens)
    return grpc.method_handlers_generic_handler(service.full_name, methods)


def _handler(method: MethodDescriptor, function: Callable[..., Any], tokens: dict[str, str]) -> Any:
    # Requests arrive as bytes, so that nothing is decoded for a caller without a token.
    request_class = GetMessageClass(method.input_type)

    def decode(data: bytes) -> Message:
        try:
            return request_class.FromString(data)
        except DecodeError as error:
            raise CallError("INVALID_REQUEST", f"the request cannot be decoded: {error}") from error

    async def unary(data: bytes, context: Any) -> bytes:
        async with _reporting(context):
            response: Message = function(_caller(context, tokens), decode(data))
            return response.SerializeToString()

    async def upload(stream: AsyncIterator[bytes], context: Any) -> bytes:
        async with _reporting(context):
            response: Message = await function(_caller(context, tokens), (decode(data) async for data in stream))
            return response.SerializeToString()

    async def download(data: bytes, context: Any) -> None:
        async with _reporting(context):
            async for response in function(_caller(context, tokens), decode(data)):
                await context.write(response.SerializeToString())

    if method.client_streaming:
        return grpc.stream_unary_rpc_method_handler(upload)
    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(download)
    return grpc.unary_unary_rpc_method_handler(unary)


def _caller(context: Any, tokens: dict[str, str]) -> str:
    scheme, _, token = dict(context.invocation_metadata()).get("authorization", "").partition(" ")
    for principal, expected in tokens.items():
        if scheme.lower() == "bearer" and hmac.compare_digest(token.encode(), expected.encode()):
            return principal
    raise CallError("UNAUTHENTICATED", "send a valid token as authorization: Bearer TOKEN")


@asynccontextmanager
async def _reporting(context: Any) -> AsyncIterator[None]:
    try:
        yield
    except CallError as error:
        status = Status(code=error.code.value[0], message=str(error))
        status.details.add().Pack(ErrorInfo(reason=error.reason, domain="evidex"))
        await context.abort(error.code, str(error), (("grpc-status-details-bin", status.SerializeToString()),))
