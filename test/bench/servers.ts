/** The local servers behind LangGraph Studio, with the graph `longChat`. */
import { join } from "node:path";
import { nodeServerPackages } from "../../scripts/lib/node-server.mjs";
import { pythonInterpreter } from "../../scripts/python-env.mjs";
import { startServer, type Server } from "../support/langgraph-server";
import { FIXTURES, type Language } from "../support/languages";

/** Ahead of any start that is timed. Gives the graph's file. */
export function installServer({ extension }: Language): string {
  if (extension === "py") pythonInterpreter("server");
  else nodeServerPackages();
  return join(FIXTURES, `traps.${extension}`);
}

export async function withServer<Result>(file: string, work: (server: Server) => Promise<Result>): Promise<Result> {
  const server = await startServer(file, { chat: "longChat" });
  return work(server).finally(server.stop);
}
