/** LangGraph's own validation suite, on the runner's saver, through JSON-RPC, to a real store. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import * as callbacks from "@langchain/core/callbacks/base";
import * as documents from "@langchain/core/documents";
import * as messages from "@langchain/core/messages";
import * as langgraph from "@langchain/langgraph";
import { specTest } from "@langchain/langgraph-checkpoint-validation";
import * as vitest from "vitest";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { hostMethods, report, type WireTuple } from "../../src/protocol/runner/host-methods";
import { Peer } from "../../src/protocol/runner/peer";
import { HostLink } from "../../src/runner/node/link/host-link";
import { createSaver, Places } from "../../src/runner/node/instrument/saver";
import { hashesOf } from "../../src/store/checkpoints";
import { Store } from "../../src/store/store";

/** These must fail, for the reason given. */
const EXCEPTIONS: Record<string, string> = {
  "should delete thread": "a debugged graph cannot erase its history; the user deletes threads",
  "should migrate pending sends": "checkpoints before format 4 come from LangGraph versions that are refused",
  "should only store channel_values that have changed (based on newVersions)":
    "each checkpoint lists every channel, as a value changed in place has no new version; sharing is by hash",
};

const it = Object.assign(
  (name: string, test: () => Promise<void>) =>
    name in EXCEPTIONS ? vitest.it.fails(`${name} (not so: ${EXCEPTIONS[name]})`, test) : vitest.it(name, test),
  { each: vitest.it.each.bind(vitest.it) },
);
const { describe, expect, beforeAll, beforeEach, afterAll, afterEach } = vitest;
Object.assign(globalThis, { it, describe, expect, beforeAll, beforeEach, afterAll, afterEach });

/** A session puts its cursor between the two. Here each id means its own row. */
function serve(store: Store, input: PassThrough, output: PassThrough) {
  const host = createMessageConnection(input, output);
  const withBlobs = (tuples: WireTuple[]) => store.values.closure(tuples.flatMap(hashesOf));
  host.onNotification("report", (params) => {
    const { blobs, events } = report.parse(params);
    void store.write(async () => {
      for (const [hash, text] of Object.entries(blobs)) store.values.add(1, hash, text);
      for (const event of events) {
        if (event.kind === "checkpoint") await store.checkpoints.write(event);
        if (event.kind === "writes") await store.checkpoints.addWrites(event, event.taskId, event.writes);
      }
    });
  });
  host.onRequest("getCheckpoint", async (params) => {
    const tuple = await store.write(() => store.checkpoints.read(hostMethods.getCheckpoint.params.parse(params)));
    return { tuple, blobs: withBlobs(tuple ? [tuple] : []) };
  });
  host.onRequest("listCheckpoints", async (params) => {
    const tuples = await store.write(() => store.checkpoints.readAll(hostMethods.listCheckpoints.params.parse(params)));
    return { tuples, blobs: withBlobs(tuples) };
  });
  host.listen();
}

const cleanUps = new Map<object, () => Promise<void>>();

specTest({
  checkpointerName: "the runner's saver",
  createCheckpointer() {
    const folder = mkdtempSync(join(tmpdir(), "lgd-saver-"));
    const store = new Store(folder);
    const [toHost, toRunner] = [new PassThrough(), new PassThrough()];
    serve(store, toHost, toRunner);
    const link = new HostLink(new Peer(toRunner, toHost), 1);
    const saver = createSaver({ langgraph, messages, documents, callbacks }, link, new Places(), new Places());
    cleanUps.set(saver, async () => {
      // Any request waits for the writes before it.
      await link.ask("getCheckpoint", { threadId: "none", namespace: "" });
      await store.close();
      rmSync(folder, { recursive: true });
    });
    return saver;
  },
  destroyCheckpointer: (saver) => cleanUps.get(saver)!(),
});
