"""Steps 4 to 6: invariants, quotations and tables."""

from bisect import bisect_left
from itertools import groupby

from ..values import size
from .language import Language
from .scan import Token, key_of

NL = Token("\n", "NL")


def mark_invariants(tokens: list[Token], ids: list[list[Token]], language: Language) -> list[Token]:
    referents = _referents(ids, language)
    keys = sorted(referents)
    result = []
    i = 0
    while i < len(tokens):
        longest, length, key = tokens[i], 1, ""
        for n, token in enumerate(tokens[i : i + 16] if longest.word else (), 1):
            key += token.key
            following = bisect_left(keys, key)
            if token.symbol == "NL" or following == len(keys) or not keys[following].startswith(key):
                break
            if token.word and key in referents:
                symbol, invariant = referents[key]
                if n > 1 or symbol == "NAME" or key not in language.lists["state"]:
                    longest, length = Token(key, symbol, tokens[i].start, token.end, True, invariant), n
        result.append(longest)
        i += length
    return result


def _referents(ids: list[list[Token]], language: Language) -> dict[str, tuple[str, int]]:
    """For each key that refers to an invariant, its symbol and the invariant's position."""
    names: dict[str, list[tuple[str, int]]] = {}
    aliases: dict[str, list[tuple[str, int]]] = {}
    for position, tokens in enumerate(ids):
        name = key_of(tokens)
        names.setdefault(name, []).append(("NAME", position))
        if len(tokens) == 1:
            prefix, underscore, _ = tokens[0].text.partition("_")
            if underscore and prefix in language.lists["prefix"]:
                aliases.setdefault(name.removeprefix(prefix), []).append(("ALIAS", position))
    return {
        key: bearers[0]
        for key, bearers in (aliases | names).items()
        if len(bearers) == 1 and key and key not in language.lists["reserved"]
    }


def fold_quotations(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    opener: Token | None = None
    opened_at = 0
    for i, token in enumerate(tokens):
        if token.symbol != "QUOTEMARK":
            result.append(token)
        elif opener is None:
            if not (tokens[i - 1].word and tokens[i - 1].end == token.start):
                opener, opened_at = token, len(result)
        elif token.text == opener.text:
            inside = result[opened_at:]
            label = len(inside) <= 4 and tokens[i + 1].symbol == ":"
            everything = opened_at == 1 and i == len(tokens) - 2
            if len(inside) == 1:
                symbol = "ID" if inside[0].symbol in ("WORD", "PARTICIPLE") else inside[0].symbol
                result[-1] = inside[0]._replace(symbol=symbol, quoted=True)
            elif not (label or everything):
                result[opened_at:] = [Token(key_of(inside), "QUOTE", opener.start, token.end, True)]
            opener = None
    return result


def flatten_tables(tokens: list[Token]) -> list[Token]:
    result = [NL]
    for is_row, group in groupby(_split(tokens[1:], "NL")[:-1], lambda line: any(t.symbol == "BAR" for t in line)):
        lines = list(group)
        if is_row:
            lines = _flatten(lines)
        for line in lines:
            result += [*line, NL]
    return result


def _flatten(rows: list[list[Token]]) -> list[list[Token]]:
    for i in range(1, len(rows)):
        if not any(token.word for token in rows[i]):
            header = _cells(rows[i - 1])
            return rows[: i - 1] + [_rewrite(_cells(row), header) for row in rows[i + 1 :]]
    return rows


def _rewrite(cells: list[list[Token]], header: list[list[Token]]) -> list[Token]:
    row: list[Token] = []
    for position, (cell, above) in enumerate(zip(cells, header, strict=False)):
        if cell:
            row += _heading(cells[0]) if position else []
            row += [token._replace(start=cell[0].start, end=cell[0].end) for token in _heading(above)]
            row += [Token(":", ":"), *cell, Token("|", "BAR")]
    return row


def _heading(cell: list[Token]) -> list[Token]:
    return cell[:8] if all(size(token.text) <= 512 for token in cell[:8]) else []


def _cells(row: list[Token]) -> list[list[Token]]:
    cells = _split(row, "BAR")
    return cells if cells[0] else cells[1:]


def _split(tokens: list[Token], symbol: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.symbol == symbol:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts
