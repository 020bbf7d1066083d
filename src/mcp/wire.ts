/** The only code that imports the protocol's SDK. It is built as dist/mcp.js. */
import { McpServer, type StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { ToolService } from "./service";

/** The tools check their own arguments, so that a refusal can list the right ones. */
function unchecked(schema: Record<string, unknown>): StandardSchemaWithJSON {
  const jsonSchema = { input: () => schema, output: () => schema };
  return { "~standard": { version: 1, vendor: "langgraph-debugger", validate: (value) => ({ value }), jsonSchema } };
}

export function serve(service: ToolService, version: string): void {
  serveStdio(() => {
    const server = new McpServer({ name: "langgraph-debugger", version }, { instructions: service.instructions });
    for (const { name, inputSchema, ...described } of service.listing) {
      server.registerTool(name, { ...described, inputSchema: unchecked(inputSchema) }, async (args, { mcpReq }) => {
        const progressToken = mcpReq._meta?.progressToken;
        let count = 0;
        const progress = (message: string): void => {
          if (progressToken === undefined || mcpReq.signal.aborted) return;
          const params = { progressToken, progress: ++count, message };
          // The client may have gone.
          mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
        };
        const { text, isError } = await service.call(name, args, { signal: mcpReq.signal, progress });
        return { content: [{ type: "text", text }], isError };
      });
    }
    return server;
  });
}
