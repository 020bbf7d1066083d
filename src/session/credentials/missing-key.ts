/** Tells that an error comes from a variable which is not set, and says where to set it. */
import { getVariable } from "../../project/environment";
import type { Project } from "../../project/resolve";
import { UserError } from "../../protocol/errors";
import type { GraphError } from "../../protocol/graph";
import { kindOf } from "./rules";

/** Clients have no code for it, and these do not name their variable. */
const UNNAMED: [RegExp, string][] = [
  [/Anthropic API key not found|Could not resolve authentication method/, "ANTHROPIC_API_KEY"],
  [/No authentication method available\. Please provide either an apiKey/, "GOOGLE_API_KEY"],
];
/** A key that the code has loaded by itself is unknown here, so a refusal of one must not count. */
const ABSENCE = /\b(missing|required|must be|not (be )?(set|found|find|defined|provided)|please set|no .{0,30}key)\b/i;
const VARIABLE = /\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)*_(?:KEY|TOKEN|SECRET)\b/g;
/** The last frame of Python's `os.environ[name]`. */
const IN_ENVIRON = /File "(?:<frozen os>|.*[\\/]os\.py)", line \d+, in __getitem__\n(?: {4}.*\n)*KeyError: '(\w+)'/;

export function withMissingKey(error: GraphError, project: Project): GraphError {
  const names = variablesIn(error);
  if (names.length === 0 || names.some((name) => getVariable(project.env, name))) return error;
  const remedy = `Add it to ${project.envPlace}, or to "env" in the launch configuration`;
  return {
    ...error,
    message: `${names[0]} is not set. ${remedy}, and run the step again. The error was: ${error.message}`,
  };
}

/** A runner tells of a key that is missing at load, but does not know which env file applies. */
export function withEnvPlace(error: unknown, { envPlace }: Project): unknown {
  if (!(error instanceof UserError)) return error;
  const message = error.message.replace("the project's .env file", () => envPlace);
  return message === error.message ? error : new UserError(error.code, message, error.source);
}

function variablesIn({ name, message, stack = "" }: GraphError): string[] {
  if (name === "KeyError") return (IN_ENVIRON.exec(stack)?.slice(1) ?? []).filter((each) => message === `'${each}'`);
  const unnamed = UNNAMED.find(([pattern]) => pattern.test(message));
  if (unnamed) return [unnamed[1]];
  return ABSENCE.test(message) ? (message.match(VARIABLE) ?? []).filter((each) => kindOf(each) === "credential") : [];
}
