/** The Python environments of the tests, from conda-forge and PyPI. As a command, it prints the chosen one's interpreter. */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Packages by version of langgraph, newest first. Those with `==` come from PyPI, as conda-forge lags behind it. */
const environments = {
  "1.3.6": [
    ...["python=3.12", "pip", "ruff=0.16", "mypy=1.20"],
    ...["langgraph==1.3.6", "langchain==1.7.1", "langchain-core==1.9.7", "langchain-openai==1.8.11"],
  ],
  "1.1.3": ["python=3.12", "langgraph=1.1.3", "langchain=1.2.13", "langchain-openai=1.1.11"],
  "1.0.6": ["python=3.12", "langgraph=1.0.6", "langchain=1.2.4", "langchain-openai=1.1.11"],
  "0.6.0": [
    "python=3.10",
    "langgraph=0.6.0",
    "langgraph-prebuilt=0.6.4",
    "langgraph-checkpoint=2.1.2",
    "langchain-openai=0.3.35",
  ],
};

export const langgraphVersions = Object.keys(environments);

/** The version that tests run on: PYTHON_LANGGRAPH, else the newest. */
export const chosenVersion = process.env.PYTHON_LANGGRAPH ?? langgraphVersions[0];

/** The path of a Python that has this version of langgraph. The first call on a machine installs it. */
export function pythonInterpreter(version = chosenVersion) {
  if (!langgraphVersions.includes(version)) {
    throw new Error(`No environment has langgraph ${version}. Choose one of ${langgraphVersions.join(", ")}.`);
  }
  const folder = join(homedir(), ".cache", "langgraph-debugger", `python-${version}`);
  const packages = [...environments[version], "debugpy", "pytest"];
  const python = join(folder, process.platform === "win32" ? "python.exe" : "bin/python");
  const receipt = join(folder, "requested-packages.txt");
  if (!existsSync(receipt) || readFileSync(receipt, "utf8") !== packages.join("\n")) {
    const fromPyPI = packages.filter((name) => name.includes("=="));
    console.error(`Installing ${packages.join(" ")} in ${folder}`);
    install(
      folder,
      packages.filter((name) => !fromPyPI.includes(name)),
    );
    if (fromPyPI.length > 0) execFileSync(python, ["-m", "pip", "install", ...fromPyPI], { stdio: "pipe" });
    writeFileSync(receipt, packages.join("\n"));
  }
  return python;
}

function install(folder, packages) {
  try {
    const channel = ["--override-channels", "-c", "conda-forge"];
    execFileSync("micromamba", ["create", "-y", "-p", folder, ...channel, ...packages], { stdio: "pipe" });
  } catch (cause) {
    if (cause.code !== "ENOENT") throw cause;
    throw new Error("The Python tests install their packages with micromamba. Put it on PATH and try again.", {
      cause,
    });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(pythonInterpreter(process.argv[2]));
