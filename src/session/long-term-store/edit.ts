/** Writes or deletes one item, at the user's wish. */
import { itemName } from "../../protocol/client/activity";
import { UserError } from "../../protocol/errors";
import type { StoreItem } from "../../protocol/runner/events";
import { plainJson } from "../../protocol/typed-json";
import { edit } from "../edit/plans";
import { checkDepth } from "../input";
import { line } from "../inspect/story/wording";
import type { Plan, Planner, Planning } from "../plan";
import { sendable } from "../typed/numbers";
import { noteWrite } from "./in-memory";
import { addressOf } from "./seen";
import { storeItemsFor } from "./supplied";

const errors = {
  noItem: (name: string) =>
    new UserError("unknown-item", `The long-term store has no item "${name}" here. Choose one that it lists.`),
  badNamespace: (label: string) =>
    new UserError(
      "bad-namespace",
      `LangGraph does not take "${label}" in a namespace. Use labels with no "." or ":", of which the first is not "langgraph".`,
    ),
  outOfReach: () =>
    new UserError("no-application", "The application's store is out of reach. Edit it while one of its calls is held."),
  refused: (name: string, cause: string) =>
    new UserError("store-refused", `The graph's store did not take the change of "${name}": ${cause}`),
};

/** A `null` value deletes it. */
export function editItem({ namespace, key, value }: StoreItem): Planner {
  return (planning) => {
    const item = { namespace, key, value: plainJson(sendable(planning.target, checkDepth(value))) };
    return (planning.target.description.hasStore ? editOwn : editSupplied)(planning, item);
  };
}

/** It is an edit like any other: a new checkpoint, which Undo takes back. */
async function editSupplied(planning: Planning, item: StoreItem): Promise<Plan> {
  const { target } = planning;
  const { thread, position } = planning.scene();
  const name = target.secrets.certain.replace(itemName(item));
  if (!storeItemsFor(thread, target.description, position)!.some((other) => addressOf(other) === addressOf(item))) {
    if (item.value === null) throw errors.noItem(name);
    // Every later run would fail to fill its store.
    const label = item.namespace.find((each, at) => /[.:]/.test(each) || (at === 0 && each === "langgraph"));
    if (label !== undefined) throw errors.badNamespace(label);
  }
  const { store, graph } = thread;
  if (position.length === 0)
    return { do: "nothing", commit: () => store.write(() => store.supplied.write(graph, item)) };
  const summary = line(`${item.value === null ? "deleted" : "edited"} ${name} in the long-term store`);
  return edit(() => ({ channels: {}, storeItem: item, summary }))(planning);
}

/** It is the user's data, and changes for every branch and thread at once. */
async function editOwn({ target, scene }: Planning, item: StoreItem): Promise<Plan> {
  const runner = scene().thread.details.isFromApplication ? target.liveRunner : await target.runner();
  if (!runner) throw errors.outOfReach();
  const commit = async (): Promise<void> => {
    await runner.request("putStore", { item }).catch((error: Error) => {
      throw errors.refused(itemName(item), error.message);
    });
    noteWrite(target.description);
  };
  return { do: "nothing", commit };
}
