/** The adapter, the session and the Node runner in the test's own process, joined by streams in memory. */
import { AsyncLocalStorage } from "node:async_hooks";
import { statSync } from "node:fs";
import { PassThrough, Writable } from "node:stream";
import * as langgraph from "@langchain/langgraph";
import { onTestFinished } from "vitest";
import { UserError } from "../../src/protocol/errors";
import type { RunnerParams } from "../../src/protocol/runner/methods";
import { Peer } from "../../src/protocol/runner/peer";
import { serve } from "../../src/runner/node/drive/serve";
import { callOf } from "../../src/runner/node/loading/agent-wrapper";
import type { LoadedGraph } from "../../src/runner/node/loading/load";
import { pickGraph } from "../../src/runner/node/loading/pick";
import type { Link, OwnedRunner } from "../../src/session/targets/link";
import { LinkedClient } from "./dap";
import { TYPESCRIPT, type Language } from "./language";

/** Gives the exports of the graph's file. It is called at each load. */
export type Importer = (file: string) => Record<string, unknown> | Promise<Record<string, unknown>>;

const standardOutput = new AsyncLocalStorage<(text: string) => void>();
const { log } = console;
console.log = (...parts) => (standardOutput.getStore() ?? log)(parts.join(" "));

async function load(params: RunnerParams<"load">, importer: Importer): Promise<LoadedGraph> {
  const exports = await importer(params.file);
  const names = Object.fromEntries(Object.keys(exports).map((name) => [name, () => exports[name]]));
  const entry = { exports, locals: {}, names };
  const { wrapper, ...picked } = await pickGraph(params.file, entry, params.exportName, params);
  return {
    ...picked,
    names,
    script: {},
    prepareInput: async (input, getState) => (wrapper ? (await callOf(wrapper, input, getState)).input : input),
    langgraph,
    version: "",
    importCore: (subpath) => import(/* @vite-ignore */ `@langchain/core/${subpath}`),
    importPackage: (specifier) => import(/* @vite-ignore */ specifier),
  };
}

/** `runners` are those that have not ended. */
export function inProcessLink(importer: Importer) {
  const runners = new Set<OwnedRunner>();
  const counts = { started: 0, mostAtOnce: 0 };
  const link: Link = (_project, output) => {
    const runner = startRunner(importer, (text) => output("stdout", `${text}\n`));
    runners.add(runner);
    Object.assign(counts, { started: counts.started + 1, mostAtOnce: Math.max(counts.mostAtOnce, runners.size) });
    void runner.ended.then(() => runners.delete(runner));
    return runner;
  };
  return { link, runners, counts };
}

export class InProcess extends LinkedClient {
  readonly linked: ReturnType<typeof inProcessLink>;

  constructor(importer: Importer = (file) => import(/* @vite-ignore */ file)) {
    const linked = inProcessLink(importer);
    super(linked.link);
    this.linked = linked;
  }

  get runnersStarted(): number {
    return this.linked.counts.started;
  }

  crash(): void {
    for (const runner of this.linked.runners) runner.kill();
  }
}

function startRunner(importer: Importer, print: (text: string) => void): OwnedRunner {
  const [toRunner, fromRunner] = [new PassThrough(), new PassThrough()];
  let isAlive = true;
  // A node that outlives it gets no further than its next gate, as after a kill.
  const written = new Writable({ write: (chunk, _encoding, done) => isAlive && (fromRunner.write(chunk), done()) });
  const connection = new (class extends Peer {
    override on(...[method, handler]: Parameters<Peer["on"]>): void {
      super.on(method, (...given) => standardOutput.run((text) => isAlive && print(text), handler, ...given));
    }
  })(toRunner, written);
  serve(connection, async (params) => {
    const { mtimeNs, size } = statSync(params.file, { bigint: true });
    connection.notify("files", { read: [{ path: params.file, stamp: `${mtimeNs}:${size}` }], written: [] });
    return load(params, importer);
  });

  let end!: (why: UserError) => void;
  const ended = new Promise<UserError>((resolve) => (end = resolve));
  const kill = () => {
    isAlive = false;
    end(new UserError("runner-ended", "The graph's process was killed."));
  };
  return { pipes: Promise.resolve({ toRunner, fromRunner }), ended, kill, stop: async () => kill() };
}

/** A client that is closed when the test ends. */
export function startInProcess(importer?: Importer): InProcess {
  const client = new InProcess(importer);
  onTestFinished(() => client.close());
  return client;
}

export const IN_PROCESS: Language<InProcess> = { ...TYPESCRIPT, start: startInProcess };
