/** The Python environments of the tests, made with `venv`. As a command, it prints the chosen one's interpreter. */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const isWindows = process.platform === "win32";
const base = process.env.PYTHON ?? (isWindows ? "python" : "python3");

/** The name of a file of pinned packages in test/environments. */
export const chosenStack = process.env.TEST_STACK ?? "newest";

const requirementsOf = (stack) => fileURLToPath(new URL(`../test/environments/${stack}.txt`, import.meta.url));

/** The version that the pins were compiled for. */
const leastPython = (stack) => /--python-version (\S+)/.exec(readFileSync(requirementsOf(stack), "utf8"))[1];

/** Gives what the command printed. */
function attempt([command, ...args], failure) {
  const { status, stdout, stderr } = spawnSync(command, args, { encoding: "utf8" });
  if (status !== 0) throw new Error(`${failure}\n${stderr ?? ""}`.trim());
  return stdout.trim();
}

function checkBase(stack) {
  const least = leastPython(stack);
  const advice = `The tests need Python ${least} or later, with venv. Install it, or set PYTHON to one that you have.`;
  const ask = [base, "-c", "import platform; print(platform.python_version())"];
  const version = attempt(ask, `${base} could not be started. ${advice}`);
  if (version.localeCompare(least, "en", { numeric: true }) < 0) throw new Error(`${base} is ${version}. ${advice}`);
  attempt([base, "-c", "import venv, ensurepip"], `${base} has no venv, which Debian calls python3-venv. ${advice}`);
}

/** Why the environment cannot be made, if it cannot. */
export function pythonProblem() {
  try {
    checkBase(chosenStack);
  } catch (error) {
    return error.message.split("\n")[0];
  }
}

/** The path of a Python that has these packages. The first call on a machine installs them. */
export function pythonInterpreter(stack = chosenStack) {
  // Under Wine, the environment is made from outside.
  if (process.env.TEST_PYTHON) return process.env.TEST_PYTHON;
  const requirements = requirementsOf(stack);
  const fingerprint = createHash("sha256").update(base).update(readFileSync(requirements)).digest("hex").slice(0, 8);
  const folder = join(homedir(), ".cache", "langgraph-debugger", `python-${stack}-${fingerprint}`);
  const python = join(folder, isWindows ? "Scripts/python.exe" : "bin/python");
  const receipt = join(folder, "installed");
  if (!existsSync(receipt)) {
    checkBase(stack);
    console.error(`Installing the packages of ${requirements} in ${folder}`);
    attempt([base, "-m", "venv", "--clear", folder], `${base} could not make an environment in ${folder}.`);
    // The tests import a fraction of these files, and Python compiles those when it does.
    attempt(
      [python, "-m", "pip", "install", "--no-deps", "--no-compile", "-r", requirements],
      `pip could not install ${requirements}. Check the network, or set PYTHON to Python ${leastPython(stack)}.`,
    );
    writeFileSync(receipt, "");
  }
  return python;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  try {
    console.log(pythonInterpreter(process.argv[2]));
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
