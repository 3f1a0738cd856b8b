"""JSON without the liberties that the json module takes."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

import rfc8785

from .errors import Rejected

MAX_DEPTH = 64


@dataclass(frozen=True, slots=True)
class Number:
    """A number as it was written."""

    text: str

    def double(self) -> float | None:
        """The nearest double, or None if that is infinite or would round an integer."""
        nearest = float(self.text)
        if math.isinf(nearest):
            return None
        integer = self.text.lstrip("-").isdigit()
        if integer and int(self.text) != nearest and self.text.encode() != rfc8785.dumps(nearest):
            return None
        return nearest


def parse(data: bytes) -> Any:
    """Reads one JSON value, with a Number for each number and members in document order."""
    try:
        value = json.loads(
            data.decode(), object_pairs_hook=_object, parse_int=Number, parse_float=Number, parse_constant=_constant
        )
        _check([value], 0)
    except (ValueError, RecursionError) as error:
        raise Rejected("INVALID_JSON", "", f"not one JSON value in UTF-8: {error}") from error
    return value


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(members)
    if len(result) < len(members):
        raise Rejected("DUPLICATE_KEY", "", "an object repeats a member's name; keep one")
    return result


def _constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


def _check(values: Iterable[Any], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ValueError(f"nested deeper than {MAX_DEPTH}")
    for value in values:
        if isinstance(value, str):
            value.encode()  # Raises on a lone surrogate.
        elif isinstance(value, list):
            _check(value, depth + 1)
        elif isinstance(value, dict):
            _check([*value, *value.values()], depth + 1)
