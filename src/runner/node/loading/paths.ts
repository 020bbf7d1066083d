/** What a path says about its file. */
import { statSync } from "node:fs";

export const isLibrary = (path: string): boolean => /[/\\]node_modules[/\\]/.test(path);
export const isScript = (path: string): boolean => /\.(?:[cm]?[jt]s|[jt]sx)$/.test(path);
export const isPlainJavaScript = (path: string): boolean => /\.[cm]?js$/.test(path);
/** A file that Node cannot be left alone with: the user's own, or a package that ships TypeScript. */
export const isSource = (path: string): boolean => isScript(path) && !(isLibrary(path) && isPlainJavaScript(path));

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
