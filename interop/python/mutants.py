"""Serves changed copies of the second server for interop/internal/mutate, each forked from this warm process.

It prints the mutants as a line of JSON, and then answers each request on standard input with a line.
"""

import argparse
import ast
import contextlib
import importlib
import json
import mmap
import os
import random
import resource
import runpy
import signal
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

PACKAGE = Path(__file__).resolve().parent / "second_server"
SOURCES = {path: path.read_text() for path in sorted(PACKAGE.rglob("*.py")) if not path.name.startswith("__")}
# A statement's number is its line, plus this many for each file before its own.
FILE_LINES = 1000
FIRST = {path: i * FILE_LINES for i, path in enumerate(SOURCES)}
# The traced server sets a byte for each statement that it runs, and this process reads them.
REACHED = mmap.mmap(-1, len(SOURCES) * FILE_LINES)

PAIRS: list[tuple[type, type]] = [
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
    (ast.And, ast.Or),
    (ast.Add, ast.Sub),
    (ast.Mult, ast.FloorDiv),
]
SWAPS = dict(PAIRS) | {b: a for a, b in PAIRS} | {ast.Div: ast.Mult}


@dataclass
class Mutant:
    name: str
    sources: dict[Path, str]
    # The statements that it changes. Empty if one of them runs when its module is loaded.
    statements: list[int]


def changes(node: ast.AST) -> Iterator[ast.AST]:
    """Each small change to a node. A string with a space is prose, which the protocol leaves open."""
    match node:
        case ast.Compare(left, ops, comparators):
            for i, op in enumerate(ops):
                yield ast.Compare(left, [*ops[:i], SWAPS[type(op)](), *ops[i + 1 :]], comparators)
        case ast.BoolOp(joint, values):
            yield ast.BoolOp(SWAPS[type(joint)](), values)
        case ast.BinOp(left, operator, right) if type(operator) in SWAPS:
            yield ast.BinOp(left, SWAPS[type(operator)](), right)
        case ast.UnaryOp(ast.Not(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(number) | float(number)):
            yield ast.Constant(number + 1)
        case ast.Constant(str(text)) if " " not in text:
            yield ast.Constant(text[:-1] or "X")
        case ast.Expr(ast.Call()) | ast.AugAssign() | ast.Raise() | ast.Continue() | ast.Break():
            yield ast.Pass()


def statements(path: Path, lines: range) -> list[int]:
    """The innermost statement of a function around each line, or none at all if a line is in no function."""
    functions = [n for n in ast.walk(ast.parse(SOURCES[path])) if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)]
    inner = [n for f in functions for top in f.body for n in ast.walk(top) if isinstance(n, ast.stmt)]
    found = [max((n.lineno for n in inner if n.lineno <= at <= (n.end_lineno or 0)), default=0) for at in lines]
    return [FIRST[path] + line for line in found] if all(found) else []


def sample(seed: int, count: int) -> Iterator[Mutant]:
    sites: list[tuple[Path, Any, ast.AST]] = []
    for path, source in SOURCES.items():
        nodes = list(ast.walk(ast.parse(source)))
        # Python gives no true position to the parts of an f-string.
        skipped = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
        sites += [(path, node, new) for node in nodes if node not in skipped for new in changes(node)]
    print(f"{count} of {len(sites)} mutants", file=sys.stderr)
    for path, node, new in random.Random(seed).sample(sites, count):
        lines = SOURCES[path].encode().splitlines(keepends=True)
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
        text = ast.unparse(new) if isinstance(new, ast.stmt) else f"({ast.unparse(new)})"
        name = f"{path.relative_to(PACKAGE)}:{node.lineno}:{node.col_offset} {ast.unparse(node)[:90]} => {text[:90]}"
        source = before.decode() + text + after.decode()
        yield Mutant(name, {path: source}, statements(path, range(node.lineno, node.lineno + 1)))


def edited(bug: Path) -> Mutant:
    """A bug that someone wrote: a JSON object whose `edits` each have a `file`, its `old` text and the `new`."""
    sources: dict[Path, str] = {}
    changed = []
    for edit in json.loads(bug.read_text())["edits"]:
        path, old = PACKAGE / edit["file"], edit["old"]
        source = sources.get(path) or path.read_text()
        if source.count(old) != 1:
            sys.exit(f"{bug}: its old text must occur once in {path}")
        sources[path] = source.replace(old, edit["new"])
        first = SOURCES.get(path, "").partition(old)[0].count("\n") + 1
        lines = range(first, first + old.rstrip().count("\n") + 1)
        changed.append(statements(path, lines) if path in SOURCES else [])
    return Mutant(bug.stem, sources, [n for numbers in changed for n in numbers] if all(changed) else [])


def traced(path: Path) -> ast.Module:
    """The module, with a mark before each statement of its functions."""
    module = ast.parse(SOURCES[path])
    functions = [n for n in ast.walk(module) if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)]
    for node in {n for function in functions for n in ast.walk(function)}:
        for name, block in ast.iter_fields(node):
            if isinstance(block, list) and block and isinstance(block[0], ast.stmt):
                marked = [(ast.parse(f"REACHED[{FIRST[path] + s.lineno}] = 1").body[0], s) for s in block]
                setattr(node, name, [statement for pair in marked for statement in pair])
    return module


def serve(mutant: Mutant | None, environment: dict[str, str]) -> None:
    """Becomes the server: a mutant or, without one, the traced original."""
    original = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, name: str) -> CodeType | None:
        path = Path(self.path)
        if mutant is None and path in SOURCES:
            return compile(traced(path), path, "exec")
        if mutant and mutant.sources.get(path) not in (None, SOURCES.get(path)):
            return compile(mutant.sources[path], path, "exec")
        return original(self, name)

    setattr(SourceFileLoader, "get_code", get_code)  # noqa: B010
    vars(sys.modules["builtins"])["REACHED"] = REACHED
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    os.environ.update(environment)
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    runpy.run_module("second_server")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("bugs", nargs="*", type=Path, help="files of written bugs, in place of a sample")
    options = parser.parse_args()
    mutants = [edited(bug) for bug in options.bugs] or list(sample(options.seed, options.count))
    sys.path.append(str(PACKAGE.parents[2] / "client/python/src"))
    for name in "grpc.aio", "evidex.v1.scoring_pb2", "evidex.v1.exchange_pb2", "google.rpc.status_pb2", "rfc8785":
        importlib.import_module(name)
    files = [FIRST.get(next(iter(m.sources)), 0) for m in mutants]
    listed = [
        {"name": m.name, "statements": m.statements, "file": file} for m, file in zip(mutants, files, strict=True)
    ]
    print(json.dumps(listed), flush=True)
    child = 0
    for line in sys.stdin:
        request = json.loads(line)
        if child and request.get("stop"):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        elif "environment" in request and not (child := os.fork()):
            with contextlib.suppress(BaseException):
                serve(mutants[request["mutant"]] if "mutant" in request else None, request["environment"])
            os._exit(1)
        marks = REACHED[:]
        REACHED[:] = bytes(len(marks))
        print(json.dumps([n for n, mark in enumerate(marks) if mark]), flush=True)


main()
