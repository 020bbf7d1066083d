/** Finds the stored thread that a person means. */
import { relative, sep } from "node:path";
import { CONFIG_NAME, parseConfig } from "../../project/config";
import { nearestFile, readText } from "../../project/files";
import { fileTarget, listedTarget, placeIn, type GraphPlace } from "../../project/graph-place";
import type { ThreadSummary } from "../../protocol/client/threads";
import type { Store } from "../../store/store";
import { Thread } from "../../store/thread";
import { digestErrors } from "./errors";

export interface Choice {
  /** Also the start of one, or a thread's name. Without it, the newest thread is meant. */
  id?: string;
  /** A key, a file, or an id in langgraph.json. */
  graph?: string;
}

const SHORTEST_START = 4;

export function chosenThread(store: Store, cwd: string, choice: Choice): Thread {
  const all = store.threads();
  if (all.length === 0) throw digestErrors.nothingStored(store.folder);
  const chosen = chosenAmong(all, cwd, choice);
  return new Thread(store, chosen.graph, chosen.id);
}

/** `all` has at least one, newest first. */
export function chosenAmong<Listed extends ThreadSummary>(all: Listed[], cwd: string, { id, graph }: Choice): Listed {
  const threads = graph === undefined ? all : threadsOfGraph(all, cwd, graph);
  if (threads.length === 0) throw digestErrors.unknownGraph(graph!, [...new Set(all.map((thread) => thread.graph))]);
  return id === undefined ? threads[0]! : threadNamed(threads, id);
}

function threadNamed<Listed extends ThreadSummary>(threads: Listed[], asked: string): Listed {
  const ways: ((thread: ThreadSummary) => boolean)[] = [
    ({ id }) => id === asked,
    ({ name }) => name === asked,
    ({ id }) => asked.length >= SHORTEST_START && id.startsWith(asked),
  ];
  const found = ways.map((fits) => threads.filter(fits)).find(({ length }) => length > 0);
  if (!found) throw digestErrors.unknownThread(asked, threads);
  if (found.length > 1) throw digestErrors.severalThreads(asked, found);
  return found[0]!;
}

export function threadsOfGraph<Listed extends ThreadSummary>(all: Listed[], cwd: string, asked: string): Listed[] {
  const exact = all.filter(({ graph }) => graph === asked);
  if (exact.length > 0) return exact;
  const place = placeOf(cwd, asked);
  const key = place && `${relative(cwd, place.file).replaceAll(sep, "/")}:${place.exportName ?? ""}`;
  return all.filter(({ graph }) => key && (place.exportName ? graph === key : graph.startsWith(key)));
}

/** The file need not be there any more. */
export function placeOf(cwd: string, graph: string): GraphPlace | undefined {
  const asFile = fileTarget(cwd, graph);
  const path = asFile ? undefined : nearestFile(cwd, CONFIG_NAME);
  const config = path === undefined ? undefined : parseConfig(path, readText(path));
  const target = config?.graphs.find(({ id }) => id === graph)?.target;
  return asFile ?? (config && target ? listedTarget(config, target) : placeIn(cwd, [], graph));
}
