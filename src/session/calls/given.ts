/** The dates and ids that came into a run from outside. They are the user's data, and may not vary. */
import { isFile, readText } from "../../project/files";
import type { Hash, Value } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { isListNode, isTagged } from "../../values/forms";
import { mapMembers } from "../../values/inline";
import { wordsIn } from "./short-ids";
import { varyingIn, WEEKDAYS } from "./varying";

const partsOf = (text: string): string[] => [...varyingIn(text), ...wordsIn(text)];

/** To be told in the order in which things happened. */
export class Given {
  private readonly fromOutside = new Set<string>();
  private readonly madeByCode = new Set<string>();
  private readonly visited = new WeakSet<object>();

  constructor(private readonly read: (hash: Hash) => Value = () => null) {}

  get parts(): string[] {
    return [...this.fromOutside];
  }

  has(part: string): boolean {
    return this.fromOutside.has(part);
  }

  hasSeen(part: string): boolean {
    return this.has(part) || this.madeByCode.has(part);
  }

  /** An input, a setting or an answer. */
  noteUsers(value: Value | undefined): void {
    this.visit(value, (part) => this.fromOutside.add(part));
  }

  /** A state, a prompt or a tool's arguments. */
  noteMade(value: Value | undefined): void {
    this.visit(value, (part) => this.madeByCode.add(part));
  }

  /** A reply, a result or an edit, which may only repeat what the code had made. */
  noteReceived(value: Value | undefined): void {
    this.visit(value, (part) => this.madeByCode.has(part) || this.fromOutside.add(part));
  }

  noteExchange(asked: Value | undefined, answer: Value | undefined): void {
    this.noteMade(asked);
    this.noteReceived(answer);
  }

  /** The constants in the graph's files. Code with all seven weekdays writes dates by itself. */
  noteSource(files: string[]): void {
    const parts = files.filter(isFile).flatMap((file) => partsOf(readText(file)));
    const writesDates = WEEKDAYS.every((day) => parts.includes(day));
    for (const part of parts) if (!writesDates || !WEEKDAYS.includes(part)) this.fromOutside.add(part);
  }

  private visit(value: Value | undefined, note: (part: string) => void): void {
    if (typeof value === "string" || typeof value === "number") return partsOf(String(value)).forEach(note);
    if (!(value instanceof Object) || this.visited.has(value) || (isTagged(value) && value.$lg === "bytes")) return;
    this.visited.add(value);
    if (isListNode(value)) for (const ref of value.refs) this.visit(this.read(ref), note);
    else mapMembers(value, (member) => (this.visit(member, note), member));
  }
}

/** On any of its branches. */
export function givenTo(thread: Thread): Given {
  const read = (hash: Hash | undefined): Value | undefined => (hash === undefined ? hash : thread.values.read(hash));
  const given = new Given(thread.values.read);
  for (const { input, settings, answers } of thread.turns.values())
    given.noteUsers([read(input) ?? null, (settings ?? {}) as Value, answers.map(({ value }) => value)]);
  for (const { source, state, parentId, changedSettings, tasks } of thread.checkpoints.values()) {
    if (source !== "update" || parentId === null) continue;
    const parent = thread.checkpoint(parentId);
    const edit = new Given(thread.values.read);
    for (const hash of [...Object.values(parent.state), ...parent.tasks.map(({ input }) => input)])
      edit.noteMade(read(hash));
    for (const hash of [...Object.values(state), ...tasks.map(({ input }) => input)]) edit.noteReceived(read(hash));
    given.noteUsers([...edit.parts, (changedSettings?.settings ?? {}) as Value]);
  }
  const operations = thread
    .allExecutions()
    .flatMap(({ tasks }) => tasks.flatMap((task) => task.storeOperations?.entries ?? []));
  for (const { operation, value } of operations) if (operation === "put") given.noteMade(read(value));
  for (const { value } of operations) given.noteReceived(read(value));
  for (const { input, originalInput, output } of thread.calls.values()) {
    given.noteExchange(read(originalInput ?? input), read(input));
    given.noteReceived(read(output));
  }
  return given;
}
