/** Which exports of the user's modules the graph needs. A module runs before its importer, so this reads them all. */
import { compile } from "../compile";
import { isLibrary, isSource } from "../paths";
import { resolveAsRequired } from "../sources";
import type { Format } from "../transpiler";
import { choiceInEntry } from "./entry-choice";
import { choiceInModule, stepsOf } from "./choice";
import type { Import, Step } from "./facts";
import { Plan } from "./plan";

/** Of a function from another of the user's files. To stop it at its call would leave that file empty. */
export function overwritesBefore(
  { specifier, exports }: Import,
  importer: string,
  format: Format,
): Step["overwritesBefore"] {
  const file = resolveAsRequired(specifier, importer);
  const facts = file && isSource(file) && !isLibrary(file) ? compile(file, format).guarded?.facts : undefined;
  if (!facts) return undefined;
  const variables = exports.flatMap((name) => facts.exports[name] ?? []);
  const found = variables.map((name) => stepsOf(facts, 0).find(({ binds }) => binds.includes(name))?.overwritesBefore);
  return found.every(Boolean) ? found[0] : undefined;
}

export function neededExports(entry: string, requested: string | undefined, format: Format): Map<string, Set<string>> {
  const needed = new Map([[entry, new Set<string>()]]);
  const queue = [entry];
  for (let file; (file = queue.shift());) {
    const facts = compile(file, format).guarded?.facts;
    if (!facts) continue;
    const asked = file === entry ? [requested ?? []].flat() : [...needed.get(file)!];
    const choice = file === entry ? choiceInEntry(facts, requested) : choiceInModule(facts, asked);
    const plan = new Plan(facts, choice, new Set());
    const used = new Set([...choice.roots, ...[...plan.needed.keys()].flatMap((index) => plan.usesOf(index))]);
    for (const { specifier, variable, exports } of facts.imports) {
      const names = variable === "*" ? asked : used.has(variable) ? exports : [];
      const target = names.length > 0 && resolveAsRequired(specifier, file);
      if (!target || !isSource(target) || isLibrary(target)) continue;
      const known = needed.get(target) ?? new Set();
      if (names.every((name) => known.has(name))) continue;
      needed.set(target, new Set([...known, ...names]));
      queue.push(target);
    }
  }
  return needed;
}
