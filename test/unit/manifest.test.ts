/** The manifest and the editor's manual cannot drift from the code. */
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import manifest from "../../package.json";
import { launchAttributes } from "../../src/protocol/client/launch";

const { commands, configuration, debuggers, walkthroughs } = manifest.contributes;
const declared = debuggers[0].configurationAttributes.launch;
const manual = readFileSync("docs/editor.md", "utf8");

type Schema = { type?: string | string[]; anyOf?: Schema[]; default?: unknown };
const typesOf = (schema: Schema): string[] => schema.anyOf?.flatMap(typesOf) ?? [schema.type ?? []].flat();

test("launch.json's schema has the attributes, types and defaults that the adapter checks", () => {
  // VS Code declares noDebug for every debugger, and only the extension writes the other two.
  const usersOwn = launchAttributes.omit({ noDebug: true, __cell: true, __editorsPython: true });
  const checked = z.toJSONSchema(usersOwn, { io: "input", unrepresentable: "any" });
  expect(Object.keys(declared.properties)).toEqual(Object.keys(checked.properties!));
  expect(declared.required).toEqual(checked.required);
  for (const [name, schema] of Object.entries(checked.properties as Record<string, Schema>)) {
    const attribute: Schema = declared.properties[name];
    const accepts = (value: unknown) => launchAttributes.shape[name].safeParse(value).success;
    const unstated = accepts("text") ? [] : ["object"];
    expect(typesOf(attribute), name).toEqual(typesOf(schema).length > 0 ? typesOf(schema) : unstated);
    if ("default" in schema) expect(attribute.default, name).toEqual(schema.default);
  }
});

test("the manual names every command, setting and launch attribute", () => {
  const hidden = manifest.contributes.menus.commandPalette.filter(({ when }) => when === "false");
  const titles = commands.filter(({ command }) => !hidden.some((item) => item.command === command));
  for (const { title } of titles) expect(manual).toContain(title.replace("…", ""));
  for (const name of Object.keys({ ...configuration.properties, ...declared.properties })) {
    expect(manual).toContain(`\`${name}\``);
  }
});

test("menus, welcome views and the walkthrough refer only to commands and files that exist", () => {
  const { commands: _, ...rest } = manifest.contributes;
  const used = [...JSON.stringify(rest).matchAll(/command(?::|":")(langgraph\.\w+)/g)].map((match) => match[1]);
  expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining(used));
  expect(used).toContain("langgraph.runExample");
  for (const { media } of walkthroughs[0].steps) expect(existsSync(media.markdown), media.markdown).toBe(true);
});
