/** How a kept file writes a transcript's steps: a state as its changes, and every value through `kept-values.ts`. */
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { json, type Fields, type Json, type JsonObject, type Value } from "../../protocol/values";
import { isObject } from "../../values/forms";
import type { ValueReader, ValueWriter } from "./kept-values";
import type { Step, Task, Turn } from "./transcript";

const change = z.union([
  z.strictObject({ set: json }),
  z.strictObject({ append: json }),
  z.strictObject({ merge: json }),
  z.strictObject({ remove: z.literal(true) }),
]);

function changeOf(old: Value | undefined, now: Value | undefined): Record<string, Value> {
  if (now === undefined) return { remove: true };
  const areLists = Array.isArray(old) && Array.isArray(now);
  const areTexts = typeof old === "string" && typeof now === "string";
  if ((areLists || areTexts) && old.length > 0 && isDeepStrictEqual(now.slice(0, old.length), old))
    return { append: now.slice(old.length) };
  if (!isObject(old) || !isObject(now) || "$lg" in old || "$lg" in now) return { set: now };
  const keys = Object.keys(old);
  if (keys.length === 0 || !isDeepStrictEqual(Object.keys(now).slice(0, keys.length), keys)) return { set: now };
  return {
    merge: Object.fromEntries(Object.entries(now).filter(([key, member]) => !isDeepStrictEqual(old[key], member))),
  };
}

function changed(old: Value | undefined, given: z.infer<typeof change>): Value | undefined {
  if ("append" in given) return (old as Value[]).concat(given.append as Value[]);
  if ("merge" in given) return { ...(old as Fields), ...(given.merge as Fields) };
  return "set" in given ? given.set : undefined;
}

/** It follows the state of one graph's run. */
export class StepWriter {
  private state: Fields = {};

  constructor(private readonly values: ValueWriter) {}

  turn({ input, pending, steps, ...rest }: Turn): object {
    return {
      ...rest,
      input: this.value(input),
      pending: this.value(pending),
      steps: steps.map((step) => this.step(step)),
    };
  }

  private step({ step, start, edits, tasks, state, next, ...rest }: Step): object {
    const changes = this.changesTo(start);
    return {
      step,
      start: Object.keys(changes).length > 0 ? changes : undefined,
      edits: edits?.map((edit) => ({ ...edit, state: this.changesTo(edit.state), next: this.value(edit.next) })),
      tasks: tasks.map((task) => this.task(task)),
      state: state && this.changesTo(state),
      next,
      ...rest,
    };
  }

  private task({ calls, store, questions, subgraphs, update, ...rest }: Task): object {
    return {
      ...rest,
      calls: calls?.map((call) => ({
        ...call,
        parameters: call.parameters && this.values.write(call.parameters, true),
        input: this.value(call.input),
        output: this.value(call.output),
        writes: this.value(call.writes),
      })),
      store: this.value(store),
      questions: questions?.map(({ asked, answer }) => ({ asked: this.value(asked), answer })),
      subgraphs: subgraphs?.map((steps) => {
        const inner = new StepWriter(this.values);
        return steps.map((step) => inner.step(step));
      }),
      update: this.value(update),
    };
  }

  private changesTo(state: Fields): JsonObject {
    const before = this.state;
    this.state = state;
    const keys = Object.keys({ ...before, ...state }).filter((key) => !isDeepStrictEqual(before[key], state[key]));
    return Object.fromEntries(keys.map((key) => [key, this.values.write(changeOf(before[key], state[key]))]));
  }

  private value(value: unknown): Json | undefined {
    return value === undefined ? undefined : this.values.write(value as Value);
  }
}

const written = z.looseObject({
  start: z.record(z.string(), change).default({}),
  edits: z.array(z.looseObject({ state: z.record(z.string(), change) })).optional(),
  tasks: z.array(z.looseObject({ subgraphs: z.array(z.array(z.unknown())).optional() })),
  state: z.record(z.string(), change).optional(),
});

/** Gives the turns of a file with their whole states. The rest is left for the transcript's schema to check. */
export function turnsFrom(turns: Json, values: ValueReader): unknown {
  const following = (): ((step: unknown) => object) => {
    let state: Fields = {};
    const after = (changes: z.infer<typeof written>["start"]): Fields => {
      const entries = Object.entries(changes).map(([key, each]) => [key, changed(state[key], each)] as const);
      const all = Object.entries({ ...state, ...Object.fromEntries(entries) });
      return (state = Object.fromEntries(all.filter(([, value]) => value !== undefined)) as Fields);
    };
    return (given) => {
      const step = written.parse(given);
      return {
        ...step,
        start: after(step.start),
        edits: step.edits?.map((edit) => ({ ...edit, state: after(edit.state) })),
        tasks: step.tasks.map((task) => ({
          ...task,
          subgraphs: task.subgraphs?.map((steps) => steps.map(following())),
        })),
        state: step.state && after(step.state),
      };
    };
  };
  const root = following();
  const read = z.array(z.looseObject({ steps: z.array(z.unknown()) })).parse(values.read(turns));
  return read.map((turn) => ({ ...turn, steps: turn.steps.map(root) }));
}
