/** An ESLint rule against a file that imports itself through others. The published ones pass over imports of types. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";

const importsByFile = new Map();

function resolved(importer, specifier) {
  const stem = resolve(dirname(importer), specifier);
  return specifier.startsWith(".") ? [`${stem}.ts`, `${stem}.tsx`].find(existsSync) : undefined;
}

function importsOf(file) {
  if (!importsByFile.has(file)) {
    const found = [...readFileSync(file, "utf8").matchAll(/^(?:import|export|\})[^"\n]*"(\.[^"]*)";/gm)];
    importsByFile.set(
      file,
      found.flatMap(([, specifier]) => resolved(file, specifier) ?? []),
    );
  }
  return importsByFile.get(file);
}

function wayBetween(from, to) {
  const ways = new Map([[from, [from]]]);
  for (const [file, way] of ways) {
    if (file === to) return way;
    for (const next of importsOf(file)) if (!ways.has(next)) ways.set(next, [...way, next]);
  }
  return undefined;
}

export const noImportCircles = {
  meta: { type: "problem" },
  create({ filename, cwd, report }) {
    function check({ source }) {
      const imported = source && resolved(filename, source.value);
      const way = imported && wayBetween(imported, filename);
      if (way)
        report({ node: source, message: `An import circle: ${way.map((file) => relative(cwd, file)).join(" → ")}` });
    }
    return { ImportDeclaration: check, ExportNamedDeclaration: check, ExportAllDeclaration: check };
  },
};
