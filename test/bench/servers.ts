/** The local servers behind LangGraph Studio, with the graph `longChat`. */
import { join } from "node:path";
import { startServer, type Server } from "../support/langgraph-server";
import { FIXTURES, type Language } from "../support/languages";

export async function withServer<Result>(
  { extension }: Language,
  work: (server: Server) => Promise<Result>,
): Promise<Result> {
  const server = await startServer(join(FIXTURES, `traps.${extension}`), { chat: "longChat" });
  return work(server).finally(server.stop);
}
