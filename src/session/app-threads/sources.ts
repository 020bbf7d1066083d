/** What a user can do with an application's threads, wherever they are kept: in a checkpointer, or on a server. */
import type { SourceChange, SourcePage } from "../../protocol/client/app-threads";
import type { RequestArguments } from "../../protocol/client/requests";
import { isServerAddress, serverAddress } from "../../protocol/server-address";
import type { Thread } from "../../store/thread";
import { moveTo } from "../moves";
import { freshRunnerBeside, type Planner } from "../plan";
import { checkpointOf } from "../scene";
import type { Target } from "../targets/target";
import type { Transfer, Transfers } from "../transfers";
import * as checkpointers from "./commands";
import { sourceErrors } from "./errors";
import { planUpdate, sendUpdate } from "./server/apply";
import { Connection } from "./server/connection";
import { serverErrors } from "./server/errors";
import { copyFromServer, type Copying } from "./server/import";
import { pageOf, threadOn } from "./server/listing";

interface Asker {
  target: Target;
  transfers: Transfers;
}

type Importer = Asker & Pick<Copying, "tell">;

/** The key is that of the project's environment as it is on disk now. */
function withServer<Result>(
  { target, transfers }: Asker,
  given: string,
  title: string,
  work: (server: Connection, transfer: Transfer) => Promise<Result>,
): Promise<Result> {
  const address = serverAddress(given);
  // An editor would show a link in the path as one.
  return transfers.during(`${title} ${new URL(address).origin}`, async (transfer) => {
    const environment = (await target.fromFile()).project.environmentNow();
    target.secrets.addEnvironment(environment);
    return work(new Connection(address, environment, transfer.signal), transfer);
  });
}

export function sourceThreads(asker: Asker, query: RequestArguments<"langgraph/sourceThreads">): Promise<SourcePage> {
  const { source, search, page } = query;
  if (!isServerAddress(source)) return checkpointers.sourceThreads(asker.target, source);
  return withServer(asker, source, "Listing the threads of", (server) =>
    pageOf(server, asker.target.secrets, search, page),
  );
}

/** For the launch's `importFrom`, which needs no `threadId` where the source has one thread. */
export async function onlyThreadOf(asker: Asker, source: string): Promise<string> {
  if (!isServerAddress(source)) return checkpointers.onlyThreadOf(asker.target, source);
  const ids = (await sourceThreads(asker, { source })).threads.map(({ id }) => id);
  if (ids.length !== 1) throw sourceErrors.whichThread(serverAddress(source), ids);
  return ids[0]!;
}

export function importInto(thread: Thread, source: string, importer: Importer): Promise<void> {
  if (!isServerAddress(source)) return checkpointers.importInto(thread, source, importer);
  const { target, tell } = importer;
  return withServer(importer, source, "Importing from", async (server, transfer) => {
    const found = await threadOn(server, thread.id);
    if (found) return copyFromServer(thread, found, { target, tell, server, transfer });
    // An address that is no server's has no such thread either, and the listing says so.
    const ids = (await pageOf(server, target.secrets)).threads.map(({ id }) => id);
    thread.refresh();
    if (thread.details.importedFrom !== server.address)
      throw sourceErrors.unknownThread(server.address, thread.id, ids);
    tell(`Thread ${thread.id} is no longer on ${server.address}. This is the copy that was imported earlier.`);
  });
}

export function applyToSource(transfers: Transfers, preview = false): Planner<SourceChange> {
  return async (planning) => {
    const { target, tell } = planning;
    const { importedFrom: source = "" } = planning.scene().thread.details;
    if (!isServerAddress(source)) return checkpointers.applyToSource(preview)(planning);
    const runner = await freshRunnerBeside(planning);
    // What is applied must also be recorded here, so no other session may be writing the thread.
    const scene = preview ? planning.scene() : planning.claimedScene();
    const { thread } = scene;
    const { change: result, update } = await withServer({ target, transfers }, source, "Comparing with", (server) =>
      planUpdate(scene, server, target, runner),
    );
    if (preview) return { do: "nothing", result };
    if (!update) return { ...moveTo(checkpointOf(scene).id), result };

    const commit = (): Promise<void> =>
      withServer({ target, transfers }, source, "Applying to", async (server, transfer) => {
        const updatedId = await sendUpdate(scene, server, update);
        tell(`Applied to thread ${thread.id} on ${source}, and read back.`);
        try {
          const found = await threadOn(server, thread.id);
          if (found) await copyFromServer(thread, found, { target, tell, server, transfer }, updatedId);
        } catch (error) {
          throw serverErrors.notImportedAgain(thread.id, error);
        }
      });
    return { do: "reopen", stop: { reason: "goto" }, commit, result };
  };
}
