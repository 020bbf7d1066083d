/** Tells that a tool has failed because its MCP session is closed, and who closed it. The graph still gets the client's own error. */
import type { GraphError } from "../../protocol/graph";
import type { CallEvent } from "../../protocol/runner/events";

const CLOSED = "The tool's MCP session is closed.";

/** The clients have no code for it, and say the same whoever has closed the session. */
const CLIENTS = [
  {
    error: /^(\w*ClosedResourceError|RuntimeError: Client is not connected)/,
    stack: /langchain_mcp_adapters|[\\/](fast)?mcp[\\/](shared|client)[\\/]/,
    cause: 'by returning from inside "async with"',
    remedy:
      'Make the factory an @asynccontextmanager that yields the graph inside that block, or take the tools from "await client.get_tools()", which opens a session for each call.',
  },
  {
    error: /: Not connected$/,
    stack: /mcp-adapters|@modelcontextprotocol|Error calling tool /,
    cause: 'by calling close(), or through "await using"',
    remedy: "Leave the client open for as long as the graph is in use, and close it when the application ends.",
  },
];
/** What a call gets that was under way when the server went. */
const LOST = /Connection closed/;

/** One for each runner. */
export class ClosedSessions {
  /** The tools that have reached their server, so that the factory left their session open. */
  private readonly reached = new Set<string>();
  private failing?: string;

  /** Before the call's error is explained. That of its node follows. */
  note({ callKind, name, error, reused }: CallEvent): void {
    if (callKind !== "tool" || reused) return;
    if (!error || LOST.test(error.message)) this.reached.add(name);
    else this.failing = name;
  }

  explained(error: GraphError): GraphError {
    const said = [error.name, error.message].filter(Boolean).join(": ");
    const client = CLIENTS.find((each) => each.error.test(said) && each.stack.test(error.stack ?? ""));
    if (!client) return error;
    const why = this.reached.has(this.failing ?? "")
      ? "It was open earlier, so its server has exited or the code has closed it since. Look at the server's output, then reload the graph to connect again."
      : `Unless its server has exited, the factory that built the graph closed it before the graph ran, ${client.cause}. ${client.remedy}`;
    return { ...error, message: `${CLOSED} ${why} The error was: ${said}` };
  }
}

export function isClosedSession({ message }: GraphError): boolean {
  return message.startsWith(CLOSED);
}
