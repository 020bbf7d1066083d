/** A PostgreSQL server of the test's own, on loopback. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { printed } from "../../scripts/lib/shell.mjs";
import { postgresFolder } from "../../scripts/lib/tools.mjs";
import { afterFile } from "../support/after-file";

const NOBODY = 65534;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Returns its URL. It ends with the test file. */
export async function startPostgres(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "lgd-postgres-"));
  const data = join(folder, "data");
  mkdirSync(data);
  const installed: string = postgresFolder();
  const isRoot = process.getuid?.() === 0;
  // PostgreSQL refuses to run as root.
  if (isRoot) {
    chmodSync(folder, 0o755);
    chownSync(data, NOBODY, NOBODY);
  }
  const options = { cwd: data, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  const setup = ["-D", data, "-U", "app", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"];
  execFileSync(join(installed, "initdb"), setup, { ...options, stdio: "pipe" });

  const port = await freePort();
  const settings = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-F"];
  const server = spawn(join(installed, "postgres"), settings, options);
  const ended = once(server, "close");
  afterFile(async () => {
    server.kill();
    await ended;
    rmSync(folder, { recursive: true, force: true });
  });
  await printed(server, /(ready to accept connections)/);
  return `postgresql://app@127.0.0.1:${port}/postgres`;
}
