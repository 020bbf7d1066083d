/** The editor's own debuggers that can attach to a runner, for line breakpoints and Step Into. */
import path from "node:path";
import * as vscode from "vscode";
import type { LineDebugger } from "../../protocol/client/line-debugging";

const KNOWN = [
  {
    name: "JavaScript Debugger",
    extensionIds: ["ms-vscode.js-debug", "ms-vscode.js-debug-nightly"],
    fileEndings: [".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx"],
  },
  { name: "Python Debugger", extensionIds: ["ms-python.debugpy"], fileEndings: [".py"], library: "bundled/libs" },
];

function breakpointEndings(): string[] {
  return vscode.debug.breakpoints
    .filter((breakpoint) => breakpoint instanceof vscode.SourceBreakpoint)
    .filter(({ enabled }) => enabled)
    .map(({ location }) => path.extname(location.uri.path));
}

export function lineDebuggers(): (LineDebugger & { name?: string; extensionId?: string })[] {
  const endings = breakpointEndings();
  const known = KNOWN.map(({ name, extensionIds, fileEndings, library }) => {
    const extension = extensionIds.map((id) => vscode.extensions.getExtension(id)).find(Boolean);
    return {
      name,
      extensionId: extensionIds[0],
      fileEndings,
      installed: extension !== undefined,
      hasBreakpoints: fileEndings.some((ending) => endings.includes(ending)),
      debugpyPath: extension && library && path.join(extension.extensionPath, library),
    };
  });
  const python = known.find(({ fileEndings }) => fileEndings.includes(".py"))!;
  // A notebook's is this extension's own, and serves the modules that the cells import too.
  const hasBreakpoints = python.hasBreakpoints || endings.includes(".ipynb");
  return [...known, { fileEndings: [".ipynb"], installed: true, hasBreakpoints, debugpyPath: python.debugpyPath }];
}
