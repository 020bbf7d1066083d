/** Sends recorded model calls again, beside the thread. Only finding the runner waits its turn, so a hang holds nothing up. */
import { setMaxListeners } from "node:events";
import type { RequestArguments } from "../../protocol/client/requests";
import type { TriedCall } from "../../protocol/client/tries";
import type { Message } from "../../protocol/client/views";
import { UserError } from "../../protocol/errors";
import type { RunnerParams, RunnerResult } from "../../protocol/runner/methods";
import { plainJson } from "../../protocol/typed-json";
import { shown } from "../../values/forms";
import { checkDepth } from "../input";
import { freshRunnerBeside, type Planner } from "../plan";
import type { Aside } from "../run/aside";
import type { Runner } from "../targets/runner-connection";
import { settingsAt } from "../turn-settings/in-force";
import { tryErrors } from "./errors";
import { findClient } from "./lost-client";
import { hidesCredential, promptFor, type Prompt } from "./messages";
import { recordedCall, type Recorded } from "./recorded";
import type { Client } from "./rehearsal";

type Asked = RequestArguments<"langgraph/tryCall">;
type Outcome = RunnerResult<"tryCall"> | { refusal: unknown };

export interface PlannedTry {
  aside: Aside;
  recorded: Recorded;
  prompt: Prompt;
}

const USUAL_TIMEOUT_SECONDS = 300;
const HIDDEN_NOTE = "A credential in its messages is not on record, and was sent as the mark that stands for it.";

export function planTry(asked: Asked): Planner<PlannedTry> {
  return async (planning) => {
    const { target, settings } = planning;
    const looked = planning.scene(asked.checkpointId);
    const recorded = recordedCall(looked, asked);
    const prompt = promptFor(looked.thread, target, recorded.call, asked.input);
    const { position } = recorded;
    const { heldCall, statelessNode } = planning.liveness();
    // New code would end a run that no other could take up.
    const held = heldCall || statelessNode !== undefined ? target.liveRunner : undefined;
    const runner = held ?? (await freshRunnerBeside(planning, settings.of(settingsAt({ ...looked, position }))));
    const scene = { ...planning.scene(asked.checkpointId), position };
    return { do: "nothing", result: { aside: { runner, scene, target, settings }, recorded, prompt } };
  };
}

export class Tries {
  private readonly underWay = new Set<AbortController>();
  /** By a key that the runner lacks. Tries that come together wait for the same search. */
  private readonly found = new WeakMap<Runner, Map<string, Promise<Client>>>();

  stop(): void {
    for (const aborter of this.underWay) aborter.abort(tryErrors.stopped());
  }

  /** It fails only if no reply comes at all. */
  async send(asked: Asked, planning: Promise<PlannedTry>): Promise<TriedCall> {
    const { repeat = 1, timeout = USUAL_TIMEOUT_SECONDS } = asked;
    const aborter = new AbortController();
    setMaxListeners(0, aborter.signal);
    this.underWay.add(aborter);
    const timer = setTimeout(() => aborter.abort(tryErrors.timedOut(timeout)), timeout * 1000).unref();
    try {
      const planned = await planning;
      const notes = new Set<string | undefined>([
        hidesCredential(planned.prompt, planned.aside.target) ? HIDDEN_NOTE : undefined,
      ]);
      const outcomes: Outcome[] = [];
      const overrides = plainJson(checkDepth(asked.settings ?? {}));
      const once = (): Promise<unknown> =>
        this.sendOnce(planned, overrides, aborter.signal, notes).then(
          (outcome) => outcomes.push(outcome),
          (refusal: unknown) => outcomes.push({ refusal }),
        );
      await Promise.all(Array.from({ length: repeat }, once));
      return { ...gathered(planned, outcomes), note: [...notes].filter(Boolean).join(" ") || undefined };
    } finally {
      clearTimeout(timer);
      this.underWay.delete(aborter);
    }
  }

  private async sendOnce(
    planned: PlannedTry,
    overrides: RunnerParams<"tryCall">["overrides"],
    signal: AbortSignal,
    notes: Set<string | undefined>,
  ): Promise<Outcome> {
    const { aside, recorded, prompt } = planned;
    let client: Client = { key: recorded.call.request.resend?.key ?? recorded.call.id };
    for (;;) {
      const outcome = await ask(aside, { ...prompt, key: client.key, overrides }, signal);
      if (outcome.output !== undefined || outcome.error) return (notes.add(client.note), outcome);
      client = await this.inPlaceOf(client.key, planned, signal);
    }
  }

  private inPlaceOf(key: string, { aside, recorded }: PlannedTry, signal: AbortSignal): Promise<Client> {
    const found = this.found.get(aside.runner) ?? new Map<string, Promise<Client>>();
    this.found.set(aside.runner, found);
    if (!found.has(key)) {
      const search = findClient(aside, recorded, signal);
      found.set(key, search);
      search.catch(() => found.delete(key));
    }
    return found.get(key)!;
  }
}

/** It does not wait for a runner that cannot end the call. */
function ask(
  { runner, target }: Aside,
  params: Omit<RunnerParams<"tryCall">, "runId">,
  signal: AbortSignal,
): Promise<RunnerResult<"tryCall">> {
  signal.throwIfAborted();
  const { runId, remove } = target.addRun({});
  const ended = new AbortController();
  return new Promise<RunnerResult<"tryCall">>((resolve, reject) => {
    const giveUp = (): void => (reject(signal.reason), void runner.request("abort", { runId }).catch(reject));
    signal.addEventListener("abort", giveUp, { signal: ended.signal });
    runner.request("tryCall", { ...params, runId }).then(resolve, reject);
  }).finally(() => (remove(), ended.abort()));
}

function gathered({ aside }: PlannedTry, outcomes: Outcome[]): TriedCall {
  const tried: TriedCall = { outputs: [], errors: [] };
  for (const outcome of outcomes) {
    if (!("refusal" in outcome)) {
      if (outcome.error) tried.errors.push(outcome.error);
      else tried.outputs.push(shown(outcome.output!, aside.scene.thread.values.read) as Message);
    } else if (outcome.refusal instanceof UserError && outcomes.some((other) => "output" in other)) {
      tried.errors.push({ name: "NoReply", message: outcome.refusal.message });
    } else throw outcome.refusal;
  }
  if (tried.outputs.length === 0) throw tryErrors.failed(tried.errors[0]!);
  return tried;
}
