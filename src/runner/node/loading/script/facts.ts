/** What the transpiler finds out about a file's statements, from which loading decides which of them to run. */

/** The function that an instrumented file calls to get its `ScriptRun`. */
export const HANDLE = "__loading";
/** The key on `globalThis` under which that function finds the runner. */
export const OPENER = "langgraph-debugger.script";

/**
 * `call` is of a graph, a model, a tool or a node's function. `thread` changes one in a checkpointer. `file` writes one,
 * and `handle` opens one to write.
 */
export type Effect = "call" | "terminal" | "look" | "shell" | "serve" | "exit" | "close" | "thread" | "file" | "handle";

/**
 * A top-level variable goes by its name, any other by `name@scope`, an export with no variable by `export name`, and a
 * file by its path in quotes.
 */
export type Name = string;

/** A statement, or one variable of a declaration. */
export interface Step {
  line: number;
  column: number;
  /** Its first line. */
  code: string;
  /** It cannot fail or do anything, as a function's declaration. It always runs. */
  isInert: boolean;
  /** It imports something or sets the environment. */
  isSetUp: boolean;
  /** It awaits something, or is there for a call's effect. */
  acts: boolean;
  isMainGuard: boolean;
  returns: boolean;
  binds: Name[];
  /** What it assigns to or adds to. */
  writes: Name[];
  /** What it may change: it calls a method of it, or hands it to a function, and drops the result. */
  touches: Name[];
  uses: Name[];
  effects: Effect[];
  /** The variables that it calls, or calls a method of. */
  callees: Name[];
  /** The variables whose `invoke` or the like it calls. */
  invokes: Name[];
  /**
   * What it binds to a graph, to a builder or a factory, or to something that may be a graph. That `isLikely` one by
   * its name, or as an object that holds one.
   */
  makes: { name: Name; kind: "graph" | "builder" | "factory" | "unknown"; isLikely?: boolean }[];
  /** It declares a function that starts to write a file, and then comes to this. */
  overwritesBefore?: "call" | "look";
  /** The blocks that it runs, and what it uses besides them. It `isDirect` unless it loops or waits for an event. */
  opens?: { blocks: number[]; uses: Name[]; isDirect: boolean };
}

export interface Import {
  specifier: string;
  variable: Name;
  /** The exports that the variable stands for. */
  exports: string[];
}

export interface Facts {
  steps: Step[];
  /** Lists of steps. The first is the top level. The others make a graph, prepare for its call, or lead to such a block. */
  blocks: number[][];
  imports: Import[];
  exports: Record<string, Name>;
}

/** What a script is run for, as against what sets that up. */
export const isMainWork = ({ effects }: Pick<Step, "effects">): boolean =>
  effects.some((effect) => effect === "call" || effect === "terminal" || effect === "serve");

export const nameOf = (name: Name): string => name.replace(/@\d+$/, "");
