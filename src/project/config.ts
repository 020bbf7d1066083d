/** Reads langgraph.json. Messages give a line and never quote the text, which may hold keys. */
import { getNodeValue, type Node, parseTree } from "jsonc-parser";
import { checkedJsonText, RELAXED } from "../protocol/json-syntax";
import type { JsonObject } from "../protocol/values";
import { errors } from "./errors";
import { lineAt } from "./files";

export const CONFIG_NAME = "langgraph.json";

export interface ListedGraph {
  id: string;
  /** `file:export`, or a Python `module:name`. Left out where the entry has none. */
  target?: string;
  line: number;
}

export interface ProjectConfig {
  path: string;
  graphs: ListedGraph[];
  /** An env file's path, or the variables themselves. */
  env?: string | Record<string, string>;
  dependencies: string[];
  /** `store.index`, which makes the long-term store search by meaning. */
  storeIndex?: JsonObject;
  /** `checkpointer.path`: what the server keeps its threads with. */
  checkpointer?: string;
}

/** Throws a `UserError` for a file that is not a JSON object. Comments and trailing commas are allowed. */
export function parseConfig(path: string, source: string): ProjectConfig {
  const text = checkedJsonText(path, source);
  const root = parseTree(text, [], RELAXED);
  if (root?.type !== "object") throw errors.badConfig(path, 1, `it must hold one JSON object`);

  const fields = fieldsOf(root);
  const graphs = fields.get("graphs");
  if (graphs && graphs.type !== "object" && graphs.type !== "null") {
    throw errors.badConfig(path, lineAt(text, graphs.offset), `"graphs" must map each id to "file:export"`);
  }
  const index = fieldsOf(fields.get("store")).get("index");
  return {
    path,
    storeIndex: index?.type === "object" ? (getNodeValue(index) as JsonObject) : undefined,
    checkpointer: textOf(fieldsOf(fields.get("checkpointer")).get("path")),
    graphs: [...fieldsOf(graphs)].map(([id, entry]) => ({
      id,
      target: textOf(entry) ?? textOf(fieldsOf(entry).get("path")),
      line: lineAt(text, (entry.parent ?? entry).offset),
    })),
    env: envOf(fields.get("env")),
    dependencies: (fields.get("dependencies")?.children ?? []).flatMap((entry) => textOf(entry) ?? []),
  };
}

/** Old files have a list of names here, which asks for nothing that the environment does not already give. */
function envOf(node: Node | undefined): ProjectConfig["env"] {
  if (node?.type !== "object") return textOf(node);
  const scalars = [...fieldsOf(node)].filter(([, value]) => value.value != null);
  return Object.fromEntries(scalars.map(([name, value]) => [name, String(value.value)]));
}

function textOf(node: Node | undefined): string | undefined {
  return (node?.type === "string" && (node.value as string).trim()) || undefined;
}

function fieldsOf(node: Node | undefined): Map<string, Node> {
  const properties = node?.type === "object" ? (node.children ?? []) : [];
  return new Map(properties.flatMap(({ children: [key, value] = [] }) => (key && value ? [[key.value, value]] : [])));
}
