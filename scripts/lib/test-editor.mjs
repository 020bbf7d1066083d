/** The editor that end-to-end tests share: code-server with the extension, and a headless Chromium to show it. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { CodeServer } from "./code-server.mjs";
import { printed, root } from "./shell.mjs";
import { builtInExtensions, cache, chromiumPath } from "./tools.mjs";
import { packVsix } from "./vsix.mjs";

/** While `npm run e2e:open` runs, this file has its addresses. */
export const OPEN_EDITOR_FILE = path.join(root, ".scratch", "open-editor.json");

const TEST_SETTINGS = {
  "git.enabled": false,
  "search.followSymlinks": false,
  "files.autoSave": "afterDelay",
  "files.hotExit": "off",
  "window.confirmBeforeClose": "never",
  // With no GPU, each frame of a spinner takes time from the page.
  "workbench.reduceMotion": "on",
  // On a slow machine, a hover would come up between the pointer's move and its click, and cover the target.
  "workbench.hover.delay": 600_000,
  "workbench.tips.enabled": false,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.colorTheme": "Dark Modern",
  "workbench.localHistory.enabled": false,
  "editor.minimap.enabled": false,
  "editor.editContext": false,
  "editor.cursorBlinking": "solid",
};

/** Keys that the tests' editor has, and that neither VS Code nor the browser uses. */
export const SHORTCUTS = {
  runGraph: { key: "Control+Alt+Shift+F1", command: "langgraph.runGraph" },
  closeEditors: { key: "Control+Alt+Shift+F2", command: "workbench.action.closeAllGroups" },
  clearNotifications: { key: "Control+Alt+Shift+F3", command: "notifications.clearAll" },
  reloadWindow: { key: "Control+Alt+Shift+F4", command: "workbench.action.reloadWindow" },
  focusEditor: { key: "Control+Alt+Shift+F6", command: "workbench.action.focusActiveEditorGroup" },
  removeBreakpoints: { key: "Control+Alt+Shift+F7", command: "workbench.debug.viewlet.action.removeAllBreakpoints" },
  togglePanel: { key: "Control+Alt+Shift+F8", command: "workbench.action.togglePanel" },
  toggleBreakpoints: {
    key: "Control+Alt+Shift+F9",
    command: "workbench.debug.viewlet.action.toggleBreakpointsActivatedAction",
  },
};

/** The others, TypeScript's language server above all, take seconds from each window. */
const BUILT_IN = [
  "ms-vscode.js-debug",
  "javascript",
  "typescript-basics",
  "python",
  "json",
  "ipynb",
  "theme-defaults",
  "theme-seti",
];

/** Starts a server with no password and only the built-in extensions that the tests use. */
export function startTestServer(server, { settings = {}, flags = [] }) {
  server.writeSettings({ ...TEST_SETTINGS, ...settings });
  const keys = Object.values(SHORTCUTS).map(({ key, command }) => ({ key: key.replace("Control", "Ctrl"), command }));
  writeFileSync(path.join(path.dirname(server.settingsFile), "keybindings.json"), JSON.stringify(keys));
  const builtIn = builtInExtensions();
  const folder = path.join(server.home, "built-in");
  mkdirSync(folder);
  for (const name of builtIn ? BUILT_IN : [])
    symlinkSync(path.join(builtIn, name), path.join(folder, name), "junction");
  // The examples would call a real provider with a developer's own key.
  const { OPENAI_API_KEY, ...env } = process.env;
  return server.start({
    flags: ["--auth", "none", ...(builtIn ? ["--builtin-extensions-dir", folder] : []), ...flags],
    // Each window starts an extension host, and each launch an adapter. From Node 22 on, they share what is compiled.
    env: { ...env, NODE_COMPILE_CACHE: path.join(cache, "compiled") },
  });
}

function startChromium(profile) {
  const quiet = [
    "gpu",
    "quic",
    "background-networking",
    "component-update",
    "sync",
    "dev-shm-usage",
    "back-forward-cache",
  ];
  return spawn(chromiumPath(), [
    "--headless",
    "--no-first-run",
    "--window-size=1440,900",
    "--remote-debugging-port=0",
    `--user-data-dir=${profile}`,
    ...quiet.map((name) => `--disable-${name}`),
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    "about:blank",
  ]);
}

/** Inside the repository, so that the copy finds its packages as examples/ does. */
function copyExamples() {
  mkdirSync(path.join(root, ".scratch"), { recursive: true });
  const workspace = path.join(mkdtempSync(path.join(root, ".scratch", "e2e-")), "examples");
  const filter = (file) => !path.basename(file).startsWith(".langgraph-debugger");
  cpSync(path.join(root, "examples"), workspace, { recursive: true, filter });
  return workspace;
}

/** With `linked`, the extension is the checkout itself and not a packed .vsix, so that a rebuild takes effect. */
export async function startTestEditor({ linked = false } = {}) {
  const home = mkdtempSync(path.join(os.tmpdir(), "langgraph-e2e-"));
  const server = new CodeServer(home);
  if (linked) symlinkSync(root, path.join(server.extensions, "langgraph-debugger"), "junction");
  else server.install(await packVsix(path.join(home, "langgraph-debugger.vsix")));

  const workspace = copyExamples();
  const { child, url } = await startTestServer(server, { flags: ["--disable-workspace-trust"] });
  const browser = startChromium(path.join(home, "chromium"));
  const browserUrl = await printed(browser, /DevTools listening on (\S+)\s/);

  async function stop() {
    for (const program of [browser, child]) if (program.kill()) await once(program, "exit");
    for (const folder of [home, path.dirname(workspace)]) rmSync(folder, { recursive: true, maxRetries: 10 });
  }
  return { addresses: { url, browserUrl, workspace, extensions: server.extensions }, stop };
}
