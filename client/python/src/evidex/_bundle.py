"""Another lab's run, verified and read with no server."""

import os
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from evidex._command import Command, StrPath
from evidex._errors import EvidexWarning, VerificationError
from evidex._printed import report_message
from evidex._report import Report


def read_bundle(path: StrPath, trust: StrPath | Iterable[StrPath] | None = None) -> "Bundle":
    """Verifies a bundle as `evidex verify` does, and returns its run.

    `trust` gives public keys, or files of them: the bundle must be signed by those and no others. Without
    it, the keys of `evidex key trust` count, and any other signer gives a warning and `trusted` False.
    It raises VerificationError if the bundle is damaged, or its figures are wrong or cannot be checked.
    """
    bundle = Bundle(Path(path), [trust] if isinstance(trust, str | os.PathLike) else trust)
    if not bundle.trusted:
        signers = " and ".join(dict.fromkeys(bundle.findings[key] for key in ("signing_key", "exporter_key")))
        message = f"the provenance of {path} is not established: it is signed by {signers}"
        message += "; get that lab's key from the lab itself, and give it in `trust`"
        if trust is not None:
            raise VerificationError(message)
        warnings.warn(message, EvidexWarning, stacklevel=2)
    return bundle


class Bundle:
    """A run whose integrity and figures are verified. `read_bundle` makes one."""

    def __init__(self, path: Path, trust: Iterable[StrPath] | None) -> None:
        # A private copy is read, so that all answers are about the bytes that were verified.
        self._folder = Path(tempfile.mkdtemp(prefix="evidex-"))
        weakref.finalize(self, _remove, self._folder, os.getpid())
        self._file = shutil.copyfile(path, self._folder / "bundle.evidex")
        keys = [f"--trust={os.fspath(key)}" for key in trust or ()]
        own_data = f"--data={self._folder}"  # It holds no key yet.
        (found,) = self._read("verify", "--json", *keys, *([] if trust is None else [own_data]))
        for check, passed in (("integrity", "verified"), ("figures", "recomputed")):
            if found[check] != passed:
                detail = found["details"][check].removeprefix(f"{self._file}: ")
                raise VerificationError(f"{path}: {check} {found[check]}: {detail}")

        self.findings: dict[str, Any] = found
        """All that `evidex verify --json` prints."""
        self.id: str = found["run_id"]
        self.origin: str = found["origin"]
        """The name of the recording lab's log, and the run's id."""
        self.trusted: bool = found["provenance"] == "established"
        self.sealed: bool = found["sealed"]
        self.redacted: bool = found["redacted"]
        """Whether text was left out. The figures then rest on the typed fields alone."""

        # The command marks a report whose signer its folder does not trust, and that must agree with `trusted`.
        self._data = own_data
        if self.trusted:
            (self._folder / "trusted.keys").write_text(f"{found['signing_key']}\n{found['exporter_key']}\n", "utf-8")

    def __repr__(self) -> str:
        return f"<Bundle {self.origin!r} trusted={self.trusted}>"

    def report(self) -> Report:
        """Returns the figures, as they were recomputed from the entries."""
        (printed,) = self._read("report", "--json", self._data)
        return Report(report_message(printed))

    def rows(self) -> list[dict[str, Any]]:
        """Returns a flat dict for each observation and invariant that stands, for `pandas.DataFrame`."""
        return self._read("report", "--jsonl=-", self._data)

    def _read(self, *words: str) -> list[dict[str, Any]]:
        with Command([*words, "--", os.fspath(self._file)]) as command:
            return command.finish().lines


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # A forked child's exit must leave its parent's copy.
        shutil.rmtree(folder, ignore_errors=True)
