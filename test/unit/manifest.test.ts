/** The manifest cannot drift from the code. */
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import manifest from "../../package.json";
import { launchRequest } from "../../src/protocol/client/launch";

const { commands, debuggers, walkthroughs } = manifest.contributes;
const declared = debuggers[0].configurationAttributes.launch;

type Schema = { type?: string | string[]; anyOf?: Schema[]; default?: unknown };
const typesOf = (schema: Schema): string[] => schema.anyOf?.flatMap(typesOf) ?? [schema.type ?? []].flat();

test("launch.json's schema has the attributes, types and defaults that the adapter checks", () => {
  // VS Code declares noDebug for every debugger, and only the extension writes the other two.
  const usersOwn = launchRequest.omit({ noDebug: true, __cell: true, __editorsPython: true });
  const checked = z.toJSONSchema(usersOwn, { io: "input", unrepresentable: "any" });
  expect(Object.keys(declared.properties)).toEqual(Object.keys(checked.properties!));
  expect(declared).not.toHaveProperty("required");
  for (const [name, schema] of Object.entries(checked.properties as Record<string, Schema>)) {
    const attribute: Schema = declared.properties[name];
    const accepts = (value: unknown) => launchRequest.shape[name].safeParse(value).success;
    const unstated = accepts("text") ? [] : ["object"];
    expect(typesOf(attribute), name).toEqual(typesOf(schema).length > 0 ? typesOf(schema) : unstated);
    if ("default" in schema) expect(attribute.default, name).toEqual(schema.default);
  }
});

test("menus, welcome views and the walkthrough refer only to commands and files that exist", () => {
  const { commands: _, ...rest } = manifest.contributes;
  const used = [...JSON.stringify(rest).matchAll(/command(?::|":")(langgraph\.\w+)/g)].map((match) => match[1]);
  expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining(used));
  expect(used).toContain("langgraph.runExample");
  for (const { media } of walkthroughs[0].steps) expect(existsSync(media.markdown), media.markdown).toBe(true);
});
