/** Replays one graph's threads in a process of its own, and passes on what it says as it comes. */
import type * as vscode from "vscode";
import type { ReplayResult } from "../../protocol/client/replay";
import type { RequestArguments } from "../../protocol/client/requests";
import { AdapterRelay, isResponse } from "../debug/adapter-relay";

export interface ReplayListener {
  replayed(result: ReplayResult): void;
  output(text: string): void;
}

/** It is the debug adapter, as the command line has no flags for some launch attributes. It fails if it is cancelled. */
export async function runReplay(
  cli: string,
  request: RequestArguments<"langgraph/replay">,
  listener: ReplayListener,
  token: vscode.CancellationToken,
): Promise<void> {
  if (token.isCancellationRequested) return;
  const adapter = new AdapterRelay(cli, {
    fromEditor: () => undefined,
    sending: () => {},
    askForCredentials: async () => undefined,
    toEditor: (message) => {
      if (isResponse(message)) return undefined;
      if (message.event === "langgraph/replayed") listener.replayed(message.body);
      if (message.event === "output") listener.output(message.body.output);
      return undefined;
    },
    ended: () => {},
  });
  const cancelling = token.onCancellationRequested(() => adapter.dispose());
  try {
    await adapter.request("initialize", { adapterID: "langgraph", pathFormat: "path" });
    await adapter.request("langgraph/replay", request);
  } finally {
    cancelling.dispose();
    adapter.dispose();
  }
}
