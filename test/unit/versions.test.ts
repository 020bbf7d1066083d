/** The versions that messages call tested are those that the tests install. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as versions from "../../src/protocol/versions";
import { packageManagerOf } from "../../src/runner/node/loading/package-manager";
import { bareFolder, REPOSITORY } from "../projects/scratch";

const pinIn = (file: string) =>
  /(?:^langgraph==|"@langchain\/langgraph": ")([^"\s]+)/m.exec(readFileSync(join(REPOSITORY, file), "utf8"))?.[1];

test("the tested versions are the pinned ones", () => {
  expect({ ...versions }).toMatchObject({
    OLDEST_JAVASCRIPT_LANGGRAPH: pinIn("test/projects/pnpm-workspace/v0.4/package.json"),
    NEWEST_JAVASCRIPT_LANGGRAPH: pinIn("package.json"),
    OLDEST_PYTHON_LANGGRAPH: pinIn("test/environments/oldest.txt"),
    NEWEST_PYTHON_LANGGRAPH: pinIn("test/environments/newest.txt"),
  });
});

test("the docs give them", () => {
  const docs = readFileSync(join(REPOSITORY, "docs/open-a-graph.md"), "utf8").replace(/ +/g, " ");
  expect(docs).toContain(
    `| JavaScript | ${versions.OLDEST_JAVASCRIPT_LANGGRAPH} | ${versions.NEWEST_JAVASCRIPT_LANGGRAPH} |`,
  );
  expect(docs).toContain(`| Python | ${versions.OLDEST_PYTHON_LANGGRAPH} | ${versions.NEWEST_PYTHON_LANGGRAPH} |`);
});

describe("advice uses the project's package manager", () => {
  test.each([
    [{}, "npm install"],
    [{ "yarn.lock": "" }, "yarn add"],
    [{ "bun.lock": "" }, "bun add"],
    [{ "pnpm-lock.yaml": "", "api/package.json": {} }, "pnpm add"],
    [{ "yarn.lock": "", "api/package-lock.json": {} }, "npm install"],
    [{ "package-lock.json": {}, "package.json": { packageManager: "pnpm@10.0.0" } }, "pnpm add"],
    [{ "bun.lockb": "", "api/node_modules/tool/yarn.lock": "" }, "bun add"],
  ])("%j: %s", (files, add) => {
    expect(packageManagerOf(join(bareFolder(files), "api/node_modules/tool/index.js")).add).toBe(add);
  });
});
