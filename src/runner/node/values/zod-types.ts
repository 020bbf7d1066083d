/** Reads what a Zod 3 or Zod 4 schema declares, without running any of the user's validators. */

interface Definition {
  /** Zod 3 has its kind here, and an array's item in `type`. */
  typeName?: string;
  type?: unknown;
  [part: string]: unknown;
}

export interface Declared {
  /** Such as `bigint` or `object`. */
  kind: string;
  definition: Definition;
}

/** Enough for any real nesting of wrappers, and an end to a lazy schema that is its own option. */
const MAX_WRAPPERS = 20;

/** Nothing for another library's schema. */
function declaredBy(schema: unknown): Declared | undefined {
  const { _zod, _def } = Object(schema) as { _zod?: { def?: Definition }; _def?: Definition };
  const definition = _zod?.def ?? _def;
  return definition && { kind: definition.typeName?.slice(3).toLowerCase() ?? String(definition.type), definition };
}

/** What a value may be, past wrappers such as `optional` and through unions. */
export function typesOf(schemas: unknown[], depth = 0): Declared[] {
  return schemas.flatMap((schema) => {
    const declared = depth < MAX_WRAPPERS ? declaredBy(schema) : undefined;
    if (!declared) return [];
    const inner = wrappedBy(declared);
    return inner.length > 0 ? typesOf(inner, depth + 1) : [declared];
  });
}

function wrappedBy({ kind, definition }: Declared): unknown[] {
  if (kind === "lazy") return [(definition.getter as () => unknown)()];
  if (kind === "branded") return [definition.type];
  if (kind.endsWith("union")) return definition.options as unknown[];
  return ["innerType", "schema", "in", "left", "right"].flatMap((part) => definition[part] ?? []);
}

function shapeOf({ definition: { shape } }: Declared): Record<string, unknown> {
  return (typeof shape === "function" ? shape() : (shape ?? {})) as Record<string, unknown>;
}

/** The schemas of a key or an index. A Map is a list of pairs. */
export function memberSchemas(types: Declared[], key: string | number): unknown[] {
  return types.flatMap((declared) => {
    const { element, type, items, rest, keyType, valueType, catchall } = declared.definition;
    switch (declared.kind) {
      case "object":
        return [Object.hasOwn(shapeOf(declared), key) ? shapeOf(declared)[key] : catchall];
      case "array":
        return [element ?? type];
      case "tuple":
        return [(items as unknown[])[Number(key)] ?? rest];
      case "map":
        return [{ _def: { type: "tuple", items: [keyType, valueType] } }];
      default:
        return [valueType];
    }
  });
}

/** The defaults of an object's keys that `given` lacks. */
export function missingDefaults(object: Declared, given: object): [string, unknown][] {
  return Object.entries(shapeOf(object)).flatMap(([key, schema]): [string, unknown][] => {
    const field = declaredBy(schema);
    if (Object.hasOwn(given, key) || field?.kind !== "default") return [];
    const { typeName, defaultValue } = field.definition;
    return [[key, typeName ? (defaultValue as () => unknown)() : defaultValue]];
  });
}
