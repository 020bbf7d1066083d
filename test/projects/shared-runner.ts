/** The built Node runner, served anew for each launch from one process, which imports the packages only once. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { UserError } from "../../src/protocol/errors";
import type { Link } from "../../src/session/targets/link";
import { afterFile } from "../support/after-file";
import { bareFolder, REPOSITORY } from "./scratch";

const SERVER = `
  const runner = ${JSON.stringify(join(REPOSITORY, "dist/runner/node.js"))};
  const loaders = { ...require.extensions };
  process.on("message", ({ address, cwd, env }) => {
    process.chdir(cwd);
    Object.assign(process.env, env);
    process.argv.splice(1, Infinity, runner, address, String(process.ppid));
    Object.assign(require.extensions, loaders);
    delete require.cache[runner];
    require(runner);
  });
  process.setMaxListeners(0);
  for (const stream of [process.stdout, process.stderr]) stream.setMaxListeners(0);`;

/** For one launch at a time. A runner that is stopped only falls silent, since closing its pipes would end them all. */
export function sharedRunnerLink(): Link {
  const folder = process.platform === "win32" ? `\\\\.\\pipe\\shared-runner-${process.pid}` : bareFolder();
  const child = spawn(process.execPath, ["--eval", SERVER], {
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    detached: true,
  });
  afterFile(() => void child.kill("SIGKILL"));
  let errorOutput = "";
  child.stderr!.on("data", (text: string) => (errorOutput += text));
  const exited = once(child, "close").then(() => new UserError("ended", `The shared runner has ended. ${errorOutput}`));
  let print: Parameters<Link>[1];
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]!.setEncoding("utf8").on("data", (text: string) => print(stream, text));
  }

  let launches = 0;
  return ({ cwd, env }, output) => {
    print = output;
    const address = join(folder, String(++launches));
    const sockets = ["in", "out"].map(async (end) => {
      const server = createServer().listen(`${address}-${end}`);
      const [socket] = (await once(server, "connection")) as [Socket];
      server.close();
      return socket.on("error", () => {});
    });
    child.send({ address, cwd, env });
    let kill!: () => void;
    const killed = new Promise<UserError>(
      (resolve) => (kill = () => resolve(new UserError("ended", "It was stopped."))),
    );
    return {
      pipes: Promise.all(sockets).then(([incoming, outgoing]) => {
        const [toRunner, fromRunner] = [new PassThrough(), new PassThrough()];
        // A stopped runner may still send news of files, and would exit if that failed.
        outgoing!.on("data", (chunk: Buffer) => fromRunner.destroyed || fromRunner.write(chunk));
        toRunner.pipe(incoming!, { end: false });
        return { toRunner, fromRunner };
      }),
      ended: Promise.race([killed, exited]),
      stop: async () => kill(),
      kill,
    };
  };
}
