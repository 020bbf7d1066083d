/** Spots the graphs in Python. */
import { type Declaration, graphsAmong, outlineOf, pattern, returnedBy, type Spotted, statementsOf } from "./scan";

/** Comments and strings. */
const NOISE = /#.*|("""|''')(?:\\[^]|[^\\])*?(?:\1|$)|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'/g;

const ASSIGNMENT = pattern(String.raw`^(NAME) ?(?::[^=\n]*)?=(?!=)`);
const DEFINITION = pattern(String.raw`^(?:async )?def (NAME)`);
const ENTRYPOINT = /^@(?:\w+\.)*entrypoint\b/;

export function scanPython(text: string): Spotted[] {
  const declarations = statementsOf(text, NOISE).flatMap(({ code, offset }, index, all): Declaration[] => {
    const [head, variable] = ASSIGNMENT.exec(code) ?? [];
    if (head && variable) {
      const value = code.slice(head.length).replaceAll("\\\n", "");
      return [{ name: variable, offset, values: [outlineOf(value)], isFunction: false }];
    }
    const name = DEFINITION.exec(code)?.[1];
    if (!name) return [];
    const isEntrypoint = ENTRYPOINT.test(all[index - 1]?.code ?? "");
    return [{ name, offset, values: isEntrypoint ? ["entrypoint()"] : returnedBy(code), isFunction: !isEntrypoint }];
  });
  const graphs = graphsAmong(declarations);
  // Python has no exports. A factory that the file calls itself is only a step towards the graph.
  return graphs
    .filter(({ name, isFunction }) => !isFunction || !graphs.some(({ from }) => from === name))
    .map(({ name, offset }) => ({ name, offset }));
}
