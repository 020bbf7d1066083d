/** The Variables view, Watch and the Debug Console. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as z from "zod";
import { messageOf } from "../protocol/errors";
import { parseTypedJson } from "../protocol/typed-json";
import type { Json, Value } from "../protocol/values";
import { tasksShown } from "../session/inspect/state";
import {
  childrenOf,
  isList,
  paged,
  pathText,
  rowOf,
  stateChildren,
  valueAt,
  type Child,
  type Page,
} from "../session/inspect/tree";
import { unsavedAt } from "../session/inspect/unsaved";
import { perform } from "../session/operations";
import { openInterrupts, type Level } from "../session/position";
import type { Scene } from "../session/scene";
import { runConsoleCommand } from "./console-commands";
import { adapterErrors } from "./errors";
import { handler, type Context, type Handlers } from "./handlers";
import type { Container } from "./variable-references";
import { wholeValue } from "./whole-values";

/** Long enough to edit a prompt where it stands. */
const TEXT_LENGTH = 10_000;
/** The contexts in which editors evaluate for Copy Value. */
const COPYING = ["clipboard", "variables"];

/** Frames count from 1, the innermost. */
export function levelOf({ position }: Scene, frameId = 1): Level | undefined {
  return position.at(-Math.max(1, frameId)) ?? position.at(-1);
}

function variableOf({ session, variables }: Context, child: Child, parent?: Container): DebugProtocol.Variable {
  const { values } = session.focus.thread;
  const { key, preview, type, childCount } = rowOf(values.brief, child, TEXT_LENGTH);
  const place = parent && "path" in parent ? { ...parent, path: [...parent.path, key] } : undefined;
  const { kinds } = unsavedAt(session.focus.thread, place && levelOf(session.scene(), place.frameId));
  const stateKey = String(place?.path[0]);
  const unsaved = Object.hasOwn(kinds, stateKey) ? kinds[stateKey] : undefined;
  const isWholeKey = place?.path.length === 1;
  const isEditable = place?.frameId === 1 && !unsaved;
  const evaluateName = place && !unsaved ? pathText(["state", ...place.path], "brackets") : undefined;
  const text = unsaved && isWholeKey ? `${preview} (${unsaved}, not restorable)` : preview;
  const isAllOfIt = childCount === 0 && text === preview && !preview.endsWith("…");
  return {
    name: String(key),
    value: !parent || evaluateName || isAllOfIt ? text : variables.keepAs(text, child),
    type,
    variablesReference: childCount > 0 ? variables.add(place ?? { children: childrenOf(values, child.read()) }) : 0,
    indexedVariables: isList(child.read()) ? childCount : undefined,
    evaluateName,
    presentationHint: isEditable ? undefined : { attributes: ["readOnly"] },
  };
}

function childrenIn({ session }: Context, container: Container, page: Page): { children: Child[]; isList: boolean } {
  if ("children" in container) {
    return { children: paged(container.children, page), isList: typeof container.children[0]?.key === "number" };
  }
  const values = session.focus.thread.values.brief;
  const level = levelOf(session.scene(), container.frameId);
  const state = level?.checkpoint.state ?? {};
  const { fields } = unsavedAt(session.focus.thread, level);
  if (container.path.length === 0) {
    return { children: paged([...stateChildren(values, state), ...childrenOf(values, fields)], page), isList: false };
  }
  const value = valueAt(values, state, container.path, fields);
  return { children: childrenOf(values, value, page), isList: isList(value) };
}

function scopesOf({ session, variables }: Context, frameId = 1): DebugProtocol.Scope[] {
  const scene = session.scene();
  const { thread, position } = scene;
  const level = levelOf(scene, frameId);
  const inputs = (level ? tasksShown(scene, level) : []).flatMap(({ name, input }, index) =>
    input === undefined ? [] : { key: `${name} #${index + 1}`, read: () => thread.values.read(input) },
  );
  const questions = openInterrupts(thread, position).map(({ node, id, value }) => ({
    key: `${node} ${id.slice(0, 6)}`,
    read: (): Value => value,
  }));
  const { heldCall, isAtCall } = session.focus.liveness;
  const call = heldCall && isAtCall ? [{ key: "input", read: () => thread.values.read(heldCall.gate.input) }] : [];
  const others = Object.entries({ "Held call": call, "Task inputs": inputs, Interrupts: questions }).filter(
    ([, rows]) => rows.length > 0,
  );
  return [
    {
      name: "State",
      presentationHint: "locals",
      variablesReference: variables.add({ frameId, path: [], checkpointId: position.at(-1)?.checkpoint.id }),
      expensive: false,
    },
    ...others.map(([name, children]) => ({ name, variablesReference: variables.add({ children }), expensive: false })),
  ];
}

function parseValue(text: string): Json {
  try {
    return parseTypedJson(text);
  } catch (error) {
    throw adapterErrors.valueNotJson(messageOf(error));
  }
}

const frame = { frameId: z.number().optional() };
const evaluation = z.object({ ...frame, expression: z.string(), context: z.string().default("repl") });
const reference = { variablesReference: z.number() };

export const variableHandlers: Handlers = {
  scopes: handler(z.object(frame), (context, { frameId }) => ({ scopes: scopesOf(context, frameId) })),

  variables: handler(
    z.object({
      ...reference,
      filter: z.string().optional(),
      start: z.number().optional(),
      count: z.number().optional(),
    }),
    (context, { variablesReference, filter, start, count }) => {
      const container = context.variables.get(variablesReference);
      const { children, isList } = childrenIn(context, container, { start, count: count || undefined });
      const wanted = filter === (isList ? "named" : "indexed") ? [] : children;
      return { variables: wanted.map((child) => variableOf(context, child, container)) };
    },
  ),

  setVariable: handler(
    z.object({ ...reference, name: z.string(), value: z.string() }),
    async (context, { variablesReference, name, value }) => {
      const container = context.variables.get(variablesReference);
      if (!("path" in container) || container.frameId !== 1) throw adapterErrors.readOnlyVariable();
      const key = childrenIn(context, container, { count: 0 }).isList ? Number(name) : name;
      const { session, variables } = context;
      const { checkpointId } = container;
      await perform(session, "langgraph/setValue", {
        path: [...container.path, key],
        value: parseValue(value),
        checkpointId,
      });
      variables.carryOver(checkpointId, session.scene().position.at(-1)?.checkpoint.id);
      const page = typeof key === "number" ? { start: key, count: 1 } : {};
      const child = childrenIn(context, container, page).children.find((candidate) => candidate.key === key);
      return child ? variableOf(context, child, container) : { value };
    },
  ),

  evaluate: handler(evaluation, async (context, { expression, frameId, context: use }) => {
    const { session } = context;
    const said = use === "repl" ? await runConsoleCommand(session, expression) : undefined;
    if (said !== undefined) return { result: said, variablesReference: 0 };
    const checkpointId = levelOf(session.scene(), frameId)?.checkpoint.id;
    if (COPYING.includes(use))
      return { result: await wholeValue(context, expression, checkpointId), variablesReference: 0 };
    const { result } = await perform(session, "evaluate", { expression, checkpointId });
    const { value, type, variablesReference, indexedVariables } = variableOf(context, { key: "", read: () => result });
    return { result: value, type, variablesReference, indexedVariables };
  }),
};
