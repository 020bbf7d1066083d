/** What the scripts need and cannot install. It is checked first, so that nobody waits for an install to learn it. */
import { pythonProblem } from "../python-env.mjs";
import { findOnPath } from "./shell.mjs";
import { CONDA_TOOLS, findChromium, findConda } from "./tools.mjs";

const LEAST_NODE = "20.19";

function nodeProblem() {
  const { node } = process.versions;
  if (node.localeCompare(LEAST_NODE, "en", { numeric: true }) < 0)
    return `Node ${LEAST_NODE} or later. This is ${node}.`;
}

function condaProblem(tools) {
  const missing = tools.filter((name) => !CONDA_TOOLS[name]());
  if (missing.length > 0 && !findConda())
    return `micromamba, mamba or conda on PATH, to install ${missing.join(", ")}.`;
}

function browserProblem() {
  if (!findChromium() && !findOnPath("apt-get")) return "Chrome or Chromium. Install one, or set CHROMIUM to it.";
}

function systemProblem() {
  if (process.platform === "win32")
    return "Linux or macOS, as code-server has no Windows build. Try npm run test:quick.";
}

function exitIfAny(command, problems) {
  const found = problems.filter(Boolean);
  if (found.length === 0) return;
  console.error([`${command} needs what this machine lacks:`, ...found].join("\n  - "));
  process.exit(1);
}

/** It is no problem where SQLite's ready-made build can be downloaded. */
function warnOfCompiler() {
  if (process.getBuiltinModule?.("node:sqlite") || (findOnPath("make") && findOnPath("c++"))) return;
  console.warn("This machine has no make or no C++ compiler, so better-sqlite3 will have to be downloaded ready-made.");
}

export function checkForTests() {
  warnOfCompiler();
  exitIfAny("npm test", [
    systemProblem(),
    nodeProblem(),
    pythonProblem(),
    condaProblem(Object.keys(CONDA_TOOLS)),
    browserProblem(),
  ]);
}

export function checkForStart({ servesEditor }) {
  exitIfAny("npm start", [nodeProblem(), servesEditor && condaProblem(["code-server"])]);
}
