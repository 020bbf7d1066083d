/** The pages of the adapter's requests, events and error codes, and of the types that they name. */
import { code, fenced, table } from "./markdown.mjs";
import { marked, Types } from "./types.mjs";

const KINDS = {
  query: ["Reading", "These run none of your code, and work during a run."],
  probe: ["Reading with your code", "These run some of your code, and change no thread."],
  command: ["Running and editing", "These are carried out one at a time. One that moves or edits stops with `goto`."],
  signal: ["Telling the adapter", "These take effect at once, also during a run."],
};

export function protocolPages(sources) {
  const { operations, schemas, operationDescriptions, sharedArguments, eventDescriptions, errorDescriptions } = sources;
  const types = new Types(sources);
  const names = Object.keys(operationDescriptions);
  const isCustom = (name) => name.startsWith("langgraph/");

  const link = (name) => `[${code(name)}](types.md#${name.toLowerCase()})`;
  function linked(type) {
    const named = types.namedIn(type);
    if (named[0] === type) return link(type);
    return code(type) + (named.length > 0 ? ` (see ${named.map(link).join(", ")})` : "");
  }

  function sectionOf(name) {
    const [does, texts = {}] = operationDescriptions[name];
    const fields = Object.entries(schemas[name].shape);
    const own = fields.filter(([field]) => field in texts);
    const shared = fields.filter(([field]) => !(field in texts)).map((field) => code(marked(...field)));
    const body = types.responses.get(name);
    return [
      `### ${name}`,
      does,
      [
        ...own.map(([field, schema]) => `- ${code(`${marked(field, schema)}: ${types.of(schema)}`)}. ${texts[field]}`),
        shared.length > 0 && `- Shared arguments: ${shared.join(", ")}.`,
        body && `- Response: ${linked(body)}.`,
      ]
        .filter(Boolean)
        .join("\n"),
    ];
  }

  function sharedRow([field, text]) {
    const user = names.find((name) => field in schemas[name].shape && !operationDescriptions[name][1]?.[field]);
    return [code(field), code(types.of(schemas[user].shape[field])), text];
  }

  const requests = [
    "# Requests, events and error codes",
    "This page lists what a client of the debug adapter can send and receive. [The protocol](../protocol.md) explains how they fit together. A `?` marks what may be left out.",
    "## Standard requests",
    "They take the arguments of the Debug Adapter Protocol. [The protocol](../protocol.md#frames-variables-and-breakpoints) covers those that only show frames and variables.",
    table(
      ["Request", "What it does here"],
      names.filter((name) => !isCustom(name)).map((name) => [code(name), operationDescriptions[name][0]]),
    ),
    "## Shared arguments",
    table(["Argument", "Type", "Meaning"], Object.entries(sharedArguments).map(sharedRow)),
    Object.entries(KINDS).map(([kind, [title, text]]) => [
      `## ${title}`,
      text,
      names.filter((name) => isCustom(name) && operations[name][0] === kind).map(sectionOf),
    ]),
    "## Events",
    table(
      ["Event", "When it is sent", "Body"],
      Object.entries(eventDescriptions).map(([name, when]) => [code(name), when, linked(types.events.get(name))]),
    ),
    "## Error codes",
    "A client can act on these codes. For any other, show the `message`, which has the cause and the next step.",
    table(
      ["Code", "Meaning"],
      Object.entries(errorDescriptions).map(([name, text]) => [code(name), text]),
    ),
  ];

  // A set's loop also visits what is added to it meanwhile.
  const used = new Set([...types.responses.values(), ...types.events.values()].flatMap((type) => types.namedIn(type)));
  for (const name of used) for (const inner of types.namedIn(types.declarations.get(name))) used.add(inner);
  return {
    requests,
    types: [
      "# Types",
      "These are the bodies of the adapter's [responses and events](requests.md), in TypeScript's notation. `Json` is any JSON value, and `JsonObject` any JSON object.",
      [...used].sort().map((name) => [`## ${name}`, fenced("ts", types.declarations.get(name))]),
    ],
  };
}
