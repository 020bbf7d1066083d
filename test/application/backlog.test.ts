/** Applications whose host is behind. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { withStore } from "../../src/cli/stores";
import { ADDRESS_VARIABLE, LAST_WORDS_MS, LOST_AT_EXIT, PROCESS_ID_LENGTH } from "../../src/protocol/limits";
import { Recording } from "../../src/session/application/recording";
import { outlineOf } from "../../src/session/digest/outline";
import { ProtocolLog } from "../../src/session/protocol-log";
import { listenForRunners } from "../../src/session/targets/pipes";
import { Thread } from "../../src/store/thread";
import { CLI, scratchFolder } from "../support/dap";
import { PYTHON_EXECUTABLE } from "../support/python";
import { PROGRAMS } from "./support";

const RUNNERS = join(CLI, "..", "runner");

/** The test is its host, and reads the `pipes` as it likes. */
function startApplication([program, ...args]: string[]) {
  const pipes: Socket[] = [];
  const { address, stop } = listenForRunners((socket, end) =>
    end === "fromRunner" ? pipes.push(socket) : socket.resume(),
  );
  const hooks = { NODE_OPTIONS: `--require "${RUNNERS}/bootloader.js"`, PYTHONPATH: `${RUNNERS}/python/site` };
  const child = spawn(program!, args, {
    cwd: PROGRAMS,
    env: { ...process.env, ...hooks, [ADDRESS_VARIABLE]: address },
  });
  return { child, pipes, exited: once(child, "exit"), close: () => (child.kill(), stop()) };
}

test.concurrent.for([
  { language: "Node", command: () => [process.execPath, "burst.mjs"] },
  { language: "Python", command: () => [PYTHON_EXECUTABLE, "burst.py"] },
])("a $language process's exit waits for a slow host, and tells one that has stalled", async ({ command }, context) => {
  const { child, pipes, exited, close } = startApplication(command());
  context.onTestFinished(close);
  await once(child.stdout, "data");
  for (const since = Date.now(); Date.now() - since < LAST_WORDS_MS + 1000; await sleep(100)) pipes[0]!.read(30_000);
  expect([child.exitCode, pipes.length]).toEqual([null, 1]);

  expect(await exited).toEqual([0, null]);
  await context.expect.poll(() => pipes.length).toBe(2);
  expect(await text(pipes[1]!)).toContain(LOST_AT_EXIT);
});

/** Records what the processes have sent. `send` gets a function for each, which sends all of its bytes. */
async function recorded(sent: Buffer[], send: (senders: (() => void)[], recording: Recording) => Promise<void>) {
  const storage = scratchFolder();
  let address = "";
  const words = ["sh", "-c", `printf %s "$${ADDRESS_VARIABLE}"; sleep 100`];
  const line = { words, cwd: PROGRAMS, env: process.env, output: (_: string, printed: string) => (address += printed) };
  const recording = new Recording(line, storage, new ProtocolLog());
  await recording.application.start();
  await expect.poll(() => address).not.toBe("");
  const senders = sent.map((bytes) => {
    const [incoming, outgoing] = ["in", "out"].map((end) => connect(`${address}-${end}`)) as [Socket, Socket];
    for (const pipe of [incoming, outgoing]) pipe.on("error", () => {}).write(bytes.subarray(0, PROCESS_ID_LENGTH));
    return () => void outgoing.end(bytes.subarray(PROCESS_ID_LENGTH), () => incoming.destroy());
  });
  await sleep(100);
  await send(senders, recording);
  await recording.application.stop();
  await recording.close();
  const { tally } = recording.application;
  expect([...tally.lines(), ...tally.troubles]).toEqual([
    "Recorded 2 graph calls.",
    "  python/two_workers.py:graph: 2 calls in 1 thread, 1 stopped at an interrupt",
  ]);
  return withStore({ cwd: PROGRAMS, storage }, (store) => {
    const thread = new Thread(store, "python/two_workers.py:graph", "shared");
    return { checkpoints: thread.checkpoints.size, values: outlineOf(thread).values };
  });
}

test("two workers' calls on one thread are recorded whole, whichever is read first", async () => {
  const { pipes, exited, close } = startApplication([PYTHON_EXECUTABLE, "python/two_workers.py"]);
  onTestFinished(close);
  await exited;
  await expect.poll(() => pipes.length).toBe(2);
  const secondFirst = (await Promise.all(pipes.map((pipe) => buffer(pipe)))).reverse();

  const together = await recorded(secondFirst, async (senders) => senders.forEach((send) => send()));
  expect(together).toEqual({ checkpoints: 3, values: { log: ["first", "second"] } });

  // The second call then begins with a copy of the state that it had loaded.
  const apart = await recorded(secondFirst, async ([second, first], { application }) => {
    second!();
    await expect.poll(() => application.tally.hasThreads).toBe(true);
    first!();
  });
  expect(apart.checkpoints).toBe(4);
});
