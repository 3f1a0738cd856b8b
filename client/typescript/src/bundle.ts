// Carries bundles to and from a server, which writes them and checks them. docs/protocol/bundles.md has the format.

import { randomUUID } from "node:crypto";
import { type FileHandle, link, open, rm } from "node:fs/promises";
import { fromBinary } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";
import { decompress } from "fzstd";
import type { Connection } from "./connection.js";
import { VerificationError } from "./errors.js";
import {
  type BundlePart,
  BundlePartSchema,
  type ImportRunResponse,
  TransferService,
} from "./gen/evidex/v1/transfer_pb.js";

export interface ExportOptions {
  /** Leave out all free text. */
  redact?: boolean;
  /** Export the run even if its suite, which the bundle holds, is held out from someone. */
  discloseSuite?: boolean;
}

const firstLine = Buffer.from("evidex.bundle.v1\n");
const maxBlockBytes = 8 << 20;
const maxRatio = 100;

/** Writes a bundle as a new file, which appears only once it is whole. */
export async function exportRun(
  connection: Connection,
  runId: string,
  path: string,
  options: ExportOptions,
): Promise<void> {
  const transfer = createClient(TransferService, connection.transport);
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await connection.retry(async () => {
      const file = await open(partial, "w");
      try {
        for await (const { chunk } of transfer.exportRun({ ...options, runId })) {
          await file.writeFile(chunk);
        }
        await file.sync();
      } finally {
        await file.close();
      }
    });
    await link(partial, path); // Unlike a rename, this never replaces a file.
  } finally {
    await rm(partial, { force: true });
  }
}

/** Sends a bundle's run, which the server holds against its signed checkpoint. The stated report is not sent. */
export async function importRun(connection: Connection, path: string | URL): Promise<ImportRunResponse> {
  const transfer = createClient(TransferService, connection.transport);
  const file = await open(path);
  let unreadable: unknown;
  async function* requests(): AsyncGenerator<{ part: BundlePart }> {
    try {
      for await (const part of parts(file)) {
        if (part.kind.case !== "reportChunk") {
          yield { part };
        }
      }
    } catch (error) {
      unreadable = error;
      throw error;
    }
  }
  try {
    // The transport would report the file's error as the call's.
    return await connection.retry(() =>
      transfer.importRun(requests()).catch((error: unknown) => Promise.reject(unreadable ?? error)),
    );
  } finally {
    await file.close();
  }
}

async function* parts(file: FileHandle): AsyncGenerator<BundlePart> {
  let position = 0;
  async function read(length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) {
      throw new VerificationError("the bundle is cut short; get it again");
    }
    position += length;
    return buffer;
  }
  if (!(await read(firstLine.length)).equals(firstLine)) {
    throw new VerificationError("the file is no bundle, or one of a newer format; check its name, or upgrade evidex");
  }
  for (let lengths = await read(8); lengths.some((byte) => byte !== 0); lengths = await read(8)) {
    const [stored, plain] = [lengths.readUInt32BE(0), lengths.readUInt32BE(4)];
    if (stored > plain || plain > maxBlockBytes || plain > maxRatio * stored) {
      throw new VerificationError(`the bundle is damaged: the block at byte ${position} has impossible lengths`);
    }
    yield decode(await read(stored), plain);
  }
}

function decode(block: Buffer, plain: number): BundlePart {
  try {
    return fromBinary(BundlePartSchema, block.length === plain ? block : decompress(block, new Uint8Array(plain)));
  } catch (cause) {
    throw new VerificationError("the bundle is damaged: a block does not decode", { cause });
  }
}
