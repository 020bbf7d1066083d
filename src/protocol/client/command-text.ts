/** A command as a person reads and types it. */

export function commandText(command: string[]): string {
  const quoted = (word: string): string => (word.includes('"') ? `'${word}'` : `"${word}"`);
  return command.map((word) => (/^[^\s"']+$/.test(word) ? word : quoted(word))).join(" ");
}

const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** `NAME=value` before the program sets a variable. Pipes, variables and the like are left to the shell. */
export function typedCommand(text: string, isWindows: boolean): { command: string[]; env: Record<string, string> } {
  const words = [...text.matchAll(WORD)];
  const unquoted = words.map(([word]) => word.replace(QUOTED, "$1$2"));
  const needsShell = (part: string): boolean =>
    /[|&;<>*~]/.test(part.replace(QUOTED, "")) || (isWindows ? /%\w+%/ : /[$`\\]/).test(part.replace(/'[^']*'/g, ""));
  const start = words.findIndex(([word]) => !ASSIGNMENT.test(word) || needsShell(word));
  if (start < 0) return { command: [], env: {} };
  const env = Object.fromEntries(unquoted.slice(0, start).map((word) => word.split(/=(.*)/s, 2) as [string, string]));
  const rest = text.slice(words[start]!.index).trim();
  const shell = isWindows ? ["cmd", "/d", "/c"] : ["sh", "-c"];
  return { command: needsShell(rest) ? [...shell, rest] : unquoted.slice(start), env };
}
