"""The tree of RFC 6962, and signed checkpoints of it."""

from base64 import b64encode
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


class Tree:
    """Ranges of leaves are half open, as in the RFC's D[start:end]."""

    def __init__(self) -> None:
        self._leaves: list[bytes] = []
        self._nodes: dict[tuple[int, int], bytes] = {}

    def append(self, leaf: bytes) -> None:
        self._leaves.append(sha256(b"\x00" + leaf).digest())

    def hash(self, start: int, end: int) -> bytes:
        if end - start == 1:
            return self._leaves[start]
        if (start, end) not in self._nodes:
            middle = _split(start, end)
            self._nodes[start, end] = sha256(b"\x01" + self.hash(start, middle) + self.hash(middle, end)).digest()
        return self._nodes[start, end]

    def inclusion(self, index: int, start: int, end: int) -> list[bytes]:
        if end - start == 1:
            return []
        middle = _split(start, end)
        if index < middle:
            return [*self.inclusion(index, start, middle), self.hash(middle, end)]
        return [*self.inclusion(index, middle, end), self.hash(start, middle)]

    def consistency(self, old_size: int, start: int, end: int) -> list[bytes]:
        if old_size == end:
            return [self.hash(start, end)] if start else []
        middle = _split(start, end)
        if old_size <= middle:
            return [*self.consistency(old_size, start, middle), self.hash(middle, end)]
        return [*self.consistency(old_size, middle, end), self.hash(start, middle)]


def _split(start: int, end: int) -> int:
    """Where the left subtree ends: after the largest power of two that is less than the range's length."""
    return start + (1 << (end - start - 1).bit_length() - 1)


class Signer:
    """Signs checkpoints with a key that lasts as long as the process."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._key = Ed25519PrivateKey.generate()
        public = b"\x01" + self._key.public_key().public_bytes_raw()
        self._id = sha256(name.encode() + b"\n" + public).digest()[:4]
        self.verifier_key = f"{name}+{self._id.hex()}+{b64encode(public).decode()}"

    def checkpoint(self, origin: str, size: int, root: bytes) -> str:
        text = f"{origin}\n{size}\n{b64encode(root).decode()}\n"
        return f"{text}\n\u2014 {self.name} {b64encode(self._id + self._key.sign(text.encode())).decode()}\n"
