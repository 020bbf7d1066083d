/** The pages of the editor's commands, settings and launch attributes, from package.json. */
import { COMMAND_GROUPS, DEBUG_KEYS, PANEL_KEYS } from "./editor-commands.mjs";
import { code, fenced, table } from "./markdown.mjs";

export function commandsPage({ commands, menus, keybindings }) {
  const hidden = menus.commandPalette.filter(({ when }) => when === "false").map(({ command }) => command);
  const titles = new Map(commands.map(({ command, title }) => [command, title.replace("…", "")]));
  const described = Object.values(COMMAND_GROUPS).flatMap((group) => Object.keys(group).map((id) => `langgraph.${id}`));
  const odd = [
    ...[...titles.keys()].filter((id) => !hidden.includes(id) && !described.includes(id)),
    ...described.filter((id) => !titles.has(id)),
  ];
  if (odd.length > 0) throw new Error(`package.json and editor-commands.mjs differ in ${odd.join(", ")}.`);

  const row = ([id, does]) => [titles.get(`langgraph.${id}`), does, code(`langgraph.${id}`)];
  const bound = keybindings.map(({ key, command }) => [
    key.replace(/\b\w/g, (first) => first.toUpperCase()),
    titles.get(command),
  ]);
  return [
    "# Commands and keys",
    "These commands are in the palette under **LangGraph**. Those that act on a graph appear once one is open. To give one a key, use its id.",
    Object.entries(COMMAND_GROUPS).map(([name, group]) => [
      `## ${name}`,
      table(["Command", "What it does", "Id"], Object.entries(group).map(row)),
    ]),
    "## Keys",
    "VS Code's debug commands work on a graph, with their usual keys. On macOS, press Cmd for Ctrl.",
    table(["Key", "Command"], [...DEBUG_KEYS, ...bound]),
    "Tab reaches every control of the panel. While an input method composes a word, as in Korean or Japanese, Enter and Escape belong to it.",
    table(["In", "Key", "What it does"], PANEL_KEYS),
  ];
}

function propertyTable(kind, properties) {
  const row = ([name, { type = "any JSON", default: usual, description, markdownDescription = description }]) => [
    code(name),
    [type].flat().join(" or "),
    usual === undefined ? "" : code(JSON.stringify(usual)),
    markdownDescription,
  ];
  return table([kind, "Type", "Default", "Meaning"], Object.entries(properties).map(row));
}

export function settingsPage({ configuration }) {
  return [
    "# Settings",
    "Search for `langgraph` in VS Code's Settings, or write these in `settings.json`.",
    propertyTable("Setting", configuration.properties),
  ];
}

export function launchPage({ debuggers }) {
  const { properties } = debuggers[0].configurationAttributes.launch;
  const example = {
    type: "langgraph",
    request: "launch",
    name: "Agent",
    graph: "src/agent.ts:graph",
    input: { messages: [{ role: "user", content: "Hello!" }] },
  };
  return [
    "# Launch attributes",
    "**LangGraph: Run Graph** needs no configuration. To start a graph with F5, or with an input or an environment of its own, add one like this to `.vscode/launch.json`.",
    fenced(
      "json",
      `{\n${Object.entries(example)
        .map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`)
        .join(",\n")}\n}`,
    ),
    `A launch needs only ${code("graph")}, or else the ${code("command")} of [an application](../applications.md). In VS Code, an attribute that you leave out takes the value of the [setting](settings.md) of its name, if there is one.`,
    propertyTable("Attribute", properties),
  ];
}
