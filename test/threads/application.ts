/** An application that runs the graphs of fixtures/application with its own saver, and keeps its database open. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Command } from "@langchain/langgraph";
import Sqlite from "better-sqlite3";
import pg from "pg";
import { onTestFinished } from "vitest";
import { graphsOn, saverAt } from "../fixtures/application/graphs";
import { scratchFolder } from "../support/dap";
import { FIXTURES, type Language } from "../support/languages";
import { PYTHON, PYTHON_EXECUTABLE, WARM } from "../support/python";

interface Call {
  graph: string;
  threadId: string | number;
  input?: unknown;
  resume?: unknown;
  update?: unknown;
  /** TypeScript only: the place in the history, oldest first, of the checkpoint to branch from. */
  from?: number;
}

/** Messages are given as their content. `asks` has each interrupt's id by its question. */
interface Outcome {
  values: Record<string, unknown>;
  next: string[];
  asks: Record<string, string>;
  ran: string[];
  error?: string;
}

export interface Application {
  database: string;
  call(call: Call): Promise<Outcome>;
}

export async function startApplication(language: Language, given?: string): Promise<Application> {
  const database = given ?? join(scratchFolder(), "체크 points.sqlite");
  return { database, call: language === PYTHON ? inPython(database) : await inThisProcess(database) };
}

function inPython(database: string): Application["call"] {
  const child = spawn(PYTHON_EXECUTABLE, [...WARM, join(FIXTURES, "application/graphs.py")], {
    env: { ...process.env, APP_DATABASE: database },
  });
  const ended = once(child, "close");
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  onTestFinished(async () => void (child.stdin.end(), await ended));
  return async (call) => {
    child.stdin.write(`${JSON.stringify(call)}\n`);
    const { value, done } = await lines.next();
    if (done) throw new Error(errors);
    return JSON.parse(value);
  };
}

async function inThisProcess(database: string): Promise<Application["call"]> {
  const saver = saverAt(database);
  if ("end" in saver) await saver.setup();
  onTestFinished(async () => void ("end" in saver ? await saver.end() : saver.db.close()));
  let ran: string[] = [];
  const graphs = graphsOn(saver, (name) => ran.push(name));
  return async ({ graph: name, threadId, input = null, resume, update, from }) => {
    const graph = graphs[name];
    const config = { configurable: { thread_id: threadId } };
    const history = [];
    if (from !== undefined) for await (const state of graph.getStateHistory(config)) history.unshift(state.config);
    ran = [];
    const called = update
      ? graph.updateState(config, update)
      : graph.invoke(resume ? new Command({ resume }) : input, history[from] ?? config);
    const error = await called.then(
      () => undefined,
      ({ message }) => message,
    );
    const { values, next, tasks } = await graph.getState(config);
    const asks = Object.fromEntries(tasks.flatMap(({ interrupts }) => interrupts.map(({ id, value }) => [value, id])));
    const messages = values?.messages?.map(({ content }) => content);
    return { values: { ...values, ...(messages && { messages }) }, next, asks, ran, ...(error && { error }) };
  };
}

/** Every row of a saver's database, as text. */
export async function rowsOf(address: string): Promise<string[]> {
  if (address.startsWith("postgresql:")) {
    const client = new pg.Client(address);
    await client.connect();
    const rows = [];
    for (const table of ["checkpoints", "checkpoint_blobs", "checkpoint_writes"]) {
      rows.push(...(await client.query(`SELECT * FROM ${table}`)).rows);
    }
    await client.end();
    return rows.map((row) => JSON.stringify(row));
  }
  const database = new Sqlite(address, { readonly: true });
  const rows = ["checkpoints", "writes"].flatMap((table) => database.prepare(`SELECT * FROM ${table}`).all());
  database.close();
  return rows.map((row) => JSON.stringify(row));
}
