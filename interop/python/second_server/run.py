"""One run: its entries, its tree and what now fills each target."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from evidex.v1 import run_pb2
from evidex.v1.entry_pb2 import Entry, EntryText, LogEntry
from evidex.v1.exchange_pb2 import StoredSubmission
from evidex.v1.ledger_pb2 import Grant
from evidex.v1.submission_pb2 import SubmissionResult

from .merkle import Signer, Tree
from .suite import Suite

# A key, or a slot's trial id and repetition.
Target = str | tuple[str, int]


class Run:
    def __init__(self, declaration: run_pb2.RunDeclaration, suite: Suite | None, signer: Signer) -> None:
        self.declaration = declaration
        self.owner = declaration.owner
        self.suite = suite
        self.grants: dict[str, Grant] = {}
        self.entries: list[Entry] = []
        self.log: list[LogEntry] = []
        self.tree = Tree()
        # Entry i + 1 is submission i.
        self.submissions: list[StoredSubmission] = []
        self.first_results: dict[bytes, SubmissionResult] = {}
        self.filled_by: dict[Target, int] = {}
        self.attempts: Counter[Target] = Counter()
        # Set, and replaced, when a watcher has something to look at.
        self.changed = asyncio.Event()
        self._signer = signer
        self.append(Entry(declaration=declaration))

    @property
    def size(self) -> int:
        return len(self.entries)

    @property
    def sealed(self) -> bool:
        return self.entries[-1].HasField("seal")

    def append(self, entry: Entry, text: EntryText | None = None) -> None:
        """Gives the entry its index, time and text digest, and commits it."""
        entry.index = self.size
        entry.recorded_at.GetCurrentTime()
        logged = LogEntry(index=entry.index)
        if text is not None:
            logged.text, logged.salt = text.SerializeToString(), secrets.token_bytes(16)
            entry.text_digest = sha256(logged.salt + logged.text).digest()
        logged.leaf = entry.SerializeToString()
        self.entries.append(entry)
        self.log.append(logged)
        self.tree.append(logged.leaf)
        self.wake_watchers()

    def wake_watchers(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    def describe(self) -> run_pb2.Run:
        opened_at = self.entries[0].recorded_at
        return run_pb2.Run(declaration=self.declaration, size=self.size, sealed=self.sealed, opened_at=opened_at)

    def checkpoint(self) -> str:
        return self._signer.checkpoint(self.declaration.origin, self.size, self.tree.hash(0, self.size))

    def open_slots(self, start: int = 0) -> Iterator[tuple[int, tuple[str, int]]]:
        """The open slots from that position on, each with its position among all slots."""
        trials, repetitions = list(self.suite.trials if self.suite else ()), self.declaration.repetitions
        for position in range(start, len(trials) * repetitions):
            slot = trials[position // repetitions], position % repetitions
            if slot not in self.filled_by:
                yield position, slot
