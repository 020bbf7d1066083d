/** Which variable an identifier means, within one file. */
import ts from "typescript";
import type { Name } from "../script/facts";
import {
  bare,
  type FunctionNode,
  identifiersOf,
  isFunction,
  isVar,
  nodesIn,
  outsideFunctions,
  requiredBy,
} from "./syntax";

export interface Variable {
  name: Name;
  /** The parent of the identifier that declares it. */
  declaration: ts.Node;
}

const declared = new WeakMap<ts.Node, Map<string, Variable>>();

export function declaredBy(node: ts.Node): ts.Identifier[] {
  if (ts.isVariableStatement(node)) return declaredBy(node.declarationList);
  if (ts.isVariableDeclarationList(node)) return node.declarations.flatMap(declaredBy);
  if (ts.isVariableDeclaration(node) || ts.isParameter(node)) return identifiersOf(node.name);
  if (ts.isImportDeclaration(node)) {
    const { name, namedBindings: named } = node.importClause ?? {};
    const members = !named ? [] : ts.isNamespaceImport(named) ? [named] : named.elements;
    return [...(name ? [name] : []), ...members.map((member) => member.name)];
  }
  const isNamed =
    ts.isFunctionDeclaration(node) ||
    ts.isClassDeclaration(node) ||
    ts.isEnumDeclaration(node) ||
    ts.isImportEqualsDeclaration(node);
  return isNamed && node.name ? [node.name] : [];
}

function declarationsIn(scope: ts.Node): readonly ts.Node[] {
  const hoistedFrom = (body: ts.Node): ts.Node[] => outsideFunctions(body).filter(isVar);
  if (ts.isSourceFile(scope)) return [...scope.statements, ...hoistedFrom(scope)];
  if (isFunction(scope)) return [...scope.parameters, ...hoistedFrom(scope.body)];
  if (ts.isCatchClause(scope)) return scope.variableDeclaration ? [scope.variableDeclaration] : [];
  const isLoop = ts.isForStatement(scope) || ts.isForOfStatement(scope) || ts.isForInStatement(scope);
  if (isLoop) return scope.initializer && !isVar(scope.initializer) ? [scope.initializer] : [];
  const statements = ts.isCaseBlock(scope)
    ? scope.clauses.flatMap((clause) => clause.statements)
    : ts.isBlock(scope) || ts.isModuleBlock(scope)
      ? scope.statements
      : [];
  return statements.filter((statement) => !ts.isVariableStatement(statement) || !isVar(statement.declarationList));
}

function variablesOf(scope: ts.Node): Map<string, Variable> {
  let variables = declared.get(scope);
  if (!variables) {
    const suffix = ts.isSourceFile(scope) ? "" : `@${scope.pos}`;
    const identifiers = declarationsIn(scope).flatMap(declaredBy);
    variables = new Map(identifiers.map(({ text, parent }) => [text, { name: text + suffix, declaration: parent }]));
    declared.set(scope, variables);
  }
  return variables;
}

/** Nothing for a global. */
export function lookUp(text: string, from: ts.Node): Variable | undefined {
  for (let scope: ts.Node | undefined = from; scope; scope = scope.parent) {
    const variable = variablesOf(scope).get(text);
    if (variable) return variable;
  }
  return undefined;
}

export const variableOf = (identifier: ts.Identifier): Variable | undefined => lookUp(identifier.text, identifier);

export const namesOf = (identifiers: (ts.Identifier | undefined)[]): Name[] => [
  ...new Set(identifiers.flatMap((identifier) => (identifier && variableOf(identifier)?.name) ?? [])),
];

export function isReference(node: ts.Node): node is ts.Identifier {
  if (!ts.isIdentifier(node)) return false;
  const { name, propertyName } = node.parent as { name?: ts.Node; propertyName?: ts.Node };
  return ts.isShorthandPropertyAssignment(node.parent) || (name !== node && propertyName !== node);
}

export const usedIn = (node: ts.Node, enters?: (node: ts.Node) => boolean): Name[] =>
  namesOf(nodesIn(node, enters).filter(isReference));

/** What a variable is declared with. */
export function initializerOf(node: ts.Expression): ts.Expression | undefined {
  const declaration = ts.isIdentifier(node) ? variableOf(node)?.declaration : undefined;
  return declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
}

/** The function of this file that an expression is or names. A method is found by its name in its object or class. */
export function functionOf(expression: ts.Expression): FunctionNode | undefined {
  const node = bare(expression);
  if (isFunction(node)) return node;
  const made = ts.isPropertyAccessExpression(node) ? memberOf(node) : definitionOf(node);
  return made && isFunction(made) ? made : undefined;
}

export function definitionOf(node: ts.Expression): ts.Node | undefined {
  const initializer = initializerOf(node);
  if (initializer) return bare(initializer);
  return ts.isIdentifier(node) ? variableOf(node)?.declaration : undefined;
}

function memberOf({ expression, name }: ts.PropertyAccessExpression): ts.Node | undefined {
  const receiver = bare(expression);
  const isThis = receiver.kind === ts.SyntaxKind.ThisKeyword;
  let owner = isThis ? ts.findAncestor(receiver, ts.isClassLike) : (definitionOf(receiver) ?? receiver);
  if (owner && ts.isNewExpression(owner)) owner = definitionOf(owner.expression);
  if (!owner) return undefined;
  const members = ts.isClassLike(owner) ? owner.members : ts.isObjectLiteralExpression(owner) ? owner.properties : [];
  const member = [...members].find((each) => each.name?.getText() === name.text);
  return member && (ts.isPropertyAssignment(member) || ts.isPropertyDeclaration(member)) ? member.initializer : member;
}

/** Where a variable is imported or required from, with all that come from there in the same statement. */
export function importOf(identifier: ts.Identifier): { specifier: string; names: Name[] } | undefined {
  const isBinder = (node: ts.Node): node is ts.ImportDeclaration | ts.VariableDeclaration | ts.ParameterDeclaration =>
    ts.isImportDeclaration(node) || ts.isVariableDeclaration(node) || ts.isParameter(node);
  const declaration = variableOf(identifier)?.declaration;
  const binder = declaration && !isFunction(declaration) ? ts.findAncestor(declaration, isBinder) : undefined;
  if (!binder) return undefined;
  const specifier = ts.isImportDeclaration(binder)
    ? (binder.moduleSpecifier as ts.StringLiteral).text
    : binder.initializer && requiredBy(bare(binder.initializer));
  return specifier ? { specifier, names: namesOf(declaredBy(binder)) } : undefined;
}
