/** Runs one node on a copy of a state, and says what it returned. */
import type { Command } from "@langchain/langgraph";
import type { MessageConnection } from "vscode-jsonrpc/node";
import type { RunnerParams, RunnerResult } from "../../../protocol/runner/methods";
import { mapValues } from "../../../values/forms";
import { recordingCalls } from "../instrument/calls";
import { Decoder } from "../values/decode";
import { encodeInline } from "../values/encode";
import { HostLink } from "../link/host-link";
import { loneCopy, ownerOf } from "../instrument/internals/lone-node";
import type { Libraries } from "../loading/libraries";
import { describeError } from "../loading/locations";
import type { Graph } from "../loading/pick";
import { supplyStore } from "../instrument/long-term-store";
import { retryErrors } from "./errors";
import { callOptions } from "./runs";

type Outcome = RunnerResult<"runNode">;

class SilentLink extends HostLink {
  override report(): void {}
}

export async function runNode(
  connection: MessageConnection,
  graph: Graph,
  libraries: Libraries,
  { runId, path, state, input, settings, storeItems, blobs }: RunnerParams<"runNode">,
): Promise<Outcome> {
  const owner = ownerOf(graph, path);
  if (!owner) throw retryErrors.subgraphNotSeen(path);
  const link = new SilentLink(connection, runId);
  const decoder = new Decoder(libraries, blobs, "copy");
  let outcome: Outcome = { updates: [], goto: [] };
  const call = {
    owner,
    name: path.at(-1)!,
    state: mapValues(state, (hash) => decoder.load(hash)),
    send: input === undefined ? undefined : { input: decoder.load(input) },
    async settle(callNode: () => Promise<unknown>): Promise<void> {
      outcome = await callNode().then(
        (result) => returned(libraries, result),
        (error: unknown) => thrown(libraries, error),
      );
    },
  };
  return recordingCalls(libraries, link, settings, async (handler) => {
    const copy = loneCopy(libraries, graph, { callbacks: [handler] }, call);
    copy.store ??= storeItems && (await supplyStore(libraries, link, storeItems));
    // What is left to fail is LangGraph's own part, such as the context's schema or the node's timeout.
    return copy.invoke(null, callOptions(settings)).then(
      () => outcome,
      (error: unknown) => thrown(libraries, error),
    );
  });
}

function returned({ langgraph }: Libraries, result: unknown): Outcome {
  const parts: unknown[] = Array.isArray(result) && result.some(langgraph.isCommand) ? result : [result];
  const updateOf = ({ update }: Command): unknown => (Array.isArray(update) ? Object.fromEntries(update) : update);
  const targets = parts.filter(langgraph.isCommand).flatMap(({ goto = [] }) => goto);
  return {
    updates: parts.map((part) => encodeInline(langgraph.isCommand(part) ? updateOf(part) : part)),
    goto: targets.map((target) => (typeof target === "string" ? target : target.node)),
  };
}

function thrown(libraries: Libraries, error: unknown): Outcome {
  const { isGraphInterrupt, isParentCommand } = libraries.langgraph;
  if (isParentCommand(error)) return returned(libraries, error.command);
  if (!isGraphInterrupt(error)) return { updates: [], goto: [], error: describeError(error) };
  return { updates: [], goto: [], interrupts: error.interrupts.map(({ value }) => encodeInline(value)) };
}
