/** Why a server's threads cannot be listed, imported or applied to. */
import { messageOf, UserError } from "../../../protocol/errors";

const KEY_NAMES = "LANGGRAPH_API_KEY or LANGSMITH_API_KEY";

function notApplied(code: string, why: string, remedy: string): UserError {
  return new UserError(code, `${why} Nothing was written. ${remedy}`);
}

/** Without its remedy. */
function causeOf(error: unknown): string {
  return messageOf(error).split(/(?<=\.) /)[0]!;
}

export const serverErrors = {
  cancelled: () => new UserError("cancelled", "Cancelled. Nothing was changed."),
  unreachable: (address: string, cause: string) =>
    new UserError(
      "server-unreachable",
      `Cannot reach ${address} (${cause}). Check the address, and that the server is running.`,
    ),
  untrusted: (address: string, cause: string) =>
    new UserError(
      "server-certificate",
      `The certificate of ${address} is not trusted (${cause}). Set NODE_EXTRA_CA_CERTS to the PEM file of its authority in the environment that starts the editor or the command, and start that again. The project's environment does not count.`,
    ),
  badCertificate: (address: string, cause: string) =>
    new UserError(
      "server-certificate",
      `The certificate of ${address} is not valid (${cause}). Use the host name that it is made for, or have it renewed.`,
    ),
  noTls: (address: string) =>
    new UserError(
      "server-unreachable",
      `${address} does not speak https. Check the port, or begin the address with http:// as for "langgraph dev".`,
    ),
  lost: (address: string, cause: string) =>
    new UserError(
      "server-lost",
      `The connection to ${address} was lost (${cause}). Try again${
        address.startsWith("http:") ? ", and check whether the address should begin with https://" : ""
      }.`,
    ),
  slow: (address: string, seconds: number) =>
    new UserError(
      "server-slow",
      `The request timed out: ${address} did not answer for ${seconds} seconds. Try again when it is less busy.`,
    ),
  tooManyRequests: (address: string, wait: number | undefined) =>
    new UserError(
      "server-rate-limit",
      `${address} refuses so many requests (429). Try again ${wait ? `in ${wait} seconds` : "in a minute"}.`,
    ),
  badKeyText: (name: string) =>
    new UserError("server-key", `${name} has a space or another character that no API key has. Correct it.`),
  denied: (address: string, status: number, name: string | undefined, place: string) =>
    new UserError(
      "server-key",
      name === undefined
        ? `${address} needs an API key (${status}). Set ${KEY_NAMES} in ${place}.`
        : `${address} refused the API key in ${name} (${status}). Set one that it accepts in ${place}.`,
    ),
  redirected: (address: string, to: string) =>
    new UserError(
      "server-redirect",
      `${address} redirects to ${to}, and a key goes only to the address that you give. If you trust that one, give it instead.`,
    ),
  notAServer: (address: string) =>
    new UserError(
      "server-unknown",
      `${address} does not answer as a LangGraph Server does. Give the address of its API, ${
        /\/docs$/.test(address)
          ? 'without "/docs"'
          : "such as http://127.0.0.1:2024, with any path that a proxy puts before it"
      }.`,
    ),
  answered: (address: string, status: number, detail: string) =>
    new UserError("server-error", `${address} answered ${status}${detail && `: ${detail}`}. Look in the server's log.`),
  badPage: () => new UserError("bad-arguments", '"page" must be the "nextPage" of an earlier answer.'),
  noCheckpoints: (address: string, id: string) =>
    new UserError("source-empty", `Thread ${id} on ${address} has no checkpoint yet. Import it once it has run.`),

  busy: (address: string, id: string) =>
    new UserError(
      "source-busy",
      `Thread ${id} is busy: a run of it is under way or waiting on ${address}. Nothing was written. Let that end, and import the thread again.`,
    ),
  dropsQuestion: (nodes: string[]) =>
    notApplied(
      "apply-drops-interrupt",
      `A server's update would drop the open interrupt of "${nodes.join('", "')}".`,
      "Answer it on the server and import again, or answer it here and apply where the run ends.",
    ),
  dropsResults: (nodes: string[]) =>
    notApplied(
      "apply-drops-work",
      `A server's update would drop what "${nodes.join('", "')}" has done in the pending step.`,
      "Run that step to its end, or rewind to before it, and apply there.",
    ),
  insideSubgraph: (path: string) =>
    notApplied(
      "apply-inside-subgraph",
      `A server's update cannot put the thread inside the subgraph "${path}" as it stands here.`,
      "Step out of the subgraph, or rewind to before it, and apply there.",
    ),
  dropsTasks: (nodes: string[], cause: string | undefined) =>
    notApplied(
      "apply-drops-task",
      `A server's update chooses the next nodes itself, and none would leave ${
        nodes.length > 0 ? `the pending "${nodes.join('", "')}"` : "the thread at its end"
      } as it is here${cause ? ` (${cause})` : ""}.`,
      "Run on past this step, or choose other next nodes, and apply there.",
    ),
  cannotSet: (key: string) =>
    notApplied(
      "apply-cannot-set",
      `A server's update is JSON that goes through the reducers, and none would leave "${key}" as it is here.`,
      "Change it in a way that its reducer can, or leave it as it was.",
    ),
  breaksReducer: (key: string) =>
    notApplied(
      "apply-cannot-set",
      `A server's update is JSON, so "${key}" would lose its type, and its reducer could fail in the server's next run.`,
      "Leave it as it was, or make the change on the server with a run.",
    ),
  cannotRemove: (key: string) =>
    notApplied(
      "apply-cannot-set",
      `The server's thread has a value for "${key}", which has none here, and an update cannot take a key away.`,
      "Give it a value here, such as an empty one, and apply again.",
    ),
  noUpdates: () =>
    notApplied(
      "apply-cannot-set",
      "A server's update cannot set the state of an entrypoint.",
      "Start a new run on the server instead.",
    ),
  notImportedAgain: (id: string, error: unknown) =>
    new UserError(
      "apply-not-imported",
      `Thread ${id} has the change, but its new checkpoint is not here yet. ${causeOf(error)} Import the thread again.`,
    ),
  unconfirmed: (id: string, error: unknown) =>
    new UserError(
      "apply-unconfirmed",
      `The update of thread ${id} was sent, and may have been written. ${causeOf(error)} Import the thread again to see.`,
    ),
  readBackDiffers: (id: string, differences: string[]) =>
    new UserError(
      "apply-differs",
      `The server took the update of thread ${id}, but ${differences.join(", and ")}. Its code may not be this one. Import the thread again to see.`,
    ),
};
