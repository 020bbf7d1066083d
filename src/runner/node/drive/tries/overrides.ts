/** Lays other settings over a client's, in a copy. The user's own client stays as it is. */
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { UserError } from "../../../../protocol/errors";
import type { Client } from "../../instrument/replies/kept-clients";

type Members = Record<string, unknown>;

/** Where clients keep their constructor's argument, and read settings from it later. */
const ARGUMENTS = ["params", "fields"];
/** Where they take what the provider knows and they do not. */
const EXTRAS = ["modelKwargs", "invocationKwargs"];
const SYNONYMS = [
  ["model", "modelName"],
  ["maxTokens", "maxOutputTokens", "maxCompletionTokens", "numPredict"],
  ["stop", "stopSequences"],
];

export function overridden(client: Client, overrides: Members): Client {
  return Object.entries(overrides).reduce(
    (sofar, [name, value]) => withSetting(sofar, name, value ?? undefined),
    client,
  );
}

/** A setting may be named as the client's field or as the provider's parameter. */
function withSetting(client: Client, name: string, value: unknown): Client {
  const { model, base } = client;
  const camel = name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
  const names = [...new Set([name, camel, ...(SYNONYMS.find((group) => group.includes(camel)) ?? [])])];
  const set = (chosen: string[]): Members => Object.fromEntries(chosen.map((each) => [each, value]));
  const members = model as unknown as Members;

  const given = { ...(members.defaultOptions as Members), ...client.options };
  const fields = names.filter((each) => Object.hasOwn(model, each));
  const options = names.filter((each) => each in given || (fields.length === 0 && model.callKeys.includes(each)));
  const extras = EXTRAS.find((each) => each in members);
  const isExtra = extras !== undefined && (fields.length + options.length === 0 || name in Object(members[extras]));
  const changes = { ...set(fields), ...(isExtra && { [extras]: { ...(members[extras] as Members), [name]: value } }) };
  const changed = {
    ...client,
    model: copyOf(model, base, changes, set(names)),
    options: { ...client.options, ...set(options) },
  };
  const isKnown = fields.length + options.length > 0 || isExtra || value === undefined || isSent(changed, names);
  if (isKnown) return changed;
  throw new UserError(
    "unknown-setting",
    `${model.getName()} has no setting "${name}". Use a name that its constructor takes.`,
  );
}

function isSent({ model, options }: Client, names: string[]): boolean {
  let isFound = false;
  JSON.stringify(
    model.invocationParams(options),
    (name, value: unknown) => ((isFound ||= names.includes(name)), value),
  );
  return isFound;
}

function copyOf(model: BaseChatModel, base: BaseChatModel, changes: Members, asArguments: Members): BaseChatModel {
  const copy = blankOf(model) as Members;
  // What a client makes for itself at its first call, it may write its settings into.
  const isLazy = ([name, member]: [string, unknown]): boolean =>
    name.startsWith("_") && typeof member === "object" && name in copy && copy[name] === undefined;
  Object.assign(copy, Object.fromEntries(Object.entries(model).filter((entry) => !isLazy(entry))), changes);
  for (const [name, member] of Object.entries(copy)) {
    if (typeof member !== "object" || member === null || name in changes) continue;
    // OpenAI's client has one inside it for each API.
    if (Object.prototype.isPrototypeOf.call(base, member))
      copy[name] = copyOf(member as BaseChatModel, base, changes, asArguments);
    else if (ARGUMENTS.includes(name)) copy[name] = { ...member, ...asArguments };
    // That of @langchain/google-genai has the model's name for the address.
    else if (name === "client" && "generationConfig" in member && "model" in changes)
      copy[name] = Object.assign(Object.create(member), {
        model: String(changes.model).replace(/^(?!.*\/)/, "models/"),
      });
  }
  return copy as unknown as BaseChatModel;
}

/** Only its constructor can give it its `#fields`. */
function blankOf(model: BaseChatModel): object {
  try {
    return Reflect.construct(model.constructor, [model.lc_kwargs]) as object;
  } catch {
    return Object.create(Object.getPrototypeOf(model) as object) as object;
  }
}
