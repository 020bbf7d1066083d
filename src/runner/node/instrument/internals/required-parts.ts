/** Checks that a copy of LangGraph has the private parts that the hooks rely on, without running it. */
import type { Loop, Pregel, Router, StepRunner } from "./types";

/** A `recent` member is one that the oldest supported version lacks. */
type Form = "field" | "method" | "recent";
type Forms<Part> = Record<keyof Part, Form>;
type Class = { prototype: object };

const LOOP = {
  input: "field",
  isNested: "field",
  manager: "field",
  config: "field",
  checkpointer: "field",
  checkpoint: "field",
  checkpointConfig: "field",
  checkpointMetadata: "field",
  channels: "field",
  tasks: "field",
  store: "field",
  status: "field",
  step: "field",
  stop: "field",
  updatedChannels: "recent",
  durability: "recent",
  _checkpointerChainedPromise: "field",
  tick: "method",
  finishAndHandleError: "method",
  putWrites: "method",
  acceptPush: "method",
  scheduleErrorHandler: "recent",
  _reapplyWritesToSucceededNodes: "recent",
  _matchCachedWrites: "method",
} satisfies Forms<Loop>;

const RUNNER = { tick: "method", _commit: "method" } satisfies Forms<StepRunner>;

const ROUTER = { path: "field", ends: "field", _route: "method" } satisfies Forms<Router>;

const PREGEL = {
  _streamIterator: "method",
  _runLoop: "method",
  _prepareStateSnapshot: "method",
  _defaults: "method",
} satisfies Forms<Pick<Pregel, Extract<keyof Pregel, `_${string}`>> & { _defaults: unknown }>;

const CLASSES: [file: string, name: string, forms: Record<string, Form>][] = [
  ["pregel/index", "Pregel", PREGEL],
  ["pregel/loop", "PregelLoop", LOOP],
  ["pregel/runner", "PregelRunner", RUNNER],
  ["graph/graph", "Branch", ROUTER],
];

/** The gate is lost unless `_runLoop` is handed these, and takes each step through them. */
const USED_BY_RUN_LOOP = ["loop.tick(", "runner.tick(", "loop._matchCachedWrites("];

/** `importFile` takes a path in the package's `dist`, with no extension. */
export async function missingParts(
  importFile: (path: string) => Promise<Record<string, unknown>>,
  isRecent: boolean,
): Promise<string[]> {
  const missing: string[] = [];
  for (const [file, name, forms] of CLASSES) {
    const type = await importFile(file).then(
      (module) => module[name] as Class | undefined,
      () => undefined,
    );
    if (!type) missing.push(`${name} in ${file}`);
    else missing.push(...missingMembers(type, forms, isRecent).map((member) => `${name}.${member}`));
    const runLoop: unknown = type && Reflect.get(type.prototype, "_runLoop");
    const unused = runLoop ? USED_BY_RUN_LOOP.filter((call) => !sourceOf(type).includes(call)) : [];
    missing.push(...unused.map((call) => `the call ${call}) in ${name}`));
  }
  return missing;
}

function missingMembers(type: Class, forms: Record<string, Form>, isRecent: boolean): string[] {
  const isMethod = (name: string): boolean => typeof Reflect.get(type.prototype, name) === "function";
  // Only an instance has the fields, and there is none before a run.
  const isField = (name: string): boolean => new RegExp(`\\bthis\\.${name}\\b`).test(sourceOf(type));
  const isThere = {
    method: isMethod,
    field: isField,
    recent: (name: string) => !isRecent || isMethod(name) || isField(name),
  };
  return Object.keys(forms).filter((name) => !isThere[forms[name]!](name));
}

/** With its base classes. The text of a class stays as it was written when a tracing library wraps its methods. */
function sourceOf(type: unknown): string {
  return typeof type === "function" ? String(type) + sourceOf(Object.getPrototypeOf(type)) : "";
}
