/** With hooks, each import in a package is a round trip to their thread. So LangChain's packages are read before that. */
import { pathToFileURL } from "node:url";
import { compile, readSource } from "./compile";
import { isFile, isLibrary, isPlainJavaScript, isSource } from "./paths";
import { declaredFormat, resolveAsRequired } from "./sources";

/** Another package may need the hooks, as for JSON with no import attribute. */
const LANGCHAIN = /^(?:@langchain\/[^/]+|langchain|deepagents)(?:\/|$)/;
const IMPORT_STATEMENT = /^(?:import|export)\b[\w\s$,*{}]*\bfrom\s*["']([^"'\n]+)["']/gm;
/** Node reads all of a module's imports before it finds a name missing, and then runs none of them. */
const UNLINKABLE = `import { missing } from "data:text/javascript,";`;

/** Runs no code: each package runs where the user's files import it, and fails there if it is broken. */
export async function linkPackagesAhead(entry: string): Promise<void> {
  const statements = [...packagesOf(entry)].map((file) => `import ${JSON.stringify(pathToFileURL(file).href)};`);
  await import(`data:text/javascript,${encodeURIComponent(statements.join("") + UNLINKABLE)}`).catch(() => {});
}

function packagesOf(entry: string): Set<string> {
  const [files, packages] = [new Set([entry]), new Set<string>()];
  for (const file of files) {
    for (const specifier of staticImportsOf(file)) {
      const target = resolveAsRequired(specifier, file) ?? "";
      // Each LangChain `.cjs` has its ES module beside it.
      const twin = target.replace(/\.cjs$/, ".js");
      if (isSource(target) && declaredFormat(target) !== "commonjs") files.add(target);
      else if (LANGCHAIN.test(specifier) && isLibrary(target) && twin !== target && isFile(twin)) packages.add(twin);
    }
  }
  return packages;
}

/** Before an `import()`, the user's code may register hooks of its own, which must see the package. */
function staticImportsOf(file: string): string[] {
  // JavaScript is not compiled for this, as an import that is missed is only slower.
  if (isPlainJavaScript(file)) return [...readSource(file).matchAll(IMPORT_STATEMENT)].map((match) => match[1]!);
  return compile(file, "module").imports.flatMap(({ specifier, dynamic }) => (dynamic ? [] : specifier));
}
