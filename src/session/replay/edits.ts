/** Makes a recorded edit again, on today's values. */
import { isDeepStrictEqual } from "node:util";
import type { Fields, Hash, Value } from "../../protocol/values";
import { writeList } from "../../values/blobs";
import { split } from "../../values/inline";
import type { Change, Draft } from "../edit/draft";
import { chosenTask, withWork, workAt, type PlannedSend } from "../edit/pending";
import { stateHashes, type Scene } from "../scene";
import { replayErrors } from "./errors";
import type { Live } from "./portable";
import type { Edit } from "./transcript";

export interface DueEdit {
  edit: Edit;
  /** The state that it was made on. */
  before: Fields;
  step: number;
}

export function changeFor(scene: Scene, draft: Draft, { edit, before, step }: DueEdit, live: Live): Change {
  const hashes = stateHashes(scene);
  const stored = (value: Value, isWhole: boolean): Value =>
    split(live(value, `The edit before step ${step}`), draft.addBlob, new Map(), isWhole);

  /** The items that it left alone stay today's. */
  function edited(key: string): Hash | undefined {
    const [old, value] = [before[key], edit.state[key]];
    if (value === undefined) return undefined;
    const items = draft.values.items(hashes[key]);
    if (!Array.isArray(old) || !Array.isArray(value) || !items) return draft.addValue(stored(value, true));
    if (items.length !== old.length) throw replayErrors.editDoesNotFit(step, key);
    const kept = new Map(old.map((item, at) => [JSON.stringify(item), items[at]!]));
    const refs = value.map((item) => kept.get(JSON.stringify(item)) ?? draft.addValue(stored(item, false)));
    return draft.addValue(writeList(refs, draft.addBlob));
  }
  const keys = Object.keys({ ...before, ...edit.state }).filter(
    (key) => !isDeepStrictEqual(before[key], edit.state[key]),
  );
  const channels = Object.fromEntries(keys.map((key) => [key, edited(key)]));
  if (!edit.next) return { channels };

  const work = workAt(scene);
  const nodes = edit.next.filter(({ input }) => input === undefined);
  const sends = edit.next.flatMap(({ node, input }) =>
    input === undefined ? [] : { node, args: stored(input, false) },
  );
  const isSameList = sends.length === work.sends.length;
  const changed = withWork(scene, draft, {
    nodes: nodes.map(({ node }) => work.nodes.find(({ name }) => name === node) ?? chosenTask(node)),
    sends: sends.map((fields, at): PlannedSend => {
      const old = isSameList && work.sends[at]!.send.fields?.node === fields.node ? work.sends[at] : undefined;
      return { send: { $lg: "send", label: "Send", fields: { ...old?.send.fields, ...fields } }, was: old?.was };
    }),
  });
  return { channels: { ...channels, ...changed.channels }, tasks: changed.tasks };
}
