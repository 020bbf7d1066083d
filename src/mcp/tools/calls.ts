/** `show_call`: one model or tool call, whole. */
import * as z from "zod";
import type { CallDifference } from "../../protocol/client/model-calls";
import { counted } from "../../protocol/counted";
import { isTypedObject } from "../../protocol/typed-json";
import type { Hash, Json } from "../../protocol/values";
import type { CallRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { messageType } from "../../session/conversation";
import type { Secrets } from "../../session/credentials/secrets";
import { indented } from "../../session/digest/fit";
import { allSteps, rootSteps, sceneOfStep, shortNames, stepNamed, type Step } from "../../session/digest/steps";
import { errorLine, framesOf } from "../../session/digest/texts";
import { callsOf } from "../../session/inspect/calls";
import { promptAgainstState } from "../../session/inspect/model-calls/against-state";
import { promptOf } from "../../session/inspect/model-calls/prompt";
import { modelCallView } from "../../session/inspect/model-calls/views";
import { line } from "../../session/inspect/story/wording";
import type { Scene } from "../../session/scene";
import { idText } from "../answer";
import { mcpErrors } from "../errors";
import { onThread, page, step, tool } from "../tool";
import { titlesOf } from "./state";
import { wholeJson } from "./values";

const MOST_LISTED = 40;
const MOST_UNLIKE = 5;
/** What of a message reaches the model beside its content. */
const TOLD_FIELDS = ["name", "tool_call_id", "tool_calls", "invalid_tool_calls"];

const callsIn = (thread: Thread, { execution }: Step): CallRecord[] => (execution ? callsOf(thread, execution) : []);
const isModel = ({ callKind }: CallRecord): boolean => callKind === "model";
const callTitle = ({ callKind, name, path }: CallRecord, index: number): string =>
  `index ${index}: ${callKind} ${name} in ${path.join("/")}`;
const part = (title: string, texts: string[]): string[] =>
  texts.length > 0 ? [`\n${title}`, ...texts.map((text) => indented(text, 1))] : [];

export const showCall = tool({
  name: "show_call",
  kind: "query",
  description:
    "A model call as the model saw it, whole: system prompt, tools with their descriptions, settings, messages, the reply, and how it differs from the state and from its last call. Or a tool call's arguments and result.",
  arguments: {
    ...onThread,
    step: step.optional().describe("Default: the last that called a model"),
    index: z.number().int().min(0).optional().describe("Among the step's calls, from 0. Default: its first model call"),
    page,
  },
  async work({ step: asked, index, ...choice }, { workspace }) {
    return workspace.read(await workspace.choose(choice), (head) => {
      const { thread } = head;
      const steps = allSteps(head);
      const step =
        asked === undefined
          ? (steps.findLast((each) => callsIn(thread, each).some(isModel)) ??
            steps.findLast((each) => callsIn(thread, each).length > 0))
          : stepNamed(head, asked);
      const calls = step ? callsIn(thread, step) : [];
      const at = index ?? Math.max(0, calls.findIndex(isModel));
      const call = calls[at];
      if (!step || !call)
        throw mcpErrors.noCall(
          step ? `That step made ${counted(calls.length, "call")}.` : "There is no call to show.",
          everyCall(head),
        );
      const { error, output, input } = call;
      const changes = (): string[] =>
        changesOf(modelCallView(sceneOfStep(head, step), workspace.secrets, call.id).difference);
      const lines = [
        `${titlesOf(head)(step)}, ${callTitle(call, at)}`,
        ...part("Error", error ? [`${errorLine(error)}\n${framesOf(error)}`] : []),
        ...part(
          "Unlike the state, so the node or a middleware's wrapModelCall did this",
          unlikeState(thread, call, workspace.secrets),
        ),
        ...(isModel(call) ? promptLines(thread, call, changes()) : part("Arguments", [textOf(thread, input)])),
        ...part(isModel(call) ? "Reply" : "Result", output === undefined ? [] : [textOf(thread, output)]),
        ...part("The step's calls", calls.length > 1 ? calls.map(callTitle).slice(0, MOST_LISTED) : []),
      ];
      const name = shortNames(thread)(step);
      return {
        lead: `Call ${at} of the ${calls.length} in step ${name} of thread ${idText(thread.id)}.`,
        data: lines.join("\n"),
        next: `search_thread finds where a text of it came from. After a fix, continue_thread with fromStep "${name}" makes it again.`,
      };
    });
  },
});

function everyCall(head: Scene): string[] {
  const titleOf = titlesOf(head);
  return rootSteps(head)
    .flatMap((step) => callsIn(head.thread, step).map((call, at) => `${titleOf(step)}, ${callTitle(call, at)}`))
    .slice(-MOST_LISTED);
}

function promptLines(thread: Thread, call: CallRecord, changes: string[]): string[] {
  const { system, tools, settings, items, leading } = promptOf(thread.values, call);
  return [
    ...part("Since this node's last call", changes),
    ...part("Settings", [JSON.stringify(settings)]),
    ...part("System prompt", [system || "(none)"]),
    ...part("Tools", tools.length > 0 ? tools.map((each) => JSON.stringify(each)) : ["(none)"]),
    ...part(
      "Messages",
      items.slice(leading).map((item) => textOf(thread, item)),
    ),
  ];
}

function unlikeState(thread: Thread, call: CallRecord, secrets: Secrets): string[] {
  const { added, leftOut } = promptAgainstState(thread, call, secrets);
  const said = (hash: Hash): string => line(textOf(thread, hash));
  return [
    ...leftOut.slice(0, MOST_UNLIKE).map((hash) => `not sent: ${said(hash)}`),
    ...added.slice(0, MOST_UNLIKE).map((hash) => `only sent: ${said(hash)}`),
  ];
}

function textOf({ values }: Thread, hash: Hash): string {
  const [type, shown] = [messageType(values.read(hash)), values.shown(hash)];
  if (type === undefined || !isTypedObject(shown)) return wholeJson(shown);
  const isSet = (field: Json | undefined): boolean => Boolean(Array.isArray(field) ? field.length : field);
  const fields = TOLD_FIELDS.filter((key) => isSet(shown[key])).map((key) => `${key}: ${JSON.stringify(shown[key])}`);
  return [`${type}${shown.status === "error" ? " (error)" : ""}: ${wholeJson(shown.content ?? "")}`, ...fields].join(
    "\n",
  );
}

function changesOf(difference: CallDifference | undefined): string[] {
  if (!difference) return [];
  const { system, tools, settings, messages } = difference;
  const named = { added: tools.added, removed: tools.removed, changed: tools.changed.map(({ after }) => after.name) };
  const changes = [
    ...(system ? ["the system prompt changed"] : []),
    ...Object.entries(named).flatMap(([how, names]) => (names.length > 0 ? `tools ${how}: ${names.join(", ")}` : [])),
    ...settings.map(({ key, kind }) => `setting ${key} ${kind}`),
    ...messages.flatMap(({ kind, count }) => (kind === "same" ? [] : `${counted(count, "message")} ${kind}`)),
  ];
  return [changes.join("; ") || "nothing changed"];
}
