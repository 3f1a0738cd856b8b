// Checks a run's history: C2SP signed checkpoints, and the RFC 6962 tree that they commit to.

import { createHash, createPublicKey, type KeyObject, verify } from "node:crypto";
import { fromBinary } from "@bufbuild/protobuf";
import { VerificationError } from "./errors.js";
import { type Entry, EntrySchema, type LogEntry } from "./gen/evidex/v1/entry_pb.js";

/** A verified statement of a run's size and content. */
export interface Checkpoint {
  origin: string;
  size: number;
  root: Buffer;
  /** The note itself, to keep as evidence and to give as `earlier` next time. */
  signed: string;
}

const notePattern = /^(([^\n]+)\n(0|[1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n(?:[^\n]+\n)*)\n((?:[^\n]+\n)+)$/;
const signaturePattern = /^— ([^\s+]+) ((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)$/;
const keyPattern = /^([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})$/;
const saltBytes = 16;

/** Returns the checkpoint in a note that one of the keys signed. Other signatures are ignored. */
export function openCheckpoint(signed: string, keys: string | readonly string[]): Checkpoint {
  const trusted = new Map([keys].flat().map(verifier));
  const [, text = "", origin = "", size = "", root = "", lines = ""] = notePattern.exec(signed) ?? [];
  let verified = false;
  for (const line of lines.slice(0, -1).split("\n")) {
    const [, name, encoded = ""] = signaturePattern.exec(line) ?? [];
    if (!name) {
      throw new VerificationError("the text is not a signed checkpoint; keep one byte for byte, with its last newline");
    }
    const signature = Buffer.from(encoded, "base64");
    const key = trusted.get(`${name}+${signature.toString("hex", 0, 4)}`);
    if (key && !verify(null, Buffer.from(text), key, signature.subarray(4))) {
      throw new VerificationError(`the checkpoint has a bad signature by ${name}`);
    }
    verified ||= key !== undefined;
  }
  if (!verified) {
    throw new VerificationError("the checkpoint is signed by none of the given keys");
  }
  return { origin, size: Number(size), root: Buffer.from(root, "base64"), signed };
}

function verifier(key: string): [string, KeyObject] {
  const [, name, id, encoded = ""] = keyPattern.exec(key.trim()) ?? [];
  const bytes = Buffer.from(encoded, "base64");
  if (bytes[0] !== 1 || hash(`${name}\n`, bytes).toString("hex", 0, 4) !== id) {
    throw new TypeError("a key is not a public key of the form name+hash+base64");
  }
  const jwk = { kty: "OKP", crv: "Ed25519", x: bytes.toString("base64url", 1) };
  return [`${name}+${id}`, createPublicKey({ key: jwk, format: "jwk" })];
}

function hash(...parts: (string | Uint8Array)[]): Buffer {
  return parts.reduce((sha, part) => sha.update(part), createHash("sha256")).digest();
}

function node(left: Buffer, right: Buffer): Buffer {
  return hash("\x01", left, right);
}

/** Throws unless the proof shows that the later tree extends the earlier (RFC 6962, section 2.1.2). */
export function checkConsistency(earlier: Checkpoint, later: Checkpoint, proof: Uint8Array[]): void {
  const hashes = proof.map((bytes) => Buffer.from(bytes));
  // Returns the hashes of a subtree's first `prefix` leaves, and of all of them.
  const roots = (prefix: number, size: number, whole: boolean): [Buffer, Buffer] => {
    const last = prefix === size && whole ? earlier.root : hashes.pop();
    if (last?.length !== earlier.root.length) {
      throw new VerificationError("the consistency proof is incomplete");
    }
    if (prefix === size) {
      return [last, last];
    }
    const split = 2 ** ((size - 1).toString(2).length - 1);
    if (prefix <= split) {
      const [before, after] = roots(prefix, split, whole);
      return [before, node(after, last)];
    }
    const [before, after] = roots(prefix - split, size - split, false);
    return [node(last, before), node(last, after)];
  };
  const comparable = earlier.origin === later.origin && earlier.size > 0 && earlier.size <= later.size;
  const [before, after] = comparable ? roots(earlier.size, later.size, true) : [];
  if (!before?.equals(earlier.root) || !after?.equals(later.root) || hashes.length > 0) {
    throw new VerificationError(`the run at size ${later.size} does not extend the checkpoint of size ${earlier.size}`);
  }
}

/** Checks a run's entries, from the first, against a checkpoint in logarithmic memory. */
export async function checkHistory(head: Checkpoint, entries: AsyncIterable<LogEntry>): Promise<void> {
  const peaks: Buffer[] = [];
  let size = 0;
  for await (const entry of entries) {
    checkEntry(entry, size, head.origin);
    peaks.push(hash("\x00", entry.leaf));
    for (let carry = ++size; carry % 2 === 0; carry /= 2) {
      peaks.push(peaks.splice(-2).reduce(node));
    }
    if (size === head.size) {
      break;
    }
  }
  if (size === 0 || size !== head.size || !peaks.reduceRight((right, left) => node(left, right)).equals(head.root)) {
    throw new VerificationError(`the run's ${size} entries are not the ${head.size} that were signed`);
  }
}

function checkEntry(entry: LogEntry, index: number, origin: string): void {
  let leaf: Entry;
  try {
    leaf = fromBinary(EntrySchema, entry.leaf);
  } catch (cause) {
    throw new VerificationError(`entry ${index} does not decode`, { cause });
  }
  if (leaf.index !== BigInt(index) || entry.index !== leaf.index) {
    throw new VerificationError(`what stands at index ${index} is another entry`);
  }
  if (index === 0 && (leaf.body.case !== "declaration" || leaf.body.value.origin !== origin)) {
    throw new VerificationError("the run declares another origin than its checkpoint's");
  }
  const withheld = entry.salt.length + entry.text.length === 0;
  if (!withheld && (entry.salt.length !== saltBytes || !hash(entry.salt, entry.text).equals(leaf.textDigest))) {
    throw new VerificationError(`the text of entry ${index} is not the one that was recorded`);
  }
}
