/** A run, and one of its loops, as the hooks know them. */
import type { RunnableConfig } from "@langchain/core/runnables";
import type { GraphShape } from "../../../../protocol/graph";
import type { HostLink } from "../../link/host-link";
import type { Libraries } from "../../loading/libraries";
import type { Activity } from "../activity";
import type { DirectWrites } from "../direct-writes";
import type { Stragglers } from "../stragglers";
import type { HostSaver, Places } from "../saver";
import type { Loop, Pregel, StepRunner } from "./types";

export interface GatedRun {
  /** A lone node has none, since nothing resumes it. */
  stragglers?: Stragglers;
  libraries: Libraries;
  link: HostLink;
  saver: HostSaver;
  places: Places;
  /** The places of the run before. They are also `takenOver` if this one takes over from it. */
  earlier: Places;
  takenOver?: Places;
  /** Task ids, each with a key that was changed in place in the task's subgraph. */
  mutationsInside: Set<string>;
  /** The ids of the tasks that are past their first attempt. */
  retried: Set<string>;
  /** It is an application's own call, whose loops keep their checkpointer. `saver` only reports. */
  isObserved?: boolean;
}

export interface WatchedLoop {
  run: GatedRun;
  graph: Pregel;
  shape: GraphShape;
  loop: Loop;
  runner: StepRunner;
  namespace: string;
  outerTaskId?: string;
  /** Only for a separate run: the task that has started it. */
  caller?: RunningTask;
  /** It goes on with a step that no interrupt has ended. */
  isUnbroken?: boolean;
  writesConfig(): RunnableConfig;
}

export interface RunningTask {
  watched: WatchedLoop;
  id: string;
  name: string;
  output: { noteSubgraph(graph: Pregel, loop: Loop): void };
  /** Of its newest attempt. */
  activity?: Activity;
  directWrites: DirectWrites;
  separateRuns: number;
  isFinished: boolean;
}

/** Of a loop that does not have the host's saver. */
export interface LoopRecord {
  /** Records the checkpoint that the loop is at, and gives its id at the host. */
  checkpoint(): string;
  /** To be called after that checkpoint's gate. */
  afterGate?(): void;
}
