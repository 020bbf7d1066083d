/** Runs the loaded graph: one plain `invoke` of a copy that has the host's saver. */
import type { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { GraphError } from "../../../protocol/graph";
import type { RunnerParams, RunnerResult, RunSettings } from "../../../protocol/runner/methods";
import type { Peer } from "../../../protocol/runner/peer";
import { recordingCalls } from "../instrument/calls";
import { HostLink } from "../link/host-link";
import { copyOf } from "../instrument/internals/old-versions";
import { gateRun, hookGraph } from "../instrument/internals/gate";
import type { LoadedGraph } from "../loading/load";
import { describeError } from "../loading/locations";
import { supplyStore } from "../instrument/long-term-store";
import { createSaver, Places } from "../instrument/saver";
import { recordedStore } from "../instrument/shadows/recorded-store";
import { type Scope, unshadowed, within } from "../instrument/shadows/scope";
import { Stragglers } from "../instrument/stragglers";
import { withTypedNumbers } from "../values/declared-types";
import { Decoder } from "../values/decode";

/** An application's call that waits for a run's outcome. */
export interface Caller {
  link: HostLink;
  invoke(graph: object, input: unknown, options: object): Promise<unknown>;
  failed(error: unknown): void;
  /** Only once the application has given the call up. */
  cancellation(): GraphError | undefined;
}

/** What there is of an application's call that has been observed. */
export interface ObservedCall {
  places: Places;
  callerOf(params: RunnerParams<"run">): Caller | undefined;
}

export class Runs {
  private readonly live = new Map<number, { link: HostLink; settings: RunSettings }>();
  private lastPlaces: Places;

  constructor(
    private readonly connection: Peer,
    private readonly loaded: Pick<LoadedGraph, "graph" | "prepareInput">,
    private readonly scope: Scope,
    private readonly observed?: ObservedCall,
  ) {
    this.lastPlaces = observed?.places ?? new Places();
  }

  async run(params: RunnerParams<"run">): Promise<RunnerResult<"run">> {
    const caller = this.observed?.callerOf(params);
    const link = caller?.link ?? new HostLink(this.connection, params.runId, params);
    this.live.set(params.runId, { link, settings: params.settings });
    const earlier = this.lastPlaces;
    const places = (this.lastPlaces = new Places());
    try {
      await recordingCalls(this.scope.libraries, link, params.settings, (handler) =>
        this.invoke(link, handler, params, places, earlier, caller),
      );
      return {};
    } catch (error) {
      caller?.failed(error);
      const cancellation = caller?.cancellation();
      return cancellation ? { error: cancellation, isCancelled: true } : { error: describeError(error) };
    } finally {
      link.close();
      // A socket or a timer that a node has left behind still refers to the run, as each run does to the one before.
      earlier.clear();
      this.live.delete(params.runId);
    }
  }

  hold({ runId, holds }: RunnerParams<"hold">): void {
    this.live.get(runId)?.link.hold(holds);
  }

  abort(runId: number): void {
    this.live.get(runId)?.link.abort();
  }

  configure(switches: RunnerParams<"configure">): void {
    for (const { settings } of this.live.values()) Object.assign(settings, switches);
  }

  private async invoke(
    link: HostLink,
    handler: BaseCallbackHandler,
    { settings, start, takesOver, storeItems }: RunnerParams<"run">,
    places: Places,
    earlier: Places,
    caller: Caller | undefined,
  ): Promise<void> {
    const { libraries } = this.scope;
    const saver = unshadowed(createSaver(libraries, link, places, earlier, this.loaded.graph.checkpointer));
    const recorded = settings.isReplay ? recordedStore(libraries, link) : undefined;
    const suppliedStore = storeItems && (recorded ?? (await supplyStore(libraries, link, storeItems)));

    const copy = copyOf(this.loaded.graph, { callbacks: [handler] });
    copy.checkpointer = saver;
    copy.store ??= suppliedStore;
    const takenOver = takesOver ? earlier : undefined;
    hookGraph(this.loaded.graph);
    const stragglers = new Stragglers();
    gateRun({
      stragglers,
      libraries,
      link,
      saver,
      places,
      earlier,
      takenOver,
      mutationsInside: new Set(),
      retried: new Set(),
    });

    const resume = start.kind === "resume" ? new libraries.langgraph.Command({ resume: start.answers }) : null;
    const getState = (): Promise<{ values: unknown }> =>
      copy.getState({ configurable: { thread_id: settings.threadId } });
    const input =
      start.kind === "input"
        ? await this.loaded.prepareInput(withTypedNumbers(this.loaded.graph, start.input), getState)
        : start.kind === "recorded"
          ? await this.loaded.prepareInput(new Decoder(libraries, {}, "copy").decode(start.value), getState)
          : resume;
    // What it writes on other threads is the application's own doing.
    if (caller) return void (await caller.invoke(copy, input, callOptions(settings)));
    const thread = { id: settings.threadId, owner: this.loaded.graph.checkpointer, saver };
    const result: unknown = await within({ ...this.scope, suppliedStore, recordedStore: recorded, thread }, () =>
      copy.invoke(input as Parameters<typeof copy.invoke>[0], { ...callOptions(settings), signal: link.signal }),
    );
    if (typeof result === "object" && result && "__interrupt__" in result) await stragglers.ended(link.signal);
  }
}

export function callOptions({ threadId, recursionLimit, context, server, ...settings }: RunSettings): object {
  // The cursor decides where a run starts, whatever `configurable` says.
  const { checkpoint_id, checkpoint_ns, ...configurable } = settings.configurable ?? {};
  return {
    configurable: { ...configurable, thread_id: threadId },
    ...(recursionLimit && { recursionLimit }),
    ...(context && { context }),
    ...server,
  };
}
