import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, type TestContext } from "node:test";

export const folder = mkdtempSync(join(tmpdir(), "evidex-"));
after(() => rmSync(folder, { recursive: true }));

export interface Server {
  address: string;
  data: string;
  kill(): Promise<unknown>;
}

export async function serve(t: TestContext, flags: string[] = [], like?: Server): Promise<Server> {
  const data = like?.data ?? mkdtempSync(join(folder, "data"));
  const words = ["serve", "--json", "--data", data, "--listen", like?.address ?? "127.0.0.1:0", ...flags];
  const child = spawn("evidex", words, { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const kill = (): Promise<unknown> => {
    child.kill("SIGKILL");
    return exited;
  };
  t.after(kill);
  const [line] = await once(child.stdout, "data");
  return { address: JSON.parse(line).listen, data, kill };
}
