/** The Node runner's process: the user's own Node, with their own LangGraph. */
import { connect } from "node:net";
import { createMessageConnection, StreamMessageReader } from "vscode-jsonrpc/node";
import { PipeWriter } from "../../protocol/runner/pipe-writer";
import { serve } from "./drive/serve";
import { exitWithChildren, watchHost } from "./link/watchdog";
import { loadGraph } from "./loading/load";

// Taken out, so that a script that reads its own arguments finds none of ours.
const [address, hostPid] = process.argv.splice(2);
const incoming = connect(`${address}-in`).on("close", exitWithChildren);
const outgoing = connect(`${address}-out`);
// A write to a host that has gone would otherwise crash the runner and leave its children behind.
for (const pipe of [outgoing, process.stdout, process.stderr]) pipe.on("error", exitWithChildren);
const connection = createMessageConnection(new StreamMessageReader(incoming), new PipeWriter(outgoing));

serve(connection, loadGraph);
connection.listen();
watchHost(Number(hostPid));
