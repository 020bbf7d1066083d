/** Why an application cannot be started, or a thread of it cannot be run. */
import { UserError } from "../../protocol/errors";

const AGAIN = "To run it again, start the application under the debugger and repeat the request.";

export const applicationErrors = {
  graphOrCommand: () =>
    new UserError(
      "bad-arguments",
      'A launch needs either "graph" or "command", which starts an application. Give one.',
    ),
  onlyForGraph: (attribute: string) =>
    new UserError(
      "bad-arguments",
      `"${attribute}" has no meaning beside "command", since the application makes its own calls. Remove it.`,
    ),
  cannotStart: (program: string, code: string | undefined, cause: string) =>
    new UserError(
      "command-failed",
      code === "ENOENT"
        ? `Cannot start ${program}: there is no such program. ` +
            (/\s/.test(program)
              ? "Give the program and each of its arguments as a word of its own."
              : "Check its spelling, and that it is on PATH: a virtual environment may need activating, and a package's own program needs npx.")
        : `Cannot start ${program}: ${cause}. Check that it is a program that you may run. A script needs its node or python before it.`,
    ),
  noCallYet: () => new UserError("no-call", "The application has not called a graph yet. Send it a request that does."),
  ownsItsCode: () =>
    new UserError(
      "application-code",
      "The application runs the code that it has loaded. Restart it, or let its own watcher do that.",
    ),
  notLoaded: () =>
    new UserError(
      "not-loaded",
      "This thread was recorded in an application, and none of its code is loaded. Reload the graph, or run it, to load that.",
    ),
  onlyInside: (key: string) =>
    new UserError(
      "only-in-application",
      `The graph of ${key} exists only inside the application, which no longer has this call. You can look at the thread and edit it. ${AGAIN}`,
    ),
  processEnded: () => new UserError("runner-ended", "The application's process ended before this call did."),
  noImport: () =>
    new UserError("in-application", "A session on an application imports nothing. Start one on the graph itself."),
};
