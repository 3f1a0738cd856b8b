// Puts the client behind the adapter contract of docs/conformance.md.

import { CallError, Client, type Observation, type Result, type Submission, scoringDigest } from "../src/index.js";
import { collect } from "./collect.js";

interface Request {
  op: string;
  address: string;
  token: string;
  run_id: string;
  model: string;
  submissions: Submission[];
  start_index?: number;
  public_keys: string[];
  earlier_checkpoint?: string;
  observation: Observation;
}

function describe({ verdict, index, duplicate, scoringDigest, rejection }: Result): object {
  return { verdict, index, duplicate, scoring_digest: scoringDigest, ...rejection };
}

async function call(client: Client, request: Request): Promise<object> {
  const run = client.run(request.run_id);
  switch (request.op) {
    case "open":
      return { run_id: (await client.openRun({ model: request.model })).id };
    case "submit":
      return { results: (await run.submitAll(request.submissions)).map(describe) };
    case "list": {
      const stored = await collect(run.submissions());
      return { submissions: stored.map(({ result, key, observation }) => ({ ...describe(result), key, observation })) };
    }
    case "watch":
      return { indexes: (await collect(run.watch({ start: request.start_index }))).map(({ index }) => Number(index)) };
    case "verify":
      return { size: (await run.verify(request.public_keys, request.earlier_checkpoint)).size };
  }
  throw new Error(`no op is named ${request.op}`);
}

async function answer(request: Request): Promise<object> {
  if (request.op === "hello") {
    const features = ["calls", "retry", "batching", "watch", "verify", "digest"];
    return { name: "evidex TypeScript client", features };
  }
  if (request.op === "digest") {
    return { scoring_digest: scoringDigest(request.observation) };
  }
  const client = new Client(request.address, { token: request.token, backoffMs: 10 });
  return await call(client, request).finally(() => client.close());
}

// readline would also end a line at U+2028, which JSON may hold.
let unfinished = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines: string[] = chunk.split("\n");
  lines[0] = unfinished + lines[0];
  unfinished = lines.pop() ?? "";
  for (const line of lines) {
    const reply = await answer(JSON.parse(line)).catch((error: unknown) => ({
      error: { message: String(error), ...(error instanceof CallError && { code: error.code, reason: error.reason }) },
    }));
    console.log(JSON.stringify(reply));
  }
}
