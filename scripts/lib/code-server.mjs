/** Starts code-server on loopback, with its settings and extensions in a folder of its own. */
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { printed, run } from "./shell.mjs";
import { codeServerCommand } from "./tools.mjs";

/** They keep the editor quiet and offline. */
const QUIET_SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "workbench.enableExperiments": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "remote.autoForwardPorts": false,
  "chat.disableAIFeatures": true,
  "typescript.disableAutomaticTypeAcquisition": true,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "git.openRepositoryInParentFolders": "never",
};

export class CodeServer {
  constructor(home, extensions = path.join(home, "extensions")) {
    this.home = home;
    this.configFile = path.join(home, "config.yaml");
    this.settingsFile = path.join(home, "user-data", "User", "settings.json");
    this.extensions = extensions;
    mkdirSync(this.extensions, { recursive: true });
    mkdirSync(path.dirname(this.settingsFile), { recursive: true });
    if (!existsSync(this.settingsFile)) this.writeSettings({});
  }

  writeSettings(settings) {
    writeFileSync(this.settingsFile, JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2));
  }

  install(vsix) {
    run(...this.#command(["--install-extension", vsix, "--force"], process.env));
  }

  /** Resolves with the process and its address once it listens. Port 0 takes a free one. */
  async start({ port = 0, flags = [], env = process.env } = {}) {
    const quiet = ["telemetry", "update-check", "proxy", "getting-started-override"].map((name) => `--disable-${name}`);
    const child = spawn(...this.#command(["--bind-addr", `127.0.0.1:${port}`, ...quiet, ...flags], env));
    return { child, url: await printed(child, /HTTP server listening on (http:\S+?)\/?\s/) };
  }

  #command(args, env) {
    const [program, ...first] = codeServerCommand();
    const folders = ["--user-data-dir", path.join(this.home, "user-data"), "--extensions-dir", this.extensions];
    // PORT would win over --bind-addr, and with VSCODE_IPC_HOOK_CLI it would hand over to an editor that is open.
    const { PORT, VSCODE_IPC_HOOK_CLI, ...kept } = env;
    const options = { env: { ...kept, EXTENSIONS_GALLERY: "{}" } };
    return [program, [...first, "--config", this.configFile, ...folders, ...args], options];
  }
}
