/** A copy of the refund desk, and the SDK's own client on the built server. */
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, type RequestOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { CLI, ROOT } from "../support/dap";
import { FIXTURES, type Language } from "../support/languages";
import { warmPythonIn } from "../support/python";

export const KEY = "abcd1234efgh5678ijkl";

/** It lies inside the checkout, whose packages it uses. */
export function deskProject({ extension, launch }: Language) {
  mkdirSync(join(ROOT, ".scratch"), { recursive: true });
  const cwd = mkdtempSync(join(ROOT, ".scratch", "desk-"));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  const file = join(cwd, `desk.${extension}`);
  cpSync(join(FIXTURES, "desk", `desk.${extension}`), file);
  writeFileSync(join(cwd, ".env"), `DESK_API_KEY=${KEY}\n`);
  writeFileSync(join(cwd, "langgraph.json"), JSON.stringify({ graphs: { desk: `./desk.${extension}:desk` } }));
  const runtime = launch.runtimeArgs?.length ? warmPythonIn(cwd) : launch.runtimeExecutable;
  const flags = ["--cwd", cwd, ...(runtime ? ["--runtime", runtime] : [])];
  const change = (from: string, to: string) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
  return { cwd, flags, change };
}

export async function connect(...flags: string[]) {
  const client = new Client({ name: "test", version: "1" });
  const errors: unknown[] = [];
  client.onerror = (error) => errors.push(error);
  const env = process.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", ...flags], env }));
  onTestFinished(() => client.close());

  /** Every result is checked for what none may have. */
  const caller =
    (isRefusal: boolean) =>
    async (name: string, args: Record<string, unknown> = {}, options?: RequestOptions) => {
      const { content, isError } = await client.callTool({ name, arguments: args }, options);
      const { text } = content[0] as { text: string };
      expect(isError, text).toBe(isRefusal);
      expect(text.length).toBeLessThan(20_000);
      expect(text).not.toContain(KEY.slice(0, 8));
      expect(text.split("</graph-data>").length).toBeLessThanOrEqual(2);
      return text;
    };
  return { client, errors, call: caller(false), refusal: caller(true) };
}
