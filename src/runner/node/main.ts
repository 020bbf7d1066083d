/** The Node runner's process: the user's own Node, with their own LangGraph. */
import { connect } from "node:net";
import { Peer } from "../../protocol/runner/peer";
import { serve } from "./drive/serve";
import { installTerminal } from "./link/standard-input";
import { exitWithChildren, watchHost } from "./link/watchdog";
import { keepCompiledCode } from "./loading/code-cache";
import { takeNews } from "./loading/dependencies";
import { loadGraph } from "./loading/load";

const IDLE_NEWS_MS = 200;

// Taken out, so that a script that reads its own arguments finds none of ours.
const [address, hostPid] = process.argv.splice(2);
const incoming = connect(`${address}-in`).on("close", keepCompiledCode()).on("close", exitWithChildren);
const outgoing = connect(`${address}-out`);
// A write to a host that has gone would otherwise crash the runner and leave its children behind.
for (const pipe of [outgoing, process.stdout, process.stderr]) pipe.on("error", exitWithChildren);
const connection = new Peer(incoming, outgoing, { beforeSend: sendNews });

/** It goes ahead of any message that follows a file's use. */
function sendNews(): void {
  const news = takeNews();
  if (news) connection.notify("files", news);
}

installTerminal();
serve(connection, loadGraph);
// A timer of the graph's may write a file while no message is due.
setInterval(sendNews, IDLE_NEWS_MS).unref();
watchHost(Number(hostPid));
