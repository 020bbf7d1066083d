/** The page of the `langgraph-debugger` command, from the definitions that its `--help` prints. */
import { code, fenced, table } from "./markdown.mjs";

const INTRODUCTION = `# The command line

\`langgraph-debugger\` runs and draws graphs, manages stored threads, and serves [other editors](../other-editors.md) and [coding agents](../coding-agents.md).

\`\`\`sh
langgraph-debugger run examples/typescript/chat.ts --input '{"input": "Hello!"}'
\`\`\`

To install it, run these in a clone. Only Node before 22.13 needs an install script, that of \`better-sqlite3\`.

\`\`\`sh
npm pack
npm install --global ./langgraph-debugger-*.tgz
\`\`\`

Without a clone, begin with \`npm pack --allow-git=all git+URL\`, where \`URL\` is the repository's. npm 12 refuses a git URL without that flag.

A command that refuses, or cannot start, says why and exits with 2.`;

/** What a script needs to know beyond `--help`. */
const NOTES = {
  run: [
    "With `--json`, it prints the [`State`](types.md#state), with the run's `findings` if it has any. Keys that have only their default are left out, as by `invoke`.",
    "Standard error gets what the graph prints, what loading left out, and each [finding](../findings.md) as `FILE:LINE: warning: MESSAGE [KIND]`.",
    "If your code reads the terminal, its prompt goes there too. The answer is one line of standard input, with no echo for a secret. At the end of that input the read fails.",
  ],
  continue: [
    "Without `--from-step` it goes on from where the thread stands. A step that failed runs again, without its nodes that had finished. [Coding agents](../coding-agents.md#from-a-shell) has an example.",
    "The id of an input or an edit goes on from there. An answer where no question was asked is refused, and the thread is unchanged.",
  ],
  mcp: ["[Coding agents](../coding-agents.md) has the set-up and the tools."],
  draw: ["Standard error gets what loading left out. If your code reads the terminal, the read fails."],
  show: [
    "The text has at most 20,000 characters, and says how to see what it left out. [Inside an application](../applications.md#read-a-thread) has an example.",
    "With `--json`, it prints `{ graph, threadId, status, steps, values, next, interrupts, findings, error? }`. `status` is `end`, `error`, `interrupt` or `paused`. `steps` are those of the root graph on the current branch, as `{ checkpointId, step, nodes }`, and `error` is `{ name, message, node, stack? }`.",
    "With `--step` too, `steps` has that step, `values` is the state after it, and its `changes`, `tasks` and `calls` are added.",
  ],
  "threads delete": ["A thread that a debug session has written to is not deleted while that session has it open."],
  graphs: [
    "It leaves out installed packages, virtual environments and build output, and names on standard error each file that it cannot read. It may miss a graph that only another file's function builds.",
    "With `--json`, it prints an array of `{ name, graph, file, line, cell? }`. `graph` is what the other commands take, and `file` is absolute.",
  ],
};

const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);
const namesOf = (command) => (command ? [...namesOf(command.parent), command.name()] : []);

function sectionOf(command) {
  const help = command.createHelp();
  const name = namesOf(command).slice(1).join(" ");
  const option = (option) => [
    code(option.flags),
    help.optionDescription(option) + (option.mandatory ? " (required)" : ""),
  ];
  return [
    `## ${name}`,
    fenced("text", help.commandUsage(command)),
    `${command.description().replace(/^./, (first) => first.toUpperCase())}.`,
    table(
      ["Argument", "Meaning"],
      [
        ...command.registeredArguments.map((one) => [code(one.name()), one.description]),
        ...command.options.filter(({ hidden }) => !hidden).map(option),
      ],
    ),
    NOTES[name],
  ];
}

export function commandLinePage(program) {
  return [INTRODUCTION, leavesOf(program).map(sectionOf)];
}
