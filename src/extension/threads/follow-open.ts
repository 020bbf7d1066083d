/** Keeps the open thread current while another process, such as a coding agent's, runs it. */
import type * as vscode from "vscode";
import type { Sessions } from "../debug/sessions";
import { keepLooking, stampOfStore } from "./store-watch";

export function followOpenThread(sessions: Sessions): vscode.Disposable {
  let seen = "";
  return keepLooking(async () => {
    const session = sessions.current;
    if (session?.state.phase !== "ready" || session.status.phase === "running" || session.status.application) return;
    const stamp = stampOfStore(session.thread.store);
    if (stamp === seen) return;
    seen = stamp;
    await session.request("langgraph/followStore", {});
  });
}
