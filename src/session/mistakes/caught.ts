/** Follows what throws within one attempt at a task, to tell what the task has swallowed from what it has dealt with. */
import type { GraphError } from "../../protocol/graph";
import type { Fields } from "../../protocol/values";
import type { Values } from "../../store/values";
import { fieldsOf } from "../../values/forms";
import { messageType } from "../conversation";
import type { LiveTask } from "../run/loop";
import { isClosedSession } from "../targets/closed-sessions";
import type { Author } from "./authors";
import { lineIn } from "./lines";
import { nameOf, oneLine, quoted, type Found } from "./wording";

/** Something that a task has called. `input` is a digest. */
export interface Callee {
  kind: "model" | "tool" | "subgraph" | "task";
  name?: string;
  input?: string;
  /** The series of the tries that it was called in, if that is known. */
  within?: string[];
}

type Failure = Callee & { error: GraphError };

const CATCH = /\b(except|catch|suppress|allSettled|return_exceptions)\b/;
const INTERRUPT = /\binterrupt(<.*>)?\(/;
const FAILURE_WORD = /error|exception|fail/i;
/** A stream that is left early, or a call that lost a race. */
const GIVEN_UP = /^(GeneratorExit|CancelledError|\w*AbortError)$/;
const LONGEST_ERROR = 200;

export class Failures {
  private open: Failure[] = [];
  private readonly followedByReply = new WeakSet<Failure>();
  private readonly openBefore = new Map<string, Failure[]>();

  failed(callee: Callee, error: GraphError): void {
    if (GIVEN_UP.test(error.name) || /^Abort(ed|Error)?\b/.test(error.message)) return;
    // What threw inside a tool and came out of it is the tool's failure.
    const told = `${error.message}\n${error.stack}`;
    if (callee.kind === "tool")
      this.open = this.open.filter((inner) => inner.kind === "tool" || !told.includes(inner.error.message));
    this.open.push({ ...callee, error });
  }

  /** A retry, or a fallback to another model, asks the same again. */
  succeeded(callee: Callee): void {
    this.open = this.open.filter((failure) => !isSameCall(failure, callee));
    if (callee.kind === "model") for (const failure of this.open) this.followedByReply.add(failure);
  }

  /** What has failed in the series is dealt with. Where it is not known, that is all since its first try. */
  beginTry(series: string): void {
    const before = this.openBefore.get(series);
    if (before)
      this.open = this.open.filter((failure) =>
        failure.within ? !failure.within.includes(series) : before.includes(failure),
      );
    else this.openBefore.set(series, [...this.open]);
  }

  /** For a task that has ended well. */
  findings(values: Values, { live, name, isPrebuilt }: Author): Found[] {
    // No model can deal with this one, so it counts even if the model is shown the error.
    const closed = this.open.find(({ error }) => isClosedSession(error));
    if (closed) {
      const message = `${name} went on after ${calleeText(closed)} failed. ${closed.error.message}`;
      return [{ kind: "caught-error", node: live.task.name, message, source: closed.error.source ?? lineIn(live) }];
    }
    const results = this.open.some(({ kind }) => kind === "tool") ? toolResults(values, live) : [];
    const swallowed = this.open.filter((failure) => {
      // An agent's middleware may change the request before it tries again.
      if (failure.kind === "model") return !(isPrebuilt && this.followedByReply.has(failure));
      // The model is shown the error, and it is for the model to deal with it.
      const isAnswer = (result: Fields): boolean => isPrebuilt && (!result.name || result.name === failure.name);
      return failure.kind !== "tool" || !results.some((result) => isAnswer(result) || tells(result, failure.error));
    });
    const [first] = swallowed;
    if (!first) return [];
    const { error } = first;
    const more = swallowed.length > 1 ? ` (${swallowed.length} failures in all)` : "";
    const thrown = oneLine(`${error.name}: ${error.message}`, LONGEST_ERROR).replace(/[.: ]+$/, "");
    const message =
      `${name} went on after ${calleeText(first)} threw ${thrown}${more}. ` +
      "The run goes on without that result. Fix the cause, or let the error through so that the run stops there.";
    const source = isPrebuilt ? (error.source ?? lineIn(live)) : (lineIn(live, CATCH) ?? error.source);
    return [{ kind: "caught-error", node: live.task.name, message, source }];
  }
}

export function caughtInterrupt(author: Author, asker: LiveTask): Found {
  const { live, name, isPrebuilt } = author;
  const whose = asker === live ? "its interrupt()" : `the interrupt() of ${nameOf(asker)}`;
  const message =
    `${name} caught ${whose} and went on, so the question was never asked. ` +
    "interrupt() pauses by throwing. Move it out of the try block, or throw a GraphInterrupt again.";
  const source = isPrebuilt ? author.lineOf(INTERRUPT) : lineIn(live, CATCH, INTERRUPT);
  return { kind: "caught-interrupt", node: live.task.name, message, source };
}

function isSameCall(first: Callee, second: Callee): boolean {
  return (
    first.kind === second.kind && first.input === second.input && (first.kind === "model" || first.name === second.name)
  );
}

function calleeText({ kind, name }: Callee): string {
  return name === undefined ? `a ${kind}` : `the ${kind} ${quoted(name)}`;
}

function toolResults(values: Values, { task }: LiveTask): Fields[] {
  const written = (task.update ?? [])
    .flatMap(([, hash]) => values.items(hash) ?? hash)
    .map((hash) => values.read(hash));
  return written.filter((value) => messageType(value) === "tool").flatMap<Fields>((value) => fieldsOf(value) ?? []);
}

function tells({ status, content }: Fields, { name, message }: GraphError): boolean {
  // Up to a character that `repr` or JSON would write in another way.
  const start = /[^"'\\\n]+/.exec(message)?.[0].slice(0, 40) ?? name;
  const text = JSON.stringify(content ?? "");
  return status === "error" || text.includes(start) || FAILURE_WORD.test(text.slice(0, 80));
}
