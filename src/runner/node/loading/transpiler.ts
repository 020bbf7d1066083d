/** Compiles one file with TypeScript. It is a bundle of its own, loaded only for a file that is not in the cache. */
import ts from "typescript";
import { type Binding, namesOf, otherNamesOf } from "./bindings";
import type { Facts } from "./script/facts";
import { instrument, ownMappings } from "./survey/instrument";
import { awaits } from "./survey/syntax";

export type Format = "module" | "commonjs";

export interface TranspileRequest {
  source: string;
  /** Such as `.tsx`. */
  extension: string;
  format: Format;
  /** As tsconfig.json writes them. */
  options: Record<string, unknown>;
}

export interface Transpiled {
  code: string;
  mappings: string;
  syntaxError?: { message: string; line: number; column: number };
  /** It has `import` or `export` statements. */
  isModule: boolean;
  /** It has a top-level `await` or `import.meta`, which CommonJS lacks. */
  needsEsm: boolean;
  /** What its `import` and `export` statements and `import()` calls load at run time. */
  imports: { specifier: string; line: number; dynamic: boolean }[];
  /** Its top-level variables and functions. */
  names: string[];
  /** What else its top level binds. */
  otherNames: Binding[];
  /** `code` has guards around its statements. `asWritten` is plain JavaScript with only those added. */
  guarded?: { facts: Facts; asWritten?: { code: string; mappings: string } };
}

/** Node16 keeps `import()` as it is, which is how CommonJS loads an ESM-only package. */
const MODULE_KINDS = { module: ts.ModuleKind.ESNext, commonjs: ts.ModuleKind.Node16 };

const fileNameFor = (extension: string): string => `source${extension.replace(/^\.[cm]/, ".")}`;

export function transpile(request: TranspileRequest): Transpiled {
  const file = ts.createSourceFile(fileNameFor(request.extension), request.source, ts.ScriptTarget.ES2022, true);
  const isBroken = (Reflect.get(file, "parseDiagnostics") as unknown[]).length > 0;
  const instrumented = isBroken ? undefined : instrument(file);
  if (!instrumented || instrumented.text === request.source) {
    return { ...transpileText(request), guarded: instrumented && { facts: instrumented.facts } };
  }
  const { facts, text, toSource } = instrumented;
  const transpiled = transpileText({ ...request, source: text });
  if (transpiled.syntaxError) return transpileText(request);
  const asWritten = /js$/.test(request.extension) ? { code: text, mappings: toSource(ownMappings(text)) } : undefined;
  return { ...transpiled, mappings: toSource(transpiled.mappings), guarded: { facts, asWritten } };
}

function transpileText({ source, extension, format, options }: TranspileRequest): Transpiled {
  const own = ts.convertCompilerOptionsFromJson(options, ".").options;
  let parsed: ts.SourceFile | undefined;
  const output = ts.transpileModule(source, {
    fileName: fileNameFor(extension),
    reportDiagnostics: true,
    compilerOptions: {
      ...own,
      target: ts.ScriptTarget.ES2022,
      module: MODULE_KINDS[format],
      moduleDetection: ts.ModuleDetectionKind.Legacy,
      jsx: own.jsx === ts.JsxEmit.React ? own.jsx : ts.JsxEmit.ReactJSX,
      verbatimModuleSyntax: format === "module" && own.verbatimModuleSyntax,
      useDefineForClassFields: own.useDefineForClassFields ?? (own.target ?? Infinity) >= ts.ScriptTarget.ES2022,
      alwaysStrict: own.alwaysStrict ?? own.strict ?? false,
      esModuleInterop: true,
      allowJs: true,
      sourceMap: true,
    },
    transformers: { before: [() => (file) => (parsed = file)] },
  });
  const file = parsed as ts.SourceFile;
  const code = output.outputText.replace(/\/\/# sourceMappingURL=\S*\s*$/, "");
  const problem = output.diagnostics?.find((diagnostic) => diagnostic.file);
  const { needsEsm, imports } = survey(file, code);
  const loaded = imports.map(({ specifier }) => specifier);
  return {
    code,
    mappings: (JSON.parse(output.sourceMapText ?? "{}") as { mappings?: string }).mappings ?? "",
    syntaxError: problem && {
      message: ts.flattenDiagnosticMessageText(problem.messageText, " "),
      ...positionOf(file, problem.start ?? 0),
    },
    isModule: ts.isExternalModule(file),
    needsEsm,
    imports,
    names: file.statements.flatMap(namesOf),
    otherNames: file.statements.flatMap((statement) => otherNamesOf(statement, loaded)),
  };
}

function positionOf(file: ts.SourceFile, offset: number): { line: number; column: number } {
  const { line, character } = file.getLineAndCharacterOfPosition(offset);
  return { line: line + 1, column: character + 1 };
}

function survey(file: ts.SourceFile, code: string): Pick<Transpiled, "needsEsm" | "imports"> {
  let needsEsm = false;
  const imports: Transpiled["imports"] = [];
  const isKept = (text: string): boolean => [...`"'\``].some((quote) => code.includes(quote + text + quote));
  const add = (node: ts.Node | undefined, dynamic: boolean): void => {
    // An import of types alone has left the code.
    if (!node || !ts.isStringLiteralLike(node) || !isKept(node.text)) return;
    imports.push({ specifier: node.text, line: positionOf(file, node.getStart(file)).line, dynamic });
  };
  const visit = (node: ts.Node, topLevel: boolean): void => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) add(node.moduleSpecifier, false);
    if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) add(node.arguments[0], true);
    if (ts.isMetaProperty(node) && node.keywordToken === ts.SyntaxKind.ImportKeyword) needsEsm = true;
    if (topLevel && awaits(node)) needsEsm = true;
    ts.forEachChild(node, (child) => visit(child, topLevel && !ts.isFunctionLike(node)));
  };
  visit(file, true);
  return { needsEsm, imports };
}
