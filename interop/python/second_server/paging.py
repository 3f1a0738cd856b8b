"""Pages of a listing, and the tokens that lead from one to the next."""

import hmac
import secrets
from collections.abc import Iterable
from typing import Protocol, TypeVar

from google.protobuf.message import Message

from .errors import require
from .store import LIMITS
from .values import KIB, MIB

M = TypeVar("M", bound=Message)

# Leaves room in a response of 4 MiB for framing, the token and a checkpoint.
PAGE_BYTES = 4 * MIB - 16 * KIB
_SECRET = secrets.token_bytes(32)


class TokenRequest(Protocol):
    page_token: str


class PageRequest(TokenRequest, Protocol):
    page_size: int


def cursor(request: TokenRequest) -> str:
    """Where the requested page starts. Empty for the first."""
    at = request.page_token.partition(":")[2]
    require(request.page_token in ("", token(request, at)), "start again without a token", "INVALID_PAGE_TOKEN")
    return at


def page(request: PageRequest, items: Iterable[tuple[int | str, M]]) -> tuple[list[M], str]:
    """Takes a page from items that come with their cursors, and returns it with the next page's token."""
    most = min(request.page_size or LIMITS.max_page_items, LIMITS.max_page_items)
    taken: list[M] = []
    room = PAGE_BYTES
    for at, item in items:
        room -= item.ByteSize()
        if len(taken) == most or (taken and room < 0):
            return taken, token(request, str(at))
        taken.append(item)
    return taken, ""


def token(request: TokenRequest, at: str) -> str:
    return hmac.digest(_SECRET, f"{type(request).__name__}:{at}".encode(), "sha256")[:8].hex() + ":" + at
