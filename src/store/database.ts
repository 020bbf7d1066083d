/** SQLite on whichever driver the process has, behind the four methods that `SqliteSaver` uses. */
import { createRequire } from "node:module";
import { messageOf } from "../protocol/errors";
import { storeErrors } from "./errors";

type Parameter = string | number | null | Uint8Array;

interface DriverStatement {
  run(...parameters: Parameter[]): { lastInsertRowid: number | bigint };
  get(...parameters: Parameter[]): unknown;
  all(...parameters: Parameter[]): unknown[];
}

interface Connection {
  exec(sql: string): void;
  prepare(sql: string): DriverStatement;
  close(): void;
}

export interface Statement<Row> {
  run(...parameters: (Parameter | undefined)[]): { lastInsertRowid: number | bigint };
  get(...parameters: (Parameter | undefined)[]): Row | undefined;
  all(...parameters: (Parameter | undefined)[]): Row[];
}

export interface OpenOptions {
  readOnly?: boolean;
  /** It is opened in place of the file, which errors still name. */
  copy?: string;
  busyTimeoutMs?: number;
  /** Replaces each error of the driver's. */
  explain?: (error: unknown) => unknown;
}

/** VS Code's Node has `node:sqlite`. Node 20 has not, and there the npm package brings `better-sqlite3`. */
function connect(file: string, readOnly: boolean): Connection {
  type Driver = new (file: string, options: object) => Connection;
  const builtIn = process.getBuiltinModule?.("node:sqlite") as { DatabaseSync: Driver } | undefined;
  if (builtIn) return new builtIn.DatabaseSync(file, { readOnly });
  try {
    const BetterSqlite = createRequire(__filename)("better-sqlite3") as Driver;
    return new BetterSqlite(file, { readonly: readOnly });
  } catch (error) {
    if (String((error as { code?: unknown }).code).startsWith("SQLITE_")) throw error;
    throw storeErrors.noDriver(messageOf(error).split("\n")[0]!);
  }
}

export class Database {
  private readonly connection: Connection;
  private readonly explain: (error: unknown) => unknown;
  private readonly statements = new Map<string, Statement<unknown>>();
  private readonly busyTimeoutMs: number;

  constructor(
    readonly file: string,
    { readOnly = false, copy = file, busyTimeoutMs = 10_000, explain = (error) => error }: OpenOptions = {},
  ) {
    this.explain = explain;
    this.busyTimeoutMs = busyTimeoutMs;
    this.connection = connect(copy, readOnly);
    this.pragma(`busy_timeout = ${busyTimeoutMs}`);
  }

  exec(sql: string): void {
    this.call(() => this.connection.exec(sql));
  }

  pragma(setting: string): void {
    this.exec(`PRAGMA ${setting}`);
  }

  /** For work that can be left if another process is in the way. */
  waitingAtMost(milliseconds: number, work: () => void): void {
    this.pragma(`busy_timeout = ${milliseconds}`);
    try {
      work();
    } finally {
      this.pragma(`busy_timeout = ${this.busyTimeoutMs}`);
    }
  }

  prepare<Row>(sql: string): Statement<Row> {
    let statement = this.statements.get(sql);
    if (!statement) {
      const prepared = this.call(() => this.connection.prepare(sql));
      const bound = (parameters: (Parameter | undefined)[]): Parameter[] => parameters.map((value) => value ?? null);
      statement = {
        run: (...parameters) => this.call(() => prepared.run(...bound(parameters))),
        get: (...parameters) => this.call(() => prepared.get(...bound(parameters))),
        all: (...parameters) => this.call(() => prepared.all(...bound(parameters))),
      };
      this.statements.set(sql, statement);
    }
    return statement as Statement<Row>;
  }

  /** Every write is already inside `Store.write`, whose transaction covers `SqliteSaver`'s too. */
  transaction<Work>(work: Work): Work {
    return work;
  }

  close(): void {
    this.connection.close();
  }

  private call<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw this.explain(error);
    }
  }
}
