/** What a user can do with a session: run it, move its cursor and change its state. */
import { START } from "../protocol/names";
import type { Launch } from "../protocol/client/launch";
import type { Removal } from "../protocol/client/requests";
import type { Json, JsonObject } from "../protocol/values";
import type { CheckpointRecord } from "../store/records";
import { saveEdit, type Edit } from "./edit/edits";
import { planRemoval, type Choice } from "./edit/removal";
import { withSentToolCalls } from "./edit/send-inputs";
import { sessionErrors } from "./errors";
import { checkDepth, checkedInput, ignoredKeys, previewOfInput } from "./input";
import { historyEntry, type Scene } from "./inspect/state";
import {
  failedOnAnswer,
  innermost,
  isAtEnd,
  isWaitingForUser,
  openInterrupts,
  pastPosition,
  pendingAt,
  returnedTo,
  wayBack,
} from "./position";
import { prepareResumption } from "./run/executions";
import type { StepKind } from "./run/stepper";
import type { Session } from "./session";
import type { Stop } from "./stop";

export class Controls {
  /** Where the launch's input went in, for a restart. */
  private launchedFrom?: { threadId: string; base?: CheckpointRecord };
  private lastNotices = "";

  constructor(private readonly session: Session) {}

  /** Fails for what would keep `start` from running the launch's input. */
  checkLaunch(): void {
    const { launch, graph, thread } = this.session;
    if (launch.input == null) return;
    checkedInput(graph.description.shape, launch.input);
    thread.claim();
  }

  async start(): Promise<void> {
    const { launch, thread } = this.session;
    if (launch.input == null) return this.session.rest();
    if (this.launchedFrom?.threadId !== thread.id) {
      this.launchedFrom = { threadId: thread.id, base: this.session.scene().position[0]?.checkpoint };
    }
    await this.startTurn(this.launchedFrom.base, launch.input, launch.stopOnEntry && !launch.noDebug);
  }

  /** With no launch input, the cursor's turn begins again from its own. */
  async restart(changed?: Launch): Promise<void> {
    const { session } = this;
    if (changed) {
      // The graph, the thread and the store are the session's for life.
      const { input, stopOnEntry, env, envFile, recursionLimit, configurable, context, streamTokens } = changed;
      const settings = { recursionLimit, configurable, context, streamTokens };
      if (input != null) checkedInput(session.graph.description.shape, input);
      Object.assign(session.launch, settings, { input, stopOnEntry, env, envFile });
      if (input != null) Object.assign(session.settings, settings);
    }
    await session.reload();
    session.stop ??= { reason: "pause" };
    const scene = session.scene();
    const turn = [...wayBack(scene.thread, scene.position)].find(
      ({ checkpoint }) => checkpoint.source === "input" && !checkpoint.outer,
    );
    if (session.launch.input != null || !turn) return this.start();
    await this.runFrom(
      session.scene({ checkpointId: turn.checkpoint.id }),
      session.launch.stopOnEntry ? "entry" : "continue",
    );
  }

  async send(input: Json, stopOnEntry: boolean, settings: Partial<Session["settings"]> = {}): Promise<void> {
    const { position } = this.session.stoppedScene();
    Object.assign(this.session.settings, settings);
    await this.startTurn(position[0]?.checkpoint, input, stopOnEntry);
  }

  async step(kind: StepKind): Promise<void> {
    const { session } = this;
    const scene = session.stoppedScene();
    const level = scene.position.at(-1);
    if (session.releaseRun({ kind, from: level?.checkpoint.namespace ?? "" })) return;
    if (level && (level.checkpoint.outer || !isAtEnd(level))) return this.runFrom(scene, kind);
    session.stopAt(level?.checkpoint.id, { reason: "end" });
  }

  pause(): void {
    if (!this.session.stop) this.session.run?.stepper.pause();
  }

  async answer(value: Json, interruptId: string | undefined): Promise<void> {
    const { thread, position } = this.session.stoppedScene();
    const ids = openInterrupts(thread, position).map(({ id }) => id);
    if (interruptId === undefined && ids.length > 1) throw sessionErrors.severalInterrupts(ids);
    await this.answerAll({ [interruptId ?? ids[0] ?? ""]: value });
  }

  async answerAll(answers: JsonObject): Promise<void> {
    const scene = this.session.stoppedScene();
    const ids = openInterrupts(scene.thread, scene.position).map(({ id }) => id);
    if (ids.length === 0) throw failedOnAnswer(scene.position) ? sessionErrors.answered() : sessionErrors.noInterrupt();
    const unknown = Object.keys(answers).find((id) => !ids.includes(id));
    if (unknown !== undefined) throw sessionErrors.unknownInterrupt(unknown, ids);
    await this.runFrom(scene, "continue", { given: checkDepth(answers) });
  }

  async askAgain(): Promise<void> {
    const scene = this.session.stoppedScene();
    if (!failedOnAnswer(scene.position)) throw sessionErrors.noFailedAnswer();
    await this.runFrom(scene, "continue", { asksAgain: true });
  }

  rewind(checkpointId: string): void {
    this.session.stoppedScene();
    this.session.scene({ checkpointId });
    this.goTo(checkpointId);
  }

  /** From a subgraph's first node, back is before the subgraph. At the very first checkpoint the cursor stays. */
  stepBack(): void {
    const { thread, position } = this.stoppedAtCheckpoint();
    const { id, parentId, outer, source } = innermost(position).checkpoint;
    const leavesSubgraph =
      outer &&
      (source === "input" || parentId === null || thread.checkpoint(parentId).tasks.some(({ name }) => name === START));
    this.goTo(leavesSubgraph ? position.at(-2)!.checkpoint.id : (parentId ?? id));
  }

  async reverseContinue(): Promise<void> {
    const { thread, position } = this.stoppedAtCheckpoint();
    const here = innermost(position).checkpoint;
    let earliest = here;
    for (const { checkpoint } of [
      ...wayBack(
        thread,
        position.map(({ checkpoint }) => ({ checkpoint })),
      ),
    ].slice(1)) {
      const stop = await this.session.breakpointAt(pastPosition(thread, checkpoint));
      if (stop) return this.goTo(checkpoint.id, stop);
      earliest = checkpoint;
    }
    this.goTo(earliest.id);
  }

  async edit(edit: Edit): Promise<void> {
    const { session } = this;
    const scene = this.writableScene();
    const record = await scene.thread.write(() => saveEdit(scene, withSentToolCalls(edit)));
    session.emit("langgraph/checkpoint", historyEntry(record));
    this.goTo(record.id);
  }

  async remove(choice: Choice, { key, preview }: { key?: string; preview?: boolean }): Promise<Removal> {
    const scene = this.stoppedAtCheckpoint();
    const { removal, edit } = planRemoval(scene, key, choice);
    if (preview) return removal;
    if (removal.removed.length > 0) await this.edit(edit);
    else this.goTo(innermost(scene.position).checkpoint.id);
    return removal;
  }

  async reload(): Promise<void> {
    const { position } = this.session.stoppedScene();
    await this.session.reload();
    this.goTo(position.at(-1)?.checkpoint.id);
  }

  openThread(id: string | undefined): void {
    const { session } = this;
    session.useThread(session.stoppedScene().thread.store, id);
    session.rest();
  }

  private async startTurn(base: CheckpointRecord | undefined, given: Json, stopOnEntry: boolean): Promise<void> {
    const { session } = this;
    const { thread, graph } = session;
    const runner = await graph.runner();
    const { shape, hasCheckpointer } = graph.description;
    const input = checkedInput(shape, given);
    await thread.write(() => {
      thread.store.addInput(thread.graph, thread.key, input);
      thread.setPreview(previewOfInput(input));
    });
    const ignored = ignoredKeys(graph.description, input);
    if (ignored.length > 0) {
      session.tell(
        `The graph ignores ${ignored.join(", ")} in the input. Its keys are: ${shape.stateKeys.join(", ")}.`,
      );
    }
    const plan = { base, resumed: new Map(), ownBudget: true, hasCheckpointer };
    const mode = { kind: stopOnEntry ? "entry" : "continue", from: "" } as const;
    session.startRun(runner, plan, mode, { start: { kind: "input", input }, takesOver: false });
  }

  private async runFrom(
    { position: chosen }: Scene,
    kind: StepKind,
    { given = {} as JsonObject, asksAgain = false } = {},
  ): Promise<void> {
    const { session } = this;
    this.lastNotices = "";
    const takesOver = session.isWarm;
    const runner = await session.graph.runner();
    const { thread, shapes, position } = this.writableScene(innermost(chosen).checkpoint.id);
    for (const level of position) {
      const { graphPath } = level.checkpoint;
      const gone = shapes.declared(graphPath) && pendingAt(level).find(({ name }) => !shapes.node(graphPath, name));
      if (gone) throw sessionErrors.nodeGone(gone.name);
    }
    const { checkpoint, execution } = innermost(position);
    const ownBudget = isWaitingForUser(thread, position);
    const { executions, answers } = await thread.write(async () => {
      const resumption = await prepareResumption(thread, position, given, asksAgain);
      thread.setPosition({ headId: checkpoint.id, tip: resumption.path });
      return resumption;
    });
    const plan = { resumed: executions, ownBudget, hasCheckpointer: session.graph.description.hasCheckpointer };
    const around = returnedTo(position)?.checkpoint;
    session.startRun(
      runner,
      plan,
      { kind: around && kind === "stepOut" ? "next" : kind, from: (around ?? checkpoint).namespace },
      {
        start: Object.keys(answers).length > 0 ? { kind: "resume", answers } : { kind: "continue" },
        takesOver: takesOver && execution !== undefined && !ownBudget,
      },
    );
  }

  private stoppedAtCheckpoint(): Scene {
    const scene = this.session.stoppedScene();
    if (scene.position.length === 0) throw sessionErrors.emptyThread();
    return scene;
  }

  /** Read after the thread is claimed, as another process may have moved it on until then. */
  private writableScene(checkpointId?: string): Scene {
    this.stoppedAtCheckpoint().thread.claim();
    const scene = this.session.scene({ checkpointId });
    const stateless = scene.position.find(({ checkpoint }) => checkpoint.stateless)?.checkpoint;
    if (stateless) throw sessionErrors.stateless(stateless.graphPath.at(-1)!);
    return scene;
  }

  /** Says in the console what running from there would do, but not again while the user scrubs. */
  private goTo(checkpointId: string | undefined, stop: Stop = { reason: "goto" }): void {
    const { session } = this;
    session.stopAt(checkpointId, stop);
    const notices = session.status().notices.join("\n");
    if (notices && notices !== this.lastNotices) session.tell(notices);
    this.lastNotices = notices;
  }
}
