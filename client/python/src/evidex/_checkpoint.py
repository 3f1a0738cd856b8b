"""Checks a run's history: C2SP signed checkpoints, and the RFC 6962 tree that they commit to."""

import base64
import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from google.protobuf.message import DecodeError

from evidex._errors import VerificationError
from evidex.v1 import entry_pb2

_BASE64 = r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"
_KEY = re.compile(r"([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})")
_TEXT = re.compile(r"([^\n]+)\n(0|[1-9][0-9]{0,18})\n([A-Za-z0-9+/]{43}=)\n(?:[^\n]+\n)*")
_SIGNATURE = re.compile(rf"— ([^\s+]+) ({_BASE64})")
_SALT_BYTES = 16


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A verified statement of a run's size and content."""

    origin: str
    size: int
    root: bytes
    signed: str
    """The note itself, to keep as evidence and to give as `earlier` next time."""

    @classmethod
    def open(cls, signed: str, keys: str | Iterable[str]) -> Self:
        """Returns the checkpoint in a note that one of the keys signed. Other signatures are ignored."""
        trusted = dict(_verifier(key) for key in ([keys] if isinstance(keys, str) else keys))
        text, _, lines = signed.rpartition("\n\n")
        text += "\n"
        head = _TEXT.fullmatch(text)
        signatures = [_SIGNATURE.fullmatch(line) for line in lines.removesuffix("\n").split("\n")]
        if not head or not all(signatures) or not signed.endswith("\n"):
            raise VerificationError(
                "the text is not a signed checkpoint; keep one byte for byte, with its last newline"
            )
        verified = False
        for line in filter(None, signatures):
            signature = base64.b64decode(line[2])
            if key := trusted.get((line[1], signature[:4])):
                try:
                    key.verify(signature[4:], text.encode("utf-8", "surrogatepass"))
                except InvalidSignature:
                    raise VerificationError(f"the checkpoint has a bad signature by {line[1]}") from None
                verified = True
        if not verified:
            raise VerificationError("the checkpoint is signed by none of the given keys")
        return cls(head[1], int(head[2]), base64.b64decode(head[3]), signed)


def _verifier(key: str) -> tuple[tuple[str, bytes], Ed25519PublicKey]:
    if parts := _KEY.fullmatch(key.lstrip("\ufeff").strip()):
        name, key_id, public = parts[1], bytes.fromhex(parts[2]), base64.b64decode(parts[3])
        if public[0] == 1 and _hash(name.encode(), b"\n", public)[:4] == key_id:
            return (name, key_id), Ed25519PublicKey.from_public_bytes(public[1:])
    raise ValueError("a key is not a public key of the form name+hash+base64")


def _hash(*parts: bytes) -> bytes:
    return hashlib.sha256(b"".join(parts)).digest()


def _node(left: bytes, right: bytes) -> bytes:
    return _hash(b"\x01", left, right)


def check_consistency(old: Checkpoint, new: Checkpoint, proof: Sequence[bytes]) -> None:
    """Raises unless the proof shows that the new tree extends the old (RFC 9162, section 2.1.4.2)."""
    hashes = list(proof)

    def roots(prefix: int, size: int, whole: bool) -> tuple[bytes, bytes]:
        """Returns the hashes of a subtree's first `prefix` leaves, and of all of them."""
        if prefix == size and whole:
            return old.root, old.root
        if not hashes or len(last := hashes.pop()) != len(old.root):
            raise VerificationError("the consistency proof is incomplete")
        if prefix == size:
            return last, last
        split = 1 << (size - 1).bit_length() - 1
        if prefix <= split:
            before, after = roots(prefix, split, whole)
            return before, _node(after, last)
        before, after = roots(prefix - split, size - split, False)
        return _node(last, before), _node(last, after)

    comparable = old.origin == new.origin and 0 < old.size <= new.size
    if not comparable or roots(old.size, new.size, True) != (old.root, new.root) or hashes:
        raise VerificationError(
            f"the run at size {new.size} does not extend the earlier checkpoint, of size {old.size}"
        )


class History:
    """Takes a run's entries in order, and checks them against a checkpoint in logarithmic memory."""

    def __init__(self, head: Checkpoint) -> None:
        self.size = 0
        self._head = head
        self._peaks: list[bytes] = []

    def add(self, entry: entry_pb2.LogEntry) -> None:
        try:
            leaf = entry_pb2.Entry.FromString(entry.leaf)
        except DecodeError:
            raise VerificationError(f"entry {self.size} does not decode") from None
        if not entry.index == leaf.index == self.size:
            raise VerificationError(f"what stands at index {self.size} is another entry")
        if self.size == 0 and leaf.declaration.origin != self._head.origin:
            raise VerificationError("the run declares another origin than its checkpoint's")
        withheld = not entry.salt and not entry.text
        if not withheld and (len(entry.salt) != _SALT_BYTES or _hash(entry.salt, entry.text) != leaf.text_digest):
            raise VerificationError(f"the text of entry {self.size} is not the one that was recorded")
        self._peaks.append(_hash(b"\x00", entry.leaf))
        self.size += 1
        self._merge(down_to=self.size.bit_count())

    def finish(self) -> None:
        self._merge(down_to=1)
        if self.size != self._head.size or self._peaks != [self._head.root]:
            raise VerificationError(f"the run's {self.size} entries are not the {self._head.size} that were signed")

    def _merge(self, down_to: int) -> None:
        while len(self._peaks) > down_to:
            self._peaks[-2:] = [_node(*self._peaks[-2:])]
