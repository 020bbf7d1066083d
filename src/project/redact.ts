/** Keeps the values of env files out of error messages, which are shown and stored. */

/** Shorter values, such as `true` or a port, are no secrets, and turn up in text by chance. */
export const SHORTEST_SECRET = 8;

/** `names` are the variables' names by value. A value that is part of the graph's path stays, or links would break. */
export function redactor(names: Map<string, string>, file: string): (text: string) => string {
  const secrets = [...names.keys()]
    .filter((value) => value.length >= SHORTEST_SECRET && !file.includes(value))
    .sort((a, b) => b.length - a.length);
  if (secrets.length === 0) return (text) => text;
  const pattern = new RegExp(secrets.map((value) => value.replace(/\W/g, "\\$&")).join("|"), "g");
  return (text) => text.replace(pattern, (value) => `\${${names.get(value)}}`);
}
