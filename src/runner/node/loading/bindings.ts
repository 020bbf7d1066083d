/** The names that a file's top level binds. */
import ts from "typescript";

export interface Binding {
  name: string;
  /** Without a `member`, it is the whole module. */
  imported?: { specifier: string; member?: string };
}

/** Plain variables and functions, any of which may be the graph. */
export function namesOf(statement: ts.Statement): string[] {
  const declared = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations.map(({ name }) => name)
    : [ts.isFunctionDeclaration(statement) ? statement.name : undefined];
  return declared.flatMap((name) => (name && ts.isIdentifier(name) ? [name.text] : []));
}

/** Classes, enums, namespaces, the parts of patterns, and the imports of the modules that are `loaded` at run time. */
export function otherNamesOf(statement: ts.Statement, loaded: string[]): Binding[] {
  if (ts.isImportDeclaration(statement)) return importsOf(statement, loaded);
  if (ts.isVariableStatement(statement)) {
    return statement.declarationList.declarations.flatMap(({ name }) => (ts.isIdentifier(name) ? [] : partsOf(name)));
  }
  const isNamed =
    ts.isClassDeclaration(statement) || ts.isEnumDeclaration(statement) || ts.isModuleDeclaration(statement);
  return isNamed && statement.name && ts.isIdentifier(statement.name) ? [{ name: statement.name.text }] : [];
}

function partsOf(name: ts.BindingName): Binding[] {
  if (ts.isIdentifier(name)) return [{ name: name.text }];
  return [...name.elements].flatMap((element) => (ts.isBindingElement(element) ? partsOf(element.name) : []));
}

function importsOf({ moduleSpecifier, importClause }: ts.ImportDeclaration, loaded: string[]): Binding[] {
  if (!importClause || !ts.isStringLiteral(moduleSpecifier) || !loaded.includes(moduleSpecifier.text)) return [];
  const bound = ({ text }: ts.Identifier, member?: string): Binding => ({
    name: text,
    imported: { specifier: moduleSpecifier.text, member },
  });
  const { name, namedBindings } = importClause;
  const members =
    namedBindings && ts.isNamespaceImport(namedBindings)
      ? [bound(namedBindings.name)]
      : (namedBindings?.elements ?? []).map((each) => bound(each.name, (each.propertyName ?? each.name).text));
  return name ? [bound(name, "default"), ...members] : members;
}
