"""How to reach a server, and when to try again."""

import ipaddress
import os
import random
import re
from dataclasses import dataclass
from pathlib import Path

import grpc
from google.protobuf.message import Message

from evidex._command import Option, Store
from evidex._errors import CallError

_MAX_BACKOFF = 10.0
# Pages stay under gRPC's usual 4 MiB, but the results of a batch that is all rejected may not.
_MAX_RESPONSE_BYTES = 256 << 20


@dataclass(frozen=True)
class TLS:
    """PEM files for TLS: the roots to trust in place of gRPC's own, and this client's certificate and key."""

    ca: str | Path | None = None
    cert: str | Path | None = None
    key: str | Path | None = None

    def credentials(self) -> grpc.ChannelCredentials:
        if (self.cert is None) != (self.key is None):
            raise ValueError("a client certificate needs both cert and key")
        ca, key, cert = (None if path is None else Path(path).read_bytes() for path in (self.ca, self.key, self.cert))
        return grpc.ssl_channel_credentials(ca, key, cert)


class Settings:
    def __init__(
        self, address: str, token: str | None, tls: TLS | bool | None, timeout: float, max_tries: int, backoff: float
    ) -> None:
        parts = re.fullmatch(r"(?:\[(.+)\]|([^:/\s]+)):\d+", address)
        if not parts:
            raise ValueError(f"{address!r} is not a server's address; write host:port")
        token = (os.environ.get("EVIDEX_TOKEN", "") if token is None else token).lstrip("\ufeff").strip()
        if not re.fullmatch(r"[!-~]*", token):
            raise ValueError("the token holds a space or a character outside ASCII; give the token alone")
        loopback = is_loopback(parts[1] or parts[2])
        if tls is None:
            tls = not loopback
        # Without a scheme, gRPC would take a host named "unix" for one.
        self.target = f"dns:///{address}"
        self.credentials = (TLS() if tls is True else tls).credentials() if tls else None
        self.metadata = (("authorization", f"Bearer {token}"),) if token else ()
        self.store = Store({"server": address} | _tls_options(tls), token)
        self.timeout, self._max_tries, self._backoff = timeout, max_tries, backoff
        self.options = [
            ("grpc.max_receive_message_length", _MAX_RESPONSE_BYTES),
            # A token without TLS is safe only while it stays on this machine.
            ("grpc.enable_http_proxy", int(not loopback)),
            # gRPC fails calls until it reconnects, so it must do that as often as they are retried.
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 1000),
            ("grpc.use_local_subchannel_pool", 1),
            # A call would otherwise wait for good on a peer that has vanished.
            ("grpc.keepalive_time_ms", 30_000),
            ("grpc.keepalive_timeout_ms", 20_000),
            ("grpc.http2.max_pings_without_data", 0),
        ]

    def delay(self, error: CallError, tries: int, *, reset: bool = False) -> float:
        """Returns the wait after this many tries, or raises the error if the call may not be repeated.

        `reset` says that a proxy may have broken the call off, so that it is repeated whatever its status.
        """
        throttled = error.code == "RESOURCE_EXHAUSTED" and error.retry_after is not None
        passing = reset or throttled or error.code in ("UNAVAILABLE", "ABORTED", "DEADLINE_EXCEEDED")
        if tries >= self._max_tries or not passing:
            raise error from None
        delay = min(self._backoff * 2.0 ** min(tries - 1, 32), _MAX_BACKOFF) * random.uniform(0.75, 1)
        return max(delay, error.retry_after or 0)


def _tls_options(tls: TLS | bool) -> dict[str, Option]:
    """Returns the flags that make the command connect as the client does."""
    if isinstance(tls, bool):
        return {"tls" if tls else "plaintext": True}
    files = {"ca": tls.ca, "client_cert": tls.cert, "client_key": tls.key}
    return {"tls": True, **{name: os.path.abspath(path) for name, path in files.items() if path is not None}}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def method_path(request: Message) -> str:
    """Returns the path of the method that takes the request. No two methods share a request type."""
    for service in request.DESCRIPTOR.file.services_by_name.values():
        for method in service.methods:
            if method.input_type is request.DESCRIPTOR:
                return f"/{service.full_name}/{method.name}"
    raise TypeError(f"no method takes a {request.DESCRIPTOR.name}")


def serialize(message: Message) -> bytes:
    return message.SerializeToString(deterministic=True)
