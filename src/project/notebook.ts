/** Reads the code cells of a Jupyter notebook. Markdown and raw cells do not count, and empty code cells do. */
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { UserError } from "../protocol/errors";
import { checkedJsonText, RELAXED } from "../protocol/json-syntax";
import { errors } from "./errors";
import { lineAt, readText } from "./files";

const optionalText = z.string().optional().catch(undefined);
const source = z.union([z.string(), z.array(z.string())]);
const cell = z.object({
  cell_type: z.string(),
  source: source.optional(),
  /** Format 3's word for the source of a code cell. */
  input: source.optional(),
  metadata: z
    .object({ vscode: z.object({ languageId: optionalText }) })
    .optional()
    .catch(undefined),
});
const named = z.object({ name: optionalText, language: optionalText }).optional().catch(undefined);
const notebook = z.object({
  cells: z.array(z.unknown()).optional(),
  worksheets: z.array(z.object({ cells: z.array(z.unknown()) })).optional(),
  metadata: z.object({ kernelspec: named, language_info: named, language: optionalText }).optional().catch(undefined),
});

/** For a notebook that has never run, and so names only its kernel. */
const OTHER_KERNELS = /^(?:deno|[tj]slab|i?javascript|i?typescript|ir$|julia|bash)/i;

export function readNotebook(path: string): string[] {
  const text = readText(path);
  // Bytes of another encoding would silently change a prompt.
  const undecoded = text.indexOf("\uFFFD");
  if (undecoded >= 0 && !isUtf8(readFileSync(path))) {
    throw errors.badNotebook(path, lineAt(text, undecoded), "it is not UTF-8 text", "Save it as UTF-8");
  }
  return cellsIn(path, text);
}

/** Throws a `UserError` for a damaged notebook, or one that is not in Python. */
export function cellsIn(path: string, text: string): string[] {
  const { cells, worksheets, metadata } = notebook.safeParse(jsonIn(path, text)).data ?? {};
  const all = cells ?? worksheets?.flatMap((sheet) => sheet.cells);
  if (!all) throw errors.badNotebook(path, 1, 'it has no list of "cells"');

  const kernel = metadata?.kernelspec;
  const language =
    kernel?.language ||
    metadata?.language_info?.name ||
    metadata?.language ||
    OTHER_KERNELS.exec(kernel?.name ?? "")?.[0];
  if (language && !isPythonLanguage(language)) throw errors.notebookLanguage(path, language);

  return all.flatMap((each, index) => {
    const { data } = cell.safeParse(each);
    const code = data?.source ?? data?.input;
    if (data && data.cell_type !== "code") return [];
    if (!data || code === undefined) {
      throw errors.badNotebook(path, 1, `entry ${index + 1} of its "cells" lacks a "cell_type" or a "source" of text`);
    }
    return isPythonLanguage(data.metadata?.vscode.languageId ?? "python") ? [cellText([code].flat().join(""))] : [""];
  });
}

/** An editor's copy of a cell may have other line ends than the file, and is the same code. */
export function cellText(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

function isPythonLanguage(language: string): boolean {
  return /python|pyspark/i.test(language);
}

function jsonIn(path: string, source: string): unknown {
  const text = source.replace(/^\uFEFF/, "");
  try {
    return JSON.parse(text);
  } catch {
    checkIsMeantAsJson(path, text);
  }
  try {
    return parse(checkedJsonText(path, text), [], RELAXED);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError("bad-notebook", error.message, error.source);
  }
}

function checkIsMeantAsJson(path: string, text: string): void {
  const start = text.trimStart();
  if (start === "") throw errors.badNotebook(path, 1, "it is empty", "Add its cells, and save it");
  const marker = text.search(/^(?:<{7}|>{7})(?: |$)/m);
  if (marker >= 0) {
    throw errors.badNotebook(path, lineAt(text, marker), "it has the markers of a merge conflict", "Resolve that");
  }
  if (start.startsWith("version https://git-lfs.")) {
    throw errors.badNotebook(path, 1, "it is a Git LFS pointer", 'Fetch the notebook with "git lfs pull"');
  }
  if (start.startsWith("<")) {
    throw errors.badNotebook(path, 1, "it is a saved web page", "Download the raw .ipynb file instead");
  }
}
