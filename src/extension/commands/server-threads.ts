/** Asks for a LangGraph Server's address, and lets the user search its threads. */
import * as vscode from "vscode";
import type { SourcePage, SourceThread } from "../../protocol/client/app-threads";
import { messageOf } from "../../protocol/errors";
import { serverAddress } from "../../protocol/server-address";
import type { GraphSession } from "../debug/graph-session";
import { errors } from "../errors";
import type { KnownServers } from "../launch/known-servers";
import { plain, withProgress } from "../notifications";
import { acceptedIn, ask } from "../quick-input";
import { ago } from "./pickers";

const USUAL_ADDRESS = "http://127.0.0.1:2024";
const TYPING_PAUSE_MS = 300;

const STATUSES: Record<string, [icon: string, word: string]> = {
  error: ["error", "failed"],
  interrupted: ["debug-pause", "interrupted"],
  busy: ["sync", "running"],
};

type Item = vscode.QuickPickItem & { threadId?: string };

export async function askAddress(servers: KnownServers): Promise<string | undefined> {
  const typed = await ask({
    prompt: "The server's address. It is sent LANGGRAPH_API_KEY or LANGSMITH_API_KEY, if the project has one.",
    value: servers.last ?? USUAL_ADDRESS,
    validateInput(text) {
      try {
        return void serverAddress(text);
      } catch (error) {
        return messageOf(error);
      }
    },
  });
  return typed && servers.add(typed);
}

function itemOf({ id, status = "", preview, graphId, updatedAt }: SourceThread): Item {
  const [icon, word] = STATUSES[status] ?? ["check"];
  return {
    label: `$(${icon}) ${plain(preview || "No state")}`,
    description: plain([word, ago(updatedAt), graphId].filter(Boolean).join(" · ")),
    detail: plain(id),
    // The server has matched it, perhaps by a text that is not shown.
    alwaysShow: true,
    threadId: id,
  };
}

export async function pickServerThread(session: GraphSession, source: string): Promise<string | undefined> {
  const pageOf = (search: string, page?: string): Promise<SourcePage> =>
    session.request("langgraph/sourceThreads", { source, search, page });
  const first = await withProgress("Listing threads", pageOf(""));
  if (first.threads.length === 0) throw errors.noSourceThreads();

  const list = vscode.window.createQuickPick<Item>();
  // Otherwise what is typed would reorder them.
  Object.assign(list, {
    placeholder: "Choose a thread, or search by text, id or metadata key=value",
    sortByLabel: false,
  });
  let shown: Item[] = [];
  let nextPage: string | undefined;
  let latest = 0;
  let typing: NodeJS.Timeout | undefined;

  function show(page: SourcePage, before: Item[], problem?: string): void {
    const news = page.threads.filter(({ id }) => !before.some(({ threadId }) => threadId === id)).map(itemOf);
    [shown, nextPage] = [[...before, ...news], page.nextPage];
    const more = nextPage && `$(ellipsis) ${list.value.trim() ? "Search older threads" : "Show more threads"}`;
    const last = problem ? `$(warning) ${plain(problem)}` : (more ?? (shown.length === 0 ? "No thread matches" : ""));
    list.items = [...shown, ...(last ? [{ label: last, alwaysShow: true }] : [])];
    if (before.length > 0) list.activeItems = list.items.slice(before.length, before.length + 1);
    list.busy = false;
  }

  async function load(page: string | undefined): Promise<void> {
    const mine = ++latest;
    const before = page === undefined ? [] : shown;
    list.busy = true;
    try {
      const found = await pageOf(list.value, page);
      if (mine === latest) show(found, before);
    } catch (error) {
      if (mine === latest) show({ threads: [], isPartial: true, nextPage: page }, before, messageOf(error));
    }
  }

  show(first, []);
  list.onDidChangeValue(() => {
    // Enter must not take a thread that was listed for another search.
    [latest, list.busy, list.items] = [latest + 1, true, []];
    clearTimeout(typing);
    typing = setTimeout(() => void load(undefined), TYPING_PAUSE_MS);
  });
  const chosen = await acceptedIn(list, (item) => item.threadId !== undefined || (void load(nextPage), false));
  latest++;
  clearTimeout(typing);
  return chosen?.threadId;
}
