"""Runs the evidex command, which holds the only judge and the only readers of logs and bundles."""

import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeAlias

from evidex._errors import CommandError, EvidexWarning

StrPath: TypeAlias = str | os.PathLike[str]
Option: TypeAlias = str | float | StrPath | Iterable[str] | Mapping[str, str | float] | None

_NAME = "evidex.exe" if sys.platform == "win32" else "evidex"
# The exit statuses of a command that did its work: fine, something rejected or failed, and incomplete.
_RAN = (0, 1, 3)
_WITH_OPTIONS = ("submit", "export")


def binary() -> str:
    """Returns the path of the command: the one that came in this package's wheel, or else the one on PATH."""
    with suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files("evidex") or ():
            if file.name == _NAME:
                # `pip install --target` moves the command into the target, but still records a path outside it.
                for path in (Path(__file__).parents[1] / file.parent.name / _NAME, Path(file.locate())):
                    if path.is_file():
                        return os.path.abspath(path)
    if found := shutil.which(_NAME):
        return os.path.abspath(found)
    raise CommandError(
        "this needs the evidex command, which is neither in this package's wheel nor on PATH; install the wheel "
        "for your platform, or run: go install github.com/evidex-protocol/evidex/cmd/evidex@latest"
    )


def flags(options: Mapping[str, Option]) -> list[str]:
    """Spells keyword arguments as flags. None leaves one out, and a list or a dict is joined with commas."""
    words = []
    for name, value in options.items():
        if name == "settings" and isinstance(value, Mapping):  # Its values are free text, so each has a flag.
            words += [f"--setting={key}={text}" for key, text in value.items()]
            continue
        if isinstance(value, bool):
            value = str(value).lower()
        elif isinstance(value, os.PathLike):
            value = os.path.abspath(value)  # The command would take "-" for standard output.
        elif isinstance(value, Mapping):
            value = ",".join(_field(f"{label}={number}") for label, number in value.items())
        elif isinstance(value, Iterable) and not isinstance(value, str):
            value = ",".join(_field(str(item)) for item in value)
        if value is not None:
            words.append(f"--{name.replace('_', '-')}={value}")
    return words


def _field(text: str) -> str:
    """Quotes a member of a list as CSV does, which is how the command reads one."""
    return '"' + text.replace('"', '""') + '"' if not text or {*text} & {*',"\n'} else text


@dataclass(frozen=True)
class Store:
    """How the command reaches the store that a client talks to."""

    options: Mapping[str, Option]
    # The token goes in the environment, since any user of the machine can read a command line.
    token: str = field(default="", repr=False)

    def start(self, command: str, options: Mapping[str, Option], arguments: Iterable[StrPath]) -> "Command":
        """Starts a command on the store."""
        if reserved := sorted(options.keys() & {"json", "server", "data", "as"}):
            raise TypeError(f"{reserved[0]} cannot be given here, since the client sets it")
        words = [command, "--json", *flags(options), *flags(self.options), "--", *(os.fspath(a) for a in arguments)]
        return Command(words, variables={"EVIDEX_TOKEN": self.token})


class Command:
    """A running command. Leaving the `with` block ends it, so that it never outlives an interrupted call."""

    def __init__(self, words: Sequence[str], *, variables: Mapping[str, str] | None = None) -> None:
        self._name = words[0]
        self._process = subprocess.Popen(
            [binary(), *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | dict(variables or {}),
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()

    def finish(self) -> "Output":
        """Waits for the command. It raises CommandError if that could not do its work."""
        stdout, stderr = self._process.communicate()
        status, remarks = self._process.returncode, stderr.decode(errors="replace").strip()
        if status not in _RAN or (status == 1 and not stdout):
            cause = re.sub(r"(?m)^(warning: .*\n|sending to run .*\n|evidex: )", "", remarks)
            if self._name in _WITH_OPTIONS and re.search(r"\s--[a-z]", " " + cause):
                cause += "\nIn Python, a flag is a keyword argument: --a-b X is a_b='X'."
            raise CommandError(cause or f"evidex {self._name} ended with status {status}")
        return Output([json.loads(line) for line in stdout.splitlines()], remarks)


@dataclass(frozen=True)
class Output:
    """The JSON lines that a command printed, and what it had to say to people."""

    lines: list[dict[str, Any]]
    remarks: str

    def warn(self) -> None:
        """Passes the remarks on as a warning, at the line that called the public method which calls this."""
        # `submit` names each run as it starts, which is no cause for a warning.
        if remarks := re.sub(r"(?m)^sending to run .*\n?", "", self.remarks).strip():
            warnings.warn(remarks, EvidexWarning, stacklevel=3)
