/** The variables behind a file's imports and exports, in either module system. */
import ts from "typescript";
import type { Facts, Import, Name } from "../script/facts";
import { declaredBy, importOf, isReference, variableOf } from "./scopes";
import { bare, hasModifier, isAssignment, nodesIn } from "./syntax";

/** The export that a statement gives a value, as `export default …` and `exports.graph = …` do. */
export function exportedBy(node: ts.Node): { name: string; value: ts.Expression } | undefined {
  if (ts.isExportAssignment(node)) return { name: "default", value: node.expression };
  if (!ts.isExpressionStatement(node) || !isAssignment(node.expression)) return undefined;
  const target = /^(?:module\.exports|(?:module\.)?exports\.([\w$]+))$/.exec(node.expression.left.getText());
  return target ? { name: target[1] ?? "default", value: node.expression.right } : undefined;
}

function exportsOf(node: ts.Statement): [string, Name][] {
  if (ts.isExportDeclaration(node)) {
    const members = node.exportClause && ts.isNamedExports(node.exportClause) ? node.exportClause.elements : [];
    const prefix = node.moduleSpecifier ? "export " : "";
    return members.map(({ name, propertyName }) => [name.text, prefix + (prefix ? name : (propertyName ?? name)).text]);
  }
  if (hasModifier(node, ts.SyntaxKind.ExportKeyword)) {
    const isDefault = hasModifier(node, ts.SyntaxKind.DefaultKeyword);
    const names = declaredBy(node).map(({ text }) => text);
    return isDefault ? [["default", names[0] ?? "export default"]] : names.map((name) => [name, name]);
  }
  const exported = exportedBy(node);
  if (!exported) return [];
  const variableIn = (value: ts.Node): Name => (ts.isIdentifier(value) ? value.text : `export ${exported.name}`);
  const value = bare(exported.value);
  if (exported.name !== "default" || !ts.isObjectLiteralExpression(value) || ts.isExportAssignment(node)) {
    return [[exported.name, variableIn(value)]];
  }
  return value.properties.map((each) => [
    each.name?.getText().replace(/["']/g, "") ?? "default",
    variableIn(
      ts.isPropertyAssignment(each) ? each.initializer : ts.isShorthandPropertyAssignment(each) ? each.name : each,
    ),
  ]);
}

function importsOf(node: ts.Statement, references: ts.Identifier[]): Import[] {
  if (ts.isExportDeclaration(node) && node.moduleSpecifier) {
    const specifier = (node.moduleSpecifier as ts.StringLiteral).text;
    if (!node.exportClause || !ts.isNamedExports(node.exportClause)) return [{ specifier, variable: "*", exports: [] }];
    return node.exportClause.elements.map(({ name, propertyName = name }) => ({
      specifier,
      variable: `export ${name.text}`,
      exports: [propertyName.text],
    }));
  }
  return declaredBy(node).flatMap((identifier) => {
    const [specifier, variable, { parent }] = [importOf(identifier)?.specifier, identifier.text, identifier];
    if (!specifier) return [];
    if (ts.isImportSpecifier(parent) || ts.isBindingElement(parent)) {
      return [{ specifier, variable, exports: [(parent.propertyName ?? identifier).getText()] }];
    }
    const members = references
      .filter((each) => each.text === variable && variableOf(each)?.name === variable)
      .flatMap(({ parent: access }) => (ts.isPropertyAccessExpression(access) ? [access.name.text] : []));
    return [{ specifier, variable, exports: [...new Set(["default", ...members])] }];
  });
}

export function linksOf(file: ts.SourceFile): Pick<Facts, "imports" | "exports"> {
  const references = nodesIn(file).filter(isReference);
  return {
    imports: file.statements.flatMap((statement) => importsOf(statement, references)),
    exports: Object.fromEntries(file.statements.flatMap(exportsOf)),
  };
}
